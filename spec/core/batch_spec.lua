-- Reloads that happen beside the data in use, and batches that fail.
local rig = require("spec.core.rig")
local support = require("spec.support")

local FILES = {
  ["top.thing"] = "top needs left.thing needs right.thing",
  ["left.thing"] = "left needs base.thing",
  ["right.thing"] = "right needs base.thing",
  ["base.thing"] = "1",
  ["solo.thing"] = "solo",
}
local RED, GREEN = { 255, 0, 0, 255 }, { 0, 255, 0, 255 }

local function top_of(base)
  return ("top(left(%s),right(%s))"):format(base, base)
end

local function mount(rm, files)
  local path = support.folder(files).path
  assert(rm:mount(path))
  return path
end

for title, threads in pairs { ["without workers"] = 0, ["with workers #threads"] = 2 } do
  describe("a reload in the background " .. title, function()
    local rm, game, top, base
    local function start()
      rm, game = rig.new(FILES, { reload = "background", frame_time = 0, threads = threads })
      top, base = rm:get("top.thing"), rm:get("base.thing")
    end
    before_each(start)

    --- Updates until the batch has swapped, and checks that no frame shows a mix.
    local function play()
      local frames = 0
      repeat
        assert.equal(top_of(base.value.all), top.value.all)
        rig.assert_consistent(rm)
        rm:update()
        frames = frames + 1
      until rm:stats().reloading == 0
      assert.equal(top_of(base.value.all), top.value.all)
      return frames
    end

    --- Runs `act` after every number of updates that a reload by a mount can take.
    local function at_every_stage(act)
      for updates = 0, 20 do
        start()
        local mod = mount(rm, { ["base.thing"] = "2" })
        for _ = 1, updates do
          rm:update()
        end
        act(mod)
        assert.is_true(rm:wait(60))
        rig.assert_consistent(rm)
        rm:close()
        assert.equal(#game.order, #game.unloads)
      end
    end

    it("gives the old data until the whole batch swaps, and loads each member once", function()
      local heard, version = game:listen(), top.version
      mount(rm, { ["base.thing"] = "2" })
      assert.same({ 4, 0 }, { rm:stats().reloading, rm:stats().loading })
      rm:update()
      assert.same({ "loaded", version }, { top.state, top.version })
      assert.same({ "1", "1" }, { rm:request("base.thing").value.all, rm.assets.base.all })
      assert.is_true(play() > 4)
      assert.same({ top_of(2), 8, 4 }, { top.value.all, #game.order, #heard })
      assert.same({ 400, 800 }, { rm:stats().bytes, rm:stats().peak_bytes })
    end)

    it("frees the old data over the next updates, dependents first", function()
      mount(rm, { ["base.thing"] = "2" })
      play()
      assert.same({ "top.thing" }, game.unloads)
      assert.is_true(rm:wait(60))
      assert.same({ 4, "base.thing" }, { #game.unloads, game.unloads[4] })
    end)

    it("is waited for by a get of what it concerns, and by no other", function()
      local solo = rm:get("solo.thing")
      mount(rm, { ["base.thing"] = "2", ["new.thing"] = "new" })
      assert.same({ solo, "new" }, { rm:get("solo.thing"), rm:get("new.thing").value.all })
      assert.equal(top_of(1), top:wait().value.all)
      assert.equal("left(2)", rm:get("left.thing").value.all)
      assert.same({ top_of(2), 0 }, { top.value.all, rm:stats().reloading })
    end)

    it("is waited for by a get of something new that needs a member", function()
      mount(rm, { ["base.thing"] = "2", ["new.thing"] = "new needs base.thing" })
      assert.equal("new(2)", rm:get("new.thing").value.all)
    end)

    local function register_picky()
      rm:register("picky", {
        load = function(ctx, name)
          return ctx:get("base.thing").value.all == name or nil
        end,
      })
    end

    it("tells nobody of a failure that old data may have caused", function()
      register_picky()
      mount(rm, { ["base.thing"] = "2" })
      local heard, told = game:listen(), {}
      for _, name in ipairs { "2", "3" } do
        rm:request("picky", name, nil, {
          priority = 1,
          on_done = function(handle)
            told[name] = handle.state .. " with " .. base.value.all
          end,
        })
      end
      assert.is_true(rm:wait(60))
      assert.same({ ["2"] = "loaded with 2", ["3"] = "failed with 2" }, told)
      assert.equal(6, #heard)
    end)

    for way, finish in pairs {
      ["uses its data"] = function(picky)
        return picky.value
      end,
      ["waits for it"] = function(picky)
        return picky:wait()
      end,
      ["waits for its group"] = function()
        local group = rm:group()
        group:request("solo.thing")
        group:request("picky", "2")
        return group:wait()
      end,
    } do
      it("is waited for after such a failure, if the game " .. way, function()
        register_picky()
        mount(rm, { ["base.thing"] = "2" })
        assert(finish(rm:request("picky", "2")))
        assert.equal(top_of(2), top.value.all)
      end)
    end

    it("lets such a failure stand if the batch fails", function()
      register_picky()
      mount(rm, { ["base.thing"] = "broken" })
      local patient = rm:request("picky", "2", nil, { priority = 1 })
      local urgent = rm:request("picky", "3", nil, { priority = 1 })
      for _ = 1, 2 do
        rm:update()
      end
      rig.fails("loader", "it is broken", urgent:wait())
      assert.equal("loading", patient.state)
      assert.is_true(rm:wait(60))
      assert.same({ "failed", "1" }, { patient.state, base.value.all })
    end)

    for _, way in ipairs { "requested", "used" } do
      it(("ends though a new dependent is %s in every frame"):format(way), function()
        rm:configure { frame_time = 1 }
        mount(rm, { ["base.thing"] = "2" })
        local lefts = {}
        repeat
          local left = rm:request("left.thing", { n = #lefts })
          lefts[#lefts + 1] = left
          assert.is_true(way == "requested" or left.value.all == "left(1)")
          rm:update()
        until base.value.all == "2" or #lefts == 20000
        assert.equal("2", base.value.all)
        for _, left in ipairs(lefts) do
          assert.equal("left(2)", left.value.all)
        end
      end)
    end

    it("still blocks in handle:reload()", function()
      game:write("base.thing", "2")
      assert(base:reload())
      assert.equal(top_of(2), top.value.all)
    end)

    it("follows ids and patches too", function()
      game:write("data.json", "[1]")
      game:write("user.thing", "user needs @part")
      rm:define("part", { name = "base.thing" })
      local user, data = rm:get("user.thing"), rm:get("data.json")
      rm:define("part", { name = "solo.thing" })
      rm:patch("data.json", function(list)
        list[1] = 2
      end)
      rm:update()
      assert.same({ "user(1)", 1 }, { user.value.all, data.value[1] })
      play()
      assert.same({ "user(solo)", 2 }, { user.value.all, data.value[1] })
    end)

    it("takes in a change that arrives at any stage", function()
      at_every_stage(function()
        mount(rm, { ["base.thing"] = "3" })
        play()
        assert.equal(top_of(3), top.value.all)
      end)
    end)

    it("takes in a dependent that is requested at any stage", function()
      at_every_stage(function()
        game:write("new.thing", "new needs left.thing")
        local new = rm:request("new.thing", nil, { priority = 1 })
        assert.is_true(rm:wait(60))
        assert.equal("new(left(2))", new.value.all)
      end)
    end)

    it("lets members be unloaded, released or put at any stage", function()
      at_every_stage(function()
        rm:unload(base)
        assert.equal(top_of(2), top.value.all)
      end)
      at_every_stage(function()
        top:release("now")
        assert.equal("2", rm:get("base.thing").value.all)
      end)
      at_every_stage(function()
        game.order[#game.order + 1] = "a value that is put"
        rm:put("thing", "base.thing", { name = "base.thing", all = "put" })
        assert.equal(top_of("put"), top.value.all)
      end)
    end)

    it("uses no loader that was taken away meanwhile", function()
      for updates = 0, 10 do
        local undo = rm:register("thing", {
          load = function()
            return { all = "other" }
          end,
        })
        for _ = 1, updates do
          rm:update()
        end
        undo()
        assert.is_true(rm:wait(60))
        assert.same({ "1", top_of(1) }, { base.value.all, top.value.all })
      end
    end)

    it("ends though a change arrives in every frame", function()
      for edition = 2, 100000 do
        game:write("base.thing", tostring(edition))
        rm:register("thing", { load = next })()
        rm:update()
        if base.value.all ~= "1" then
          break
        end
      end
      assert.not_equal("1", base.value.all)
    end)

    local function change_base(edition)
      game:write("base.thing", tostring(edition))
      rm:define("base", { name = "base.thing", params = { edition = edition } })
    end

    it("ends though each frame also has a get that it does not concern", function()
      game:write("user.thing", "user needs @base needs top.thing")
      game:write("note.txt", "note")
      change_base(1)
      local user, edition = rm:get("user.thing"), 1
      local version = user.version
      repeat
        edition = edition + 1
        change_base(edition)
        assert(rm:get("note.txt"))
        rm:update()
      until user.version ~= version or edition == 20000
      assert.not_equal(version, user.version)
    end)

    for _, way in ipairs { "wait", "get" } do
      it(("leaves no change to the next batch when %s returns"):format(way), function()
        game:write("user.thing", "user needs @base")
        change_base(1)
        local user = rm:get("user.thing")
        for changes = 10, 40 do
          for edition = 1, changes do
            change_base(changes * 100 + edition)
            rm:update()
          end
          assert(way == "wait" and rm:wait(60) or rm:get("user.thing"))
          assert.equal(("user(%d)"):format(changes * 101), user.value.all)
        end
      end)
    end

    it("swaps files that were saved together at once, also for a get", function()
      support.skip.on_windows("edits are not seen in the order of the saves")
      rm, game = rig.new(rig.things(20), { reload = "background", frame_time = 0, watch = true })
      local things = rm:group():add("*.thing")
      things = rig.map(things, things[1].retain)
      game:settle()
      for index = 1, 20 do
        game:write(index .. ".thing", "new")
      end
      repeat
        rm:update()
      until rm:stats().reloading > 0
      assert(rm:get("1.thing"))
      for _, thing in ipairs(things) do
        assert.equal("new", thing.value.all)
      end
    end)

    it("keeps an animator on its old sheet until the new one is there", function()
      game:sprite("hero", RED)
      local animator = rm:sprite("hero.xml"):animator()
      mount(rm, { ["hero.png"] = support.png(4, 2, GREEN) })
      repeat
        assert.same(RED, rig.color(animator))
        rm:update()
      until rm:stats().reloading == 0
      assert.same(GREEN, rig.color(animator))
    end)

    it("is switched by configure, which knows the two modes", function()
      mount(rm, { ["base.thing"] = "2" })
      rm:update()
      rm:configure { reload = "blocking" }
      rm:update()
      assert.same({ top_of(2), 0 }, { top.value.all, rm:stats().reloading })
      rig.raises('"blocking" or "background"', rm.configure, rm, { reload = true })
    end)
  end)
end

describe("a blocking reload", function()
  it("does not hold up a request, but happens before its data is used", function()
    local rm, game = rig.new(FILES)
    local top = rm:get("top.thing")
    mount(rm, { ["base.thing"] = "2" })
    local again = rm:request("top.thing")
    assert.same({ 4, 4 }, { #game.order, rm:stats().reloading })
    assert.same({ top_of(2), top_of(2) }, { again.value.all, top.value.all })
  end)

  it("follows a `try` that met a ring, once the ring is open", function()
    local rm, game = rig.new({ ["a.link"] = "b.link", ["b.link"] = "a.link" }, { watch = true })
    rm:register("link", {
      load = function(ctx, name)
        local other = ctx:text(name)
        return other ~= "" and ctx:try("link", other) ~= nil
      end,
    })
    local a, b = rm:get("link", "a.link"), rm:get("link", "b.link")
    assert.same({ true, false }, { a.value, b.value })
    game:write("a.link", "")
    game:settle()
    assert.same({ false, true }, { a.value, b.value })
  end)
end)

for _, mode in ipairs { "blocking", "background" } do
  describe("rm:wait with " .. mode .. " reloads", function()
    it("goes on for what a callback changes", function()
      local rm = rig.new(FILES, { reload = mode })
      local left = rm:get("left.thing")
      rm:request("solo.thing", nil, {
        on_done = function()
          mount(rm, { ["base.thing"] = "2" })
        end,
      })
      assert.is_true(rm:wait(60))
      assert.equal("left(2)", left.value.all)
    end)

    it("ends though a loader changes what it uses each time that it runs", function()
      local rm, runs = rig.new(FILES, { reload = mode }), 0
      rm:register("restless", {
        load = function(ctx)
          runs = runs + 1
          ctx:try("@part")
          rm:define("part", { name = "solo.thing", params = { n = runs } })
          return true
        end,
      })
      local restless = rm:get("restless", "x")
      assert.is_true(rm:wait(60))
      assert.same({ "loaded", true }, { restless.state, runs > 2 })
    end)
  end)

  describe("a " .. mode .. " batch that failed", function()
    local rm, game, base, left, right
    before_each(function()
      rm, game = rig.new(FILES, { watch = true, reload = mode })
      base, left, right = rm:get("base.thing"), rm:get("left.thing"), rm:get("right.thing")
    end)

    it("is not tried again until all that made it fail is released", function()
      game:write("base.thing", "2")
      game:write("left.thing", "broken")
      game:write("right.thing", "broken")
      game:settle()
      local loads = #game.order
      left:release()
      game:settle()
      assert.same({ "1", loads, 1 }, { base.value.all, #game.order, #game.log })
      assert.equal(0, rm:stats().reloading)
      right:release()
      game:settle()
      assert.equal("2", base.value.all)
    end)

    it("answers a get with its failure, and loads again only once a file has changed", function()
      rm:configure { watch = false }
      local loads, units = 0, {}
      rm:register("unit", {
        load = function(ctx)
          loads = loads + 1
          return ctx:get("shared.json").value
        end,
      })
      game:write("shared.json", "[1]")
      for index = 1, 5 do
        units[index] = rm:get("unit", tostring(index))
      end
      local mod = support.folder { ["shared.json"] = "[" }
      assert(rm:mount(mod.path))
      game:settle()
      for index = 1, 5 do
        rig.fails("invalid", { "shared.json", "old data" }, rm:get("unit", tostring(index)))
      end
      assert.equal(10, loads)
      mod:write("shared.json", "[2]")
      assert.same({ { 2 }, { 2 } }, { rm:get("unit", "1").value, units[5].value })
    end)

    it("is tried again by a get if a script or a missing fallback was to blame", function()
      local is_ready = false
      rm:register("thing", {
        load = function(ctx)
          return is_ready and ctx:next() or nil
        end,
      })
      rig.fails("loader", "returned nothing", rm:get("base.thing"))
      is_ready = true
      assert.equal(base, rm:get("base.thing"))

      mount(rm, { ["base.thing"] = "2 needs none.thing" })
      rig.fails("not_found", "none.thing", rm:get("base.thing"))
      rm:configure { types = { thing = { fallback = "solo.thing" } } }
      assert.equal("2(solo)", rm:get("base.thing").value.all)
    end)

    it("keeps a broken file from one who only tries it", function()
      rm:register("hopeful", {
        load = function(ctx)
          return ctx:try("solo.thing") ~= nil
        end,
      })
      local hopeful = rm:get("hopeful", "x")
      game:write("solo.thing", "broken")
      game:settle()
      assert.is_true(hopeful.value)
      game:remove("solo.thing")
      game:settle()
      assert.is_false(hopeful.value)
    end)

    it("takes along what failed on its old data", function()
      rm:register("picky", {
        load = function(ctx)
          return ctx:get("base.thing").value.all == "2" or nil
        end,
      })
      game:write("base.thing", "2")
      game:write("left.thing", "broken")
      game:settle()
      local picky = rm:request("picky", "x")
      game:settle()
      assert.equal("failed", picky.state)
      left:release()
      game:settle()
      assert.equal("loaded", picky.state)
    end)
  end)
end
