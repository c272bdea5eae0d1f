-- LÖVE cannot run under the sanitizers, so its way onto the workers is tried here without it.
local support = require("spec.support")

-- An answer can come back only as an error, so that is how each job describes its arguments.
local CODE = [[
  local c_function = ...
  return function(number, text, flag, pixels)
    if number % 2 == 0 then
      return 1000
    end
    error(("%d %d %s %s"):format(number, #text, tostring(flag), c_function(pixels)), 0)
  end
]]

local function manager(options)
  local rm = support.manager({ ["a.png"] = support.png(80, 80, { 1, 2, 3, 4 }) }, options)
  local core = rm._core
  local states = core.new_side_states(CODE, require("spec.native").now)
  rm:register("side", {
    load = function(ctx, name)
      local image = ctx:get("image", "a.png")
      assert(core.start_side_job(states, tonumber(name), ("\0"):rep(70000), true, image))
      coroutine.yield()
      local ok, message = core.end_side_job()
      return ok or message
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
      assert.matches("^" .. i .. " 70000 true %d", handles[i].value)
      assert.is_true(handles[i + 1].value)
    end
  end)

  it("may be cancelled, or outlast their manager's last reference #threads", function()
    local weak = setmetatable({}, { __mode = "v" })
    local function start_and_drop()
      local rm = require("resman").new { threads = 2 }
      local states = rm._core.new_side_states(CODE, require("spec.native").now)
      rm:register("side", {
        load = function()
          rm._core.start_side_job(states, 2, "text")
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
