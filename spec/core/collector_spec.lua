local rig = require("spec.core.rig")

local MODES = rawget(_G, "jit") and { "" } or { "incremental", "generational" }

-- `stream` requests `count` resources of 4 MB, and drops each when it is done.
local START = [[
  local mode, entities = %q, %d
  local rm, world = resman.new { threads = 0, budget = 0, frame_time = 0 }, {}
  rm:register("big", { load = function(ctx) ctx:size(4 * 2 ^ 20) return true end })
  for index = 1, entities do world[index] = { index } end
  pcall(collectgarbage, mode)
  collectgarbage()
  local function stream(count, on_done)
    for index = 1, count do
      rm:request("big", "n" .. index, nil, { on_done = on_done or function() end })
    end
    repeat rm:update() until rm:stats().loading == 0
  end
]]

describe("while the game only calls update, the collector", function()
  for _, mode in ipairs(MODES) do
    it(("finds dropped handles beside a small heap, and stays %s"):format(mode), function()
      local output = rig.run(START:format(mode, 0) .. [[
        stream(500)
        print(rm:stats().peak_bytes < 200 * 2 ^ 20, jit and mode or collectgarbage("incremental"))
      ]])
      assert.equal("true\t" .. mode .. "\n", output)
    end)

    it(("finds them beside a large heap, over several frames, %s"):format(mode), function()
      local output = rig.run(START:format(mode, 300000) .. [[
        local old = rm:get("big", "old")
        collectgarbage()
        collectgarbage()
        local id = old.id
        old = nil
        rm:register("huge", { load = function(ctx) ctx:size(2 ^ 30) return true end })
        local huge, frames, is_freed = rm:request("huge", "a"), 0, false
        rm:on("freed", function(freed) is_freed = is_freed or freed == id end)
        repeat
          rm:update()
          frames = frames + 1
        until is_freed or frames == 100000
        print(is_freed, frames > 4, huge.state)
      ]])
      assert.equal("true\ttrue\tloaded\n", output)
    end)

    it(("is not run in full by a blocking get in a callback, %s"):format(mode), function()
      local output = rig.run(START:format(mode, 300000) .. [[
        local kept = {}
        local old = setmetatable({ kept }, { __mode = "v" })
        collectgarbage()
        collectgarbage()
        kept = nil
        rm:register("huge", { load = function(ctx) ctx:size(2 ^ 30) return true end })
        stream(1, function() HUGE = rm:get("huge", "a") end)
        print(HUGE.state, old[1] ~= nil)
      ]])
      assert.equal("loaded\ttrue\n", output)
    end)
  end

  it("gets back the game's step multiplier, even if a callback closes the manager", function()
    local output = rig.run(START:format("incremental", 0) .. [[
      collectgarbage("setstepmul", 300)
      stream(1)
      print(collectgarbage("setstepmul", 400))
      rm:request("big", "last", nil, { on_done = function() rm:close() end })
      rm:update()
      print(collectgarbage("setstepmul", 400))
    ]])
    assert.equal("300\n400\n", output)
  end)
end)

if not rawget(_G, "jit") then
  describe("the collector's mode", function()
    it("becomes incremental with background reloading, and only then", function()
      local output = rig.run([[
        collectgarbage("generational")
        resman.new({}):update()
        print(collectgarbage("generational"))
        local rm = resman.new { reload = "background" }
        print(collectgarbage("generational"))
        rm:configure { frame_time = 1 }
        print(collectgarbage("generational"))
      ]])
      assert.equal("generational\nincremental\ngenerational\n", output)
    end)
  end)
end
