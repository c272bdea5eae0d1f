local rig = require("spec.core.rig")

local FILES = {
  ["a.thing"] = "a needs b.thing",
  ["b.thing"] = "b needs c.thing",
  ["c.thing"] = "c",
  ["d.thing"] = "d",
  ["note.txt"] = "note",
}

describe("an orphan", function()
  local rm, game
  before_each(function()
    rm, game = rig.new(FILES)
  end)

  it("is revived by the next get", function()
    local first = rm:get("d.thing")
    local value = first.value
    first:release()
    assert.equal("orphan", game:state("d.thing"))
    game:pass(29)
    local second = rm:get("d.thing")
    game:pass(100)
    assert.is_true(rawequal(value, second.value))
    assert.same({ 1, {} }, { game.loads["d.thing"], game.unloads })
  end)

  it("is freed once idle for more than 30 seconds", function()
    local d = rm:get("d.thing")
    game:pass(100)
    d:release()
    game:pass(30)
    assert.same({ "orphan", 30 }, { game:state("d.thing"), game:row("d.thing").idle })
    game:pass(0.25)
    assert.same({ {}, { "d.thing" } }, { rm:resources(), game.unloads })
  end)

  it("is idle from its release, not from the next update", function()
    rm:get("d.thing"):release()
    game:pass(31)
    assert.equal("absent", game:state("d.thing"))
  end)

  it("is idle from the first call after the collector took its handle", function()
    rig.drop(rm.get, rm, "d.thing")
    game:pass(100)
    game:pass(30)
    assert.equal("orphan", game:state("d.thing"))
    game:pass(1)
    assert.equal("absent", game:state("d.thing"))
  end)

  it("starts its time afresh with each revival", function()
    for _ = 1, 4 do
      rm:get("d.thing"):release()
      game:pass(20)
    end
    assert.equal(1, game.loads["d.thing"])
  end)

  it("takes its unused dependencies along, dependents first", function()
    rm:get("a.thing"):release()
    game:pass(31)
    assert.same({ "a.thing", "b.thing", "c.thing" }, game.unloads)
    assert.equal(0, rm:stats().bytes)
  end)

  it("leaves a dependency that is held, or was used meanwhile", function()
    rm:get("a.thing"):release()
    local c = rm:get("c.thing")
    game:pass(20)
    rm:get("b.thing"):release()
    game:pass(11)
    assert.same({ "a.thing" }, game.unloads)
    game:pass(31)
    assert.same({ "a.thing", "b.thing" }, game.unloads)
    assert.equal(1, c.refcount)
  end)

  it("is swept after a load too, for games that never update", function()
    rm:get("d.thing"):release()
    game:advance(31)
    local c = rm:get("c.thing")
    assert.same({ { "d.thing" }, "loaded" }, { game.unloads, c.state })
  end)

  it("goes at the next sweep with a ttl of 0", function()
    rm:configure { orphan_ttl = 0 }
    rm:get("a.thing"):release()
    rm:update()
    assert.same({}, rm:resources())
  end)

  it("stays for ever with an endless ttl", function()
    rm, game = rig.new(FILES, { orphan_ttl = math.huge })
    rm:get("d.thing"):release()
    game:pass(1e15)
    assert.equal("orphan", game:state("d.thing"))
  end)

  it("follows the ttl of its type", function()
    rm, game = rig.new(FILES, { orphan_ttl = 10, types = { thing = { orphan_ttl = 50 } } })
    rm:get("d.thing"):release()
    rm:get("text", "note.txt"):release()
    game:pass(11)
    assert.same({ "orphan", "absent" }, { game:state("d.thing"), game:state("note.txt") })
    rm:configure { types = { thing = { orphan_ttl = 5 } } }
    rm:update()
    assert.equal("absent", game:state("d.thing"))
  end)

  it("outlives its dependent if its type has a longer ttl", function()
    rm, game = rig.new(FILES, { orphan_ttl = 10, types = { text = { orphan_ttl = 50 } } })
    rm:register("letter", {
      load = function(ctx)
        return ctx:get("text", "note.txt").value
      end,
    })
    rm:get("letter", "any"):release()
    game:pass(11)
    assert.same({ "text:note.txt" }, { rm:resources()[1].id, rm:resources()[2] })
    game:pass(40)
    assert.same({}, rm:resources())
  end)

  it('goes at once on release("now"), with dependencies that nobody else uses', function()
    local c = rm:get("c.thing")
    local first, second = rm:get("a.thing"), rm:get("a.thing")
    first:release("now")
    assert.same({}, game.unloads)
    second:release("now")
    assert.same({ "a.thing", "b.thing" }, game.unloads)
    assert.equal(1, c.refcount)
  end)

  it("goes on collect, which returns the count and the bytes", function()
    local d = rm:get("d.thing")
    rm:get("a.thing"):release()
    assert.same({ 3, 300 }, { rm:collect() })
    assert.same({ 0, 0 }, { rm:collect() })
    assert.equal("loaded", d.state)
  end)

  it("is not made of what was never loaded", function()
    rm:create("d.thing"):release()
    assert.is_nil(rm:get("missing.thing"))
    assert.same({ {}, 0 }, { rm:resources(), rm:stats().orphans })
  end)

  describe("that is in use", function()
    local playing
    before_each(function()
      playing = true
      rm:register("music", {
        extensions = { "txt" },
        load = function(ctx, name)
          return { text = ctx:text(name), instrument = ctx:get("d.thing") }
        end,
        in_use = function(value)
          return playing and value.text == "note"
        end,
      })
    end)

    it("outlasts its ttl, a budget, collect and now, with its dependencies", function()
      rm:get("music", "note.txt"):release("now")
      rm:configure { budget = 1 }
      for _ = 1, 5 do
        game:pass(60)
      end
      assert.same({ 0, 0 }, { rm:collect() })
      assert.same({ "orphan", "loaded" }, { game:state("note.txt"), game:state("d.thing") })
      playing = false
      game:pass(31)
      game:pass(31)
      assert.same({}, rm:resources())
    end)

    it("is still the value that rm.assets gives", function()
      local source = rm.assets.note
      for _ = 1, 10 do
        game:pass(60)
      end
      assert.is_true(rawequal(source, rm.assets.note))
    end)

    it("does not shield the orphans behind it", function()
      game:write("other.txt", "other")
      rm:get("music", "note.txt"):release()
      rm:get("music", "other.txt"):release()
      game:pass(31)
      assert.same({ "orphan", "absent" }, { game:state("note.txt"), game:state("other.txt") })
    end)
  end)
end)
