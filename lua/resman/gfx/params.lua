-- Checks for the params of a back end's types.
local check = require("resman.support.check")

local params = {}

---@alias resman.Check fun(value: any, what: string)

---@param choices (string|number)[]
---@return resman.Check
function params.one_of(choices)
  return function(value, what)
    for _, choice in ipairs(choices) do
      if value == choice then
        return
      end
    end
    check.misuse("%s must be %s, got '%s'", what, table.concat(choices, " or "), tostring(value))
  end
end

---@param check_one resman.Check
---@return resman.Check
local function one_or_pair(check_one)
  return function(value, what)
    if type(value) ~= "table" then
      return check_one(value, what)
    elseif #value ~= 2 then
      check.misuse("%s must be a string or a list of two", what)
    end
    check_one(value[1], what)
    check_one(value[2], what)
  end
end

params.filter = one_or_pair(params.one_of({ "linear", "nearest" }))
params.wrap = one_or_pair(params.one_of({ "clamp", "clampzero", "mirroredrepeat", "repeat" }))
params.depth = params.one_of({ 8, 16 })

---@param value string|string[]
---@return string
---@return string
function params.pair(value)
  if type(value) == "table" then
    return value[1], value[2]
  end
  return value, value
end

return params
