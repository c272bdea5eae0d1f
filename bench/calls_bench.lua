local measure = require("bench.measure")

local CALLS, ROUNDS = 200000, 15

--- Seconds a call, with the collection of its garbage.
local function cost(loop)
  collectgarbage()
  local seconds = measure.time(function()
    loop(CALLS)
    collectgarbage()
    collectgarbage()
  end)
  return (seconds - measure.time(collectgarbage) * 2) / CALLS
end

local function garbage(loop)
  collectgarbage("stop")
  local before = collectgarbage("count")
  loop(CALLS)
  local made = collectgarbage("count") - before
  collectgarbage("restart")
  return made * 1024
end

local workloads = {}

function workloads.calls()
  local baselines = require("bench.baselines")
  local nothing, new_userdata = baselines.nothing, baselines.new_userdata
  local rm = require("resman").new { "examples/assets" }
  local animator = rm:sprite("slime.xml"):animator()
  animator:play("walk")
  rm:define("body", { name = "hero/body.png" })
  rm:update()

  local loops = {}
  function loops.empty_call(count)
    for _ = 1, count do
      nothing()
    end
  end
  function loops.empty_userdata(count)
    for _ = 1, count do
      new_userdata()
    end
  end
  function loops.hit(count)
    for _ = 1, count do
      rm:get("image", "hero/body.png"):release()
    end
  end
  function loops.untyped(count)
    for _ = 1, count do
      rm:get("slime.xml"):release()
    end
  end
  function loops.by_id(count)
    for _ = 1, count do
      rm:get("@body"):release()
    end
  end
  function loops.with_params(count)
    for _ = 1, count do
      rm:imageset("slime.png", 32, 32):release()
    end
  end
  function loops.asset(count)
    for _ = 1, count do
      local _ = rm.assets.hero["body.png"]
    end
  end
  function loops.update(count)
    for _ = 1, count do
      animator:update(1 / 60)
    end
  end

  local results = {}
  for _ = 1, ROUNDS do -- in turns, so that a slow spell of the machine hits all alike
    for name, loop in pairs(loops) do
      results[name] = math.min(results[name] or math.huge, cost(loop))
    end
  end
  results.garbage = garbage(loops.asset) + garbage(loops.update)
  return results
end

local function run()
  local costs = measure.process("calls", "calls")
  return {
    { "get and release, to an empty userdata", costs.hit, costs.empty_userdata, at_most = 2.5 },
    { "the same without a type, to one with", costs.untyped, costs.hit, at_most = 1.5 },
    { "the same by id, likewise", costs.by_id, costs.hit, at_most = 1.5 },
    { "the same with two params, likewise", costs.with_params, costs.hit, at_most = 4 },
    { "rm.assets.a.b, to an empty C call", costs.asset, costs.empty_call, at_most = 4 },
    { "animator:update, to an empty C call", costs.update, costs.empty_call, at_most = 4 },
    { "garbage of those two, to a byte a call", costs.garbage, CALLS, unit = "bytes", at_most = 0 },
  }
end

return { title = "the calls that a game makes every frame", workloads = workloads, run = run }
