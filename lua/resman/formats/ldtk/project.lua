-- Reads an LDtk project as a world. It keeps what level.lua makes maps of, and loads no other file.
local fields = require("resman.formats.ldtk.fields")
local read_contents = require("resman.formats.ldtk.contents")
local read_definitions = require("resman.formats.ldtk.definitions")
local worlds = require("resman.formats.map.world")

---@class resman.LdtkProject
---@field file string
---@field grid integer the size of a new layer's cells
---@field definitions resman.LdtkDefinitions
---@field levels_by_id table<string, resman.Level>
---@field nodes table<resman.Level, table>
---@field contents table<resman.Level, resman.LdtkContent[]> unless they are in a file of their own

local LEVEL_BYTES = 3000 -- roughly, without its layers

---@param source resman.MapSource
---@param root table
local function check_version(source, root)
  if not source.has(root, "defs") then
    source:fail({}, "this is no LDtk project: defs is missing")
  end
  local version = source:string(root, "jsonVersion", "")
  if version:find("^0%.") then
    source:fail({}, "this is from LDtk %s; save it with 1.0 or later", source.quote(version))
  end
end

---Adds the levels of a world, without what refers to other levels. A linear layout saves no places,
---so there each level starts where the one before it ends.
---@param source resman.MapSource
---@param world table
---@param world_name string?
---@param project resman.LdtkProject
---@param levels resman.Level[]
local function add_levels(source, world, world_name, project, levels)
  local layout, x, y = source:string(world, "worldLayout", ""), 0, 0
  for i, node in ipairs(source:list(world, "levels")) do
    local inner = source:within("level", source:string(node, "identifier", i))
    local level = {
      name = inner:string(node, "identifier"),
      id = inner:string(node, "iid"),
      world = world_name,
      x = inner:integer(node, "worldX", 0),
      y = inner:integer(node, "worldY", 0),
      width = inner:count(node, "pxWid"),
      height = inner:count(node, "pxHei"),
      depth = inner:integer(node, "worldDepth", 0),
    }
    if layout == "LinearHorizontal" then
      level.x, level.y, x = x, 0, x + level.width
    elseif layout == "LinearVertical" then
      level.x, level.y, y = 0, y, y + level.height
    end
    levels[#levels + 1], project.nodes[level], project.levels_by_id[level.id] = level, node, level
    source.ctx:yield()
  end
end

---@param source resman.MapSource
---@param node table
---@param project resman.LdtkProject
---@return table[]
local function read_neighbours(source, node, project)
  local neighbours = {}
  for _, entry in ipairs(source:list(node, "__neighbours")) do
    local level = project.levels_by_id[source:string(entry, "levelIid")]
    neighbours[#neighbours + 1] = level
      and { name = level.name, id = level.id, direction = source:string(entry, "dir") }
  end
  return neighbours
end

---@param source resman.MapSource
---@param root table
---@return resman.World
return function(source, root)
  check_version(source, root)
  ---@type resman.LdtkProject
  local project = {
    file = source.file,
    grid = source:size(root, "defaultGridSize", 16),
    definitions = read_definitions(source, source:table(root, "defs")),
    levels_by_id = {},
    nodes = {},
    contents = {},
  }
  local levels, bytes = {}, LEVEL_BYTES
  add_levels(source, root, nil, project, levels)
  for i, world in ipairs(source:list(root, "worlds")) do
    local name = source:within("world", i):string(world, "identifier")
    add_levels(source:within("world", name), world, name, project, levels)
  end
  for _, level in ipairs(levels) do
    local inner, node, size = source:within("level", level.name), project.nodes[level], 0
    level.neighbours = read_neighbours(inner, node, project)
    level.fields = fields.read(inner, node, project)
    if source.has(node, "layerInstances") or not source.has(node, "externalRelPath") then
      project.contents[level], size = read_contents(inner, node, project.definitions)
    end
    bytes = bytes + LEVEL_BYTES + size
    source.ctx:yield()
  end
  source.ctx:size(bytes)
  local world = worlds.new(levels, {})
  world._project = project
  return world
end
