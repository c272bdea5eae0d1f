-- A manager with a back end: LÖVE's inside LÖVE, otherwise SDL's. The specs of this folder run in
-- the suite's own process, unseen, and programs_spec.lua runs them again on a display.
local native = require("spec.native")
local support = require("spec.support")

local love = rawget(_G, "love")

local rig = {
  love = love,
  SIDE = 16,
  FONT = assert(io.open(support.shell.root .. "/examples/assets/ui.ttf", "rb")):read("*a"),
}

local DRIVERS = { "SDL_VIDEODRIVER", "SDL_AUDIODRIVER" }

local COLORS = {
  R = { 255, 0, 0, 255 },
  G = { 0, 255, 0, 255 },
  B = { 0, 0, 255, 255 },
  W = { 255, 255, 255, 255 },
  Y = { 255, 255, 0, 255 },
  ["."] = { 0, 0, 0, 0 },
}

local LETTERS = {}
for letter, color in pairs(COLORS) do
  LETTERS[table.concat(color, " ", 1, 3)] = letter
end

--- A PNG from rows of letters, separated by spaces.
function rig.png(picture)
  local rows = {}
  for row in picture:gmatch("%S+") do
    rows[#rows + 1] = row
  end
  return support.png(#rows[1], #rows, function(x, y)
    return COLORS[rows[y + 1]:sub(x + 1, x + 1)]
  end)
end

--- The reverse, for a part of an image. Any other colour is "?".
function rig.letters(image, width, height, left, top)
  local rows = {}
  for y = 0, height - 1 do
    local row = ""
    for x = 0, width - 1 do
      local color = { image:pixel((left or 0) + x, (top or 0) + y) }
      row = row .. (LETTERS[table.concat(color, " ", 1, 3)] or "?")
    end
    rows[y + 1] = row
  end
  return table.concat(rows, " ")
end

local function little_endian(number, count)
  return count == 0 and ""
    or string.char(number % 256) .. little_endian(math.floor(number / 256), count - 1)
end

--- Silence, as a WAV file of 8-bit mono at 8 kHz.
function rig.wav(seconds)
  local count = math.floor(seconds * 8000)
  local format = "\16\0\0\0\1\0\1\0" .. little_endian(8000, 4):rep(2) .. "\1\0\8\0"
  local body = "WAVEfmt " .. format .. "data" .. little_endian(count, 4) .. ("\128"):rep(count)
  return "RIFF" .. little_endian(#body, 4) .. body
end

--- A picture of one colour, large enough that a texture of it keeps no image.
function rig.square(letter, side)
  return support.png(side or 80, side or 80, COLORS[letter])
end

rig.little_endian = little_endian

--- For the top of a file whose set-up attaches.
function rig.skip_rest_without_back_end()
  if not love then
    support.skip.without("resman.sdl.native", support.skip.rest)
  end
end

--- resman.sdl's `attach`, for the length of a spec.
function rig.open_window(rm, options)
  support.skip.without("resman.sdl.native")
  for _, name in ipairs(os.getenv("RESMAN_ON_DISPLAY") and {} or DRIVERS) do
    local old = os.getenv(name)
    if old ~= "dummy" then
      native.setenv(name, "dummy")
      support.defer(function()
        native.setenv(name, old)
      end)
    end
  end
  local gfx = require("resman.sdl").attach(rm, options)
  support.defer(gfx.close)
  return gfx
end

local function shoot(gfx, path, paint)
  if not love then
    gfx.clear()
    paint()
    return assert(gfx.screenshot(path))
  end
  local canvas = love.graphics.newCanvas(rig.SIDE, rig.SIDE)
  love.graphics.push("all")
  love.graphics.setCanvas(canvas)
  love.graphics.clear(0, 0, 0, 1)
  local ok, problem = pcall(paint)
  love.graphics.pop()
  assert(ok, problem)
  local file = assert(io.open(path, "wb"))
  file:write(canvas:newImageData():encode("png"):getString())
  file:close()
end

--- Like support.manager, with the back end first. `world:shot(paint)` is the image of what `paint`
--- draws, and `world:seen(width, height, paint)` its top left corner as letters.
function rig.attach(files, options)
  local rm, world = support.manager(files, options)
  local gfx
  if love then
    gfx = require("resman.love").attach(rm, { filter = "nearest" })
  else
    local window = { width = rig.SIDE, height = rig.SIDE, filter = "nearest", vsync = false }
    gfx = rig.open_window(rm, window)
  end

  function world:shot(paint)
    local reader, shots = support.manager({})
    shoot(gfx, shots:file("shot.png"), paint)
    return assert(reader:image("shot.png"))
  end

  function world:seen(width, height, paint)
    return rig.letters(self:shot(paint), width, height)
  end

  --- The same, for one call of gfx.draw.
  function world:drawn(width, height, thing, x, y, r, sx, sy, ox, oy, kx, ky)
    return self:seen(width, height, function()
      gfx.draw(thing, x, y, r, sx, sy, ox, oy, kx, ky)
    end)
  end

  return gfx, rm, world
end

return rig
