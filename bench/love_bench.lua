-- Two real games' images and sounds in LÖVE, against the same loops without resman.
local corpus = require("spec.support.corpus")
local folder = require("spec.support.folder")
local measure = require("bench.measure")
local shell = require("spec.support.shell")

local GAMES = { "hawkthorne", "legend-of-lua" }

local function figures_of(name, unpacked)
  local game = folder()
  shell.check { "mv", unpacked:file(name), game:file("assets") }
  local function pair(ours, plain)
    local a, b = measure.love(game, "love_game", ours), measure.love(game, "love_game", plain)
    assert(a.count >= b.count and b.count > 0, ("%s loaded, not %s"):format(a.count, b.count))
    return a, b
  end
  local all, plain = pair("textures", "plain_textures")
  local streamed, uploads = pair("streamed_textures", "plain_uploads")
  local sounds, plain_sounds = pair("streamed_sounds", "plain_sounds")
  local adopted = measure.love(game, "love_game", "adopted_textures")
  local preloaded = measure.love(game, "love_game", "preloaded_textures")
  game:remove()
  return {
    { "peak memory", all.peak_rss, plain.peak_rss, unit = "bytes", at_most = 1.05 },
    { "time until all is ready", all.ready, plain.ready, at_most = 0.6 },
    { "main thread, to newImage", streamed.busy, uploads.busy, at_most = 1.5 },
    { "longest update, sounds", sounds.longest, sounds.frame_time, at_most = 2 },
    { "plain LÖVE's longest sound", plain_sounds.longest, sounds.frame_time },
    { "adopted, peak memory", adopted.peak_rss, plain.peak_rss, unit = "bytes" },
    { "adopted, time", adopted.ready, plain.ready },
    { "adopted, time with preload", preloaded.ready, plain.ready },
  }
end

return {
  title = "two games' textures and sounds in LÖVE, against plain LÖVE",
  needs_corpus = true,
  run = function()
    local unpacked, figures = folder(), {}
    shell.check { "unzip", "-q", corpus.path("love-games.zip"), "-d", unpacked.path }
    for _, name in ipairs(GAMES) do
      for _, figure in ipairs(figures_of(name, unpacked)) do
        figure[1] = name .. ": " .. figure[1]
        figures[#figures + 1] = figure
      end
    end
    unpacked:remove()
    return figures
  end,
}
