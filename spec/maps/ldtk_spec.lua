local command = require("spec.support.command")
local fixtures = require("spec.maps.fixtures")
local ldtk = require("spec.maps.ldtk")
local resman = require("resman")
local rig = require("spec.core.rig")
local support = require("spec.support")

local NULL, field, layer, level, tile = ldtk.NULL, ldtk.field, ldtk.layer, ldtk.level, ldtk.tile

local function manager(project, files, options)
  files = files or {}
  files["a.ldtk"] = ldtk.text(project)
  return fixtures.manager(files, options)
end

local function load(layers, changes)
  local rm, world = manager(ldtk.project({ level("A", layers) }, changes))
  return assert(rm:get("map", "a.ldtk", { level = "A" })), rm, world
end

local function names(list)
  return rig.map(list, function(item)
    return item.name
  end)
end

--- A project with the level A inside it, and B in a file of its own.
local function split_project()
  local b = level("B", { layer("Tiles", { gridTiles = { tile(2, 0, 0) } }) })
  return {
    ["a.ldtk"] = ldtk.text(ldtk.project { ldtk.full_level("A"), ldtk.external(b, "a/B.ldtkl") }),
    ["a/B.ldtkl"] = ldtk.text(b),
    ["set.png"] = fixtures.sheet(16, 8),
  }
end

describe("an LDtk project", function()
  it("is a world that lists its levels, and loads none", function()
    local far = level("B", nil, { worldX = 8, worldY = -4, worldDepth = 1, pxWid = 12 })
    local rm = manager(ldtk.project { ldtk.full_level("A"), ldtk.external(far, "missing.ldtkl") })
    local world = assert(rm:get("a.ldtk"))
    local a, b = rig.unpack(world:levels())
    assert.same({ "world", 1 }, { world.type, rm:stats().live })
    assert.same({
      name = "B",
      id = "B-id",
      x = 8,
      y = -4,
      width = 12,
      height = 8,
      depth = 1,
      neighbours = {},
      fields = {},
    }, b)
    assert.same({ { name = "B", id = "B-id", direction = "e" } }, a.neighbours)
    assert.same({ hard = true }, a.fields)
    table.remove(world:levels())
    assert.same({ "A", "B" }, names(rm.assets.a:levels()))
  end)

  it("lays the levels of a linear layout end to end", function()
    local levels = { level("A", nil, { worldX = -1, worldY = -1 }), level("B"), level("C") }
    for layout, place in pairs { LinearHorizontal = { 16, 0 }, LinearVertical = { 0, 16 } } do
      local last = manager(ldtk.project(levels, { worldLayout = layout })).assets.a:levels()[3]
      assert.same(place, { last.x, last.y })
    end
  end)

  it("may have several worlds, whose levels may share a name", function()
    local rm = manager(ldtk.project({}, {
      worlds = {
        { identifier = "Land", levels = { level("A"), level("B") } },
        { identifier = "Sea", levels = { level("A", nil, { iid = "deep" }) } },
      },
    }))
    local function world_of(params)
      return assert(rm:get("map", "a.ldtk", params)).value.level.world
    end
    assert.same({ "A", "B", "A" }, names(rm.assets.a:levels()))
    assert.same({ "Land", "Land" }, { world_of(), world_of { level = "B" } })
    assert.same({ "Sea", "Sea" }, { world_of { level = "deep" }, world_of { world = "Sea" } })
    assert.equal("Sea", world_of { level = "A", world = "Sea" })
    rig.fails("invalid", "'Land' and 'Sea' both", rm:get("map", "a.ldtk", { level = "A" }))
  end)

  it("is parsed once for all its levels, and may be patched", function()
    local rm, seen = fixtures.manager(split_project()), 0
    rm:patch("a.ldtk", function(project)
      seen, project.levels[1].__bgColor = seen + 1, "#010203"
    end)
    rm:patch("a/B.ldtkl", function(b)
      b.layerInstances[1].gridTiles[1].src = { 12, 4 }
    end)
    local a, b = rm:get("map", "a.ldtk", { level = "A" }), rm:get("map", "a.ldtk", { level = "B" })
    assert.same({ 1, { 1, 2, 3, 255 } }, { seen, a.value.background })
    assert.equal(8, (b:layer("Tiles"):get(0, 0)))
  end)

  it("may be called .json", function()
    local rm = fixtures.manager { ["a.json"] = ldtk.text(ldtk.project { level("A") }) }
    assert.same({ "A" }, names(rm:get("world", "a.json"):levels()))
    assert.equal(2, rm:get("map", "a.json", { level = "A" }).value.width)
  end)

  it("reloads a level when its own file is saved, and leaves the others", function()
    local rm, world = fixtures.manager(split_project(), { watch = true })
    local a, b = rm:get("map", "a.ldtk", { level = "A" }), rm:get("map", "a.ldtk", { level = "B" })
    local versions = { a.version, b.version }
    assert(rm:mount(support.folder {
      ["a/B.ldtkl"] = world:read("a/B.ldtkl"):gsub('"src":%[8,0%]', '"src":[0,0]') .. "",
    }.path))
    rm:update()
    assert.same({ versions[1], 1 }, { a.version, (b:layer("Tiles"):get(0, 0)) })
    a:layer("Tiles"):set(1, 0, 0)
    assert(rm:get("a.ldtk"):reload())
    assert.equal(4, (a:layer("Tiles"):get(1, 0)))
  end)

  it("has one map for a level, however it is asked for", function()
    local map, rm = load { layer("Tiles") }
    map:layer("Tiles"):set(0, 0, 3)
    assert.equal(3, (rm:get("map", "a.ldtk", { level = "A-id" }):layer("Tiles"):get(0, 0)))
    assert.equal(3, (rm:get("map", "a.ldtk"):layer("Tiles"):get(0, 0)))
  end)

  it("keeps a level that is held by its id when it is renamed", function()
    local rm, folder = manager(ldtk.project { level("A") })
    local map = assert(rm:get("map", "a.ldtk", { level = "A-id" }))
    folder:write("a.ldtk", ldtk.text(ldtk.project { level("B", {}, { iid = "A-id" }) }))
    assert(rm:get("a.ldtk"):reload())
    assert.equal("B", map.value.level.name)
  end)

  it("takes no params, and says how to get a level", function()
    local rm = manager(ldtk.project { level("A") })
    rig.fails("invalid", 'get("map", name, params)', rm:get("a.ldtk", { level = "A" }))
    rig.fails("invalid", 'unknown key "x"', rm:get("a.ldtk", { x = 1 }))
  end)

  it("takes no stem, glob or type from a released program", function()
    local rm = fixtures.manager { ["set.ldtk"] = "broken", ["set.world"] = "{", ["x.dat"] = "" }
    assert.equal(16, (rm.assets.set:size()))
    local group = rm:group()
    group:add("*")
    assert.is_true(group:wait())
    rm:register("world", {
      extensions = { "wld" },
      load = function()
        return "the game's"
      end,
    })
    assert.equal("the game's", rm:get("world", "x.dat").value)
  end)

  it("is checked, packed and drawn by the command", function()
    local files = split_project()
    files["a/backups/old/a.ldtk"] = files["a.ldtk"]
    local rm, folder = support.manager(files)
    local result = command.json(folder, "check", ".", "--unused")
    assert.same({ 0, 0 }, { result.errors, result.warnings })
    assert.same({ "a.ldtk", "a/backups/old/a.ldtk" }, result.unused)
    for name, options in pairs { first = {}, b = { "--level", "B" }, door = { "--objects" } } do
      local output =
        command.run(folder, "sheet", ".", "a.ldtk", "-o", name .. ".png", rig.unpack(options))
      assert.equal(name .. ".png: 8 x 8\n", output)
    end
    for name, red in pairs { first = 32, b = 64, door = 40 } do
      assert.equal(red, (rm:image(name .. ".png"):pixel(0, 0)), name)
    end

    local out = support.folder {}
    assert.equal(0, select(2, command.run(folder, "pack", ".", "-o", out:file("a.pack"))))
    local packed = support.manager({}, { out:file("a.pack") })
    assert.equal(8, packed:get("map", "a.ldtk", { level = "B" }):tile(3).x)

    folder:write("a/B.ldtkl", files["a/B.ldtkl"]:sub(1, 50))
    local output, status = command.run(folder, "check", ".")
    assert.matches("a/B.ldtkl:1: error: ", output, 1, true)
    assert.equal(1, status)
  end)
end)

describe("an LDtk level", function()
  it("is a map whose layers go from back to front", function()
    local map = manager(ldtk.project { ldtk.full_level("A") }):get("map", "a.ldtk").value
    assert.same({ "background", "IntGrid", "Tiles", "Entities" }, names(map.layers))
    assert.same(
      { 2, 2, 4, "orthogonal" },
      { map.width, map.height, map.tile_width, map.orientation }
    )
    assert.same({ { 64, 80, 96, 255 }, { hard = true } }, { map.background, map.properties })
    assert.same({ "tile", 0.5 }, { map:layer("IntGrid").kind, map:layer("IntGrid").opacity })
  end)

  it("gives the top tile of a cell, and an IntGrid's values", function()
    local map = manager(ldtk.project { ldtk.full_level("A") }):get("map", "a.ldtk")
    local grid = map:layer("IntGrid")
    assert.same({ 4, true, false, false }, { map:layer("Tiles"):get(1, 0) })
    assert.same({ 6, 0 }, { grid:get(0, 1), (grid:get(0, 0)) })
    local values = { grid:value(1, 0), grid:value(0.5, 1), grid:value(0, 0), grid:value(-1, 1) }
    assert.same({ { 2, 1, 0, 0 }, "wall" }, { values, grid.value_names[2] })
  end)

  it("numbers tiles as the editor does, with their tags and data", function()
    local map = load({ layer("Tiles") }, {
      tileset = {
        padding = 1,
        spacing = 2,
        customData = { { tileId = 2, data = "hot" } },
        enumTags = { { enumValueId = "Lava", tileIds = { 2 } } },
      },
    })
    local frame, properties, details = map:tile(3)
    assert.same({ 13, 1, 3, 4, 0, 0 }, { frame.x, frame.y, frame.w, frame.h, frame.ox, frame.oy })
    assert.same({ { Lava = true }, "hot" }, { properties, details.data })
    assert.is_nil(map:tile(4))
  end)

  it("has entities as objects, with typed fields", function()
    local entity = ldtk.entity {
      px = { 6, 8 },
      height = 6,
      __pivot = { 0.5, 1 },
      __tags = { "solid" },
      fieldInstances = {
        field("hp", "Int", 3),
        field("open", "Bool", false),
        field("unset", "String", NULL),
        field("key", "LocalEnum.Item", "Gold"),
        field("tint", "Color", "#D181E8"),
        field("path", "Array<Point>", { { cx = 1, cy = 2 }, NULL }),
        field("to", "EntityRef", { entityIid = "exit", levelIid = "A-id" }),
        field("icon", "Tile", ldtk.rect(4, 0, 8, 4)),
        field("songs", "Array<FilePath>", { "../music/a.ogg" }),
      },
    }
    local a = level("A", { layer("Entities", { entityInstances = { entity } }) })
    local rm = fixtures.manager {
      ["maps/a.ldtk"] = ldtk.text(ldtk.project { ldtk.external(a, "a/A.ldtkl") }),
      ["maps/a/A.ldtkl"] = ldtk.text(a),
    }
    local door = assert(rm:get("map", "maps/a.ldtk")):layer("Entities").objects[1]
    assert.same({ "door", "Door", "rectangle" }, { door.id, door.type, door.shape })
    assert.same({ 4, 2, 4, 6, { "solid" } }, { door.x, door.y, door.w, door.h, door.tags })
    assert.same({
      hp = 3,
      open = false,
      key = "Gold",
      tint = "#ffd181e8",
      path = { { x = 1, y = 2 }, resman.null },
      to = { id = "exit", level = "A" },
      icon = { tileset = "Set", file = "maps/set.png", x = 4, y = 0, w = 8, h = 4 },
      songs = { "music/a.ogg" },
    }, door.properties)
  end)

  it("needs no image for the built-in icons, nor for entities alone", function()
    local function entities(tileset)
      local entity = ldtk.entity { __tile = { tilesetUid = tileset, srcRect = { 0, 0, 4, 4 } } }
      return layer("Entities", { entityInstances = { entity } })
    end
    local icons = layer("Tiles", { __tilesetDefUid = 2, gridTiles = { tile(0, 0, 0) } })
    local map, _, world = load { entities(2), icons }
    local gfx, quads = fixtures.recorder()
    gfx.draw_map(map)
    gfx.draw_objects(map, "Entities")
    assert.same({ {}, {} }, { quads, world.log })
    _, _, world = load({ entities(1) }, { tileset = { relPath = "../art/x.png" } })
    assert.truthy(world:logged("a.ldtk: level 'A': tileset 'Set': there is no ../art/x.png"))
  end)

  it("warns of tiles that its tileset does not have", function()
    local tiles = { tile(0, 0, 0, { src = { 16, 0 } }), tile(8, 4, 0) }
    local _, _, world = load(
      { layer("Tiles", { gridTiles = tiles }) },
      { tileset = { pxHei = 12 } }
    )
    assert.truthy(world:logged("level 'A': layer 'Tiles': tile 1: it lies outside its tileset"))
    assert.truthy(world:logged("the tile at 4, 0 lies outside its tileset's image"))
  end)

  it("loads in the background in many steps, and can be cancelled at any", function()
    local tiles = {}
    for i = 1, 400 do
      tiles[i] = tile(i % 8, i % 20 * 4, math.floor(i / 20) * 4)
    end
    local large = level("A", { layer("Tiles", { gridTiles = tiles, __cWid = 20, __cHei = 21 }) })
    local rm, steps = manager(ldtk.project { large }, {}, { frame_time = 0 }), 0
    repeat
      steps = steps + 3
      local map = rm:request("map", "a.ldtk")
      for _ = 1, steps do
        rm:update()
      end
      local state = map.state
      map:release()
      rm:update()
      rm:collect()
      assert.equal(0, rm:stats().bytes)
    until state ~= "loading"
    assert.is_true(steps > 20)
    assert.equal(2, (rm:get("map", "a.ldtk"):layer("Tiles"):get(1, 0)))
  end)
end)

describe("a broken LDtk project", function()
  local function with_layer(changes, kind)
    return ldtk.project { level("A", { layer(kind or "Tiles", changes) }) }
  end
  local function with_entity(changes)
    return with_layer({ entityInstances = { ldtk.entity(changes) } }, "Entities")
  end

  for words, project in pairs {
    ["a.ldtk: this is no LDtk project"] = { levels = {} },
    ["this is from LDtk '0.9.3'"] = ldtk.project({}, { jsonVersion = "0.9.3" }),
    ["tileset 'Set': tileGridSize must be"] = ldtk.project({}, { tileset = { tileGridSize = 0 } }),
    ["level 'A': pxWid must be"] = ldtk.project { level("A", nil, { pxWid = -1 }) },
    ["level 'A': layerInstances must be"] = ldtk.project { ldtk.external(level("A"), NULL) },
    ["layer 'x': __type must be one of"] = with_layer({}, "x"),
    ["layerDefUid must be a uid that is defined"] = with_layer { layerDefUid = 7 },
    ["__tilesetDefUid must be a uid"] = with_layer { __tilesetDefUid = 7 },
    ["a.ldtk: level 'A': layer 'Tiles': tile 2: px must be"] = with_layer {
      gridTiles = { tile(0, 0, 0), tile(0, 0, "x") },
    },
    ["tile 1: f must be"] = with_layer { gridTiles = { tile(0, 0, 0, { f = 4 }) } },
    ["intGridCsv has 1 values, where 2 x 2 need 4"] = with_layer({ intGridCsv = { 1 } }, "IntGrid"),
    ["intGridCsv must be a whole"] = with_layer({ intGridCsv = { 1, 1, NULL, 1 } }, "IntGrid"),
    ["entity 1: px must be a list of 2 numbers"] = with_entity { px = { 1 } },
    ["entity 1: field 'a': cx is missing"] = with_entity {
      fieldInstances = { field("a", "Point", { cy = 1 }) },
    },
  } do
    it("says: " .. words, function()
      rig.fails("invalid", words, manager(project):get("map", "a.ldtk"))
    end)
  end

  it("fails wherever it is cut", function()
    local text = split_project()["a.ldtk"]
    for length = 0, #text - 1, 97 do
      rig.fails(
        "invalid",
        "a.ldtk:",
        fixtures.manager { ["a.ldtk"] = text:sub(1, length) }:get("a.ldtk")
      )
    end
  end)

  it("names a level, a param or a file that is not there", function()
    local files = split_project()
    local rm, world = fixtures.manager(files)
    world:remove("set.png")
    rig.fails("not_found", "set.png", rm:get("map", "a.ldtk", { level = "B" }))
    rig.fails(
      "not_found",
      "no level 'b'; did you mean 'B'?",
      rm:get("map", "a.ldtk", { level = "b" })
    )
    rig.fails("invalid", "did you mean 'level'?", rm:get("map", "a.ldtk", { levle = "B" }))
    rig.fails("invalid", "level must be a string", rm:get("map", "a.ldtk", { level = 1 }))
    rig.fails("invalid", "needs its project", rm:get("map", "a/B.ldtkl"))
  end)

  it("is refused if it claims too much", function()
    local huge, wide = { __cWid = 2147483647, __cHei = 2147483647 }, { __cWid = 500 }
    rig.fails("limit", "limits.file_bytes", manager(with_layer(huge)):get("a.ldtk"))
    local two = ldtk.project { level("A", { layer("Tiles", wide), layer("Tiles", wide) }) }
    local rm = manager(two, {}, { limits = { file_bytes = 7999 } })
    rig.fails("limit", "2000 tiles take", rm:get("map", "a.ldtk"))
    rig.fails("limit", "limits.cells", manager(two, {}, { limits = { cells = 7 } }):get("a.ldtk"))
  end)
end)
