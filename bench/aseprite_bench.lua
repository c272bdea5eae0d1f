-- A real game's Aseprite files as sprites in LÖVE, against PNG sheets of them in plain LÖVE.
local corpus = require("spec.support.corpus")
local folder = require("spec.support.folder")
local measure = require("bench.measure")
local resman = require("resman")

local function count_frames(bytes)
  return bytes:byte(7) + 256 * bytes:byte(8)
end

--- Lays the frames' canvases out in a grid that is about square, and saves that.
local function export(rm, name, path)
  local count = count_frames(rm:read(name))
  local w, h = rm:image(name):size()
  local columns = math.ceil(math.sqrt(count))
  local sheet = rm:image(path, { width = w * columns, height = h * math.ceil(count / columns) })
  for i = 0, count - 1 do
    sheet:paste(rm:image(name, { frame = i + 1 }), i % columns * w, math.floor(i / columns) * h)
  end
  assert(sheet:save(path))
end

return {
  title = "a game's .aseprite files in LÖVE, against PNG sheets in plain LÖVE",
  needs_corpus = true,
  run = function()
    local rm, game = resman.new { corpus.path("love-games.zip") }, folder()
    local names = rm:list("**/*.ase*")
    for i, name in ipairs(names) do
      game:write(("assets/%d.aseprite"):format(i), rm:read(name))
      export(rm, name, game:file(("assets/%d.png"):format(i)))
    end
    rm:close()
    local function ready(workload)
      local results = measure.love(game, "love_game", workload)
      assert(results.count == #names, ("%s loaded, not %d"):format(results.count, #names))
      return results.ready
    end
    local plain = ready("plain_textures")
    local figures = {
      { "requested together", ready("requested_sprites"), plain, at_most = 1 },
      { "one after another", ready("sprites"), plain, at_most = 1 },
    }
    game:remove()
    return figures
  end,
}
