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
---@field _by_id table<string, resman.Level>
---@field _by_name table<string, resman.Level[]> each world of an LDtk project may have one
---@field _project? resman.LdtkProject
local World = {}

local world_meta = { __index = World, __metatable = "a world" }

local worlds = {}

---@param levels resman.Level[]
---@param properties table<string, any>
---@return resman.World
function worlds.new(levels, properties)
  local world = { properties = properties, _levels = levels, _by_id = {}, _by_name = {} }
  for _, level in ipairs(levels) do
    world._by_id[level.id] = world._by_id[level.id] or level
    world._by_name[level.name] = world._by_name[level.name] or {}
    table.insert(world._by_name[level.name], level)
  end
  return setmetatable(world, world_meta)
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

---@param levels resman.Level[]
---@param world_name? string
---@return resman.Level[] those in the world of that name, or all
local function in_world(levels, world_name)
  local kept = {}
  for _, level in ipairs(levels) do
    kept[#kept + 1] = (world_name == nil or level.world == world_name) and level or nil
  end
  return kept
end

---@param world resman.World
---@param wanted? string a level's name or id; without one, the first level
---@param world_name? string
---@return resman.Level? level
---@return string? message
---@return resman.Code? code
function worlds.find(world, wanted, world_name)
  local candidates = wanted == nil and world._levels
    or world._by_id[wanted] and { world._by_id[wanted] }
    or world._by_name[wanted]
  local found = in_world(candidates or {}, world_name)
  if wanted and found[2] then
    local format = "the worlds '%s' and '%s' both have a level '%s'; give its id, or a world"
    return nil, format:format(tostring(found[1].world), tostring(found[2].world), wanted), "invalid"
  elseif found[1] then
    return found[1]
  end
  local known = {}
  for _, level in ipairs(in_world(world._levels, world_name)) do
    known[level.name] = true
  end
  local message = wanted and ("there is no level '%s'"):format(wanted) or "there is no level"
  local place = world_name and (" in a world '%s'"):format(world_name) or ""
  return nil, message .. place .. check.hint(wanted, known), "not_found"
end

---The param `level` under which a level's map is loaded: its name, or its id if the name is not
---enough. Every other way of asking for the level leads to that map.
---@param world resman.World
---@param level resman.Level
---@return string
function worlds.key_of(world, level)
  return worlds.find(world, level.name) == level and level.name or level.id
end

check.guard_methods(World, world_meta.__metatable, "a world", "world")

return worlds
