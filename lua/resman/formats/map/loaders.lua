-- Gives each map or world to the reader of its editor.
local Source = require("resman.formats.map.source")
local failure = require("resman.support.failure")
local fields = require("resman.formats.fields")
local late = require("resman.support.late")
local names = require("resman.support.names")
local worlds = require("resman.formats.map.world")

local read_ldtk_level = late("resman.formats.ldtk.level")
local read_ldtk_project = late("resman.formats.ldtk.project")
local read_tiled_map = late("resman.formats.tiled.map", "load")
local read_tiled_world = late("resman.formats.tiled.world")

local LEVEL_PARAMS = { level = true, world = true }

local loaders = {}

---@param name string
---@return string?
local function extension_of(name)
  return name:lower():match("%.(%w+)$")
end

---@param ctx resman.Context
---@param name string
---@param params table
---@param rm resman.Manager
---@return resman.World
function loaders.world(ctx, name, params, rm)
  if params.level ~= nil then
    fields.fail(name .. ":", 'a level is a map; name the type, as in get("map", name, params)')
  end
  fields.keys(params, {}, name .. ": params")
  local source, root = Source.new(ctx, name), ctx:json(name)
  if type(root) ~= "table" then
    source:fail({}, "this is no LDtk project or Tiled world")
  elseif extension_of(name) == "ldtk" or root.defs then
    return read_ldtk_project(source, root)
  end
  return read_tiled_world(source, root, rm)
end

---Either editor's files may be called .json, and only LDtk's have levels.
---@param ctx resman.Context
---@param name string
---@param params table
---@return resman.World? world if `name` is one
local function world_in(ctx, name, params)
  local extension, handle = extension_of(name), nil
  if extension == "ldtk" or extension == "world" then
    handle = ctx:get("world", name)
  elseif extension == "json" and type(params.level) == "string" then
    handle = ctx:text(name):find('"defs"', 1, true) and ctx:get("world", name)
  elseif extension == "ldtkl" then
    fields.fail(name .. ":", "a level needs its project; get the .ldtk file with the param level")
  end
  if handle and getmetatable(handle.value) ~= "a world" then
    fields.fail(name .. ":", "its world was not made by the loader of worlds")
  end
  return handle and handle.value
end

---@param ctx resman.Context
---@param name string
---@param params table
---@param rm resman.Manager
---@return resman.Map
function loaders.map(ctx, name, params, rm)
  local world = world_in(ctx, name, params)
  if not world then
    return read_tiled_map(ctx, name, rm)
  end
  fields.keys(params, LEVEL_PARAMS, name .. ": params")
  for key, value in pairs(params) do
    fields.string(value, ("%s: the param %s"):format(name, key))
  end
  local level, message, code = worlds.find(world, params.level, params.world)
  level = failure.unwrap(level, message and name .. ": " .. message, code)
  if not world._project then
    return ctx:get("map", level.name).value
  end
  local key = worlds.key_of(world, level)
  if params.level ~= key or params.world then
    return ctx:get("map", names.literal(name), { level = key }).value
  end
  return read_ldtk_level(ctx, world._project, level)
end

return loaders
