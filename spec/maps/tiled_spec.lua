-- Holds the reader and the drawing against the editor itself.
local fixtures = require("spec.maps.fixtures")
local tiled = require("spec.support.tiled")

local H, V, D = fixtures.H, fixtures.V, fixtures.D

local TALL = [[<tileset name="tall" tilewidth="6" tileheight="10" margin="1" spacing="2">
  <tileoffset x="-2" y="1"/><image source="tall.png" trans="101064"/>
  <tile id="1" type="tree">
    <properties><property name="solid" type="bool" value="true"/></properties>
    <objectgroup><object id="1" x="1" y="2"><polygon points="0,0 1,2 3,1"/></object></objectgroup>
    <animation><frame tileid="2" duration="50"/><frame tileid="0" duration="70"/></animation>
  </tile></tileset>]]

local TILESETS = fixtures.TILESET .. '<tileset firstgid="9" source="tall.tsx"/>'

--- A layer of 5 x 4 with every tile, in all of `flips`.
local function tiles(flips, attributes)
  local cells = {}
  for i = 1, 20 do
    cells[i] = i % 11 + 1 + flips[i % #flips + 1]
  end
  return fixtures.layer(cells, 'id="1" name="ground" width="5" height="4" ' .. (attributes or ""))
end

local ALL_FLIPS = { 0, H, V, H + V, D, D + H, D + V, D + H + V }

local function manager(body, attributes)
  attributes.width, attributes.height = 5, 4
  return fixtures.manager {
    ["a.tmx"] = fixtures.map(TILESETS .. body, attributes),
    ["tall.tsx"] = TALL,
    ["tall.png"] = fixtures.sheet(24, 12),
    ["chest.tx"] = [[<template><tileset firstgid="1" source="tall.tsx"/>
      <object name="chest" gid="2" width="6" height="10"/></template>]],
  }
end

describe("tmxrasterizer draws the same pixels #plain", function()
  for title, attributes in pairs {
    ["right and down"] = {},
    ["right and up"] = { renderorder = "right-up" },
    ["left and down"] = { renderorder = "left-down" },
    ["left and up"] = { renderorder = "left-up" },
    ["isometric"] = { orientation = "isometric", tilewidth = 8 },
    ["staggered by row"] = { orientation = "staggered", staggerindex = "even", tilewidth = 8 },
    ["staggered by column"] = { orientation = "staggered", staggeraxis = "x" },
    ["hexagonal by row"] = { orientation = "hexagonal", hexsidelength = 2, tileheight = 6 },
    ["hexagonal by column"] = {
      orientation = "hexagonal",
      staggeraxis = "x",
      staggerindex = "even",
      hexsidelength = 4,
      tilewidth = 8,
    },
  } do
    it(title, function()
      local flips = attributes.hexsidelength and { 0, H, V, H + V } or ALL_FLIPS
      local rm, world = manager(tiles(flips), attributes)
      assert.equal(0, tiled.differences(rm, world, "a.tmx", 0))
    end)
  end

  for _, orientation in ipairs { "orthogonal", "isometric" } do
    for _, alignment in ipairs { "unspecified", "topleft", "center", "bottomright" } do
      it(("with tile objects: %s, %s"):format(orientation, alignment), function()
        local rm, world = manager(
          ([[<objectgroup offsetx="1">
            <object gid="9" x="12" y="12" width="12" height="20"/>
            <object gid="%.0f" x="8" y="8" width="6" height="10" rotation="90"/>
            <object gid="%.0f" x="12" y="8" width="6" height="10" rotation="180"/>
            <object gid="3" x="4" y="4" width="4" height="4" visible="0"/>
          </objectgroup>
          <objectgroup draworder="index">
            <object gid="1" x="8" y="12" width="8" height="8"/><object gid="6" x="8" y="8"/>
          </objectgroup>]]):format(11 + H, 9 + V),
          { orientation = orientation, tilewidth = 8 }
        )
        world:write("tall.tsx", (TALL:gsub("name=", 'objectalignment="' .. alignment .. '" %0', 1)))
        assert.equal(0, tiled.differences(rm, world, "a.tmx", 0, true))
      end)
    end
  end

  it("but for rounding, with groups, offsets, tints and image layers", function()
    local rm, world = manager(
      '<imagelayer name="sky" offsetx="2" offsety="1"><image source="set.png"/></imagelayer>'
        .. '<group name="g" offsetx="3" opacity="0.8" tintcolor="#ff8040">'
        .. tiles(ALL_FLIPS, 'offsety="-2" opacity="0.5"')
        .. "</group>"
        .. tiles({ 0 }, 'visible="0"'),
      {}
    )
    assert.equal(0, tiled.differences(rm, world, "a.tmx", 3))
  end)
end)

describe("what Tiled exports reads like its source #plain", function()
  local BODY = tiles(ALL_FLIPS, 'opacity="0.5" tintcolor="#102030"')
    .. [[<group id="2" name="g" offsetx="1.5" visible="0">
      <imagelayer id="3" name="sky" repeatx="1">
        <image source="set.png" trans="000064"/></imagelayer>
      <objectgroup id="4" name="things" draworder="index" parallaxx="0.5">
        <properties>
          <property name="i" type="int" value="3"/><property name="f" type="float" value="0.25"/>
          <property name="c" type="color" value="#ff102030"/><property name="s" value="é&#10;2"/>
          <property name="file" type="file" value="x/y.ogg"/>
          <property name="o" type="object" value="2"/>
        </properties>
        <object id="1" template="chest.tx" x="1" y="2"/>
        <object id="2" name="pond" type="water" x="1" width="2" height="3"><ellipse/></object>
        <object id="3" rotation="45"><polyline points="0,0 1.5,2"/></object>
        <object id="4" width="9" height="9"><text wrap="1" color="#ff0000">Hi</text></object>
        <object id="5" gid="1073741826" width="4" height="4" visible="0"/>
        <object id="6"><point/></object>
      </objectgroup></group>]]

  --- The value with the cells of its first layer, and without what depends on how they are stored.
  local function contents(map)
    local copy, cells = fixtures.plain(map.value), {}
    for i = 0, 29 do
      cells[i + 1] = { map:layer("ground"):get(i % 6, math.floor(i / 6)) }
    end
    copy.layers[1].cells, copy.layers[1].width, copy.layers[1].height = cells, nil, nil
    copy.layers[3], copy.infinite = nil, nil
    return copy
  end

  for _, case in ipairs {
    { "json", 'encoding="csv"', '"data":[' },
    { "json", 'encoding="base64" compression="zstd"', '"zstd"' },
    { "json", 'encoding="csv"', '"chunks"', infinite = 1 },
    { "json", 'encoding="base64" compression="zlib"', '"zlib"', infinite = 1 },
    { "tmx", 'encoding="base64"', '<data encoding="base64">' },
    { "tmx", 'encoding="base64" compression="gzip"', '"gzip"' },
    { "tmx", 'encoding="base64" compression="zstd"', "<chunk", infinite = 1 },
    { "tmx", "", "<tile gid=", infinite = 1 },
  } do
    it(("as %s, %s%s"):format(case[1], case[2], case.infinite and ", infinite" or ""), function()
      local rm, world = manager(BODY, { backgroundcolor = "#405060" })
      -- Tiled saves every layer in the encoding of the last one that it read.
      local last = ('<layer id="9" width="5" height="4"><data %s/></layer></map>'):format(case[2])
      local text = world:read("a.tmx"):gsub("</map>", last)
      world:write("b.tmx", (text:gsub("<map", case.infinite and '<map infinite="1"' or "%0")))
      local name = case[1] == "json" and "c.tmj" or "c.tmx"
      tiled.export("map", case[1], world:file("b.tmx"), world:file(name))
      assert.truthy(world:read(name):find(case[3], 1, true))
      assert.same(contents(assert(rm:get("a.tmx"))), contents(assert(rm:get(name))))
    end)
  end

  for title, case in pairs {
    numbers = { 'encoding="csv"', 'encoding = "lua"' },
    zstd = { 'encoding="base64" compression="zstd"', '"zstd"' },
    chunks = { 'encoding="csv"', "chunks =", infinite = 1 },
  } do
    it("as Lua, with " .. title, function()
      local rm, world = manager(BODY, { backgroundcolor = "#80405060", parallaxoriginx = 3 })
      local last = ('<layer id="9" width="5" height="4"><data %s/></layer></map>'):format(case[1])
      local text = world:read("a.tmx"):gsub("</map>", last)
      world:write("b.tmx", (text:gsub("<map", case.infinite and '<map infinite="1"' or "%0")))
      tiled.export("map", "lua", world:file("b.tmx"), world:file("c.lua"))
      assert.truthy(world:read("c.lua"):find(case[2], 1, true))
      local map = assert(rm:get("map", "c.lua"))
      assert.same(contents(assert(rm:get("a.tmx"))), contents(map))
      assert.equal(case.infinite ~= nil, map.value.infinite)
    end)
  end

  it("as a Lua tileset", function()
    local rm, world = manager("", {})
    tiled.export("tileset", "lua", world:file("tall.tsx"), world:file("tall.lua"))
    local exported = assert(rm:get("tileset", "tall.lua"))
    assert.same(fixtures.plain(rm:get("tall.tsx").value), fixtures.plain(exported.value))
  end)

  it("as a JSON tileset", function()
    local rm, world = manager("", {})
    tiled.export("tileset", "json", world:file("tall.tsx"), world:file("tall.tsj"))
    assert.same(fixtures.plain(rm:get("tall.tsx").value), fixtures.plain(rm:get("tall.tsj").value))
  end)
end)
