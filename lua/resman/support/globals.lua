-- In LÖVE, resman's files keep the standard globals as they were when it was first required.
--
-- Real games assign to `debug`, `next` or `type` at will. LÖVE's own functions, written in C, do
-- not mind, so those that stand in for them must not either.
local LIBRARIES = "bit coroutine debug io jit love math os package string table"

local shared, pcall, setfenv = _G, pcall, rawget(_G, "setfenv")

---@return table
local function copy_globals()
  local copy = { _VERSION = _VERSION }
  for name, value in pairs(shared) do
    copy[name] = type(value) == "function" and value or nil
  end
  for name in LIBRARIES:gmatch("%S+") do
    copy[name] = package.loaded[name]
  end
  copy._G = copy

  -- A game replaces this one on purpose, to catch what its mods print.
  function copy.print(...)
    return shared.print(...)
  end
  return copy
end

local own = setfenv and rawget(shared, "love") and copy_globals()

---Gives a file those globals, before it makes any function.
---@param chunk? function the caller's file, by default
return function(chunk)
  if own then
    pcall(setfenv, chunk or 3, own) -- a C module needs none, and refuses
  end
end
