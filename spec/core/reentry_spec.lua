local finalizer = require("spec.support.finalizer")
local rig = require("spec.core.rig")
local support = require("spec.support")

-- Whatever a script can do, from wherever the manager runs a script.

local FILES = { ["a.thing"] = "a needs b.thing", ["b.thing"] = "b", ["c.thing"] = "c" }

local ACTIONS = {
  gets = function(rm)
    rm:get("c.thing"):release()
    rm:sprite("hero.xml"):release("now")
  end,
  ["gets the same resource"] = function(rm)
    local same = rm:get("host", "x")
    return same and same:release()
  end,
  requests = function(rm)
    rm:request("c.thing"):release()
    rm:request("host", "x"):release()
  end,
  releases = function(_, held)
    held.host:release("now")
    held.a:release("now")
  end,
  collects = function(rm)
    support.collect()
    rm:collect()
  end,
  unloads = function(rm, held)
    rm:unload(held.b)
  end,
  destroys = function(rm, held)
    rm:destroy(held.b)
    rm:destroy(rm:create("host", "x"))
  end,
  reloads = function(_, held)
    held.b:reload()
  end,
  puts = function(rm)
    rm:put("host", "x", {}):release()
  end,
  mounts = function(rm, _, game)
    game:write("mod/b.thing", "mod")
    rm:mount(game:file("mod"))
  end,
  registers = function(rm)
    rm:register("host", { load = next })()
  end,
  updates = function(rm)
    rm:update()
    rm:wait(1)
  end,
  yields = coroutine.yield,
  raises = function()
    error("trouble")
  end,
  closes = function(rm)
    rm:close()
  end,
}

local function release_and(sweep)
  return function(rm, held, game)
    held.host:load()
    held.host:release()
    sweep(rm, game)
  end
end

local function load(_, held)
  held.host:load()
end

local function request(rm, held)
  held.host:request { on_done = held.on_done }
  rm:wait(60)
end

local function reload(rm, held)
  held.host:load()
  held.armed = true
  held.b:reload()
  rm:update()
end

local expire = release_and(function(_, game)
  game:pass(31)
end)

-- { what, the hook that acts, how to get there, whether to wait with acting until told }
local PLACES = {
  { "a blocking loader", "load", load },
  { "a background loader", "load", request },
  { "a reloading loader", "load", reload, true },
  { "detect", "detect", load },
  { "the log", "log", load },
  { "the clock", "clock", expire },
  { "in_use", "in_use", expire },
  { "unload in a sweep", "unload", expire },
  { "unload in a reload", "unload", reload, true },
  { "unload in collect", "unload", release_and(function(rm)
    rm:collect()
  end) },
  { "unload in close", "unload", release_and(function(rm)
    rm:close()
  end) },
  { "on_done", "on_done", request },
  { "a listener", "freed", expire },
  { "a finalizer inside a loader", "finalizer", request },
}

local function scene(place, action)
  local rm, game
  local held, seen = { armed = false }, { acted = false, values = 0 }
  local function hook(name)
    if name == place[2] and held.armed and not seen.acted then
      seen.acted = true
      action(rm, held, game)
    end
  end
  local function hook_for(name)
    return function()
      hook(name)
    end
  end
  rm, game = rig.new(FILES, {
    -- An error in the log would go to stderr.
    log = function()
      pcall(hook, "log")
    end,
    clock = place[2] == "clock" and function()
      hook("clock")
      return game and game.now or 0
    end or nil,
  })
  game:sprite("hero")
  rm:register("host", { load = next, extensions = { "never" } })
  rm:register("host", {
    detect = function(name)
      hook("detect")
      return name == "x"
    end,
    in_use = hook_for("in_use"),
    load = function(ctx)
      local value = { a = ctx:get("a.thing"), counted = true }
      ctx:warn("here")
      hook("load")
      finalizer(function()
        pcall(hook, "finalizer")
      end)
      if place[2] == "finalizer" then
        support.collect()
      end
      ctx:read("c.thing")
      seen.values = seen.values + 1
      return value
    end,
    unload = function(value)
      seen.values = seen.values - (value.counted and 1 or 0)
      hook("unload")
    end,
  })
  game:write("x", "host")
  rm:on("freed", hook_for("freed"))
  held.a, held.b, held.host = rm:get("a.thing"), rm:get("b.thing"), rm:create("host", "x")
  held.on_done, held.armed = hook_for("on_done"), not place[4]
  -- The scene may end early, on a handle or a manager that the action has done away with.
  pcall(place[3], rm, held, game)
  return rm, game, held, seen
end

describe("the manager stays whole", function()
  for _, place in ipairs(PLACES) do
    for verb, action in pairs(ACTIONS) do
      it(("when %s %s"):format(place[1], verb), function()
        local rm, game, held, seen = scene(place, action)
        assert.is_true(seen.acted)
        if verb == "closes" or place[1] == "unload in close" then
          rig.raises("closed", rm.stats, rm)
        else
          assert.is_true(rm:wait(60))
          rig.assert_consistent(rm)
          local again = assert(rm:get("host", "x"))
          assert.matches("^a%(.*%)$", rm:get("a.thing").value.all)
          for _, handle in ipairs { again, held.a, held.b, held.host } do
            handle:release()
          end
          support.collect()
          rm:collect()
          assert.same({ {}, 0 }, { rm:resources(), rm:stats().bytes })
        end
        assert.same({ 0, #game.order }, { seen.values, #game.unloads })
      end)
    end
  end
end)

describe("inside a hook or a loader", function()
  local rm, game
  before_each(function()
    rm, game = rig.new(FILES)
  end)
  local function with(hooks)
    hooks.load = hooks.load or function()
      return {}
    end
    rm:register("host", hooks)
    return rm:get("host", "x")
  end

  it("update and wait raise, and the error is logged with a traceback", function()
    for _, method in ipairs { "update", "wait" } do
      with({
        unload = function()
          rm[method](rm)
        end,
      }):release("now")
      rig.assert_has({ method, "traceback" }, table.remove(game.log).message)
    end
  end)

  it("freeing waits for the outermost call", function()
    local b, inside = rm:get("b.thing"), nil
    rm:get("c.thing"):release()
    local host = with {
      load = function()
        rm:unload(b)
        local count, bytes = rm:collect()
        inside = { count, bytes, b.state, #game.unloads }
        return {}
      end,
    }
    assert.same({ 0, 0, "loaded", 0 }, inside)
    assert.same({ "unloaded", 2, "loaded" }, { b.state, #game.unloads, host.state })
  end)

  it("an unload hook can still use what its value depends on", function()
    local seen
    for _, finish in ipairs { rm.collect, rm.close } do
      with({
        load = function(ctx)
          return { ctx:get("a.thing") }
        end,
        unload = function(value)
          seen = value[1].value.all
        end,
      }):release()
      seen = nil
      finish(rm)
      assert.equal("a(b)", seen)
    end
    assert.equal(2, game.loads["a.thing"])
  end)

  it("an unload hook keeps an orphan that it gets", function()
    local rescued
    with({
      unload = function()
        rescued = rm:get("c.thing")
      end,
    }):release()
    rm:get("c.thing"):release()
    game:pass(31)
    assert.same({ "loaded", 1 }, { rescued.state, rescued.refcount })
  end)

  it("an unload hook that always loads its own resource does not hang a sweep", function()
    local unloads = 0
    rm:configure { orphan_ttl = 0 }
    with({
      unload = function()
        unloads = unloads + 1
        return unloads < 10000 and rm:get("host", "x"):release()
      end,
    }):release()
    rm:update()
    rm:collect()
    rm:close()
    assert.is_true(unloads < 1000)
  end)

  it("another manager is just another library", function()
    local other, outside = game:another(), nil
    local host = with {
      load = function()
        outside = other:get("a.thing")
        other:update()
        return {}
      end,
    }
    assert.same({ {}, 1 }, { host:dependencies(), outside.refcount })
  end)
end)

describe("finalizers that run inside any allocation", function()
  it("may use the manager", function()
    local rm, game = rig.new(FILES, { orphan_ttl = 0 })
    game:sprite("hero", { 1, 2, 3, 255 })
    local runs, stop = 0, false
    local function meddle()
      runs = runs + 1
      if not stop then
        pcall(function()
          rm:get("b.thing"):release("now")
          rm:unload(rm:create("hero.xml"))
          rm:collect()
        end)
        finalizer(meddle)
      end
    end
    finalizer(meddle)
    support.defer(function()
      stop = true
    end)
    while runs < 30 do
      assert(rm:get("a.thing").value.all == "a(b)")
      local sprite = assert(rm:sprite("hero.xml"))
      assert(#sprite:steps("walk") == 2 and rig.color(sprite:animator())[3] == 3)
      assert(#rm:resources() > 0 and #sprite:dependencies() <= 1 and rm:why(sprite))
      collectgarbage("step", 20)
    end
    stop = true
    support.collect()
    rm:collect()
    assert.same({ {}, #game.order }, { rm:resources(), #game.unloads })
  end)
end)

describe("a hook that takes away what a call is about to use", function()
  it("makes which fail", function()
    local source = support.folder({ ["a.txt"] = "" }).path
    local rm = support.manager({}, { source })
    local find_file = rm._core.find_file
    function rm._core.find_file(name) -- as a finalizer could, on its way back
      local key = find_file(name)
      assert(rm:unmount(source))
      return key
    end
    rig.fails("not_found", "a.txt: a hook has just unmounted it", rm:which("a.txt"))
  end)

  it("makes put fail, and keep nothing", function()
    local rm = support.manager {}
    local undo, create = rm:register("box", { load = print }), rm._core.create
    function rm._core.create(...) -- as a finalizer could, on its way back
      local handle = create(...)
      undo()
      return handle
    end
    rig.fails("invalid", "no type 'box' is registered", rm:put("box", "a", 1))
    assert.equal(0, rm:stats().live)
  end)
end)

describe("a finalizer", function()
  it("may load a mod, except on LuaJIT, which could not keep it from the compiler", function()
    local rm, mod = support.manager {}, support.folder { ["m/mod.lua"] = "local _ = ..." }
    local results
    finalizer(function()
      results = { rm:load_mod(mod:file("m")) }
    end)
    support.collect()
    if rawget(_G, "jit") then
      rig.fails("denied", "inside a finalizer", rig.unpack(results, 1, 3))
    else
      assert.equal("m", results[1].id)
    end
  end)
end)
