-- Turns what a device raises into the failure of a load.
local failure = require("resman.support.failure")

---What `action` raises fails the load with `code`, naming `file`. The message loses the place that
---Lua puts before it, which is in resman's own source, and LÖVE's mention of an argument.
---@param file string
---@param code resman.Code
---@param action function
---@param ... any
---@return any
---@return any
return function(file, code, action, ...)
  local ok, value, extra = pcall(action, ...)
  if ok then
    return value, extra
  end
  local message, own_code = failure.parse(value)
  message = message:gsub("^[^\n]-%.lua:%d+: ", "", 1):gsub("\n$", "")
  message = message:match("^bad argument #%d+ to '.-' %((.*)%)$") or message
  failure.raise(("%s: %s"):format(file, message), own_code == "loader" and code or own_code)
end
