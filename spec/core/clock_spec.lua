local rig = require("spec.core.rig")

local FILES = { ["a.thing"] = "a needs b.thing", ["b.thing"] = "b" }

describe("the real clock", function()
  it("measures idle time from the release, not from the next update", function()
    local rm, game = rig.new(FILES)
    rm:get("b.thing"):release()
    game:pass(12.25)
    assert.equal(12.25, game:row("b.thing").idle)
  end)

  it("counts a borrowed handle as used until its frame ends, if there are frames", function()
    for has_frames, idle in pairs { [true] = 5, [false] = 12 } do
      local rm, game = rig.new(FILES)
      if has_frames then
        rm:update()
      end
      local a = rm:get("a.thing")
      local b = a:dependencies()[1]
      rm:destroy(a)
      game:advance(3)
      assert.equal("b", b.value.all)
      game:pass(7)
      game:pass(5)
      assert.equal(idle, game:row("b.thing").idle)
    end
  end)
end)

describe("the clock option", function()
  local rm, game, now

  local function start(orphan_ttl)
    now = 0
    rm, game = rig.new(FILES, {
      orphan_ttl = orphan_ttl,
      clock = function()
        return now
      end,
    })
  end

  local function state_at(time)
    now = time
    rm:update()
    return game:state("b.thing")
  end

  it("takes the place of the real clock", function()
    start(30)
    rm:get("b.thing"):release()
    game:advance(1000)
    assert.same({ "orphan", "absent" }, { state_at(30), state_at(30.5) })
  end)

  it("is read when a borrowed handle is used", function()
    start(30)
    local a = rm:get("a.thing")
    local b = a:dependencies()[1]
    a:release()
    assert.equal("loaded", state_at(20))
    now = 25
    assert.equal("b", b.value.all)
    assert.same({ "orphan", "absent" }, { state_at(55), state_at(55.5) })
  end)

  it("may step back, and no orphan is lost", function()
    start(30)
    state_at(1000)
    rm:get("b.thing"):release()
    assert.same({ "orphan", "absent" }, { state_at(500), state_at(1500) })
  end)

  it("never reaches an endless ttl", function()
    start(math.huge)
    rm:get("b.thing"):release()
    assert.equal("orphan", state_at(1e300))
  end)
end)
