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

    it("takes in what failed only because a member still had its old data", function()
      rm:register("picky", {
        load = function(ctx)
          return ctx:get("base.thing").value.all == "2" or nil
        end,
      })
      mount(rm, { ["base.thing"] = "2" })
      local picky = rm:request("picky", "a", nil, { priority = 1 })
      assert.is_true(rm:wait(60))
      assert.equal("loaded", picky.state)
    end)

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

describe("a read error that passes #plain", function()
  it("is followed by another try, with no change to any file", function()
    local script = [[
      local function save(name, text)
        local file = assert(io.open(name, "wb"))
        file:write(text)
        file:close()
      end
      local rm = resman.new { ".", threads = 0, watch = true, log = function() end,
        types = { text = { fallback = "spare.txt" } } }
      local edited, spare = rm:get("edited.txt"), rm:get("spare.txt")
      save("edited.txt", "new")
      local files = {}
      repeat
        local file = io.open("spare.txt")
        files[#files + 1] = file
      until not file
      local stand_in, failed = rm:get("text", "late.txt"), rm:request("json", "late.json")
      for _ = 1, 10 do
        rm:update()
      end
      print(edited.value, stand_in.value, failed.state)
      for _, file in ipairs(files) do
        file:close()
      end
      rm:update()
      print(edited.value, stand_in.value, failed.state)
    ]]
    local folder = support.folder {
      ["main.lua"] = 'local resman = require("resman")\n' .. script,
      ["edited.txt"] = "old",
      ["spare.txt"] = "spare",
      ["late.txt"] = "late",
      ["late.json"] = "1",
    }
    local command = { "sh", "-c", 'ulimit -n 64 && exec "$0" main.lua', support.shell.lua }
    command.cwd = folder.path
    assert.equal("old\tspare\tfailed\nnew\tlate\tloaded\n", support.shell.check(command))
  end)
end)
