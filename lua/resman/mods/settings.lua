-- A mod's settings: its manifest's defaults, under what the game passes.
local check = require("resman.support.check")

local settings = {}

---@param value any
---@param levels integer how many more tables may lie inside each other
---@return any
local function copy(value, levels)
  if type(value) ~= "table" then
    return value
  elseif levels == 0 then
    check.misuse("a mod's settings hold themselves, or are nested deeper than limits.nesting")
  end
  local twin = {}
  for key, item in pairs(value) do
    twin[key] = copy(item, levels - 1)
  end
  return twin
end

---A new table, which shares none with its arguments.
---@param rm resman.Manager
---@param defaults table
---@param given table?
---@return table
function settings.merge(rm, defaults, given)
  local levels = rm._options.limits.nesting
  local merged = copy(defaults, levels)
  for key, value in pairs(given or {}) do
    merged[key] = copy(value, levels)
  end
  return merged
end

---@param a any from `merge`
---@param b any likewise
---@return boolean
function settings.are_equal(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then
    return a == b
  end
  for key, value in pairs(a) do
    if not settings.are_equal(value, b[key]) then
      return false
    end
  end
  for key in pairs(b) do
    if a[key] == nil then
      return false
    end
  end
  return true
end

return settings
