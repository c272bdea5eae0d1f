-- On Linux an edit counts at the next update, and specs are written for that. Elsewhere it counts
-- once the file has stayed the same for a moment, which this lets pass.
local native = require("spec.native")

local settle = { edits = 0 } -- counted by the scratch folders

local QUIET_TIME = 0.06

--- Has the manager's first update after an edit look at every file, wait, and look again. Specs of
--- watching itself set RESMAN_WATCH, and see the manager as it is.
function settle.before_updates(rm)
  if require("resman.core").system.name == "linux" or os.getenv("RESMAN_WATCH") then
    return
  end
  local update, seen = rm.update, settle.edits
  function rm.update(self, ...)
    if seen ~= settle.edits and self._options.watch then
      seen = settle.edits
      self:configure { watch = false }
      self:configure { watch = true }
      self._core.refresh(math.huge, false)
      native.sleep(QUIET_TIME)
    end
    return update(self, ...)
  end
end

return settle
