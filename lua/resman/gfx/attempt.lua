-- Turns what a device raises into the failure of a load.
local failure = require("resman.support.failure")

---What `action` raises fails the load with `code`, naming `file`.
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
  failure.raise(("%s: %s"):format(file, message), own_code == "loader" and code or own_code)
end
