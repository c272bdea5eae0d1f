-- Each common kind of PNG, decoded on one thread by resman and by LÖVE.
local corpus = require("spec.support.corpus")
local folder = require("spec.support.folder")
local measure = require("bench.measure")

local STRIDE = 3 -- of the games' files, one in so many is used

local COLOR_TYPE_AT, PALETTE, RGBA = 26, 3, 6
local KINDS = { "palette", "RGBA", "RGB", "grey with alpha", "grey" }
-- The games have too few files of these kinds, so they are made from the RGBA ones.
local CHANNELS = { RGB = 3, ["grey with alpha"] = 2, grey = 1 }

--- A scratch folder with a folder of files for each kind, named by its number.
local function make_game()
  local pixels, game = require("bench.pixels"), folder()
  local rm = require("resman").new { corpus.path("love-games.zip") }
  local names = rm:list("**/*.png")
  for i = 1, #names, STRIDE do
    local bytes, image = assert(rm:read(names[i])), assert(rm:image(names[i]))
    local color_type, width, height = bytes:byte(COLOR_TYPE_AT), image:size()
    for number, kind in ipairs(KINDS) do
      if color_type == (kind == "palette" and PALETTE or RGBA) then
        local path = game:write(("%d/%d.png"):format(number, i), bytes)
        if CHANNELS[kind] then
          pixels.write_png(path, image:pixels(), width, height, CHANNELS[kind])
        end
      end
    end
    image:release("now")
  end
  rm:close()
  return game
end

return {
  title = "decode each kind of PNG, against LÖVE's newImageData",
  needs_corpus = true,
  run = function()
    local game, figures = make_game(), {}
    local times = measure.love(game, "png_game")
    game:remove()
    for number, kind in ipairs(KINDS) do
      figures[number] = { kind, times["ours" .. number], times["love" .. number], at_most = 0.6 }
    end
    return figures
  end,
}
