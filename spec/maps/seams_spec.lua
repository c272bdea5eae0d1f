-- A green tile, with red all round it in its sheet, must cover the screen in green.
local examples = require("spec.support.examples")
local fixtures = require("spec.maps.fixtures")
local ldtk = require("spec.maps.ldtk")
local support = require("spec.support")

local SIDE = 24

local function folder()
  local cells, tiles = {}, {}
  for i = 0, SIDE * SIDE - 1 do
    cells[i + 1] = 5 + i % 7 * fixtures.D
    tiles[i + 1] = { px = { i % SIDE * 8, math.floor(i / SIDE) * 8 }, src = { 8, 8 }, f = i % 3 }
  end
  local layer =
    ldtk.layer("Tiles", { __gridSize = 8, __cWid = SIDE, __cHei = SIDE, gridTiles = tiles })
  local level = ldtk.level("A", { layer }, { pxWid = SIDE * 8, pxHei = SIDE * 8 })
  return support.folder {
    -- Blue tells the pixels of the green tile apart.
    ["set.png"] = support.png(24, 24, function(x, y)
      local is_green = x >= 8 and x < 16 and y >= 8 and y < 16
      return is_green and 0 or 255, is_green and 255 or 0, x * 10, 255
    end),
    ["a.tmx"] = fixtures.map(
      fixtures.TILESET:gsub('"4"', '"8"') .. fixtures.layer(cells),
      { width = SIDE, height = SIDE, tilewidth = 8, tileheight = 8 }
    ),
    ["a.ldtk"] = ldtk.text(
      ldtk.project({ level }, { tileset = { tileGridSize = 8, pxWid = 24, pxHei = 24 } })
    ),
  }
end

-- Needs `open(filter, zoom)`. That gives a manager, and a function that returns the pixels of a
-- map as a camera sees it.
local SWEEP = [[
local flaws, shots = {}, 0
for _, filter in ipairs { "nearest", "linear" } do
  for _, zoom in ipairs { 0.6, 1, 1.37, 2, 3 } do
    local rm, shoot = open(filter, zoom)
    for _, name in ipairs { "a.tmx", "a.ldtk" } do
      local map, case = assert(rm:get("map", name)), ("%s %s x%s"):format(name, filter, zoom)
      for _, camera in ipairs { 60, 60.25, 60.5, 61.1, CAN_TURN and -60.5 or nil } do
        local pixels = shoot(map, math.abs(camera), camera < 0 and 0.3 or 0)
        shots = shots + 1
        for at = 1, #pixels, 4 do
          if pixels:byte(at) > 2 or pixels:byte(at + 1) < 253 then
            flaws[#flaws + 1] = case .. " at " .. camera
            break
          end
        end
      end
      local pixels = shoot(map, 0, 0)
      local is_sharp = zoom == 1 or zoom % 1 == 0 and filter == "nearest"
      for x = 0, is_sharp and 8 * zoom - 1 or -1 do
        if pixels:byte(x * 4 + 3) ~= 80 + math.floor(x / zoom) * 10 then
          flaws[#flaws + 1] = case .. " is distorted"
        end
      end
    end
  end
end
print(("%d shots, flaws: [%s]"):format(shots, table.concat(flaws, ", ")))
]]

local IN_LOVE = [[
local CAN_TURN, canvas = true, love.graphics.newCanvas(48, 48)
local function open(filter, zoom)
  local rm = require("resman").new { FOLDER }
  local gfx = require("resman.love").attach(rm, { filter = filter })
  return rm, function(map, camera, turn)
    canvas:renderTo(function()
      love.graphics.clear()
      love.graphics.scale(zoom)
      love.graphics.rotate(turn)
      love.graphics.translate(-camera, 0)
      gfx.draw_map(map, 0, -camera)
      love.graphics.origin()
    end)
    return canvas:newImageData():getString()
  end
end
]]

local IN_SDL = [[
local CAN_TURN, gfx = false, nil
local function open(filter, zoom)
  if gfx then gfx.close() end
  local rm = require("resman").new { FOLDER }
  gfx = require("resman.sdl").attach(rm, { width = 48, height = 48, filter = filter, scale = zoom })
  return rm, function(map, camera)
    gfx.clear(0, 0, 0)
    gfx.draw_map(map, -camera, -camera)
    assert(gfx.screenshot(FOLDER .. "/shot.png"))
    local reader = require("resman").new { FOLDER, threads = 0 }
    return assert(reader:image("shot.png")):pixels(), reader:close()
  end
end
]]

local function program(preamble)
  return ("local FOLDER = %q\n"):format(folder().path) .. preamble .. SWEEP
end

describe("a map has no seams at any camera position or zoom #plain", function()
  examples.it_with({ "xvfb-run" }, "with SDL", function()
    assert.matches("80 shots, flaws: []", examples.run_lua(program(IN_SDL), true), 1, true)
  end)

  it("with SDL's software renderer", function()
    support.skip.without("resman.sdl.native")
    local env = { SDL_VIDEODRIVER = "dummy", SDL_RENDER_DRIVER = "software" }
    local script = support.folder { ["main.lua"] = program(IN_SDL) }
    local output = support.shell.check { support.shell.lua, script:file("main.lua"), env = env }
    assert.matches("80 shots, flaws: []", output, 1, true)
  end)

  if rawget(_G, "jit") then
    examples.it_with({ "xvfb-run", "love" }, "in LÖVE #love", function()
      assert.matches("100 shots, flaws: []", examples.run_love(program(IN_LOVE), true), 1, true)
    end)
  end
end)
