-- What a game has set on a back end's object, in a form that can be set on another.
local settings = {}

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

---A method's name, then its arguments; `n` counts all of those.
---@alias resman.Call { n: integer, [integer]: any }

---The last call that made each setting.
---@alias resman.Calls table<string, resman.Call>

---@param ... any
---@return resman.Call
local function pack(...)
  return { n = select("#", ...), ... }
end

---Copies lists, and lists of lists, into the tables of `to` where it has them.
---@param from any
---@param to any
---@param depth integer of the lists to copy, which also ends a list that holds itself
---@return any
local function copy(from, to, depth)
  if type(from) ~= "table" or depth == 0 then
    return from
  end
  to = type(to) == "table" and to or {}
  for i = 1, math.max(#from, #to) do
    to[i] = copy(from[i], to[i], depth - 1)
  end
  return to
end

---@param a any
---@param b any
---@return boolean
local function is_same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then
    return rawequal(a, b)
  end
  for key, value in pairs(a) do
    if not is_same(value, b[key]) then
      return false
    end
  end
  return #a == #b
end

---Gives an object a metatable of its own, since all of its class share one.
---@param object any
---@return table metatable
function settings.own_metatable(object)
  local shared, meta = debug.getmetatable(object), { is_own = true }
  if shared.is_own then
    return shared
  end
  for key, value in pairs(shared) do
    meta[key] = value
  end
  debug.setmetatable(object, meta)
  return meta
end

---Has an object remember calls of methods whose effect cannot be read back. A repeated call
---allocates nothing. One that fails replaces no earlier one, but is kept where there is none: an
---edit may bring back the uniform that it is for.
---@param object any
---@param methods string[]
---@param is_named? boolean each first argument names a setting of its own, as a uniform's name does
function settings.record(object, methods, is_named)
  local meta, recorded = settings.own_metatable(object), {}
  local ordinary = meta.__index
  meta.__index, meta.recorded = setmetatable({}, { __index = ordinary }), recorded
  for _, method in ipairs(methods) do
    meta.__index[method] = function(self, ...)
      local key, count = is_named and ... or method, select("#", ...)
      local is_done = pcall(ordinary[method], self, ...)
      local is_own = debug.getmetatable(self) == meta and type(key) == "string"
      if is_own and (is_done or not recorded[key]) then
        local call = recorded[key] or {}
        recorded[key], call[1], call.n = call, method, count + 1
        for i = 1, math.max(count, #call - 1) do
          call[i + 1] = copy((select(i, ...)), call[i + 1], 2)
        end
      end
      if not is_done then
        return ordinary[method](self, ...) -- a tail call, so that the error names the game's line
      end
    end
  end
end

---@param setter string
---@param has_answered boolean
---@param ... any
---@return resman.Call?
local function call_of(setter, has_answered, ...)
  return has_answered and pack(setter, ...) or nil
end

---@param object any
---@param setters table<string, string> by getter; one that the object lacks or refuses is skipped
---@return resman.Calls
function settings.read(object, setters)
  local found = {}
  for getter, setter in pairs(setters) do
    local get = object[getter]
    found[setter] = get and call_of(setter, pcall(get, object))
  end
  for key, call in pairs(debug.getmetatable(object).recorded or {}) do
    found[key] = copy(call, { n = call.n }, 3)
  end
  return found
end

---@param now resman.Calls
---@param before resman.Calls
---@return resman.Calls? nil if all are the same
function settings.changed(now, before)
  local changed
  for key, call in pairs(now) do
    if not is_same(call, before[key]) then
      changed = changed or {}
      changed[key] = call
    end
  end
  return changed
end

---What does not fit the object, such as a uniform that an edit has removed, is skipped.
---@param object any
---@param calls? resman.Calls
function settings.apply(object, calls)
  for _, call in pairs(calls or {}) do
    pcall(object[call[1]], object, unpack(call, 2, call.n))
  end
end

return settings
