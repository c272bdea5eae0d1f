-- What a loaded world can do, whichever editor made it.
local check = require("resman.support.check")

---@class resman.Level
---@field name string
---@field id string
---@field world? string in an LDtk project of several worlds
---@field x integer these four are in pixels
---@field y integer
---@field width integer
---@field height integer
---@field depth integer
---@field neighbours { name: string, id: string, direction: string }[]
---@field fields table<string, any>

---@class resman.World
---@field properties table<string, any>
---@field _levels resman.Level[]
---@field _project? resman.LdtkProject
local World = {}

local world_meta = { __index = World, __metatable = "a world" }

local worlds = {}

---@param levels resman.Level[]
---@param properties table<string, any>
---@return resman.World
function worlds.new(levels, properties)
  return setmetatable({ _levels = levels, properties = properties }, world_meta)
end

---The list is the caller's own, to sort or to filter.
---@return resman.Level[]
function World:levels()
  local list = {}
  for i, level in ipairs(self._levels) do
    list[i] = level
  end
  return list
end

---@param world resman.World
---@param wanted? string a level's name or id; without one, the first level
---@param world_name? string
---@return resman.Level? level
---@return string? message
---@return resman.Code? code
function worlds.find(world, wanted, world_name)
  local found, known = nil, {}
  for _, level in ipairs(world._levels) do
    if world_name == nil or level.world == world_name then
      if wanted == nil or level.id == wanted then
        return level
      elseif level.name == wanted and found then
        local format = "the worlds '%s' and '%s' both have a level '%s'; give its id, or a world"
        return nil, format:format(tostring(found.world), tostring(level.world), wanted), "invalid"
      end
      found, known[level.name] = level.name == wanted and level or found, true
    end
  end
  if found then
    return found
  end
  local message = wanted and ("there is no level '%s'"):format(wanted) or "there is no level"
  local place = world_name and (" in a world '%s'"):format(world_name) or ""
  return nil, message .. place .. check.hint(wanted, known), "not_found"
end

check.guard_methods(World, world_meta.__metatable, "a world", "world")

return worlds
