-- Warnings, and the errors of scripts that have no caller to raise them to.
local own_source = require("resman.support.own_source")

---@class resman.Manager
---@field package _logged? { count: integer, seen: table<string, true> }
local Manager = {}

-- Past this many the default log forgets what it has said, so that it cannot grow without end.
local MOST_REMEMBERED = 10000

---@param rm resman.Manager
---@param level string
---@param message string
local function write_once(rm, level, message)
  local logged = rm._logged
  if not logged or logged.count >= MOST_REMEMBERED then
    logged = { count = 0, seen = {} }
    rm._logged = logged
  end
  if not logged.seen[message] then
    logged.seen[message], logged.count = true, logged.count + 1
    io.stderr:write("resman: ", level, ": ", message, "\n")
    io.stderr:flush() -- Windows buffers it, unless it is a console
  end
end

---@param level "warning"|"error"
---@param message string
function Manager:_log(level, message)
  local log = self._options.log
  message = own_source.hide(message)
  if not log then
    return write_once(self, level, message)
  end
  local ok, problem = self._core.protect(log, level, message)
  if not ok then
    write_once(self, level, message)
    write_once(self, "error", "in the log function: " .. own_source.hide(problem))
  end
end

---Calls a script's function, and logs what it raises.
---@param role string
---@param subject string
---@param callback function
---@param ... any
---@return any result nil if it raised
function Manager:_protect(role, subject, callback, ...)
  local ok, result = self._core.protect(callback, ...)
  if ok then
    return result
  end
  self:_log("error", ("in %s of %s: %s"):format(role, subject, result))
end

return Manager
