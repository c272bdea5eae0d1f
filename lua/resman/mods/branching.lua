-- Stops a mod whose loads start other loads without end. Each load has a meter of its own, and
-- `limits.depth` still leaves room for 2^64 of them, so all that one request leads to is weighed.
local check = require("resman.support.check")
local failure = require("resman.support.failure")

---@class resman.Record
---@field package weight? integer of what mods have asked for below this load
---@field package weighed? table<string, true> by id

-- A resource weighs as much as it lies deep, since real trees are wide and endless ones are deep.
local HEAVIEST = 1000000

---To be called when a loader, a tag handler or a patch of a mod's has asked for a resource.
---@param core resman.Core
---@param handle resman.Handle? nil if that failed, which counts each time, as it is tried each time
return function(core, handle)
  local root, depth = core.first_asker()
  if depth > 0 then
    root.weighed = root.weighed or {}
    if not (handle and root.weighed[handle.id]) then
      root.weighed[handle and handle.id or ""], root.weight = true, (root.weight or 0) + depth
    end
  end
  if (root.weight or 0) > HEAVIEST then
    core.stop_meter("branches")
    failure.raise(check.blame("the mod's loads branch without end"), "limit")
  end
end
