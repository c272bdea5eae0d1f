-- Waiting for a load. A loader is suspended where it can be; anyone else blocks.

local waiting = {}

---False in a coroutine of the loader's own, where a yield would reach the wrong resumer, and under
---a C function such as `gsub`, which it cannot cross.
---@param record? table of the running load
---@return boolean
function waiting.can_suspend(record)
  return record ~= nil and record.coroutine == coroutine.running() and coroutine.isyieldable()
end

---@param core resman.Core
---@param handle resman.Handle
local function suspend_for(core, handle)
  if waiting.can_suspend(core.running()) then
    while core.await(handle) do
      coroutine.yield()
    end
  end
end

---The `__index` that handles have while a loader runs. It is in Lua so that it can yield: reaching
---for the data of a dependency then suspends the loader, where the one in C would block the frame.
---@param core resman.Core
---@return function
function waiting.suspending_index(core)
  local index = core.handle_metatable.__index
  return function(handle, key)
    local state = index(handle, "state")
    if state == "loading" or state == "unloaded" then
      local native = core.native_methods[index(handle, "type")]
      if key == "value" or native and (native[key] or key == "meta") then
        suspend_for(core, handle)
      end
    end
    return index(handle, key)
  end
end

---Starts the resource if it is unloaded, and returns when it has loaded or failed.
---@param core resman.Core
---@param handle resman.Handle
---@param urgency? integer from `core.hurry`, to let others of that urgency load meanwhile
---@param insists? boolean for `get`: also waits for a reload that the resource has to take part in
---@return resman.Handle? handle
---@return string? message
---@return string? code
function waiting.finish(core, handle, urgency, insists)
  suspend_for(core, handle)
  local ok, message, code = core.finish(handle, urgency, insists)
  if not ok then
    return nil, message, code
  end
  return handle
end

return waiting
