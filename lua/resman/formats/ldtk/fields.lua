-- The fields of LDtk's levels and entities, as Lua values of their types.

---A rectangle of a tileset's image.
---@class resman.TileRect
---@field tileset string
---@field file? string the built-in icons have none
---@field x integer
---@field y integer
---@field w integer
---@field h integer

local fields = {}

---By the field's type. One that is not here gives its value as the file has it.
---@type table<string, fun(source: resman.MapSource, node: table, project: resman.LdtkProject): any>
local readers = {}

for kind, method in pairs({
  Int = "number",
  Float = "number",
  Bool = "boolean",
  String = "string",
  Multilines = "string",
  LocalEnum = "string",
  ExternEnum = "string",
}) do
  readers[kind] = function(source, node)
    return source[method](source, node, "__value")
  end
end

function readers.Color(source, node)
  local color = source:color(node, "__value")
  return ("#%02x%02x%02x%02x"):format(color[4], color[1], color[2], color[3])
end

function readers.Point(source, node)
  local point = source:table(node, "__value")
  return { x = source:integer(point, "cx"), y = source:integer(point, "cy") }
end

function readers.FilePath(source, node, project)
  return source:mention(source:string(node, "__value"), project.file)
end

function readers.EntityRef(source, node, project)
  local reference = source:table(node, "__value")
  local level = project.levels_by_id[source:string(reference, "levelIid", "")]
  return {
    id = source:string(reference, "entityIid"),
    level = level and level.name,
    world = level and level.world,
  }
end

function readers.Tile(source, node, project)
  return (fields.tile(source, source:table(node, "__value"), project))
end

---@param source resman.MapSource
---@param node table
---@param project resman.LdtkProject
---@return resman.TileRect rect
---@return resman.LdtkTileset? tileset nil if the project no longer has it
function fields.tile(source, node, project)
  local tileset = project.definitions.tilesets[source:integer(node, "tilesetUid")]
  if source.has(node, "srcRect") then -- as the first builds of 1.0 wrote it
    local rect = source:numbers(node, "srcRect", 4)
    node = { x = rect[1], y = rect[2], w = rect[3], h = rect[4] }
  end
  return {
    tileset = tileset and tileset.shared.name or "",
    file = tileset and tileset.path and source:mention(tileset.path, project.file),
    x = source:integer(node, "x"),
    y = source:integer(node, "y"),
    w = source:count(node, "w"),
    h = source:count(node, "h"),
  },
    tileset
end

---@param source resman.MapSource
---@param node table
---@param project resman.LdtkProject
---@return any
local function read_value(source, node, project)
  local spelled = source:string(node, "__type")
  local item_type = spelled:match("^Array<(.*)>$")
  local read = readers[(item_type or spelled):match("^%a*")]
  if not read then
    return node.__value
  elseif not item_type then
    return read(source, node, project)
  end
  local values = {}
  for i, item in ipairs(source:table(node, "__value")) do
    values[i] = type(item) == "userdata" and item or read(source, { __value = item }, project)
    source.ctx:yield()
  end
  return values
end

---A field that is not set is left out, but in an array it stays `resman.null`.
---@param source resman.MapSource
---@param owner table a level or an entity
---@param project resman.LdtkProject
---@return table<string, any>
function fields.read(source, owner, project)
  local values = {}
  for _, node in ipairs(source:list(owner, "fieldInstances")) do
    local name = source:string(node, "__identifier")
    if source.has(node, "__value") then
      values[name] = read_value(source:within("field", name), node, project)
    end
  end
  return values
end

return fields
