local picture_of = require("resman.gfx.map_image")
local support = require("spec.support")
local tiled = require("spec.support.tiled")

local corpus = support.corpus

describe("the corpus's maps #plain", function()
  for zip, count in pairs { ["tmw.zip"] = 141, ["editors.zip"] = 12 } do
    corpus.it("all load from " .. zip, function()
      local rm = support.manager({}, { corpus.path(zip) })
      local names = rm:list("**/*.tmx")
      assert.equal(count, #names)
      for _, name in ipairs(names) do
        local map = assert(rm:get(name))
        assert.is_true(#map.value.layers > 0, name)
        map:release()
      end
    end)
  end

  corpus.it("all load and draw from ldtk.zip", function()
    local rm, world = support.manager({}, { corpus.path("ldtk.zip") })
    local projects, levels = rm:list("**/*.ldtk"), 0
    for _, name in ipairs(projects) do
      for _, level in ipairs(assert(rm:get(name)):levels()) do
        local map = assert(rm:get("map", name, { level = level.name }))
        local picture = assert(picture_of(rm, map))
        assert.same({ level.width, level.height }, { picture:size() })
        local has_tiles = not name:find("SeparateLevelFiles")
        assert.equal(has_tiles, picture:pixels():find("\255") ~= nil, name .. " " .. level.name)
        picture:release("now")
        levels = levels + 1
      end
    end
    assert.same({ 14, 58, {} }, { #projects, levels, world.log })
  end)

  -- Where translucent pixels are blended, Qt rounds in its own way. It also samples a hexagon that
  -- is turned by 60 degrees a little differently.
  for name, allowed in pairs {
    ["desert"] = { 0, pixels = 0 },
    ["rpg/island"] = { 0, pixels = 0 },
    ["perspective_walls"] = { 0, pixels = 0 },
    ["hexagonal-mini"] = { 0, pixels = 0 },
    ["sewers"] = { 1, pixels = 0 },
    ["isometric_grass_and_water"] = { 2, pixels = 0 },
    ["test_hexagonal_tile_60x60x30"] = { 3, pixels = 4 },
  } do
    corpus.it("look as in Tiled: " .. name, function()
      local rm, world = support.manager {}
      support.shell.check { "unzip", "-q", corpus.path("editors.zip"), "tiled/*", "-d", world.path }
      local count = tiled.differences(rm, world, "tiled/" .. name .. ".tmx", allowed[1])
      assert.is_true(count <= allowed.pixels, count)
    end)
  end
end)
