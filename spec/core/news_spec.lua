-- Callbacks and events that fall due in great numbers at once.
local rig = require("spec.core.rig")

local MANY = 100

describe("news for which the frame has no time", function()
  local function start(reload)
    return rig.new({ ["a.thing"] = "a" }, { frame_time = 0, reload = reload }), {}
  end

  local function record(told, value)
    return function()
      told[#told + 1] = value
    end
  end

  local function assert_told_in_order(told)
    assert.equal(MANY, #told)
    for index, value in ipairs(told) do
      assert.equal(index, value)
    end
  end

  local causes = {
    ["callbacks of one resource"] = function(rm, told)
      local handle = rm:get("a.thing")
      for index = 1, MANY do
        handle:request { on_done = record(told, index) }
      end
    end,
    ["callbacks of many resources"] = function(rm, told)
      for index = 1, MANY do
        rm:get("a.thing", { n = index }):request { on_done = record(told, index) }
      end
    end,
    events = function(rm, told)
      rm:on("loaded", function(id)
        told[#told + 1] = tonumber(id:match("n=(%d+)"))
      end)
      for index = 1, MANY do
        rm:get("a.thing", { n = index })
      end
    end,
  }

  for kind, cause in pairs(causes) do
    it("is told by one update under blocking reloads: " .. kind, function()
      local rm, told = start("blocking")
      cause(rm, told)
      rm:update()
      assert_told_in_order(told)
    end)

    it("is spread over updates under background reloads: " .. kind, function()
      local rm, told = start("background")
      cause(rm, told)
      rm:update()
      assert.is_true(#told > 0 and #told < MANY / 2)
      for _ = 1, MANY do
        rm:update()
      end
      assert_told_in_order(told)
    end)

    it("is all told by wait: " .. kind, function()
      local rm, told = start("background")
      cause(rm, told)
      rm:update()
      assert.is_true(rm:wait())
      assert_told_in_order(told)
    end)
  end

  it("still gives each callback its one call at close", function()
    local rm, told = start("background")
    causes["callbacks of one resource"](rm, told)
    rm:update()
    rm:close()
    assert_told_in_order(told)
  end)
end)
