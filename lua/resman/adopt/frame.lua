-- Finds the frames of a game whose `love.run` may be its own.
--
-- A frame ends at love.graphics.present. A game that does not draw is followed by its other calls:
-- a frame has passed when one of them comes round again.
local intercept = require("resman.love.intercept")

local OTHER_CALLS = { event = { "pump" }, timer = { "step", "sleep" } }

-- After so many seconds without a `present`, the game is taken not to draw.
local PATIENCE = 0.25

---@param now fun(): number
---@param each_frame fun()
return function(now, each_frame)
  local frame, presented_at = 0, -math.huge

  local function end_frame()
    frame = frame + 1
    each_frame()
  end

  intercept.when_loaded("graphics", function(graphics)
    intercept.before(graphics, "present", function()
      presented_at = now()
      end_frame()
    end)
  end)

  for module_name, calls in pairs(OTHER_CALLS) do
    intercept.when_loaded(module_name, function(module)
      for _, name in ipairs(calls) do
        local called_in
        intercept.before(module, name, function()
          if called_in == frame and now() - presented_at > PATIENCE then
            end_frame()
          end
          called_in = frame
        end)
      end
    end)
  end
end
