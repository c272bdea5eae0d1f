-- Checks of values that come from a file or from params. `where` names the file and the place in
-- it, and a bad value fails the load.
local check = require("resman.support.check")

local fields = {}

local LARGEST = 2 ^ 29 -- a few of them add up without overflow

---@param where string
---@param format string what follows it in the message
---@param ... any
---@return any never
function fields.fail(where, format, ...)
  return error(("%s %s [invalid]"):format(where, format:format(...)), 0)
end

---@param value any
---@return string
function fields.show(value)
  if type(value) == "string" then
    return '"' .. value .. '"'
  elseif type(value) == "number" then
    return ("%.14g"):format(value)
  end
  return type(value) == "table" and "a table"
    or type(value) == "userdata" and "null"
    or tostring(value)
end

---@param what string
---@param value any
---@param where string
---@return any never
function fields.expected(what, value, where)
  if value == nil then
    return fields.fail(where, "is missing; it must be %s", what)
  end
  return fields.fail(where, "must be %s, not %s", what, fields.show(value))
end

---@param value any
---@param where string
---@return table
function fields.table(value, where)
  return type(value) == "table" and value or fields.expected("a table", value, where)
end

---@param value any a table, with no other keys than the `known` ones
---@param known table<string, true>
---@param where string
function fields.keys(value, known, where)
  for key in pairs(fields.table(value, where)) do
    if not known[key] then
      fields.fail(where, "has an unknown key %s%s", fields.show(key), check.hint(key, known))
    end
  end
end

---@param value any
---@param where string
---@return any[]
function fields.list(value, where)
  for key in pairs(type(value) == "table" and value or fields.expected("a list", value, where)) do
    if type(key) ~= "number" or key ~= 1 and value[key - 1] == nil then
      fields.fail(where, "must be a list, but has the key %s", fields.show(key))
    end
  end
  return value
end

---@param value any
---@param where string
---@return string
function fields.string(value, where)
  local is_text = type(value) == "string" and not value:find("\0", 1, true)
  return is_text and value or fields.expected("a string", value, where)
end

---@param value any
---@param where string
---@param lowest? integer
---@param highest? integer
---@return integer
function fields.integer(value, where, lowest, highest)
  lowest, highest = lowest or -LARGEST, highest or LARGEST
  if type(value) ~= "number" or value % 1 ~= 0 then
    fields.expected("a whole number", value, where)
  elseif value < lowest then
    fields.expected(("at least %d"):format(lowest), value, where)
  elseif value > highest then
    fields.expected(("at most %d"):format(highest), value, where)
  end
  return math.floor(value)
end

---@param value any
---@param where string
---@return number
function fields.number(value, where)
  if type(value) ~= "number" or value ~= value then
    fields.expected("a number", value, where)
  elseif math.abs(value + 0.0) > LARGEST then -- as an integer, the lowest has no `abs`
    fields.expected(("from %d to %d"):format(-LARGEST, LARGEST), value, where)
  end
  return value
end

---@param value any
---@param where string
---@return number
function fields.amount(value, where)
  local is_amount = type(value) == "number" and value >= 0 and value < math.huge
  return is_amount and value or fields.expected("a number, 0 or more", value, where)
end

---@param ctx resman.Context
---@param limit "steps"|"cells"
---@param count number
---@param where string
function fields.within_limit(ctx, limit, count, where)
  local most = ctx:limit(limit)
  if count > most then
    error(("%s: more than %.0f %s (limits.%s) [limit]"):format(where, most, limit, limit), 0)
  end
end

return fields
