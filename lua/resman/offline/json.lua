-- Writes JSON with sorted keys, so that equal values give equal bytes.
local null = require("resman.core").null
local sorted_keys = require("resman.support.sorted_keys")
local utf8 = require("resman.offline.utf8")

local json = {}

local OBJECT, VERBATIM = {}, {}
local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\t"] = "\\t" }

---Marks a table as an object. Without this an empty one is an array.
---@param value table
---@return table value
function json.object(value)
  return setmetatable(value, OBJECT)
end

---A value that is written as this text.
---@param text string valid JSON
---@return table value
function json.verbatim(text)
  return setmetatable({ text }, VERBATIM)
end

---@param character string
---@return string
local function escape(character)
  return ESCAPES[character] or ("\\u%04x"):format(character:byte(-1))
end

---@param text string
---@return string
local function quote(text)
  text = text:gsub('[%c"\\]', escape):gsub("\194[\128-\159]", escape)
  return '"' .. utf8.repair(text, function()
    return "\\ufffd"
  end) .. '"'
end

---@param number number
---@return string
local function spell(number)
  if number % 1 == 0 and number >= -2 ^ 63 and number < 2 ^ 63 then
    return ("%d"):format(number)
  end
  local short = ("%.15g"):format(number)
  return tonumber(short) == number and short or ("%.17g"):format(number)
end

---@param value any
---@param indent string
---@return string
local function encode(value, indent)
  if type(value) == "string" then
    return quote(value)
  elseif type(value) == "number" then
    return spell(value)
  elseif type(value) ~= "table" then
    return value == null and "null" or tostring(value)
  elseif getmetatable(value) == VERBATIM then
    return value[1]
  end
  local items, inner = {}, indent .. "  "
  local is_object = getmetatable(value) == OBJECT or type(next(value)) == "string"
  if is_object then
    for i, key in ipairs(sorted_keys(value)) do
      items[i] = quote(key) .. ": " .. encode(value[key], inner)
    end
  else
    for i, item in ipairs(value) do
      items[i] = encode(item, inner)
    end
  end
  local body = items[1] and "\n" .. inner .. table.concat(items, ",\n" .. inner) .. "\n" .. indent
  return (is_object and "{%s}" or "[%s]"):format(body or "")
end

---Bytes that are not UTF-8 become U+FFFD.
---@param value any plain data, with finite numbers
---@return string
function json.encode(value)
  return encode(value, "")
end

return json
