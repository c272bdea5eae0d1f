-- Decides which of resman's files LuaJIT may compile. All others are interpreted, for two reasons.
--
-- A compiled trace holds on to the functions that it calls, and a manager's bindings are closures
-- of that manager, which could then never be collected. Calls into C gain nothing from compiling.
-- And in LuaJIT before 2023, a compiled `pairs` loop can spin for ever when a finalizer enters it.
local keep_globals = require("resman.support.globals")
keep_globals()

local jit = rawget(_G, "jit")

---The modules, and folders of modules, whose speed in Lua matters.
local COMPILED = {
  ["adopt.holders"] = true,
  ["cli"] = true,
  ["compound"] = true,
  ["formats.map.cells"] = true,
  ["formats.map.gids"] = true,
  ["formats.map.layer"] = true,
  ["formats.map.value"] = true,
  ["gfx.compiled"] = true,
  ["gfx.draw"] = true,
  ["gfx.map"] = true,
  ["gfx.map_brush"] = true,
  ["gfx.map_entities"] = true,
  ["gfx.map_grid"] = true,
  ["gfx.map_objects"] = true,
  ["gfx.map_placed"] = true,
  ["gfx.map_tiles"] = true,
  ["gfx.painter"] = true,
  ["love.drawing"] = true,
  ["love.intercept"] = true,
  ["offline.json"] = true,
  ["offline.utf8"] = true,
  ["sdl"] = true,
  ["support.check"] = true,
  ["support.failure"] = true,
  ["support.names"] = true,
}

---LuaJIT compiles a loop over this as it would any other iterator's, and that cannot spin.
local function plain_next(values, key)
  return next(values, key)
end

local function plain_pairs(values)
  local iterate, state, first = pairs(values)
  return iterate == next and plain_next or iterate, state, first
end

---Keeps a function, and those written inside it, from the compiler. LuaJIT refuses that inside a
---finalizer, which may be the first to need a file. That file then gets loops that are safe.
---@param action function
local function interpret(action)
  if jit and not pcall(jit.off, action, true) then
    local globals = { next = plain_next, pairs = plain_pairs }
    pcall(setfenv, action, setmetatable(globals, { __index = rawget(_G, "getfenv")(action) }))
  end
end

local searchers = jit and rawget(package, "loaders")

---A searcher for `require`. It finds resman's files through the searchers after it, so that two
---copies of resman in one process do not ask each other for ever.
---@param name string
---@return function? chunk
local function find_and_prepare(name)
  local module = name:match("^resman%.(.*)")
  if not module then
    return nil
  end
  local is_later = false
  for _, search in ipairs(searchers) do
    local chunk = is_later and search(name)
    is_later = is_later or search == find_and_prepare
    if type(chunk) == "function" then
      keep_globals(chunk)
      if not (COMPILED[module] or COMPILED[module:match("^[^.]*")]) then
        interpret(chunk)
      end
      return chunk
    end
  end
end

if searchers then
  table.insert(searchers, 1, find_and_prepare)
end

return interpret
