-- Reads the objects of one map or tileset, with their templates, and counts what they take.
local Source = require("resman.formats.tiled.source")
local objects = require("resman.formats.tiled.objects")

---@class resman.ObjectReader
---@field bytes number what has been counted
---@field private source resman.TiledSource
---@field private templates table<string, resman.MapObject> by file
---@field private shape_templates table<string, resman.MapObject> likewise, without their tiles
local Reader = {}
Reader.__index = Reader

---Gives the gid that a template's tile has in the map.
---@alias resman.TilePlacer fun(tileset_file: string, id: integer): integer

-- Roughly what Lua takes for a layer or an object, and for each of its properties.
local ITEM_BYTES, PROPERTY_BYTES = 600, 40

---@param source resman.TiledSource
---@return resman.ObjectReader
function Reader.new(source)
  local self = { source = source, templates = {}, shape_templates = {}, bytes = ITEM_BYTES }
  return setmetatable(self, Reader)
end

---Templates and tiles let a small file ask for any number of properties, so these have a limit too.
---@param node table
---@param properties table that a layer or an object has been given
function Reader:count(node, properties)
  for _ in pairs(properties) do
    self.bytes = self.bytes + PROPERTY_BYTES
  end
  self.source:check_size(node, self.bytes, "the layers and objects")
  self.source.ctx:yield()
end

---@param node table
---@param item resman.MapLayer|resman.MapObject
function Reader:count_item(node, item)
  self.bytes = self.bytes + ITEM_BYTES
  self:count(node, item.properties)
end

---@private
---@param file string
---@param place_tile? resman.TilePlacer
---@return resman.MapObject
function Reader:read_template(file, place_tile)
  local source = Source.open(self.source.ctx, file, "template")
  local root = source.root
  local node = source:table(root, "object", source:list(root, "objects")[1])
  local object = objects.read(source, node)
  if not object.gid then
    return object
  end
  local set = source:table(root, "tileset", source:list(root, "tilesets")[1])
  local id = object.gid - source:size(set, "firstgid")
  if id < 0 then
    source:reject(node, "gid", "a tile of the template's tileset")
  elseif place_tile and not source:is_built_in(set, "source") then
    local tileset_file = source:path(set, "source") or source:reject(set, "source", "a path")
    object.gid = place_tile(tileset_file, id)
  else
    object.shape, object.gid, object.flip_x, object.flip_y = "rectangle", nil, nil, nil
  end
  return object
end

---@param node table
---@param place_tile? resman.TilePlacer none for a tile's collision shape, which shows no tile
---@return resman.MapObject
function Reader:read(node, place_tile)
  local file = self.source:path(node, "template")
  local templates = place_tile and self.templates or self.shape_templates
  if file and not templates[file] then
    templates[file] = self:read_template(file, place_tile)
  end
  local object = objects.read(self.source, node, templates[file])
  self:count_item(node, object)
  return object
end

return Reader
