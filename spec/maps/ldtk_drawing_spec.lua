local fixtures = require("spec.maps.fixtures")
local ldtk = require("spec.maps.ldtk")
local picture_of = require("resman.gfx.map_image")
local rig = require("spec.core.rig")

local layer, tile = ldtk.layer, ldtk.tile

local function load(layers, changes, level_changes)
  local project = ldtk.project({ ldtk.level("A", layers, level_changes) }, changes)
  local rm = fixtures.manager { ["a.ldtk"] = ldtk.text(project) }
  return assert(rm:get("map", "a.ldtk")), rm
end

local function auto(tiles, changes)
  changes = changes or {}
  changes.autoLayerTiles = tiles
  return { layer("AutoLayer", changes) }
end

--- A row of the level's picture: for each pixel the x that it has in the sheet, in hex, or a dot.
local function row_of(map, rm, y)
  local picture, digits = assert(picture_of(rm, map, 0, true)), ""
  for x = 0, picture:size() - 1 do
    local red, _, _, alpha = picture:pixel(x, y)
    digits = digits .. (alpha == 0 and "." or ("%x"):format(math.floor(red / 8)))
  end
  return digits
end

local function first_row(...)
  local map, rm = load(...)
  return row_of(map, rm, 0)
end

local function drawn(map, view, ...)
  local gfx, quads = fixtures.recorder(rig.unpack(view))
  gfx.draw_layer(map, 1, 0, 0, 0, ...)
  return rig.map(quads, function(quad)
    return quad.gid
  end), quads
end

describe("drawing an LDtk level", function()
  it("keeps the file's order, wherever the tiles lie", function()
    assert.equal("0189ab67", first_row(auto { tile(1, 4, 0), tile(0, 0, 0), tile(2, 2, 0) }))
  end)

  it("flips tiles, and cuts them off at the level's edge", function()
    local tiles = { tile(1, -3, 0, { f = 1 }), tile(2, 3, 0, { f = 3 }) }
    local map = load(auto(tiles, { __pxTotalOffsetX = 2 }))
    local _, quads = drawn(map, {})
    assert.same({ 0, 3, 5, 3 }, { quads[1].x, quads[1].w, quads[2].x, quads[2].w })
    assert.equal("654..ba9", first_row(auto(tiles, { __pxTotalOffsetX = 2 })))
  end)

  it("stretches the last pixel of a tile that the image's edge cuts off", function()
    local tiles = { tile(0, 0, 0, { src = { 14, 0 } }), tile(0, 4, 0, { src = { 14, 0 }, f = 1 }) }
    assert.equal("effffffe", first_row(auto(tiles), { tileset = { spacing = 3 } }))
  end)

  it("multiplies a tile's alpha by its layer's", function()
    local _, quads =
      drawn(load(auto({ tile(0, 0, 0, { a = 0.5 }), tile(0, 0, 0) }, { __opacity = 0.5 })), {})
    assert.same({ 0.25, 0.5 }, { quads[1].tint[4], quads[2].tint[4] })
  end)

  it("places tiles by the layer's own grid and pivot", function()
    local small = { __gridSize = 2, __cWid = 4, __cHei = 4, gridTiles = { tile(1, 4, 0) } }
    assert.equal("....4567", first_row { layer("Tiles", small) })
    assert.equal(
      "..4567..",
      first_row({ layer("Tiles", small) }, { layer = { tilePivotX = 1, tilePivotY = 1 } })
    )
    assert.equal("..4567..", first_row(auto { tile(1, 0, 0) }, { layer = { tilePivotX = 0.5 } }))
  end)

  it("culls, and draws in strips, without losing a tile", function()
    local tiles = { tile(7, 0, -3) }
    for i = 0, 399 do
      tiles[i + 2] = tile(i % 7, i % 20 * 4, math.floor(i / 20) * 4)
    end
    local map = load(auto(tiles, { __cWid = 20, __cHei = 20 }), {}, { pxWid = 80, pxHei = 80 })
    assert.same({ 1, 2, 7, 1 }, (drawn(map, { 41, 41, 46, 46 })))
    local counts = { #drawn(map, {}, 0, 0), #drawn(map, {}, 1, 18), #drawn(map, {}, 19, 30) }
    assert.same({ 21, 360, 20 }, counts)
  end)

  it("replaces a whole stack with layer:set", function()
    local map, rm = load(auto { tile(0, 0, 0), tile(1, 1, 0), tile(2, 4, 4) })
    map:layer("AutoLayer"):set(0, 0, 0)
    map:layer("AutoLayer"):set(1, 0, 4, true)
    assert.same({ "....fedc", "....89ab" }, { row_of(map, rm, 0), row_of(map, rm, 4) })
  end)

  it("moves a layer by its parallax, and scales it if the editor does", function()
    for scaling, expected in pairs { [false] = { 27, 4 }, [true] = { 27, 2 } } do
      local definition = { parallaxFactorX = 0.5, parallaxScaling = scaling }
      local _, quads = drawn(load(auto { tile(0, 4, 0) }, { layer = definition }), {})
      assert.same(expected, { quads[1].x, quads[1].w })
    end
  end)

  it("crops, scales and repeats a background", function()
    local function background(mode, crop, scale, x)
      local place = { cropRect = crop, scale = { scale, scale }, topLeftPx = { x, 0 } }
      return first_row(
        {},
        {},
        { bgRelPath = "set.png", bgPos = mode, __bgPos = place, bgPivotX = 1 }
      )
    end
    assert.equal("..445566", background("Contain", { 4, 0, 3, 4 }, 2, 2))
    assert.equal("12012012", background("Repeat", { 0, 0, 3, 4 }, 1, 5))
  end)

  for mode, expected in pairs {
    Stretch = "44556677",
    FitInside = "....4567",
    Cover = "44556677",
    Repeat = "45674567",
    FullSizeCropped = "....4567",
    NineSlice = "45656567",
  } do
    it("fills an entity with its tile: " .. mode, function()
      local entity = ldtk.entity { px = { 8, 0 }, __pivot = { 1, 0 }, width = 8 }
      entity.__tile = ldtk.rect(4, 0, 4, 4)
      local definition = { tileRenderMode = mode, nineSliceBorders = { 1, 1, 1, 1 } }
      local layers = { layer("Entities", { entityInstances = { entity } }) }
      assert.equal(expected, first_row(layers, { entity = definition }))
    end)
  end

  it("crops a tile that is larger than its entity only if the editor does", function()
    local entity =
      ldtk.entity { px = { 4, 0 }, __pivot = { 0.5, 0 }, __tile = ldtk.rect(0, 0, 8, 4) }
    local layers = { layer("Entities", { entityInstances = { entity } }) }
    for mode, expected in pairs { Cover = "..2345..", FullSizeUncropped = "01234567" } do
      assert.equal(expected, first_row(layers, { entity = { tileRenderMode = mode } }))
    end
  end)
end)
