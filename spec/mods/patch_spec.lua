local rig = require("spec.mods.rig")
local support = require("spec.support")

local function append(word)
  return function(data)
    data.n = data.n .. word
  end
end

describe("a patch", function()
  it("reaches every reader, live ones too, until it is undone", function()
    local rm = rig.game()
    rm:register("thing", {
      load = function(ctx)
        return ctx:json("a.json").n + ctx:get("a.json").value.n
      end,
    })
    local json, thing, text = rm:get("a.json"), rm:get("thing", "x"), rm:get("text", "a.json")
    local version = text.version
    local undo = rm:patch("a.json", function(data)
      data.n = data.n + 10
    end)
    assert.equal(11, rm:get("a.json").value.n)
    assert.same({ 11, 22, version }, { json.value.n, thing.value, text.version })
    assert.equal('{ "n": 1 }', rm:read("a.json"))
    undo()
    undo()
    rm:update()
    assert.same({ 1, 2 }, { json.value.n, thing.value })
  end)

  it("may return what replaces the data", function()
    local rm = rig.game()
    rm:patch("a.json", function()
      return false
    end)
    assert.is_false(rm:get("a.json").value)
  end)

  it("applies in mod order, whenever a mod adds it", function()
    local rm, world = rig.game()
    local script = "function out.%s() mod:patch('a.json', function(d) d.n = d.n .. '%s' end) end"
    local first = assert(world.mod(script:format("a", "a")))
    rm:patch("a.json", append("G"))
    assert(world.mod(script:format("b", "b")))
    world.out.b()
    world.out.a()
    assert.equal("1aGb", rm:get("a.json").value.n)
    first:unload()
    assert.equal("1Gb", rm:get("a.json").value.n)
  end)

  it("applies on top of a mod's replacement, and to a file that comes later", function()
    local rm, world = rig.game()
    rm:patch("a.json", append("!"))
    rm:patch("new.json", append("?"))
    assert(world.mod({ ["a.json"] = '{ "n": 2 }', ["new.json"] = '{ "n": 3 }' }))
    assert.same({ "2!", "3?" }, { rm:get("a.json").value.n, rm:get("new.json").value.n })
  end)

  it("finds its file by any spelling", function()
    local composed, decomposed = "Caf\195\169.json", "cafe\204\129.JSON"
    local rm = rig.game({ ["d/" .. composed] = '{ "n": "" }' })
    rm:define("cafe", { name = "d/" .. composed })
    local names = { "d/" .. composed, "D\\" .. decomposed, "/x/../d//" .. composed, "@cafe" }
    local readers = {}
    for i, name in ipairs(names) do
      readers[i] = assert(rm:get("json", name))
    end
    for i, name in ipairs(names) do
      rm:patch(name, append("x"))
      rm:update()
      for _, reader in ipairs(readers) do
        assert.equal(("x"):rep(i), reader.value.n)
      end
    end
  end)

  it("tells apart two files that differ only in case", function()
    support.skip.on_windows("a folder there cannot hold names that differ only in case")
    local rm = rig.game({ ["A.json"] = '{ "n": 2 }' })
    rm:patch("a.json", append("!"))
    assert.same({ "1!", 2 }, { rm:get("a.json").value.n, rm:get("A.json").value.n })
  end)

  it("keeps the order of keys", function()
    local rm = rig.game({ ["a.json"] = '{ "z": 1, "gone": 1, "m": 1 }' })
    rm:patch("a.json", function(data)
      data.gone, data.b, data.a = nil, { y = 1, x = 1 }, 1
    end)
    rm:register("thing", {
      load = function(ctx, name)
        local data, order = ctx:json(name, { order = true })
        return { order[data], order[data.b] }
      end,
    })
    assert.same({ { "z", "m", "a", "b" }, { "x", "y" } }, rm:get("thing", "a.json").value)
  end)

  it("that raises fails a new reader, and leaves a live one its data", function()
    local rm, world = rig.game()
    local json = rm:get("a.json")
    assert(world.mod("mod:patch('a.json', function(data) data.n = 2 error('boom') end)"))
    rm:update()
    assert.equal(1, json.value.n)
    local message = "a.json: in a patch: [mod m1] mod.lua:1: boom"
    assert.truthy(world:logged(message))
    rig.fails("loader", message, rm:get("json", "a.json", { other = true }))
  end)

  it("cannot make data that holds itself", function()
    local rm = rig.game()
    for _, name in ipairs({ "a.json", "a.xml" }) do
      rm:patch(name, function(data)
        data[1] = data
      end)
      rig.fails("limit", "holds itself", rm:get(name))
    end
  end)

  it("checks its arguments", function()
    local rm = rig.game()
    rig.raises("the patch must be a function", rm.patch, rm, "a.json")
    rig.raises("the name must be a string", rm.patch, rm, nil, print)
    rig.fails("not_found", "@nothing", rm:patch("@nothing", print))
  end)
end)

describe("a patch of XML", function()
  local FILES = { ["outer.xml"] = '<sprite><include file="A.XML"/></sprite>' }

  local function add_walk(root)
    local frame = { tag = "frame", attr = { index = 2 / 2, delay = 250 } }
    local action = { tag = "action", attr = { name = "walk", imageset = "base" } }
    action[1] = { tag = "animation", frame }
    table.insert(root, action)
  end

  it("reaches sprites, their includes, and the xml type", function()
    local rm = rig.game(FILES, { log = function() end })
    local inner, outer, xml = rm:sprite("a.xml"), rm:sprite("outer.xml"), rm:get("xml", "a.xml")
    local undo = rm:patch("a.xml", add_walk)
    rm:update()
    for _, sprite in ipairs({ inner, outer }) do
      assert.same({ "stand", "walk" }, sprite:actions())
      assert.equal(0.25, sprite:steps("walk")[1].duration)
    end
    assert.same(
      { tag = "frame", attr = { index = "1", delay = "250" }, text = "", file = "a.xml", line = 1 },
      xml.value[3][1][1]
    )
    undo()
    rm:update()
    assert.same({ { "stand" }, { "stand" } }, { inner:actions(), outer:actions() })
  end)

  it("can add includes, imagesets and handled tags, and warnings keep their lines", function()
    local rm, world = rig.game({ ["empty.xml"] = "<sprite>\n<odd/></sprite>" })
    rm:register_tag("note", function(node, b)
      b.meta.note = node.text
    end)
    rm:patch("empty.xml", function(root)
      root[2] = { tag = "include", attr = { file = "a.xml" } }
      root[3] = { tag = "note", text = "hello" }
    end)
    local sprite = assert(rm:sprite("empty.xml"))
    assert.same({ 2, "hello" }, { #sprite:steps("stand"), sprite.meta.note })
    assert.truthy(world:logged("empty.xml:2: unknown element <odd>"))
  end)

  it("leaves other sprites out of Lua, and unreloaded", function()
    local rm = rig.game({ ["b.xml"] = rig.SPRITE })
    local entered, apply = {}, rm._apply_patches
    function rm._apply_patches(self, kind, name, ...)
      entered[#entered + 1] = name
      return apply(self, kind, name, ...)
    end
    local other = rm:sprite("b.xml")
    local version = other.version
    local undo = rm:patch("a.xml", add_walk)
    assert(rm:sprite("a.xml") and rm:sprite("b.xml", 1))
    undo()
    assert(rm:sprite("a.xml", 1))
    assert.same({ { "a.xml" }, version }, { entered, other.version })
  end)

  for message, child in pairs({
    ["line 1: an element must be a plain table, not a string"] = "x",
    ["an element must be a plain table"] = setmetatable({ tag = "x" }, {}),
    ["an element needs a tag"] = {},
    ["<x>: attr must be"] = { tag = "x", attr = 1 },
    ["<x>: the attribute a must"] = { tag = "x", attr = { a = {} } },
    ["<x>: the attribute b must"] = { tag = "x", attr = { b = "\0" } },
    ["<x>: text must"] = { tag = "x", text = {} },
    ["<x> has a gap at child 1"] = { tag = "x", [2] = { tag = "y" } },
  }) do
    it("is refused with: " .. message, function()
      local rm = rig.game(FILES)
      rm:patch("a.xml", function(root)
        root[3] = child
      end)
      rig.fails("invalid", message, rm:sprite("outer.xml"))
      rig.fails("invalid", "a.xml: in a patch: ", rm:get("xml", "a.xml"))
    end)
  end
end)

describe("when memory runs out #faults", function()
  local SCRIPT = [[local mod = ...
    mod:patch("a.xml", function(root) root[3] = { tag = "x" } end)
    mod:register_tag("x", function(_, b) b.meta.x = true end)
    mod:register("image", { extensions = { "alias" },
      load = function(ctx) return ctx:get("a.png") end })]]

  it("a mod loads whole or not at all", function()
    local count = support.faults.each("allocation", function(attempt)
      local rm, world = rig.game()
      world.mods:write("m/mod.lua", SCRIPT)
      local ok, mod, message = attempt(rm.load_mod, rm, world.mods:file("m"))
      assert(ok and (mod or message:find("memory")), tostring(message or mod))
      assert.equal(mod and true, rm:sprite("a.xml").meta.x)
      assert.same({ mod ~= nil, mod and 1 or 0 }, { rm:exists("mod.lua"), #rm:mods() })
      rm:close()
    end)
    assert.is_true(count > 10)
  end)

  for _, name in ipairs({ "a.xml", "a.alias|R:#00ff00" }) do
    it("loading " .. name .. " through a mod fails with limit", function()
      local count = support.faults.each("allocation", function(attempt)
        local rm, world = rig.game()
        assert(world.mod({ ["mod.lua"] = SCRIPT }))
        local ok, handle, message, code = attempt(rm.get, rm, name)
        assert(ok and (handle or code == "limit"), tostring(message or handle))
        handle = assert(rm:get(name))
        assert.is_true(
          handle.type == "sprite" and handle.meta.x or select(2, handle:pixel(0, 0)) == 255
        )
        rm:close()
      end)
      assert.is_true(count > 10)
    end)
  end
end)
