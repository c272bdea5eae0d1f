-- The globals that a mod's code sees. Everything is listed by name, so nothing that the game or a
-- later interpreter adds to the libraries comes along.
local check = require("resman.support.check")
local failure = require("resman.support.failure")

local environment = {}

---This file, which loading/work_state.lua runs again in another Lua state.
environment.chunk = debug.getinfo(1, "f").func

local BASE = "assert error ipairs next pairs pcall print rawequal rawget rawlen select tonumber "
  .. "tostring type _VERSION"

local LIBRARIES = {
  string = "byte char find format gmatch gsub len lower match pack packsize rep reverse sub "
    .. "unpack upper",
  table = "concat insert move remove sort",
  math = "abs acos asin atan atan2 ceil cos deg exp floor fmod huge log max maxinteger min "
    .. "mininteger modf pi rad sin sqrt tan tointeger type ult",
  utf8 = "char charpattern codepoint codes len offset",
}

---@param library table
---@param names string
---@return table
local function pick(library, names)
  local copy = {}
  for name in names:gmatch("%S+") do
    copy[name] = rawget(library, name)
  end
  return copy
end

environment.unpack = rawget(table, "unpack") or rawget(_G, "unpack")

function environment.pack(...)
  return { n = select("#", ...), ... }
end

---A new table of the string functions that a mod may use.
---@return table
function environment.strings()
  return pick(string, LIBRARIES.string)
end

---A generator of the mod's own, so that it neither reseeds the game's nor takes numbers from it.
---@param library table the mod's `math`
local function add_random(library)
  local MODULUS, MULTIPLIER = 2147483647, 48271
  local state

  local function fraction()
    state = state * MULTIPLIER % MODULUS
    return (state - 1) / (MODULUS - 1)
  end

  function library.randomseed(seed)
    seed = seed or os.time()
    check.number(seed, "the seed")
    state = math.floor(math.abs(seed) < 2 ^ 63 and seed % (MODULUS - 1) or 0) + 1
    fraction() -- the first after a small seed is small
  end

  function library.random(low, high)
    if low == nil then
      return fraction()
    elseif high == nil then
      low, high = 1, low
    end
    check.integer(low, "the lowest number", -2 ^ 53, 2 ^ 53)
    check.integer(high, "the highest number", low, 2 ^ 53)
    return math.floor(low + fraction() * (high - low + 1))
  end

  library.randomseed()
end

---@param message string
local function deny(message)
  failure.raise(check.blame(message), "denied")
end

---A mod sees and replaces only the metatables that it set itself.
---@param globals table
local function add_metatables(globals)
  local own = setmetatable({}, { __mode = "k" })

  ---@param value any
  ---@param what string
  local function check_own(value, what)
    check.table(value, "the first argument of " .. what)
    local meta = debug.getmetatable(value)
    if meta and not own[meta] then
      deny(what .. ": the table's metatable is not the mod's")
    end
  end

  function globals.getmetatable(value)
    return own[debug.getmetatable(value)] and getmetatable(value) or nil
  end

  function globals.setmetatable(value, meta)
    check_own(value, "setmetatable")
    if meta ~= nil then
      check.table(meta, "the metatable")
      if rawget(meta, "__gc") ~= nil then
        deny("a mod cannot have __gc, because no limit reaches into a finalizer")
      end
      own[meta] = true
    end
    return setmetatable(value, meta)
  end

  function globals.rawset(target, key, value)
    check_own(target, "rawset")
    return rawset(target, key, value)
  end
end

---@param handler function
---@param ok boolean
local function handle(handler, ok, ...)
  if ok then
    return true, ...
  end
  return false, (select(2, pcall(handler, ...)))
end

---The real one would run its handler inside the hook that stopped the mod, where no hook fires.
local function xpcall_afterwards(action, handler, ...)
  check.callable(handler, "the handler")
  return handle(handler, pcall(action, ...))
end

---@param extra table? what the game adds
---@return table globals
function environment.new(extra)
  local globals = pick(_G, BASE)
  for name, members in pairs(LIBRARIES) do
    -- LuaJIT has no utf8, but LÖVE brings one.
    local library = package.loaded[name] or package.preload[name] and require(name)
    globals[name] = library and pick(library, members)
  end
  globals._G, globals.xpcall, globals.unpack = globals, xpcall_afterwards, environment.unpack
  globals.table.pack, globals.table.unpack = environment.pack, environment.unpack
  add_random(globals.math)
  add_metatables(globals)
  for name, value in pairs(extra or {}) do
    globals[name] = value
  end
  return globals
end

return environment
