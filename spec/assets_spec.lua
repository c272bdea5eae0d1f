local support = require("spec.support")

local PNG = support.png(2, 2, { 255, 0, 0, 255 })
local SPRITE = '<sprite><imageset name="base" src="hero.png" width="2" height="2"/></sprite>'

local function error_of(folder, key)
  local ok, message = pcall(function()
    return folder[key]
  end)
  assert.is_false(ok)
  return tostring(message)
end

describe("rm.assets", function()
  it("gives a file's value by stem, by whole name and by path", function()
    local rm = support.manager { ["items/sword.json"] = '{ "damage": 3 }', ["hero.png"] = PNG }
    local sword = rm.assets.items.sword
    assert.equal(3, sword.damage)
    assert.equal(sword, rm.assets.items["sword.json"])
    assert.equal(sword, rm.assets["items/sword.json"])
    assert.equal("image", rm.assets.hero.type)
    assert.equal(0, rm.assets.hero.refcount)
  end)

  it("prefers a folder to a file, and a sprite to an image", function()
    local rm = support.manager {
      ["d.json"] = "1",
      ["d/a.json"] = "2",
      ["hero.png"] = PNG,
      ["hero.xml"] = SPRITE,
    }
    assert.equal(2, rm.assets.d.a)
    assert.equal(1, rm.assets["d.json"])
    assert.equal("sprite", rm.assets.hero.type)
    assert.equal("image", rm.assets["hero.png"].type)
  end)

  it("raises on any other clash, but not with a file that has no type", function()
    local rm = support.manager {
      ["a.json"] = "1",
      ["a.png"] = PNG,
      ["b.json"] = "2",
      ["b.blend"] = "",
      ["b"] = "",
      ["c.blend"] = "",
    }
    assert.matches("a.json or a.png", error_of(rm.assets, "a"), 1, true)
    assert.equal(2, rm.assets.b)
    assert.matches("no type is registered for c.blend", error_of(rm.assets, "c"), 1, true)
  end)

  it("suggests the nearest name, and finds a file that is made later", function()
    local rm, world = support.manager { ["items/sword.json"] = "1" }
    assert.matches("'items/swort' not found.*'sword'", error_of(rm.assets.items, "swort"))
    world:write("items/swort.json", "2")
    assert.equal(2, rm.assets.items.swort)
  end)

  it("raises the load error", function()
    local rm, world = support.manager { ["a.json"] = "{" }
    assert.matches("a.json:1", error_of(rm.assets, "a"), 1, true)
    world:write("a.json", "1")
    assert.equal(1, rm.assets.a)
  end)

  it("reserves no key", function()
    local stems = { "__index", "fields", "handles", "value", "@2x", "a.b", "my file", "7" }
    local files = { ["no.json"] = "false" }
    for i, stem in ipairs(stems) do
      files["d/" .. stem .. ".json"] = tostring(i)
    end
    local rm = support.manager(files)
    for i, stem in ipairs(stems) do
      assert.equal(i, rm.assets.d[stem])
    end
    assert.equal(#stems, rm.assets.d[7])
    assert.is_false(rm.assets.no)
    assert.matches("string or a number", error_of(rm.assets, nil))
    assert.error_matches(function()
      rm.assets.no = 1
    end, "read%-only")
  end)

  it("lists a folder's keys when called", function()
    local rm =
      support.manager { ["b.png"] = PNG, ["b.xml"] = "", ["a/x.json"] = "", ["a.txt"] = "" }
    assert.same({ "a", "b" }, rm.assets())
    assert.same({ "x" }, rm.assets.a())
  end)

  it("passes a call with arguments to the file that a folder hides", function()
    local files = { ["f/zelda.font"] = "", ["f/zelda/a.json"] = "1", ["f/alone/b.json"] = "2" }
    files["f/data.json"], files["f/data/c.json"] = "{}", "3"
    local rm = support.manager(files)
    local fonts = rm.assets.f
    assert.same({ "a" }, fonts.zelda(64)) -- the file has no type yet
    rm:register("font", {
      extensions = { "font" },
      load = function()
        return function(size, style)
          return size, style
        end
      end,
    })
    assert.same({ 64, "bold" }, { fonts.zelda(64, "bold") })
    assert.same({ { "a" }, { "a" }, 1 }, { fonts.zelda(), fonts:zelda(), fonts.zelda.a })
    assert.same({ "b" }, fonts.alone(64))
    assert.error_matches(function()
      fonts.data(64)
    end, "must be a function, got table")
  end)

  it("lets an idle asset go, and loads it again", function()
    local rm, world = support.manager { ["a.json"] = "[1]" }
    local first = rm.assets.a
    for _ = 1, 3 do
      rm:update()
      world:advance(20)
      assert.equal(first, rm.assets.a)
    end
    rm:update()
    world:advance(31)
    rm:update()
    assert.same({}, rm:resources())
    assert.same({ 1 }, rm.assets.a)
  end)

  it("follows mounts and new types, in folder tables that were kept", function()
    local rm = support.manager { ["d/a.json"] = "1", ["d/b.item"] = "" }
    local mod = support.folder { ["d/a/x.json"] = "2" }
    local kept = rm.assets.d
    assert.equal(1, kept.a)
    assert(rm:mount(mod.path))
    assert.equal(2, kept.a.x)
    assert(rm:unmount(mod.path))
    assert.equal(1, kept.a)
    local undo = rm:register("item", {
      extensions = { "item" },
      load = function()
        return "item"
      end,
    })
    assert.equal("item", kept.b)
    undo()
    assert.matches("no type", error_of(kept, "b"))
    assert.is_true(rawequal(kept, rm.assets.d))
  end)

  it("makes a dependency inside a loader, and fails it with not_found", function()
    local rm = support.manager { ["a.json"] = "1" }
    rm:register("pick", {
      load = function(_, name)
        return rm.assets[name]
      end,
    })
    assert.equal("a.json", assert(rm:get("pick", "a")):dependencies()[1].name)
    assert.equal("not_found", select(3, rm:get("pick", "b")))
  end)

  for title, options in pairs { ["the real"] = {}, ["the game's"] = { clock = os.time } } do
    it("allocates nothing after first use, on " .. title .. " clock", function()
      local assets = support.manager({ ["d/hero.png"] = PNG, ["d/a.json"] = "[]" }, options).assets
      local function use()
        for _ = 1, 1000 do
          local _, _ = assets.d.hero, assets.d.a
        end
      end
      use()
      assert.equal(0, support.garbage(use))
    end)
  end

  it("does not keep a dropped manager alive", function()
    local weak = setmetatable({}, { __mode = "v" })
    local function use()
      weak.rm = support.manager { ["d/hero.png"] = PNG }
      return weak.rm.assets.d.hero.name
    end
    collectgarbage("stop")
    local name = use()
    collectgarbage("restart")
    assert.equal("d/hero.png", name)
    support.collect()
    assert.is_true(weak.rm == nil)
  end)
end)
