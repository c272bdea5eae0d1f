local fixtures = require("spec.maps.fixtures")
local picture_of = require("resman.gfx.map_image")
local rig = require("spec.core.rig")
local support = require("spec.support")

local layer_of, load, recorder = fixtures.layer, fixtures.load, fixtures.recorder

local function fields(quads, key)
  return rig.map(quads, function(quad)
    return quad[key]
  end)
end

describe("drawing a map", function()
  it("takes a handle or its value, and a layer, its name or its number", function()
    local map, rm = load(layer_of { 1, 0, 99, 4 })
    local gfx, quads = recorder()
    gfx.draw_map(map, 10, 20)
    gfx.draw_map(rm.assets.a)
    for _, layer in ipairs { "ground", 1, map:layer("ground") } do
      gfx.draw_layer(map, layer, 1, 0, 0, 1, 1)
    end
    gfx.draw_layer(map, map:layer("nothing"))
    gfx.draw_map(nil)
    gfx.draw_map(rm:request("map", "later.tmx"))
    assert.same({ 10, 14, 0, 4, 5, 5, 5 }, fields(quads, "x"))
    assert.same({ 20, 24, 0, 4, 4, 4, 4 }, fields(quads, "y"))
    rig.raises("no layer 'roof'", gfx.draw_layer, map, "roof")
    rig.raises("the map must be", gfx.draw_map, rm:image("set.png"))
    rig.raises("x must be a number", gfx.draw_map, map, "1")
  end)

  it("says how to get a map from a world", function()
    local rm, gfx = support.manager { ["a.world"] = '{ "maps": [] }' }, recorder()
    for _, world in ipairs { assert(rm:get("a.world")), rm.assets.a } do
      rig.raises('got a world; rm:get("map", name)', gfx.draw_map, world)
    end
  end)

  it("follows groups, as they are at that moment", function()
    local map = load(
      '<group name="g" opacity="0.5" offsetx="3" tintcolor="#00ffff" parallaxy="0.5">'
        .. layer_of({ 1, 0, 0, 0 }, 'name="in" opacity="0.5" offsetx="4"')
        .. "</group>",
      { parallaxoriginy = 10 }
    )
    local gfx, quads = recorder()
    gfx.draw_layer(map, "in", 0, -20)
    map:layer("g").visible = false
    gfx.draw_map(map)
    assert.same({ { gid = 1, x = 7, y = 10, w = 4, h = 4, tint = { 0, 1, 1, 0.25 } } }, quads)
  end)

  it("repeats an image over the view", function()
    local map = load('<imagelayer offsetx="3" repeatx="1"><image source="set.png"/></imagelayer>')
    local gfx, quads = recorder(0, 0, 30, 30)
    gfx.draw_map(map)
    assert.same({ -13, 3, 19 }, fields(quads, "x"))
  end)

  it("fits tiles to the grid if their tileset says so", function()
    local set = '<tileset firstgid="%d" tilewidth="16" tileheight="8" tilerendersize="grid" %s>'
      .. '<image source="set.png"/></tileset>'
    local map = load(
      set:format(9, "")
        .. set:format(10, 'fillmode="preserve-aspect-fit"')
        .. layer_of { 9, 10, 0, 0 }
    )
    local gfx, quads = recorder()
    gfx.draw_map(map)
    assert.same({ { 0, 4 }, { 0, 1 } }, { fields(quads, "x"), fields(quads, "y") })
    assert.same({ { 4, 4 }, { 4, 2 } }, { fields(quads, "w"), fields(quads, "h") })
  end)

  for _, attributes in ipairs {
    { orientation = "orthogonal", renderorder = "left-up" },
    { orientation = "isometric" },
    { orientation = "oblique", skewx = -2, skewy = 1, renderorder = "right-up" },
    { orientation = "staggered", staggeraxis = "x", staggerindex = "even" },
    { orientation = "hexagonal", hexsidelength = 2 },
  } do
    it("culls, but nothing that shows: " .. attributes.orientation, function()
      local cells = {}
      for i = 1, 1600 do
        cells[i] = ({ 1, 9, 9 + fixtures.D })[i % 3 + 1]
      end
      attributes.width, attributes.height = 40, 40
      local map = load(
        [[<tileset firstgid="9" tilewidth="11" tileheight="8">
        <tileoffset x="-5" y="6"/><image source="set.png"/></tileset>]] .. layer_of(cells),
        attributes
      )
      local function drawn(...)
        local gfx, quads = recorder(...)
        gfx.draw_map(map, -3, 2)
        local showing = {}
        for _, quad in ipairs(quads) do
          if quad.x < 70 and quad.y < 45 and quad.x + quad.w > 61 and quad.y + quad.h > 38 then
            showing[#showing + 1] = quad
          end
        end
        return showing, #quads
      end
      local expected, all = drawn(-999, -999, 999, 999)
      local showing, few = drawn(61, 38, 70, 45)
      assert.same(expected, showing)
      assert.is_true(all == 1600 and #expected > 5 and few < 200, few)
    end)
  end
end)

describe("drawing as today's Tiled does", function()
  local function places(attributes)
    local gfx, quads = recorder(-99, -99, 99, 99)
    gfx.draw_map((load(layer_of { 1, 1, 1, 1 }, attributes)))
    return { fields(quads, "x"), fields(quads, "y") }
  end

  it("skews an oblique map's grid, and not its tiles", function()
    local attributes = { orientation = "oblique", skewx = 2, skewy = -1 }
    assert.same({ { 2, 6, 4, 8 }, { 0, -1, 4, 3 } }, places(attributes))
    local map, rm = load("", attributes)
    assert.same({ 12, 10 }, { picture_of(rm, map):size() })
    assert.same(
      { { 0, 4, 0, 4 }, { 0, 0, 4, 4 } },
      places { orientation = "oblique", version = 1.12 }
    )
  end)

  it("rounds down only the tips of a hexagon", function()
    local by_row = { orientation = "hexagonal", tilewidth = 6, tileheight = 7, hexsidelength = 3 }
    assert.same({ { 0, 6, 3, 9 }, { 3, 3, 8, 8 } }, places(by_row))
    by_row.hexsidelength = 2
    assert.same({ { 0, 6, 3, 9 }, { 2, 2, 6, 6 } }, places(by_row))
    local by_column =
      { orientation = "hexagonal", staggeraxis = "x", tilewidth = 7, hexsidelength = 3 }
    assert.same({ { 0, 5, 0, 5 }, { 0, 2, 4, 6 } }, places(by_column))
  end)
end)

describe("gfx.draw_objects", function()
  local THINGS = [[<group name="g" opacity="0.5" offsetx="10"><objectgroup name="things">
    <object gid="1" x="1" y="9"/><object gid="2" x="2" y="8" opacity="0.5"/>
    <object gid="3" x="3" y="9"/><object x="4" y="4" width="9" height="9"/>
    <object gid="4" x="5" y="5" visible="0"/><object gid="5" x="500" y="5"/>
  </objectgroup></group>]]

  it("draws the tiles in view from the top down, with their groups", function()
    local map = load(THINGS .. layer_of { 1, 1, 1, 1 })
    for _, layer in ipairs { "things", "g", 1 } do
      local gfx, quads = recorder()
      gfx.draw_objects(map, layer, 0, 1)
      gfx.draw_objects(map, "ground")
      gfx.draw_objects(map, nil)
      assert.same({ { 2, 1, 3 }, { 12, 11, 13 } }, { fields(quads, "gid"), fields(quads, "x") })
      assert.same({ 5, 0.25, 0.5 }, { quads[1].y, quads[1].tint[4], quads[2].tint[4] })
    end
  end)

  it("goes down the screen on an isometric map, as the editor does", function()
    local things =
      '<objectgroup><object gid="1" x="9" y="1"/><object gid="2" x="1" y="5"/></objectgroup>'
    local gfx, quads = recorder()
    gfx.draw_objects(load(things, { orientation = "isometric" }), 1, 20, 20)
    assert.same({ 2, 1 }, fields(quads, "gid"))
  end)

  it("follows what the game moves, adds and removes", function()
    local map = load(THINGS)
    local objects = map:layer("things").objects
    local function drawn()
      local gfx, quads = recorder()
      gfx.draw_objects(map, "things")
      return fields(quads, "gid")
    end
    drawn()
    objects[2].y = 20
    assert.same({ 1, 3, 2 }, drawn())
    table.remove(objects, 1)
    assert.same({ 3, 2 }, drawn())
    table.insert(objects, { gid = 7, x = 0, y = 4, w = 4, h = 4, rotation = 0, visible = true })
    assert.same({ 7, 3, 2 }, drawn())
  end)

  it("animates a tile, and keeps its shape if its tileset says so", function()
    local map = load([[<tileset firstgid="9" tilewidth="4" tileheight="4"
      fillmode="preserve-aspect-fit"><image source="set.png"/><tile id="0"><animation>
        <frame tileid="1" duration="100"/><frame tileid="2" duration="100"/>
      </animation></tile></tileset>
      <objectgroup name="things"><object gid="9" y="8" width="16" height="8"/></objectgroup>]])
    local gfx, quads = recorder()
    gfx.draw_objects(map, "things", 0, 0, 0.15)
    assert.same({ { gid = 3, x = 4, y = 0, w = 8, h = 8, tint = { 1, 1, 1, 1 } } }, quads)
  end)
end)

describe("layer:set", function()
  it("changes a cell for every holder, until the map reloads", function()
    local map, rm = load(layer_of { 1, 2, 3, 4 })
    local layer = map:layer("ground")
    layer:set(0, 0, 0)
    layer:set(1.5, 0, 7, true, false, true)
    layer:set(0, 1, 8 + fixtures.V)
    assert.same({ 7, true, false, true }, { rm.assets.a:layer("ground"):get(1, 0) })
    assert.same({ 8, false, true, false }, { layer:get(0, 1) })
    local gfx, quads = recorder()
    gfx.draw_map(map)
    assert.same({ 7, 8, 4 }, fields(quads, "gid"))
    assert(map:reload())
    assert.equal(1, (map:layer("ground"):get(0, 0)))
  end)

  it("makes a layer of an infinite map grow", function()
    local map = load('<layer name="ground"><data encoding="csv"/></layer>', { infinite = 1 })
    local layer = map:layer("ground")
    layer:set(5, -2, 3)
    layer:set(7, 1, 4)
    assert.same({ 5, -2, 3, 4 }, { layer.x, layer.y, layer.width, layer.height })
    local gfx, quads = recorder(-99, -99, 99, 99)
    gfx.draw_map(map)
    assert.same({ 20, 28 }, fields(quads, "x"))
    rig.raises("x must be an integer", layer.set, layer, math.huge, 0, 1)
  end)

  it("refuses what is no cell or no gid", function()
    local map = load(layer_of { 1, 2, 3, 4 } .. '<objectgroup name="things"/>')
    local layer = map:layer("ground")
    rig.raises("the cell 2, 0 is outside the layer 'ground'", layer.set, layer, 2, 0, 1)
    rig.raises("the gid must be an integer", layer.set, layer, 0, 0, -1)
    rig.raises("has no tiles", layer.set, map:layer("things"), 0, 0, 1)
    rig.raises("is no IntGrid", layer.value, layer, 0, 0)
  end)
end)

describe("a picture of a map", function()
  it("has its tiles, flipped", function()
    local map, rm = load(layer_of { 2, 2 + fixtures.H, 0, 2 + fixtures.D + fixtures.V })
    local live = rm:stats().live
    local picture = assert(picture_of(rm, map))
    assert.same({ 8, 8 }, { picture:size() })
    assert.same({ 40, 0, 100, 255 }, { picture:pixel(1, 0) })
    assert.same({ 48, 0, 100, 255 }, { picture:pixel(5, 0) })
    assert.same({ 56, 8, 100, 255 }, { picture:pixel(5, 4) })
    assert.equal(0, (select(4, picture:pixel(0, 4))))
    assert.equal(live + 1, rm:stats().live)
    assert.is_false(picture == picture_of(rm, map))
  end)

  it("fails past limits.image_pixels", function()
    local map, rm = load("", { tilewidth = 100000, tileheight = 100000 })
    rig.fails("limit", "limits.image_pixels", picture_of(rm, map))
  end)
end)
