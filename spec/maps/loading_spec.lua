local fixtures = require("spec.maps.fixtures")
local rig = require("spec.core.rig")
local support = require("spec.support")

local H, V, D, TURN = fixtures.H, fixtures.V, fixtures.D, fixtures.TURN
local layer_of, load, map_of = fixtures.layer, fixtures.load, fixtures.map

local PACKED = "\1\0\0\0\0\0\0\0\2\0\0\128\3\1\0\96"
local SHARED = '<tileset name="shared" tilewidth="4" tileheight="4"><image source="%s"/></tileset>'

local function rectangle(frame)
  return { frame.x, frame.y, frame.w, frame.h, frame.ox, frame.oy }
end

describe("a map's tiles", function()
  for encoding, data in pairs {
    csv = '<data encoding="csv">\n1, 0,\r\n\t2147483650,1610612995\n</data>',
    ["csv without commas between rows"] = '<data encoding="csv">1,0\n2147483650,1610612995,</data>',
    elements = '<data><tile gid="1"/><tile/><tile gid="2147483650"/>'
      .. '<tile gid="1610612995"/></data>',
    base64 = '<data encoding="base64">\n  ' .. fixtures.base64(PACKED) .. "\n</data>",
    zlib = '<data encoding="base64" compression="zlib">' .. fixtures.zlib(PACKED) .. "</data>",
  } do
    it("are read from " .. encoding, function()
      local layer = load('<layer name="ground">' .. data .. "</layer>"):layer("ground")
      assert.same({ 1, false, false, false }, { layer:get(0, 0) })
      assert.same({ 0, false, false, false }, { layer:get(1, 0) })
      assert.same({ 2, true, false, false }, { layer:get(0, 1) })
      assert.same({ 259, false, true, true }, { layer:get(1.9, 1.2) })
    end)
  end

  it("are 0 outside the layer", function()
    local layer = load(layer_of { 1, 2, 3, 4 }):layer("ground")
    for _, at in ipairs { { -1, 0 }, { 2, 0 }, { 0, -0.5 }, { 0, 2 }, { math.huge, -1e300 } } do
      assert.equal(0, (layer:get(at[1], at[2])))
    end
    rig.raises("y must be a number", layer.get, layer, 0)
  end)

  it("have a fourth flag only on a hexagonal map", function()
    local body = layer_of { 1 + TURN, 0, 0, 0 }
    assert.same({ 1, false, false, false }, { load(body):layer("ground"):get(0, 0) })
    local hexagonal = load(body, { orientation = "hexagonal" })
    assert.same({ 1, false, false, false, true }, { hexagonal:layer("ground"):get(0, 0) })
  end)

  it("may lie in chunks of any size, far apart", function()
    local map = load(
      [[<layer name="ground"><data encoding="csv">
        <chunk x="-3" y="-1" width="2" height="2">1,2,3,4</chunk>
        <chunk x="2000000000" y="7" width="3" height="1">5,6,7</chunk>
      </data></layer><layer name="empty"><data encoding="csv"/></layer>]],
      { infinite = 1 }
    )
    local layer = map:layer("ground")
    assert.same({ -3, -1, 2000000006, 9 }, { layer.x, layer.y, layer.width, layer.height })
    local gids =
      { layer:get(-3, -1), layer:get(-2, 0), layer:get(2000000002, 7), (layer:get(0, 0)) }
    assert.same({ 1, 4, 7, 0 }, gids)
    assert.equal(0, (map:layer("empty"):get(0, 0)))
    assert.is_true(map.bytes < 10000)
  end)
end)

describe("a map's tilesets", function()
  it("give frames that stand on the bottom of a cell", function()
    local map = load(
      [[<tileset firstgid="20" tilewidth="5" tileheight="7" margin="1" spacing="2">
        <tileoffset x="-1" y="2"/><image source="tall.png"/>
        <tile id="1" type="tree">
          <properties><property name="solid" type="bool" value="true"/></properties>
          <objectgroup><object id="1" x="1" y="2" width="3" height="4"/></objectgroup>
        </tile></tileset>]],
      {},
      { ["tall.png"] = fixtures.sheet(13, 8) }
    )
    assert.same({ 4, 4, 4, 4, 0, 0 }, rectangle(map:tile(6)))
    assert.same({}, select(2, map:tile(6)))
    local frame, properties, tile = map:tile(21 + H + V + D)
    assert.same({ 8, 1, 5, 7, -1, -1 }, rectangle(frame))
    assert.same({ "tall.png", { solid = true } }, { frame.image.name, properties })
    assert.same({ "tree", 3 }, { tile.type, tile.objects[1].w })
    for _, gid in ipairs { 0, 9, 22 } do
      assert.is_nil(map:tile(gid))
    end
  end)

  it("may be collections of images, or of their parts", function()
    local map = load(
      [[<tileset firstgid="9" tilewidth="16" tileheight="8">
      <tile id="0"><image source="set.png"/></tile>
      <tile id="5" x="2" y="3" width="4" height="50"><image source="set.png"/></tile></tileset>]]
    )
    assert.same({ 0, 0, 16, 8, 0, -4 }, rectangle(map:tile(9)))
    assert.same({ 2, 3, 4, 5, 0, -1 }, rectangle(map:tile(14)))
    assert.is_nil(map:tile(10))
  end)

  it("animate tiles", function()
    local map = load([[<tileset firstgid="9" tilewidth="4" tileheight="4"><image source="set.png"/>
      <tile id="0"><animation>
        <frame tileid="1" duration="100"/><frame tileid="2" duration="190"/>
      </animation></tile>
      <tile id="1"><properties>
        <property name="animation-frame0" value="3"/><property name="animation-delay0" value="10"/>
        <property name="animation-frame1" value="0"/><property name="animation-delay1" value="19"/>
      </properties></tile></tileset>]])
    local steps = { [0] = 1, [0.099] = 1, [0.1] = 2, [0.29] = 1, [-0.01] = 2, [29.1] = 2 }
    for time, step in pairs(steps) do
      assert.equal(({ 4, 8 })[step], map:tile(9, time).x, time)
      assert.equal(({ 12, 0 })[step], map:tile(10, time).x, time)
    end
    assert.equal(0.1, map:tile(9).duration)
  end)

  it("stop an animation on a frame of 0 ms", function()
    local map = load([[<tileset firstgid="9" tilewidth="4" tileheight="4"><image source="set.png"/>
      <tile id="0"><animation><frame tileid="1" duration="100"/><frame tileid="2" duration="0"/>
        <frame tileid="3" duration="100"/></animation></tile>
      <tile id="1"><animation><frame tileid="3" duration="0"/><frame tileid="2" duration="9"/>
      </animation></tile></tileset>]])
    for time, x in pairs { [-1] = 4, [0.05] = 4, [0.1] = 8, [0.15] = 8, [1000.05] = 8 } do
      assert.same({ x, 12 }, { map:tile(9, time).x, map:tile(10, time).x }, time)
    end
  end)

  it("may be inside the editor, and then draw nothing and fail nothing", function()
    local rm = fixtures.manager({
      ["a.tmx"] = map_of([[<tileset firstgid="1" source=":/automap-tiles.tsx"/>
        <tileset firstgid="6" tilewidth="4" tileheight="4"><image source="qrc:/a.svg"/></tileset>
        <objectgroup><object template="a.tx"/></objectgroup>]] .. layer_of { 4, 7, 0, 0 }),
      ["a.tx"] = '<template><tileset firstgid="1" source=":/a.tsx"/><object gid="2"/></template>',
    }, { strict = true })
    local map = assert(rm:get("a.tmx"))
    assert.same({ 4 }, { map:layer("ground"):get(0, 0), map:tile(4), (map:tile(7)) })
  end)

  it("clear their transparent colour", function()
    local map = load([[<tileset firstgid="9" tilewidth="4" tileheight="4">
      <image source="set.png" trans="080064"/></tileset>]])
    local image = map:tile(9).image
    assert.same({ 255, 0 }, { select(4, image:pixel(0, 0)), (select(4, image:pixel(1, 0))) })
  end)

  it("are shared, reloaded and freed", function()
    local text = map_of('<tileset firstgid="1" source="../sets/s.tsx"/>')
    local rm, world = fixtures.manager {
      ["maps/a.tmx"] = text,
      ["maps/b.tmx"] = text,
      ["sets/s.tsx"] = SHARED:format("../set.png"),
    }
    local a, b = assert(rm:get("maps/a.tmx")), rm.assets.maps.b
    assert.equal(a.value.tilesets[1].tileset, b.tilesets[1].tileset)
    assert.equal(4, b:tile(1).w)
    world:write("sets/s.tsx", (SHARED:format("../set.png"):gsub('"4"', '"8"')))
    assert(rm:get("sets/s.tsx"):reload()):release()
    assert.equal(8, a:tile(1).w)
    a:release()
    rm:collect()
    assert.equal(0, rm:stats().bytes)
  end)

  for _, path in ipairs { "G:\\art\\x.png", "/home/me/x.png", "../../../x.png", "art/x.png" } do
    it("and image layers find " .. path .. " beside their file", function()
      local rm, world = fixtures.manager {
        ["maps/a.tmx"] = map_of(
          '<tileset firstgid="1" source="C:/s.tsx"/>\n'
            .. ('<imagelayer><image source="%s"/></imagelayer>'):format(path)
        ),
        ["maps/s.tsx"] = SHARED:format(path),
        ["maps/x.png"] = fixtures.sheet(4, 4),
      }
      local map = assert(rm:get("maps/a.tmx"))
      assert.equal("maps/x.png", map:tile(1).image.name)
      assert.equal("maps/x.png", map.value.layers[1].image.name)
      assert.truthy(world:logged("maps/s.tsx:1: there is no " .. path .. ", so maps/x.png is used"))
      assert.truthy(world:logged("maps/a.tmx:3: there is no " .. path))
    end)
  end
end)

describe("a map's data", function()
  it("has layers in groups", function()
    local map =
      load([[<group name="g" opacity="0.5" visible="0" tintcolor="#80ff0000" offsetx="1.5">
      <objectgroup name="things" class="Loot" parallaxy="2"/></group><unheard/>]])
    local group, things = map.value.layers[1], map:layer("things")
    assert.same({ "group", 0.5, false }, { group.kind, group.opacity, group.visible })
    assert.same({ { 255, 0, 0, 128 }, 1.5 }, { group.tint, group.offset_x })
    assert.equal(group.layers[1], things)
    assert.same({ "object", "Loot", 2 }, { things.kind, things.class, things.parallax_y })
    assert.is_nil(map:layer("nothing"))
    rig.raises("has no tiles", things.get, things, 0, 0)
  end)

  it("has typed properties", function()
    local rm = fixtures.manager {
      ["maps/a.tmx"] = map_of([[<properties>
        <property name="s" value="12"/><property name="lines">a
b</property>
        <property name="i" type="int" value="-3"/><property name="f" type="float" value="1e-2"/>
        <property name="b" type="bool" value="false"/><property name="o" type="object" value="7"/>
        <property name="c" type="color" value="#ff102030"/><property name="unset" type="int"/>
        <property name="file" type="file" value="../music/a.ogg"/>
        <property name="outside" type="file" value="../../a.ogg"/>
        <property name="class" type="class"><properties>
          <property name="hp" type="int" value="5"/><property name="none" type="class"/>
        </properties></property>
        <property name="list" type="list"><item type="int" value="1"/><item value="x"/></property>
      </properties>]]),
    }
    assert.same({
      s = "12",
      lines = "a\nb",
      i = -3,
      f = 0.01,
      b = false,
      o = 7,
      c = "#ff102030",
      unset = 0,
      file = "music/a.ogg",
      outside = "../../a.ogg",
      class = { hp = 5, none = {} },
      list = { 1, "x" },
    }, rm.assets.maps.a.properties)
  end)

  it("has objects of every shape", function()
    local objects = load([[<objectgroup name="things">
      <object id="3" name="door" class="warp" x="1.5" y="2" width="3" height="4" rotation="90"/>
      <object><ellipse/></object><object><point/></object><object><capsule/></object>
      <object><polygon points="0,0 4,-1.5"/></object><object><polyline points="1,2"/></object>
      <object><text bold="1">Hello</text></object><object gid="2147483650"/>
    </objectgroup>]]):layer("things").objects
    assert.same({
      id = 3,
      name = "door",
      type = "warp",
      shape = "rectangle",
      x = 1.5,
      y = 2,
      w = 3,
      h = 4,
      rotation = 90,
      visible = true,
      properties = {},
    }, objects[1])
    local shapes = { "ellipse", "point", "capsule", "polygon", "polyline", "text", "tile" }
    for i, shape in ipairs(shapes) do
      assert.equal(shape, objects[i + 1].shape)
    end
    assert.same({ { x = 0, y = 0 }, { x = 4, y = -1.5 } }, objects[5].points)
    assert.same({ "Hello", true }, { objects[7].text.text, objects[7].text.bold })
    local tile = objects[8]
    assert.same({ 2, true, false, 4, 4 }, { tile.gid, tile.flip_x, tile.flip_y, tile.w, tile.h })
  end)

  it("fills objects in from templates, whose gids become the map's", function()
    local map = load(
      [[<tileset firstgid="30" source="s.tsx"/><objectgroup name="things">
        <object template="t/a.tx" x="1" height="9">
          <properties><property name="hp" type="int" value="2"/></properties></object>
        <object template="t/a.tx" name="other"/><object template="t/b.tj"/></objectgroup>]],
      {},
      {
        ["s.tsx"] = SHARED:format("set.png"),
        ["t/own.tsj"] = [[{ "tilewidth": 2, "tileheight": 2, "image": "../set.png",
          "tiles": [{ "id": 1, "type": "coin" }] }]],
        ["t/a.tx"] = [[<template><tileset firstgid="1" source="../s.tsx"/>
          <object name="chest" gid="3" width="5" height="6"><properties>
            <property name="hp" type="int" value="1"/><property name="f" type="file" value="x"/>
          </properties></object></template>]],
        ["t/b.tj"] = [[{ "type": "template", "tileset": { "firstgid": 1, "source": "own.tsj" },
          "object": { "gid": 2 } }]],
      }
    )
    local a, b, c = rig.unpack(map:layer("things").objects)
    assert.same({ "chest", 32, 1, 5, 9 }, { a.name, a.gid, a.x, a.w, a.h })
    assert.same({ hp = 2, f = "t/x" }, a.properties)
    assert.same({ "other", 6, 1 }, { b.name, b.h, b.properties.hp })
    assert.same({ 39, "coin", 2 }, { c.gid, c.type, map:tile(c.gid).x })
  end)

  it("gives an object its tile's properties, under its template's and its own", function()
    local function properties(...)
      local spelled = ""
      for _, pair in ipairs { ... } do
        spelled = spelled .. ('<property name="%s" value="%s"/>'):format(pair:match("(.)=(.*)"))
      end
      return "<properties>" .. spelled .. "</properties>"
    end
    local map = load(
      '<tileset firstgid="30" source="s.tsx"/><group><objectgroup name="things">'
        .. ('<object template="a.tx" name="" type="" width="0">%s</object>'):format(
          properties("c=own")
        )
        .. '<object gid="30"/></objectgroup></group>',
      {},
      {
        ["s.tsx"] = SHARED:format("set.png"):gsub(
          "</tileset>",
          '<tile id="0" class="coin">' .. properties("a=tile", "b=tile", "c=tile") .. "</tile>%0"
        ),
        ["a.tx"] = '<template><tileset firstgid="1" source="s.tsx"/>'
          .. '<object name="gold" gid="1" width="7" opacity="0.5">'
          .. properties("b=template", "c=template")
          .. "</object></template>",
      }
    )
    local a, b = rig.unpack(map:layer("things").objects)
    assert.same({ a = "tile", b = "template", c = "own" }, a.properties)
    assert.same({ "gold", "coin", 7, 0.5, 1 }, { a.name, a.type, a.w, a.opacity, b.opacity })
    b.properties.a = "changed"
    assert.equal("tile", select(2, map:tile(30)).a)
  end)

  it("fills in a tile's collision shapes from templates too", function()
    local map = load('<tileset firstgid="30" source="sets/s.tsx"/>', {}, {
      ["sets/s.tsx"] = SHARED:format("../set.png"):gsub(
        "</tileset>",
        '<tile id="0"><objectgroup><object template="a.tx" x="2"/>'
          .. '<object template="a.tx"><ellipse/></object></objectgroup></tile>%0'
      ),
      ["sets/a.tx"] = '<template><object type="spike"><polygon points="1,2"/></object></template>',
    })
    local a, b = rig.unpack(select(3, map:tile(30)).objects)
    assert.same({ "spike", "polygon", 2, 1 }, { a.type, a.shape, a.x, a.points[1].x })
    assert.same({ "spike", "ellipse" }, { b.type, b.shape, b.points })
  end)

  it("gives a collision shape no tile from its template", function()
    local map = load(
      [[<tileset firstgid="9" tilewidth="4" tileheight="4"><image source="set.png"/>
        <tile id="0"><objectgroup><object template="a.tx"/></objectgroup></tile></tileset>
        <tileset firstgid="30" source="s.tsx"/>
        <objectgroup name="things"><object template="a.tx"/></objectgroup>]],
      {},
      {
        ["s.tsx"] = SHARED:format("set.png"),
        ["a.tx"] = '<template><tileset firstgid="1" source="s.tsx"/><object gid="2"/></template>',
      }
    )
    local shape = select(3, map:tile(9)).objects[1]
    assert.same({ 31, "rectangle" }, { map:layer("things").objects[1].gid, shape.shape, shape.gid })
  end)

  it("has the same lists in classes from JSON as from XML", function()
    local rm = fixtures.manager {
      ["maps/a.tmj"] = [[{ "width": 1, "height": 1, "tilewidth": 4, "tileheight": 4,
        "properties": [{ "name": "chest", "type": "class", "value": { "type": "oak", "lid": {
          "loot": [{ "type": "file", "value": "x" }, { "type": "list", "value": [
            { "type": "class", "value": { "n": [{ "type": "int", "value": 7 }] } }] }] } } }] }]],
    }
    local expected = { type = "oak", lid = { loot = { "maps/x", { { n = { 7 } } } } } }
    assert.same(expected, rm.assets.maps.a.properties.chest)
  end)

  it("follows a patch of its file", function()
    local map, rm = load(layer_of { 1, 2, 3, 4 } .. '<objectgroup name="things"/>')
    rm:patch("a.tmx", function(root)
      root[2][1].text = "4,3,2,1"
      table.insert(root[3], { tag = "object", attr = { name = "new", x = 5 } })
    end)
    rm:update()
    assert.equal(4, (map:layer("ground"):get(0, 0)))
    assert.equal(5, map:layer("things").objects[1].x)
  end)

  it("is read from the JSON of Tiled before 1.2", function()
    local rm = fixtures.manager {
      ["a.json"] = [[{ "width": 1, "height": 1, "tilewidth": 4, "tileheight": 4,
        "properties": { "hp": "3", "name": "x" }, "propertytypes": { "hp": "int" },
        "layers": [{ "type": "tilelayer", "name": "ground", "data": [2.0], "opacity": null }],
        "tilesets": [{ "firstgid": 1, "tilewidth": 4, "tileheight": 4, "image": "set.png",
          "tiles": { "1": { "type": "wall" } }, "tileproperties": { "1": { "solid": true } } }] }]],
    }
    local map = assert(rm:get("map", "a.json"))
    assert.same({ hp = 3, name = "x" }, map.value.properties)
    local _, properties, tile = map:tile((map:layer("ground"):get(0, 0)))
    assert.same({ { solid = true }, "wall" }, { properties, tile.type })
  end)
end)

describe("a large map", function()
  local SIDE = 300
  local function files()
    local layers = ('<layer name="a"><data encoding="csv">%s7</data></layer>'):format(
      ("1,"):rep(SIDE * SIDE - 1)
    ) .. ('<layer name="b"><data encoding="base64" compression="zlib">%s</data></layer>'):format(
      fixtures.zlib(("\5\0\0\0"):rep(SIDE * SIDE))
    )
    return { ["a.tmx"] = map_of(fixtures.TILESET .. layers, { width = SIDE, height = SIDE }) }
  end

  for title, threads in pairs { ["in the background"] = 0, ["on workers #threads"] = 2 } do
    it("loads " .. title, function()
      local rm = fixtures.manager(files(), { threads = threads })
      local map = rm:request("a.tmx")
      repeat
        rm:update()
      until map.state ~= "loading"
      assert.same({ 7, 5 }, { map:layer("a"):get(299, 299), (map:layer("b"):get(299, 299)) })
      assert.near(4, map.bytes / (2 * SIDE * SIDE), 0.1)
    end)
  end

  it("can be cancelled at every step", function()
    local rm, steps = fixtures.manager(files(), { frame_time = 0 }), 0
    repeat
      steps = steps + 1
      local map = rm:request("a.tmx")
      for _ = 1, steps do
        rm:update()
      end
      local state = map.state
      map:release()
      rm:update()
      rm:collect()
      assert.equal(0, rm:stats().bytes)
    until state == "loaded"
    assert.is_true(steps > 5)
  end)

  it("loads or fails with `limit` when memory runs out #faults", function()
    local given = files()
    local count = support.faults.each("allocation", function(attempt)
      local rm = fixtures.manager(given)
      local ok, map, message, code = attempt(rm.get, rm, "map", "a.tmx")
      if ok and map then
        assert.equal(5, (map:layer("b"):get(299, 299)))
      else
        assert.equal("limit", code, message or map)
      end
      rm:close()
    end)
    assert.is_true(count > 10)
  end)
end)
