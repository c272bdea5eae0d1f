local rig = require("spec.mods.rig")
local support = require("spec.support")

local function edition(word)
  return {
    ["a.txt"] = word,
    [word .. ".txt"] = word,
    ["resources.json"] = ('{ "word": { "name": "%s.txt" } }'):format(word),
  }
end

describe("under_mods", function()
  local rm, world
  before_each(function()
    local files = edition("game")
    files["b.txt"] = "game"
    rm, world = rig.game(files)
  end)

  local function mount_update(word)
    local files = edition(word)
    files["b.txt"] = word
    assert(rm:mount(support.folder(files).path, { under_mods = true }))
  end

  it("covers the game's files and ids, but not the mods'", function()
    local first, second = world.mod(edition("first")), world.mod { ["other.txt"] = "" }
    local a, b = rm:get("a.txt"), rm:get("b.txt")
    local version = a.version
    mount_update("update")
    rm:update()
    assert.same({ "first", "update", "first" }, { a.value, b.value, rm:read("@word") })
    assert.equal(version, a.version)
    first:unload()
    second:unload()
    rm:update()
    assert.same({ "update", "update" }, { a.value, rm:read("@word") })
  end)

  it("puts a later update over an earlier one", function()
    local mod = world.mod(edition("mod"))
    mount_update("one")
    mount_update("two")
    assert.same({ "mod", "two", "mod" }, { rm:read("a.txt"), rm:read("b.txt"), rm:read("@word") })
    mod:unload()
    assert.equal("two", rm:read("@word"))
  end)

  it("goes on top while there is no mod, and below those that come", function()
    mount_update("update")
    assert.equal("update", rm:read("a.txt"))
    world.mod(edition("mod"))
    assert.same({ "mod", "mod" }, { rm:read("a.txt"), rm:read("@word") })
  end)

  it("must be a boolean", function()
    rig.raises("under_mods must be a boolean", rm.mount, rm, world.path, { under_mods = 1 })
  end)
end)

describe("moving a mount", function()
  it("moves its files and ids, and reloads only what they supply", function()
    local rm = support.manager { ["still.txt"] = "still" }
    rm:register("word", {
      load = function(ctx)
        return ctx:text("@word")
      end,
    })
    local one = rm:_mount(support.folder(edition("one")).path, {})
    local two = rm:_mount(support.folder(edition("two")).path, {})
    local a, word, own = rm:get("a.txt"), rm:get("word", "any"), rm:get("one.txt")
    local version = own.version
    for _, move in ipairs { { two, one, "one" }, { two, nil, "two" }, { one, nil, "one" } } do
      rm:_move_mount(move[1], move[2])
      rm:update()
      assert.same({ move[3], move[3], version }, { a.value, word.value, own.version })
    end
    assert.same(
      { two, one },
      { select(2, require("spec.core.rig").unpack(rm._core.mount_order())) }
    )
  end)
end)
