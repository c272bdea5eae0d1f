-- Misuse: checks of arguments, and errors that point at the script which made the mistake.
local interpret = require("resman.support.interpret")
local sorted_keys = require("resman.support.sorted_keys")

local check = {}

---This file, which loading/work_state.lua runs again in another Lua state.
check.chunk = debug.getinfo(1, "f").func

local own_folder = debug.getinfo(1, "S").source:match("^(.*[/\\])support[/\\]")

---How the names of resman's own chunks begin.
check.own_folder = own_folder or "@resman/"

-- On Windows, a search path with "?/init.lua" spells this one file with the other slash.
local own_init = check.own_folder:sub(1, -2) .. "/init.lua"

---@param source string
---@return boolean
local function is_own(source)
  return own_folder ~= nil and source:sub(1, #own_folder) == own_folder or source == own_init
end

---The file and line of the nearest caller that is neither C nor part of resman.
---@return string?
function check.caller()
  for level = 2, math.huge do
    local frame = debug.getinfo(level, "Sl")
    if not frame then
      return nil
    elseif frame.currentline > 0 and not is_own(frame.source) then
      return frame.short_src .. ":" .. frame.currentline
    end
  end
end

---@param message string
---@return string
function check.blame(message)
  local caller = check.caller()
  return caller and caller .. ": " .. message or message
end

---@param format string
---@param ... any
---@return any never
function check.misuse(format, ...)
  return error(check.blame(format:format(...)), 0)
end

---@param value any
---@return string
local function describe(value)
  return type(value) == "number" and tostring(value) or type(value)
end

---@param kind type
---@return fun(value: any, what: string)
local function of_type(kind)
  return function(value, what)
    if type(value) ~= kind then
      check.misuse("%s must be a %s, got %s", what, kind, describe(value))
    end
  end
end

check.string = of_type("string")
check.table = of_type("table")
check.boolean = of_type("boolean")

---@param value any
---@param what string
function check.callable(value, what)
  local meta = type(value) ~= "function" and debug.getmetatable(value)
  if type(value) ~= "function" and not (meta and rawget(meta, "__call")) then
    check.misuse("%s must be a function, got %s", what, describe(value))
  end
end

---@param value any
---@param what string
---@param lowest? number
function check.number(value, what, lowest)
  if type(value) ~= "number" or value ~= value then
    check.misuse("%s must be a number, got %s", what, describe(value))
  elseif lowest and value < lowest then
    check.misuse("%s must be at least %s, got %s", what, lowest, value)
  end
end

---@param value any
---@param what string
function check.amount(value, what)
  check.number(value, what, 0)
end

---@param value any
---@param what string
---@param lowest number
---@param highest number
function check.integer(value, what, lowest, highest)
  if type(value) ~= "number" or value % 1 ~= 0 or value < lowest or value > highest then
    local format = "%s must be an integer from %.0f to %.0f, got %s"
    check.misuse(format, what, lowest, highest, describe(value))
  end
end

---The argument of a `release`.
---@param when any
function check.release_time(when)
  if when ~= nil and when ~= "now" then
    check.misuse('release takes nothing or "now"')
  end
end

---Makes each public method of a class check that it was called on one of its objects.
---@param methods table<string, any>
---@param metatable any what `getmetatable` gives for an object
---@param what string as in "a group"
---@param variable string an object's name in the example that the message gives
function check.guard_methods(methods, metatable, what, variable)
  for name, method in pairs(methods) do
    if name:sub(1, 1) ~= "_" then
      methods[name] = function(self, ...)
        if not rawequal(getmetatable(self), metatable) then
          check.misuse(
            "%s's methods are called with a colon, as in %s:%s(...)",
            what,
            variable,
            name
          )
        end
        return method(self, ...)
      end
    end
  end
end

---How many letters must be added, dropped, changed or swapped to turn `a` into `b`.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local older, old = {}, {}
  for j = 0, #b do
    old[j] = j
  end
  for i = 1, #a do
    local row = { [0] = i }
    for j = 1, #b do
      local change = a:byte(i) == b:byte(j) and 0 or 1
      row[j] = math.min(old[j] + 1, row[j - 1] + 1, old[j - 1] + change)
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        row[j] = math.min(row[j], older[j - 2] + 1)
      end
    end
    older, old = old, row
  end
  return old[#b]
end

---The word in `list` that `word` is most likely a slip for.
---@param word string
---@param list string[]
---@return string?
function check.nearest(word, list)
  local nearest, least = nil, math.min(#word, math.max(2, math.floor(#word / 2)), 8) + 1
  for _, other in ipairs(list) do
    if math.abs(#other - #word) < least and #word <= 255 then
      local edits = distance(word:lower(), other:lower())
      if edits < least then
        nearest, least = other, edits
      end
    end
  end
  return nearest
end

---Ends a message about an unknown word with a guess from the keys of `known`, if there is one.
---@param word any
---@param known table<string, any>
---@return string
function check.hint(word, known)
  local nearest = type(word) == "string" and check.nearest(word, sorted_keys(known))
  return nearest and ("; did you mean '%s'?"):format(nearest) or ""
end

---Checks that a table has only keys of `known`. Where `known` has a function for a key, that checks
---the value.
---@param options any
---@param known table<string, true|fun(value: any, what: string)>
---@param what string
function check.options(options, known, what)
  check.table(options, what)
  for key, value in pairs(options) do
    local check_value = known[key]
    if not check_value then
      check.misuse("%s: unknown key '%s'%s", what, tostring(key), check.hint(key, known))
    elseif check_value ~= true then
      check_value(value, ("%s: %s"):format(what, key))
    end
  end
end

interpret(check.guard_methods)
interpret(check.options)

return check
