-- LÖVE cannot run under the sanitizers, so its way onto the workers is tried here without it.
local support = require("spec.support")

local CODE = [[
  local c_function, jobs = ..., 0
  return function(order, pixels)
    jobs = jobs + 1
    assert(order.number % 2 == 0, "odd")
    return { #order.text, type(c_function()), type(pixels), jobs = jobs }, 1000
  end
]]

local function manager(options)
  local rm = support.manager({ ["a.png"] = support.png(80, 80, { 1, 2, 3, 4 }) }, options)
  local core = rm._core
  local states = core.new_side_states(CODE, require("spec.native").now)
  rm:register("side", {
    load = function(ctx, name)
      local image = ctx:get("image", "a.png")
      local parcel = assert(core.wrap { number = tonumber(name), text = ("\0"):rep(70000) })
      assert(core.start_side_job(states, parcel, image))
      coroutine.yield()
      local answer, message = core.end_side_job()
      return answer and core.unwrap(answer) or message
    end,
  })
  return rm
end

describe("side jobs", function()
  it("get their arguments, and tell of errors, on any worker #threads", function()
    local rm, handles = manager { threads = 3 }, {}
    for i = 1, 40 do
      handles[i] = rm:request("side", tostring(i))
    end
    assert(rm:wait())
    for i = 1, 40, 2 do
      local answer = handles[i + 1].value
      assert.matches("odd", handles[i].value)
      assert.same({ 70000, "number", "userdata" }, { answer[1], answer[2], answer[3] })
    end
  end)

  it("reuse a state, unless a job has failed in it", function()
    local rm, counts = manager(), {}
    for i, name in ipairs { "2", "4", "5", "6" } do
      counts[i] = rm:get("side", name).value.jobs or "failed"
    end
    assert.same({ 1, 2, "failed", 1 }, counts)
  end)

  it("may be cancelled, or outlast their manager's last reference #threads", function()
    local weak = setmetatable({}, { __mode = "v" })
    local function start_and_drop()
      local rm = require("resman").new { threads = 2 }
      local states = rm._core.new_side_states(CODE, require("spec.native").now)
      rm:register("side", {
        load = function()
          rm._core.start_side_job(states, (rm._core.wrap { number = 2, text = "text" }))
          coroutine.yield()
          return rm._core.end_side_job()
        end,
      })
      local group = rm:group()
      for i = 1, 200 do
        group:request("side", tostring(i))
      end
      rm:update()
      group:release("now")
      weak[1] = rm
    end
    start_and_drop()
    support.collect()
    assert.is_nil(weak[1])
  end)

  it("leave nothing when memory runs out #faults", function()
    local rm = manager()
    local count = support.faults.each("allocation", function(attempt)
      attempt(rm.get, rm, "side", "2")
      support.collect()
      rm:collect()
      assert.equal(0, rm:stats().bytes)
    end)
    assert.is_true(count > 5)
  end)
end)
