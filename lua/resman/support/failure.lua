-- Failures that travel as Lua errors. On its way out of a loader a failure must keep its code, and
-- a script that catches it expects a string, so the code rides at the end: "message [not_found]".
local own_source = require("resman.support.own_source")

local failure = {}

---@alias resman.Code
---| "not_found"
---| "invalid"
---| "io"
---| "cycle"
---| "limit"
---| "loader"
---| "denied"
---| "cancelled"

local CODES = {
  not_found = true,
  invalid = true,
  io = true,
  cycle = true,
  limit = true,
  loader = true,
  denied = true,
  cancelled = true,
}

---@param value any
---@return boolean
function failure.is_code(value)
  return CODES[value] == true
end

---@param message any
---@param code any
function failure.raise(message, code)
  error(("%s [%s]"):format(message, code), 0)
end

---@generic T
---@param value T?
---@param message? string
---@param code? string
---@return T
function failure.unwrap(value, message, code)
  if value == nil then
    failure.raise(message, code)
  end
  return value
end

---Makes a message of anything that a script raised or returned.
---@param value any
---@return string
function failure.text(value)
  local ok, text = pcall(tostring, value)
  return ok and type(text) == "string" and own_source.hide(text) or "an error that cannot be shown"
end

---@param raised any what pcall caught
---@return string message
---@return string code
function failure.parse(raised)
  local text = failure.text(raised)
  local code = text:sub(-12):match(" %[([%l_]+)%]$")
  if CODES[code] then
    return text:sub(1, -#code - 4), code
  elseif text == "not enough memory" then
    return "out of memory", "limit"
  elseif text:find("C stack overflow", 1, true) then
    return text, "limit"
  end
  return text, "loader"
end

return failure
