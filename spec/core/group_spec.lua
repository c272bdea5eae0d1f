local rig = require("spec.core.rig")
local support = require("spec.support")

describe("a group", function()
  local rm, game, group
  before_each(function()
    rm, game = rig.new({
      ["level/a.thing"] = "a needs shared.thing",
      ["level/deep/b.thing"] = "b needs level/a.thing needs other.thing",
      ["level/notes.unheard"] = "?",
      ["shared.thing"] = "shared",
      ["other.thing"] = "other",
    }, { frame_time = 0 })
    group = rm:group("level")
  end)

  it("lets go when its variable is closed", function()
    local a = group:get("level/a.thing")
    rig.closing(group, function() end)
    assert.equal(0, a.refcount)
  end)

  it("is unfinished again while an unloaded member is requested anew", function()
    rm:unload(group:get("other.thing"))
    group:progress()
    group:request("other.thing")
    assert.equal(0, (group:progress()))
    assert(group:wait())
    assert.equal(1, (group:progress()))
  end)

  it("holds one reference to each member, and lends handles", function()
    local a = group:get("level/a.thing")
    group:request("thing", "./level/a.thing"):release()
    group:add("level/a.*")
    a:release("now")
    game:pass(100)
    assert.same({ "loaded", 1, { 1, 1, 1 } }, { a.state, a.refcount, { group:progress() } })
    group:release()
    group:release()
    assert.equal("orphan", game:state("level/a.thing"))
    assert.equal("a(shared)", a.value.all)
  end)

  it("with a name is kept until released", function()
    group:get("other.thing")
    group = nil
    support.collect()
    assert.equal(1, game:row("other.thing").refcount)
    assert.is_true(rawequal(rm:group("level"), rm:group("level")))
    rm:group("level"):release("now")
    assert.same({}, rm:resources())
    assert.same({ 1, 0, 0 }, { rm:group("level"):progress() })
  end)

  it("without a name is new each time, and released when collected", function()
    assert.is_false(rawequal(rm:group(), rm:group()))
    rig.drop(function()
      return rm:group():get("other.thing")
    end)
    assert.equal("orphan", game:state("other.thing"))
  end)

  it("that was released does not disturb its successor", function()
    group:release()
    local other = rm:group("level"):get("other.thing")
    group:release()
    assert.equal(1, other.refcount)
    assert.same({ 1, 1, 1 }, { rm:group("level"):progress() })
  end)

  it("adds every match that has a type", function()
    group:add("level/**/*")
    group:add("nothing/*")
    assert.same({ 0, 0, 2 }, { group:progress() })
    assert.is_true(group:wait())
    assert.same({ 1, 2, 2 }, { group:progress() })
    assert.same({ {}, 4 }, { group:errors(), #game.order })
  end)

  it("adds with a type, params and a priority", function()
    group:add("level/*", { type = "text" })
    group:add("other.*")
    group:add("shared.*", { params = { n = 1 }, priority = 1 })
    rm:wait()
    assert.equal("text", game:row("level/notes.unheard").type)
    assert.same({ "shared.thing", "other.thing" }, game.order)
    assert.equal(2, rm:create("shared.thing", { n = 1 }).refcount)
    rig.raises("priorty", group.add, group, "*", { priorty = 1 })
    rig.raises("unheard", group.add, group, "*", { type = "unheard" })
  end)

  it("shows progress that never falls, and ends at exactly 1", function()
    game:sprite("level/hero")
    group:add("level/**/*")
    group:request("none.thing")
    local last, values = 0, 0
    repeat
      rm:update()
      local fraction, finished, total = group:progress()
      assert.is_true(fraction >= last and (fraction == 1) == (finished == total))
      assert.equal(5, total)
      last, values = fraction, values + (fraction > last and 1 or 0)
    until rm:stats().loading == 0
    assert.same({ 1, true }, { last, values > 2 })
  end)

  it("keeps its progress when a member is unloaded, retried or destroyed", function()
    local a, none = group:get("level/a.thing"), group:request("none.thing")
    group:wait()
    assert.equal(1, (group:progress()))
    rm:unload(a)
    none:request()
    assert.equal(1, (group:progress()))
    group:request("other.thing")
    local before = group:progress()
    rm:destroy(a)
    assert.is_true(before < 1 and group:progress() >= before)
  end)

  it("counts exactly, in whatever order its members finish", function()
    local other, members = rm:group(), {}
    for index = 1, 50 do
      members[index] = group:request("other.thing", { n = index }, { priority = index % 7 })
      other:request("other.thing", { n = index })
    end
    assert(rm:get("other.thing", { n = 49 }))
    repeat
      local loaded = 0
      for _, member in ipairs(members) do
        loaded = loaded + (member.state == "loaded" and 1 or 0)
      end
      assert.same({ loaded / 50, loaded, 50 }, { group:progress() })
      assert.same({ group:progress() }, { other:progress() })
      rm:update()
    until loaded == 50
  end)

  it("does not count a member whose load has only started again", function()
    local a = group:request("level/a.thing")
    while game:state("shared.thing") ~= "loaded" do
      rm:update()
    end
    rm:unload(rm:get("shared.thing"))
    assert.same({ "loading", 0 }, { a.state, (group:progress()) })
  end)

  it("tells its progress without running Lua for each member", function()
    for index = 1, 1000 do
      group:request("other.thing", { n = index })
    end
    local instructions = 0
    debug.sethook(function()
      instructions = instructions + 1
    end, "", 1)
    group:progress()
    debug.sethook()
    assert.is_true(instructions < 200, instructions)
  end)

  it("lends the same handle for a member each time", function()
    local lent = group:request("other.thing")
    support.collect()
    assert.is_true(rawequal(lent, group:get("other.thing")))
  end)

  it("cancels the callback of a destroyed member, even if it is requested again", function()
    local codes = {}
    local options = {
      on_done = function(_, _, code)
        codes[#codes + 1] = code or "done"
      end,
    }
    rm:destroy(group:request("other.thing", nil, options))
    assert.equal(1, group:request("other.thing", nil, options).refcount)
    assert.is_true(rm:wait(60))
    assert.same({ { "cancelled", "done" }, { 1, 1, 1 } }, { codes, { group:progress() } })
  end)

  it("collects its members' errors", function()
    rig.fails("not_found", "first.thing", group:get("first.thing"))
    group:release()
    group = rm:group()
    group:request("other.thing")
    local none = group:request("none.thing")
    local ok, errors = group:wait()
    assert.is_nil(ok)
    local wanted = { id = none.id, name = "none.thing", message = none.error, code = "not_found" }
    assert.same({ { wanted }, { wanted } }, { errors, group:errors() })
    game:write("none.thing", "here")
    assert(none:load())
    assert.same({ true, {} }, { group:wait(), group:errors() })
  end)

  it("waits for its own members only, and runs their callbacks", function()
    local outside, done = rm:request("other.thing"), nil
    group:request("level/a.thing", nil, {
      on_done = function(handle)
        done = handle.name
      end,
    })
    assert.is_true(group:wait())
    assert.same({ "level/a.thing", "loading" }, { done, outside.state })
  end)

  it("unloads its members, but not what others hold", function()
    group:add("level/**/*")
    group:add("*.thing")
    group:wait()
    local other = rm:get("other.thing")
    group:unload()
    table.sort(game.unloads)
    assert.same({ "level/a.thing", "level/deep/b.thing", "shared.thing" }, game.unloads)
    assert.same({ "loaded", 2 }, { other.state, other.refcount })
    assert.is_true(group:wait())
    assert.equal("loaded", game:state("level/deep/b.thing"))
  end)

  it("does not unload what an outside resource is made of", function()
    local b = rm:get("level/deep/b.thing")
    group:get("shared.thing")
    group:get("level/a.thing")
    group:unload()
    assert.same({ "loaded", {} }, { b.state, game.unloads })
  end)

  it("drops its queued work when released half loaded, but not what is shared", function()
    local next_level, cancelled = rm:group("next"), nil
    for index = 1, 40 do
      group:request("level/a.thing", { n = index })
    end
    group:request("other.thing", nil, {
      on_done = function(_, _, code)
        cancelled = code
      end,
    })
    next_level:request("level/a.thing", { n = 40 })
    while group:progress() < 0.25 do
      rm:update()
    end
    local loads = #game.order
    group:release()
    assert.is_true(rm:wait(60))
    assert.same({ loads + 1, "cancelled" }, { #game.order, cancelled })
    assert.same({ 1, 1, 1 }, { next_level:progress() })
  end)
end)
