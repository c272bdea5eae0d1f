-- Tells a mod's code from the game's by the name of its chunk, and keeps from it what only the game
-- may have. That needs no guard, so it holds wherever the code is called from.
local check = require("resman.support.check")
local environment = require("resman.mods.environment")
local failure = require("resman.support.failure")

local caller = {}

-- src/bind/mods/sandbox.h knows how these begin.
local CHUNK_NAME, CHUNK_PATTERN = "@[mod %s] %s", "^@%[mod (.-)%] "

---The methods of an image that reach outside the mounts.
local PRIVILEGED = { "save", "pointer" }

---@param id string
---@param file string
---@return string
function caller.chunk_name(id, file)
  return CHUNK_NAME:format(id, file)
end

---@param action function
---@return boolean
function caller.is_mods(action)
  return debug.getinfo(action, "S").source:find(CHUNK_PATTERN) ~= nil
end

---A key that no mod can name, so none can make a table that has it.
caller.SANDBOX = {}

---@param value any an upvalue of a mod's function
---@return resman.Sandbox? sandbox if it is the guards that the function was compiled with
function caller.sandbox_of(value)
  return type(value) == "table" and rawget(value, caller.SANDBOX) or nil
end

---@param message string
---@return boolean
function caller.is_place(message)
  return message:find("^%[mod .-%] .-:%d+: ") ~= nil
end

---@param action any
---@param id string
---@return string
function caller.definition(action, id)
  if type(action) ~= "function" or not caller.is_mods(action) then
    return ("[mod %s]"):format(id)
  end
  local found = debug.getinfo(action, "S")
  return found.source:sub(2) .. (found.linedefined > 0 and ":" .. found.linedefined or "")
end

---The file and line of the innermost code of a mod.
---@return string?
function caller.mod_place()
  for level = 2, 100 do
    local frame = debug.getinfo(level, "Sl")
    if not frame then
      return nil
    elseif frame.source:find(CHUNK_PATTERN) then
      return frame.source:sub(2) .. ":" .. frame.currentline
    end
  end
end

---The id of the mod whose code is the nearest caller outside C and resman, if it is a mod's.
---@return string?
function caller.mod_id()
  for level = 2, math.huge do
    local frame = debug.getinfo(level, "S")
    if not frame then
      return nil
    elseif frame.what ~= "C" and frame.source:sub(1, #check.own_folder) ~= check.own_folder then
      return frame.source:match(CHUNK_PATTERN)
    end
  end
end

---The id of the mod that wrote a callback or is handing it over. After a tail call, only the
---callback can tell.
---@param callback any
---@return string?
function caller.owner_id(callback)
  local source = type(callback) == "function" and debug.getinfo(callback, "S").source or ""
  return source:match(CHUNK_PATTERN) or caller.mod_id()
end

local string_meta, games_index = debug.getmetatable(""), string

local strings = setmetatable(environment.strings(), {
  __index = function(_, key)
    return not caller.mod_id() and games_index[key] or nil
  end,
})

---What stands in for the `__index` of strings while a mod runs. Through the real one it would reach
---`dump` and all that the game has added; this gives those to the game's code alone.
---@return table
function caller.strings()
  local index = rawget(string_meta, "__index")
  if index ~= strings then
    games_index = type(index) == "table" and index or string
  end
  return strings
end

---Takes the privileged methods out of the core's sight, so that it asks Lua for each use of one.
---A mod is refused when it looks one up, or it could have the game call it, and when it calls one
---that it came by some other way.
---@param core resman.Core
---@return fun(name: any): function? find
function caller.withhold_methods(core)
  local methods, checked, refusals = core.native_methods.image, {}, {}
  for _, name in ipairs(PRIVILEGED) do
    local method = methods[name]
    refusals[name] = function()
      failure.raise(check.blame(("a mod cannot use image:%s"):format(name)), "denied")
    end
    checked[name] = function(...)
      return (caller.mod_id() and refusals[name] or method)(...)
    end
    methods[name] = nil
  end
  setmetatable(methods, { __index = checked })
  return function(name)
    return checked[name] and (caller.mod_id() and refusals or checked)[name]
  end
end

return caller
