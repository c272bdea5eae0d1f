-- Params in their one spelling, which src/core/params.h describes. Equal params are equal strings.

local params = {}

local DEEPEST, MOST_VALUES = 32, 100000

local KEYWORDS = {}
for word in
  ([[and break do else elseif end false for function goto if in local nil not or repeat return then
  true until while]]):gmatch("%l+")
do
  KEYWORDS[word] = true
end

---@type fun(number: number): integer?
local to_integer = rawget(math, "tointeger")
  or function(number)
    return number % 1 == 0 and math.abs(number) < 2 ^ 63 and number or nil
  end

---@param number number
---@return string
local function spell_number(number)
  if number ~= number then
    error("NaN", 0)
  elseif number == math.huge or number == -math.huge then
    return number > 0 and "1e999" or "-1e999"
  elseif to_integer(number) then
    return ("%d"):format(to_integer(number))
  end
  local short = ("%.14g"):format(number)
  local exact = tonumber(short) == number and short or ("%.17g"):format(number)
  return (exact:gsub(",", ".")) -- in case the locale has a decimal comma
end

---@param char string
---@return string
local function escape(char)
  return ("\\%03d"):format(char:byte())
end

local spell_table

---@param value any
---@param depth integer
---@param quota { values: integer }
---@return string
local function spell(value, depth, quota)
  local kind = type(value)
  quota.values = quota.values - 1
  if quota.values < 0 then
    error(("more than %d values"):format(MOST_VALUES), 0)
  elseif kind == "string" then
    return '"' .. value:gsub("[^A-Za-z0-9_./#@:;|+*-]", escape) .. '"'
  elseif kind == "number" then
    return spell_number(value)
  elseif kind == "boolean" then
    return tostring(value)
  elseif kind ~= "table" then
    error("a " .. kind, 0)
  elseif depth >= DEEPEST then
    error(("a table that contains itself, or more than %d levels"):format(DEEPEST), 0)
  end
  return spell_table(value, depth + 1, quota)
end

---Byte by byte, because `<` follows the locale and an id must not.
---@param a string
---@param b string
---@return boolean
local function sorts_before(a, b)
  for i = 1, math.min(#a, #b) do
    if a:byte(i) ~= b:byte(i) then
      return a:byte(i) < b:byte(i)
    end
  end
  return #a < #b
end

---@param values table
---@param depth integer
---@param quota { values: integer }
---@param defaults? table
---@return string
function spell_table(values, depth, quota, defaults)
  local parts, keyed = {}, {}
  while rawget(values, #parts + 1) ~= nil do
    parts[#parts + 1] = spell(rawget(values, #parts + 1), depth, quota)
  end
  for key, value in next, values do
    if type(key) == "table" then
      error("a table as a key", 0)
    elseif type(key) ~= "number" or not parts[key] then
      local is_name = type(key) == "string" and key:find("^[A-Za-z_][A-Za-z0-9_]*$")
      local left = is_name and not KEYWORDS[key] and key or "[" .. spell(key, depth, quota) .. "]"
      local right, default = spell(value, depth, quota), defaults and defaults[key]
      if default == nil or spell(default, depth, quota) ~= right then
        keyed[#keyed + 1] = left .. "=" .. right
      end
    end
  end
  table.sort(keyed, sorts_before)
  for _, part in ipairs(keyed) do
    parts[#parts + 1] = part
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

---`spelled` came from `params.spell`, so it is a constructor of constants.
---@param spelled string not empty
---@return table
local function parse(spelled)
  local chunk, message = load("return " .. spelled, "=params", "t", {})
  return (chunk or error(message, 0))()
end

local parsed_defaults = setmetatable({}, { __mode = "v" })

---@param values table
---@param spelled_defaults? string params that have these values are left out
---@return string? spelled
---@return string? problem what was found in place of plain data
function params.spell(values, spelled_defaults)
  local defaults
  if spelled_defaults and spelled_defaults ~= "" then
    defaults = parsed_defaults[spelled_defaults] or parse(spelled_defaults)
    parsed_defaults[spelled_defaults] = defaults
  end
  local ok, spelled = pcall(spell_table, values, 1, { values = MOST_VALUES }, defaults)
  if ok then
    return spelled == "{}" and "" or spelled
  elseif spelled == "not enough memory" then
    error(spelled, 0)
  end
  return nil, "params must be plain data, but hold " .. spelled
end

---@param values table
---@param spelled string
local function read_into(values, spelled)
  if spelled ~= "" then
    for key, value in pairs(parse(spelled)) do
      values[key] = value
    end
  end
end

---A new table.
---@param spelled string
---@param ... string? defaults, spelled too; the later ones win
---@return table
function params.read(spelled, ...)
  local values = {}
  for i = 1, select("#", ...) do
    read_into(values, select(i, ...) or "")
  end
  read_into(values, spelled)
  return values
end

return params
