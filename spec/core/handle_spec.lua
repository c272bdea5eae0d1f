local rig = require("spec.core.rig")
local support = require("spec.support")

describe("a handle", function()
  local rm, game
  before_each(function()
    rm, game = rig.new { ["a.thing"] = "a needs b.thing", ["b.thing"] = "b" }
  end)

  it("describes its resource", function()
    local a = assert(rm:get("a.thing", { n = 1 }))
    assert.same(
      { "thing", "a.thing", { n = 1 }, "loaded", 1, 100 },
      { a.type, a.name, a.params, a.state, a.refcount, a.bytes }
    )
    assert.is_nil(a.error)
    assert.matches("a.thing", a.id, 1, true)
    assert.matches("a.thing", tostring(a), 1, true)
  end)

  it("does not load for any field but its data", function()
    local a = rm:create("a.thing")
    for _, key in ipairs { "type", "name", "id", "params", "refcount", "bytes", "version" } do
      assert.is_not_nil(a[key], key)
    end
    assert.is_nil(a.error)
    assert.same({ "unloaded", 0, 0 }, { a.state, a.bytes, game.loads["a.thing"] })
  end)

  it("points to .value when a field is unknown", function()
    local a = rm:get("a.thing")
    rig.raises({ "text", ".value" }, rig.field, a, "text")
    assert.has_error(function()
      return a[1]
    end)
    assert.has_error(function()
      a.name = "b.thing"
    end)
  end)

  it("is new for every get, and equal to the others of its resource", function()
    local first, second = rm:get("a.thing"), rm:get("a.thing")
    assert.is_false(rawequal(first, second))
    assert.is_true(first == second)
    assert.is_true(rawequal(first.value, second.value))
    assert.is_false(first == rm:get("b.thing"))
    assert.is_false(first == io.stdout)
    assert.equal(2, first.refcount)
  end)

  it("gives its reference back once, however it is asked", function()
    local first, second = rm:get("a.thing"), rm:get("a.thing")
    second:release()
    second:release()
    second:release("now")
    second = nil -- luacheck: ignore 311
    support.collect()
    assert.same({ 1, "loaded" }, { first.refcount, first.state })
  end)

  it("gives its reference back when collected", function()
    local kept = rm:get("a.thing")
    rig.drop(rm.get, rm, "a.thing")
    assert.equal(1, kept.refcount)
  end)

  it("gives its reference back when its variable is closed", function()
    local kept, closed = rm:get("a.thing"), rm:get("a.thing")
    rig.closing(closed, function() end)
    assert.same({ 1, "released" }, { kept.refcount, closed.state })
    -- The error is __close's second argument, where release takes "now".
    assert.is_false(pcall(rig.closing, kept, function()
      error("now", 0)
    end))
    assert.equal("orphan", game:state("a.thing"))
  end)

  it("retains into a handle that outlives it", function()
    local first = rm:get("a.thing")
    local second = first:retain()
    assert.equal(2, first.refcount)
    first:release("now")
    assert.same({ 1, "a(b)" }, { second.refcount, second.value.all })
  end)

  it("counts handles, animators, groups and dependents", function()
    game:sprite("hero")
    game:write("npc.thing", "npc needs hero.xml")
    local sprite = assert(rm:sprite("hero.xml"))
    local holders = { sprite:animator(), rm:group(), assert(rm:get("npc.thing")) }
    holders[2]:get("hero.xml")
    for count, holder in ipairs(holders) do
      assert.equal(5 - count, sprite.refcount)
      holder:release("now")
    end
    assert.equal(1, sprite.refcount)
  end)

  it("never repeats a version", function()
    local seen = {}
    local function note(handle)
      assert.is_nil(seen[handle.version])
      seen[handle.version] = true
    end
    local a = rm:get("a.thing")
    note(a)
    assert.is_true(seen[rm:get("a.thing").version])
    rm:unload(a)
    note(a)
    note(a:load())
    assert(a:reload())
    note(a)
    rm:destroy(a)
    support.collect()
    rm:collect()
    note(rm:get("a.thing"))
    local canvas = rm:get("image", "canvas", { width = 1, height = 1 })
    note(canvas)
    canvas:set_pixel(0, 0, 1, 2, 3, 4)
    note(canvas)
  end)

  it("of a native type has a borrowed handle as its value", function()
    game:png("a.png", 2, 3)
    local image = assert(rm:image("a.png"))
    assert.is_true(image.value == image)
    image.value:release()
    assert.same({ 1, 2, 3 }, { image.refcount, image.value:size() })
  end)

  it("leaves a value usable after its resource has gone", function()
    local a = rm:get("a.thing")
    local value = a.value
    a:release("now")
    support.collect()
    assert.same({ "a(b)", "b" }, { value.all, value.parts[1].value.all })
  end)

  for way, kill in pairs {
    released = function(handle)
      handle:release()
    end,
    ["released with its data"] = function(handle)
      handle:release("now")
    end,
    destroyed = function(handle)
      rm:destroy(handle)
    end,
    ["closed with its manager"] = function()
      rm:close()
    end,
  } do
    it("raises on every use once " .. way, function()
      game:sprite("hero")
      for handle, methods in pairs {
        [rm:get("a.thing")] = {},
        [game:another():get("b.thing")] = false,
        [assert(rm:image("hero.png"))] = { "size", "pixels", "pointer" },
        [assert(rm:sprite("hero.xml"))] = { "actions", "animator" },
      } do
        if methods then
          kill(handle)
          assert.equal("released", handle.state)
          assert.has_error(function()
            return handle.value
          end)
          for _, method in ipairs(rig.join(methods, rig.HANDLE_METHODS)) do
            assert.has_error(function()
              handle[method](handle)
            end)
          end
          assert.is_false(pcall(rm.unload, rm, handle))
          assert.is_string(tostring(handle))
          handle:release()
        else
          assert.equal("b", handle.value.all)
        end
      end
    end)
  end

  it("still tells what it was after a release", function()
    local a = rm:get("a.thing", { n = 1 })
    local id = a.id
    a:release("now")
    support.collect()
    assert.same({ id, "thing", "a.thing", { n = 1 } }, { a.id, a.type, a.name, a.params })
    rig.raises({ "released", "a.thing" }, rig.field, a, "value")
  end)

  describe("that is borrowed", function()
    local function borrow_b()
      local a = rm:get("a.thing")
      local b = a:dependencies()[1]
      a:release()
      return b
    end

    it("owns nothing and releases nothing", function()
      local b = borrow_b()
      b:release()
      b:release("now")
      assert.same({ "b.thing", 1, "loaded" }, { b.name, b.refcount, b.state })
    end)

    it("loads its resource again after it was freed", function()
      local b = borrow_b()
      rm:collect()
      assert.same({ "unloaded", 0 }, { b.state, b.bytes })
      assert.same({ "b", 2 }, { b.value.all, game.loads["b.thing"] })
      assert.equal("orphan", game:state("b.thing"))
      assert.is_true(b == rm:get("b.thing"))
    end)

    it("outlives a destroy", function()
      local b = borrow_b()
      rm:destroy(b)
      assert.equal("b", b.value.all)
    end)

    it("raises if its resource cannot come back", function()
      local b = borrow_b()
      rm:collect()
      game:remove("b.thing")
      rig.raises("b.thing", rig.field, b, "value")
      rm:close()
      rig.raises("closed", rig.field, b, "value")
    end)

    it("works with a ttl of 0 and a budget of 0", function()
      local b = borrow_b()
      rm:configure { orphan_ttl = 0, budget = 0 }
      for _ = 1, 3 do
        rm:collect()
        assert.equal("b", b.value.all)
      end
    end)

    it("restarts the idle clock when used", function()
      local b = borrow_b()
      for _ = 1, 5 do
        game:pass(20)
        assert.equal("b", b.value.all)
      end
      assert.equal(1, game.loads["b.thing"])
      rm:update()
      game:pass(30)
      assert.equal("orphan", game:state("b.thing"))
      game:pass(1)
      assert.equal("absent", game:state("b.thing"))
    end)

    it("retains into an owning handle, even after its resource was freed", function()
      local b = borrow_b()
      rm:collect()
      local owner = b:retain()
      assert.equal("b", owner.value.all)
      game:pass(100)
      assert.same({ "loaded", 1 }, { owner.state, owner.refcount })
    end)

    it("is what a frame's image is", function()
      game:sprite("hero")
      local set = assert(rm:imageset("hero.png", 2, 2))
      local image = set:frame(1).image
      image:release()
      assert.equal(1, image.refcount)
      set:release("now")
      assert.equal(0, rm:stats().bytes)
      assert.same({ 4, 2 }, { image:size() })
    end)
  end)
end)
