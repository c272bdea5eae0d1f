-- A campfire, as Aseprite's own file: a layer of logs that all frames share, flames, and a glow.
local Canvas = require("examples.art.canvas")
local aseprite = require("spec.support.aseprite")

local SIDE, FRAMES, SCREEN = 32, 6, 2
local WOOD, STONE = Canvas.shades(170, 112, 66), Canvas.shades(170, 176, 190)
local FLAMES = { { 226, 64, 44, 255 }, { 250, 150, 48, 255 }, { 255, 232, 130, 255 } }

local function plain(color)
  return { color, color, color, color, color }
end

local function draw_logs(canvas)
  canvas:shadow(16, 28.5, 13)
  canvas:solid(WOOD, Canvas.oval(16, 25, 9, 2.6, 4))
  for _, stone in ipairs { { 6, 26 }, { 26, 26 }, { 10, 28.5 }, { 22, 28.5 }, { 16, 29 } } do
    canvas:solid(STONE, Canvas.oval(stone[1], stone[2], 3.4, 2.6))
  end
end

local function draw_flames(canvas, phase)
  for i, color in ipairs(FLAMES) do
    local height, radius = 24 - 5 * i + 2 * math.sin(2 * phase + i), 8.5 - 2 * i
    canvas:solid(plain(color), function(x, y)
      local up = (25 - y) / height
      local middle = 16 + 2.2 * up * math.sin(phase - 5 * up)
      if up > 0 and up < 1 and math.abs(x - middle) < radius * math.sin(math.pi * up ^ 0.55) then
        return 0, 0
      end
    end)
  end
end

local function draw_glow(canvas, phase)
  canvas:solid(plain { 255, 170, 70, 44 }, Canvas.oval(16, 22, 14 + math.sin(phase), 9.5))
end

local function cel(layer, draw, phase)
  local canvas = Canvas.new(SIDE, SIDE)
  draw(canvas, phase)
  return aseprite.cel(layer, { w = SIDE, h = SIDE, pixels = canvas:rgba() })
end

return function()
  local file = { w = SIDE, h = SIDE }
  file[1] = {
    aseprite.palette { "\0\0\0\0", "\226\64\44\255", "\250\150\48\255", "\255\232\130\255" },
    aseprite.tags { { "burn", 0, FRAMES - 1 } },
    aseprite.layer("logs"),
    aseprite.layer("flames"),
    aseprite.layer("glow", { mode = SCREEN }),
  }
  for i = 1, FRAMES do
    local frame, phase = file[i] or {}, 2 * math.pi * i / FRAMES
    frame[#frame + 1] = i == 1 and cel(0, draw_logs) or aseprite.cel(0, { link = 0 })
    frame[#frame + 1] = cel(1, draw_flames, phase)
    frame[#frame + 1] = cel(2, draw_glow, phase)
    file[i] = frame
  end
  return aseprite.file(file)
end
