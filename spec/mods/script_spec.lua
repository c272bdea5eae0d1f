-- What a script can read, and being reloaded when it is saved.
local native = require("spec.native")
local rig = require("spec.mods.rig")

local ids = rig.ids

describe("a mod's script", function()
  local world
  before_each(function()
    world = select(2, rig.game())
  end)

  it("reads its own file, even when another mod hides it", function()
    world.make("a", {}, "function out.read(name) return mod:read(name) end", { ["x.txt"] = "a" })
    world.make("b", {}, nil, { ["x.txt"] = "b" })
    world.set({ "a", "b" })
    assert.same({ "a" }, { world.out.read("./X.txt") })
    rig.fails("not_found", "the mod has no file a.json", world.out.read("a.json"))
    rig.fails("denied", "../b/x.txt", world.out.read("../b/x.txt"))
  end)

  it("imports what a required or an optional mod's script returned", function()
    world.make("base", {}, "return { double = function(n) return 2 * n end }")
    world.make("extra", { version = "1.0" }, "return 'extra'")
    world.make("old", { version = "1.0" }, "return 'old'")
    world.make(
      "a",
      { requires = { "base" }, optional = { extra = "1.x", old = ">=2" } },
      [[
      out[#out + 1] = { mod:import("base").double(2), mod:import("extra"), (mod:import("old")) }]]
    )
    world.set({ "a", "base", "old" })
    world.set({ "a", "base", "old", "extra" })
    assert.same({ { 4 }, { 4, "extra" } }, world.out)
    assert.truthy(world:logged("does without the optional mod old >=2, but old is version 1.0"))
    rig.fails("denied", "mod.lua:1: to import the mod base", world.mod("mod:import('base')"))
  end)

  it("has the manifest's settings under the game's, in a copy of its own", function()
    local given = { a = { speed = 3, tint = { 1 }, on = false } }
    world.make(
      "a",
      { settings = { speed = 2, name = "x", on = true } },
      [[
      out.seen = { mod.settings.speed, mod.settings.name, mod.settings.on }
      mod.settings.tint[1] = 9]]
    )
    local mod = world.set({ "a" }, { settings = given })[1]
    assert.same({ 3, "x", false }, world.out.seen)
    assert.same({ { 1 }, { 1 } }, { given.a.tint, mod.settings.tint })
    assert(world.mod("out.seen = mod.settings"))
    assert.same({}, world.out.seen)
  end)
end)

describe("a watched mod", function()
  local rm, world, json, mod

  local function appending(word)
    return ("local mod = ... mod:patch('a.json', function(d) d.n = d.n .. '%s' end) "):format(word)
  end

  local function save(name, text)
    world.mods:write(name, text)
    rm:update()
    return json.value.n
  end

  before_each(function()
    rm, world = rig.game({ ["a.json"] = '{ "n": "" }' })
    world.make("a", { version = "1" }, appending("a") .. "return 'first'", { ["x.txt"] = "" })
    world.make("b", { requires = { a = "<2" } }, appending("b") .. "out.a = mod:import('a')")
    mod = world.set({ "a", "b" }, { watch = true })[1]
    rm:patch("a.json", function(data)
      data.n = data.n .. "G"
    end)
    json = rm:get("a.json")
  end)

  it("is reloaded in its place, with those that imported it, and keeps its files", function()
    local text = rm:get("x.txt")
    local version = text.version
    assert.equal("AbG", save("a/mod.lua", appending("A") .. "return 'second'"))
    assert.same({ "second", version, {} }, { world.out.a, text.version, world.log })
    save("a/mod.json", '{ "version": "1.5" }')
    assert.equal("1.5", mod.version)
    mod:unload()
    assert.same({ {}, "G" }, { rm:mods(), rm:get("a.json").value.n })
  end)

  it("keeps running through a broken edit, of which it tells once", function()
    for name, edits in pairs({
      ["a/mod.lua"] = { "x = = 1", appending("X") .. "error('boom')" },
      ["a/mod.json"] = { "{", '{ "version": "2" }', '{ "version": "1", "requires": ["b"] }' },
    }) do
      local original = world.mods:read(name)
      for _, text in ipairs(edits) do
        world.log = {}
        assert.equal("abG", save(name, text))
        rm:update()
        assert.equal(1, #world.log)
        assert.matches(
          "^cannot reload the mod a .*\n\tthe old one keeps running$",
          world.log[1].message
        )
      end
      save(name, original)
    end
    assert.equal("AbG", save("a/mod.lua", appending("A")))
  end)

  it("follows the modules that it requires, also one that broke the last edit", function()
    assert.equal("abG", save("a/mod.lua", "(...):require('lib')"))
    assert.equal("LbG", save("a/lib.lua", appending("L")))
    assert.equal("MbG", save("a/lib.lua", appending("M")))
  end)

  it("moves after a mod that it has come to need", function()
    world.make("c", {}, appending("c"))
    world.set({ "a", "b", "c" }, { watch = true })
    assert.equal("Gacb", save("b/mod.json", '{ "requires": ["a", "c"] }'))
    assert.same({ "a", "c", "b" }, ids(rm:mods()))
  end)

  it("waits out an editor that has emptied the script", function()
    assert.equal("abG", save("b/mod.lua", ""))
    native.sleep(0.25)
    rm:update()
    assert.equal("aG", json.value.n)
  end)

  it("is the only kind that is reloaded", function()
    world.set({ "a", "b" })
    assert.equal("Gab", save("a/mod.lua", appending("A")))
  end)
end)

describe("the limits, at their defaults,", function()
  for title, body in pairs({
    types = "mod:register('t' .. n, { load = print })",
    ["types that it takes away again"] = "mod:register('t' .. n, { load = print })()",
    ["tags, under pcall"] = "pcall(mod.register_tag, mod, 't' .. n, print)",
    ["one type that it takes away again"] = "mod:register('t', { load = print })()",
    ["one type, under pcall"] = "pcall(mod.register, mod, 't', { load = print })",
    ["many under each name"] = "for _ = 1, 100 do mod:patch(n .. '*', print) end",
    globs = "mod:patch(n .. '*', print)",
    patches = "mod:patch(n .. '.json', print)",
  }) do
    it("stop a mod that registers without end: " .. title, function()
      local rm, world = rig.game()
      local script = ("for n = 1, math.huge do %s end"):format(body)
      rig.fails(
        "limit",
        "mod.lua:1: the mod adds types, tags or patches without",
        world.mod(script)
      )
      assert.same({ {}, {} }, { rm:mods(), world.log })
    end)
  end

  for title, body in pairs({
    tries = "ctx:try('t', name .. 'a') ctx:try('t', name .. 'b')",
    ["caught gets"] = "for n = 1, math.huge do pcall(ctx.get, ctx, 't', name .. '/' .. n) end",
    links = "for n = 1, 2 do pcall(function() return ctx:link('t', name .. n).value end) end",
    requests = "for n = 1, #name < 40 and 2 or 0 do ctx:request('t', name .. n) end",
  }) do
    it("stop a mod whose loads branch without end, by " .. title .. " #plain", function()
      local rm, world = rig.game()
      local script = "mod:register('t', { load = function(ctx, name) %s return 1 end })"
      assert(world.mod(script:format(body)))
      rig.fails("limit", "[mod m1] mod.lua:1: the mod has loads that ask", rm:get("t", "x"))
      assert(rm:get("a.json"))
    end)
  end

  it("let a mod switch a loader on and off any number of times", function()
    local _, world = rig.game()
    assert(world.mod("function out.switch() return mod:register('t', { load = print }) end"))
    for _ = 1, 1100 do
      assert.is_nil(world.out.switch()())
    end
  end)

  it("leave a large tree that ends alone", function()
    local rm, world = rig.game()
    assert(world.mod([[mod:register("t", { load = function(ctx, name)
      for i = 1, #name < 4 and 9 or 0 do ctx:try("t", name .. i) end
      for _ = 1, 20 do ctx:get("a.json") end
      return 1
    end })]]))
    assert(rm:get("t", "x"))
  end)
end)
