local rig = require("spec.mods.rig")
local support = require("spec.support")

local BLUE = support.png(4, 2, { 0, 0, 255, 255 })

local EVERYTHING = [[
local mod = ...
mod:register("thing", { extensions = { "thing" },
  load = function(ctx, name) return ctx:read(name) end })
mod:register_tag("glow", function(_, b) b.meta.glows = true end)
mod:patch("a.json", function(data) data.n = 2 end)
]]

local ids = rig.ids

describe("a mod", function()
  local rm, world, image, sprite, json

  before_each(function()
    rm, world = rig.game(
      { ["b.xml"] = rig.SPRITE:gsub("</sprite>", "<glow/>%0") },
      { limits = { mod_instructions = 2e6 } }
    )
    image, sprite, json = rm:image("a.png"), rm:sprite("b.xml"), rm:get("a.json")
  end)

  local function check_untouched()
    rm:update()
    assert.same({ 255, 0, 0, 255 }, { image:pixel(0, 0) })
    assert.is_nil(sprite.meta.glows)
    assert.equal(1, json.value.n)
    rig.raises("no type 'thing'", rm.get, rm, "thing", "a.thing")
    assert.is_false(rm:exists("mod.lua"))
    assert.same({}, rm:mods())
  end

  it("changes what is live, and changes it back", function()
    for _ = 1, 2 do
      local mod = assert(world.mod({ ["mod.lua"] = EVERYTHING, ["a.png"] = BLUE }))
      rm:update()
      assert.same({ 0, 0, 255, 255 }, { image:pixel(0, 0) })
      assert.is_true(sprite.meta.glows)
      assert.equal(2, json.value.n)
      assert.equal("thing", rm:get("a.thing").value)
      assert.equal(mod, rm:mods()[1])
      assert.is_true(mod:unload())
      assert.is_true(mod:unload())
      check_untouched()
    end
  end)

  it("needs neither a manifest nor a script", function()
    local mod =
      assert(rm:load_mod(world.mods:write("Deep Blue.zip", support.zip({ ["a.png"] = BLUE }))))
    assert.same({ "Deep Blue", {} }, { mod.id, mod.requires, mod.version })
    assert.same({ 0, 0, 255, 255 }, { rm:image("a.png"):pixel(0, 0) })
  end)

  it("is found inside its wrapper folder", function()
    local zip = support.zip({
      ["winter-1.2/mod.json"] = '{ "id": "winter", "version": "1.2", "main": "src/start.lua" }',
      ["winter-1.2/src/start.lua"] = "out.n = (...):require('src.two')",
      ["winter-1.2/src/two.lua"] = "return 2",
      ["winter-1.2/a.png"] = BLUE,
      ["__MACOSX/._a.png"] = "",
    })
    local mod = assert(rm:load_mod(world.mods:write("w.zip", zip), { env = { out = world.out } }))
    assert.same({ "winter", "1.2", 2 }, { mod.id, mod.version, world.out.n })
    assert.same({ 0, 0, 255, 255 }, { rm:image("a.png"):pixel(0, 0) })
  end)

  it("follows no link", function()
    world.mods:write("linked/mod.lua", "(...):require('outside')")
    world.mods:link("linked/outside.lua", world.mods:write("outside.lua", "return 1"))
    rig.fails("not_found", "outside.lua", rm:load_mod(world.mods:file("linked")))
  end)

  for title, case in pairs({
    ["bad JSON"] = { "invalid", "mod.json:2:", ["mod.json"] = '{\n"id": }' },
    ["a manifest that is a list"] = { "invalid", "mod.json:1: expected an", ["mod.json"] = "[1]" },
    ["a bad id"] = { "invalid", 'mod.json:3: "id" must', ["mod.json"] = '{\n\n"id": 3 }' },
    ["a bad version"] = { "invalid", '"version" must', ["mod.json"] = '{ "version": 1.10 }' },
    ["bad requires"] = { "invalid", '"requires" must', ["mod.json"] = '{"requires": {"a": "1"}}' },
    ["a missing main"] = { "not_found", "x.lua", ["mod.json"] = '{ "main": "x.lua" }' },
    ["a main outside it"] = { "denied", "../x.lua", ["mod.json"] = '{ "main": "../x.lua" }' },
    ["a missing requirement"] = { "not_found", "mod base", ["mod.json"] = '{"requires":["base"]}' },
    ["itself as a requirement"] = { "cycle", "itself", ["mod.json"] = '{"requires":["m1"]}' },
    ["bad ids"] = { "invalid", "resources.json", ["resources.json"] = "3" },
    ["a syntax error"] = { "invalid", "mod.lua:6:", script = "x = = 1" },
    ["an error half-way"] = { "loader", "mod.lua:6: boom", script = "error('boom')" },
    ["an error without a place"] = { "loader", "mod.lua:6: boom", script = "error('boom', 0)" },
    ["a table for an error"] = { "loader", "mod.lua:6: table", script = "error({})" },
    ["a misuse"] = { "loader", "mod.lua:6: load must", script = "mod:register('x', {})" },
    ["a dot for a colon"] = { "loader", "mod.lua:6: a mod's methods", script = "mod.list('*')" },
    ["an endless loop"] = { "limit", "mod.lua:6:", script = "while true do end" },
    ["a missing module"] = { "not_found", "mod.lua:6:", script = "mod:require('x')" },
    ["a broken module"] = { "invalid", "x.lua:2:", script = "mod:require('x')", ["x.lua"] = "\n?" },
    ["modules in a ring"] = {
      "cycle",
      "x.lua:1: mod.lua requires itself",
      script = "mod:require('x')",
      ["x.lua"] = "local m = (...):require('mod')",
    },
  }) do
    it("with " .. title .. " is reported by name and leaves nothing behind", function()
      local files = { ["a.png"] = BLUE, ["mod.lua"] = EVERYTHING .. (case.script or "") }
      for name, bytes in pairs(case) do
        files[name] = tostring(name):find(".", 1, true) and bytes or nil
      end
      local mod, message, code = world.mod(files)
      rig.fails(case[1], case[2], mod, message, code)
      assert.matches("^cannot load the mod m1 ", message)
      check_untouched()
    end)
  end

  it("that is not there, or is no archive, fails", function()
    rig.fails("not_found", "nowhere", rm:load_mod(world.mods:file("nowhere")))
    rig.fails("invalid", "cut.zip", rm:load_mod(world.mods:write("cut.zip", "PK\3\4")))
  end)

  it("cannot be loaded twice", function()
    local mod = assert(world.mod(""))
    rig.fails("invalid", "already loaded", rm:load_mod(mod.source))
    assert.is_true(rm:exists("mod.lua"))
  end)

  it("is warned of a misspelled key, and may have keys of its own", function()
    assert(world.mod({ ["mod.json"] = '{ "require": ["x"], "name": "M", "main": null }' }))
    assert.truthy(world:logged("mod.json:1: unknown key 'require'; did you mean 'requires'?"))
    assert.is_nil(world:logged("'name'"))
  end)

  it("reads a script with a byte order mark, and names UTF-16", function()
    assert(world.mod({ ["mod.lua"] = "\239\187\191out.n = 1\r\n" }))
    assert.equal(1, world.out.n)
    rig.fails("invalid", "save it as UTF-8", world.mod({ ["mod.lua"] = "\255\254x\0" }))
  end)

  it("requires its own files, once by any spelling", function()
    assert(world.mod({ ["lib/other.lua"] = "return 'theirs'" }))
    assert(world.mod({
      ["lib/util.lua"] = "out.runs = (out.runs or 0) + 1 return { id = (...).id }",
      ["mod.lua"] = [[
        local mod = ...
        local util = mod:require("lib.util")
        for _, name in ipairs({ "lib/util", "lib/util.lua", "./lib//util.lua", "Lib.Util" }) do
          assert(mod:require(name) == util)
        end
        out.id, out.found = util.id, pcall(mod.require, mod, "lib.other")
        out.names = mod:list("lib/*.lua")]],
    }))
    local names = { "lib/other.lua", "lib/util.lua" }
    assert.same({ runs = 1, id = "m2", found = false, names = names }, world.out)
  end)

  it("takes along the mods that require it", function()
    local base = assert(world.mod(""))
    assert(world.mod({ ["mod.json"] = '{ "requires": "m1" }' }))
    assert(world.mod(""))
    assert(world.mod({ ["mod.json"] = '{ "requires": ["m2", "m3"] }' }))
    base:unload()
    assert.same({ "m3" }, ids(rm:mods()))
  end)

  it("can add nothing once it is unloaded", function()
    assert(world.mod("function out.later() mod:patch('a.json', print) end")):unload()
    rig.raises("the mod m1 is unloaded", world.out.later)
  end)

  it("still has its values unloaded after it is", function()
    local mod = assert(world.mod([[mod:register("json", {
      load = function() return { n = 5 } end,
      unload = function(value) out[#out + 1] = value.n end })]]))
    rm:update()
    mod:unload()
    rm:update()
    assert.same({ 5 }, world.out)
  end)

  it("can be unloaded after the manager is closed", function()
    local mod = assert(world.mod({ ["mod.lua"] = EVERYTHING }))
    rm:close()
    assert.is_true(mod:unload())
    rig.raises("closed", rm.load_mod, rm, mod.source)
  end)

  it("is let go when it is unloaded, and with a dropped manager", function()
    local script = EVERYTHING .. "kept = {} out.weak[#out.weak + 1] = kept"
    world.out.weak = setmetatable({}, { __mode = "v" })
    assert(world.mod({ ["mod.lua"] = script })):unload()
    local function drop_a_manager()
      local other = require("resman").new({ world.path, threads = 0 })
      assert(other:load_mod(world.mods:file("m1"), { env = { out = world.out } }))
      assert(other:get("a.thing"))
      world.out.weak.manager = other
    end
    drop_a_manager()
    rm:update()
    support.collect()
    assert.is_nil(next(world.out.weak))
  end)
end)

describe("load_mods", function()
  it("orders by requires, then by name, and reports and skips what is broken", function()
    local rm, world = rig.game()
    local folder = support.folder({
      ["a/mod.json"] = '{ "requires": ["zed"] }',
      ["b.zip"] = support.zip({ ["b.txt"] = "b" }),
      ["broken/mod.lua"] = "\nerror('boom')",
      ["c/mod.json"] = '{ "requires": ["broken"] }',
      ["cut.ZIP"] = "PK",
      ["egg/mod.json"] = '{ "requires": ["hen"] }',
      ["hen/mod.json"] = '{ "requires": ["egg"] }',
      ["omelette/mod.json"] = '{ "requires": ["egg"] }',
      ["z/mod.json"] = '{ "id": "zed" }',
      ["z2/mod.json"] = '{ "id": "zed" }',
      ["readme.txt"] = "",
      [".git/x"] = "",
    })
    local loaded, failures = rm:load_mods(folder.path)
    assert.same({ "zed", "a", "b" }, ids(loaded))
    assert.same(loaded, rm:mods())
    local codes = {}
    for _, failure in ipairs(failures) do
      codes[failure.id] = failure.code
      assert.truthy(world:logged(failure.message))
    end
    assert.same({
      broken = "loader",
      c = "not_found",
      cut = "invalid",
      egg = "cycle",
      hen = "cycle",
      omelette = "not_found",
      zed = "invalid",
    }, codes)
    assert.truthy(world:logged("egg -> hen -> egg"))
    assert.truthy(world:logged("[mod broken] mod.lua:2: boom"))
  end)

  it("loads only what is new the second time, and hands on env", function()
    local rm, world = rig.game()
    world.mods:write("a/mod.lua", "out.a = true")
    assert.same({ "a" }, ids(rm:load_mods(world.mods.path, { env = { out = world.out } })))
    world.mods:write("b/mod.json", '{ "requires": ["a"] }')
    local loaded, failures = rm:load_mods(world.mods.path .. "/")
    assert.same({ { "b" }, {}, { a = true } }, { ids(loaded), failures, world.out })
  end)

  it("fails for a folder that is not there", function()
    local rm, world = rig.game()
    rig.fails("not_found", "nowhere", rm:load_mods(world:file("nowhere")))
  end)
end)
