-- Tilesets, in a file of their own or inside a map. Reading one only requests its images, so that
-- those of a whole map load side by side.
local ObjectReader = require("resman.formats.tiled.object_reader")
local Source = require("resman.formats.tiled.source")
local properties = require("resman.formats.tiled.properties")

---What a tileset says about one tile.
---@class resman.Tile
---@field type string
---@field properties table<string, any>
---@field objects resman.MapObject[] its collision shapes
---@field animation? { id: integer, duration: number }[]
---@field data? string from LDtk
---@field image? any in a collection of images
---@field x? integer these four choose a part of `image`
---@field y? integer
---@field w? integer
---@field h? integer

---@class resman.Tileset
---@field name string
---@field class string
---@field tile_width integer
---@field tile_height integer
---@field offset_x number
---@field offset_y number
---@field object_alignment string
---@field render_size "tile"|"grid"
---@field fill_mode "stretch"|"preserve-aspect-fit"
---@field properties table<string, any>
---@field imageset? any unless it is a collection of images
---@field tiles table<integer, resman.Tile> by id, from 0; only those that the file mentions
---@field image? any LDtk's have this and the next four in place of `imageset`
---@field columns? integer
---@field count? integer
---@field margin? integer
---@field spacing? integer
---@field _is_built_in? boolean its pictures are inside the editor, so it draws nothing

local tilesets = {}

---Like Tiled, this also knows the properties that The Mana World used before tiles could be
---animated. Their delays are in hundredths of a second.
---@param source resman.TiledSource
---@param node table
---@param values table<string, any> the tile's properties
---@return { id: integer, duration: number }[]?
local function read_animation(source, node, values)
  local steps = {}
  for i, step in ipairs(source:list(node, "animation")) do
    steps[i] =
      { id = source:count(step, "tileid"), duration = source:count(step, "duration") / 1000 }
  end
  local legacy = not steps[1] and setmetatable({ line = node.line or false }, { __index = values })
  while legacy and legacy["animation-frame" .. #steps] and legacy["animation-delay" .. #steps] do
    steps[#steps + 1] = {
      id = source:count(legacy, "animation-frame" .. #steps),
      duration = source:count(legacy, "animation-delay" .. #steps) / 100,
    }
  end
  return steps[1] and steps
end

---@param source resman.TiledSource
---@param node table
---@param reader resman.ObjectReader
---@return resman.Tile
local function read_tile(source, node, reader)
  local tile = { type = source:class(node), properties = properties.read(source, node) }
  tile.objects = {}
  for i, shape in ipairs(source:list(source:table(node, "objectgroup", {}), "objects")) do
    tile.objects[i] = reader:read(shape)
  end
  tile.animation = read_animation(source, node, tile.properties)
  local image = source:image(node)
  if image then
    tile.image = source.ctx:request("image", image)
    tile.x, tile.y = source:count(node, "x", 0), source:count(node, "y", 0)
    tile.w = source:count(node, "width", false) or nil
    tile.h = source:count(node, "height", false) or nil
  end
  return tile
end

---Before Tiled 1.2, JSON kept tiles by id, and their properties in two more such objects.
---@param source resman.TiledSource
---@param node table
---@return table[]
local function tile_nodes(source, node)
  local by_id = source:table(node, "tiles", {})
  if by_id[1] ~= nil then
    return source:list(node, "tiles")
  end
  local types, nodes = source:table(node, "tilepropertytypes", {}), {}
  for id, values in pairs(source:table(node, "tileproperties", {})) do
    by_id[id] = source:table(by_id, id, {})
    by_id[id].properties, by_id[id].propertytypes = values, types[id]
  end
  for id in pairs(by_id) do
    nodes[#nodes + 1] = source:table(by_id, id)
    nodes[#nodes].id = id
  end
  return nodes
end

---@param source resman.TiledSource
---@param node table
---@param reader resman.ObjectReader
---@return resman.Tileset
function tilesets.read(source, node, reader)
  local image, offset = source:image(node), source:table(node, "tileoffset", {})
  local read_side = image and source.size or source.count
  local tileset = {
    name = source:string(node, "name", ""),
    class = source:string(node, "class", ""),
    tile_width = read_side(source, node, "tilewidth"),
    tile_height = read_side(source, node, "tileheight"),
    offset_x = source:number(offset, "x", 0),
    offset_y = source:number(offset, "y", 0),
    object_alignment = source:string(node, "objectalignment", "unspecified"),
    render_size = source:choice(node, "tilerendersize", { "tile", "grid" }),
    fill_mode = source:choice(node, "fillmode", { "stretch", "preserve-aspect-fit" }),
    properties = properties.read(source, node),
    tiles = {},
    _is_built_in = source:is_built_in(node, "image") or nil,
  }
  tileset.imageset = image
    and source.ctx:request("imageset", image, {
      width = tileset.tile_width,
      height = tileset.tile_height,
      margin = source:count(node, "margin", 0),
      spacing = source:count(node, "spacing", 0),
    })
  for _, tile in ipairs(tile_nodes(source, node)) do
    tileset.tiles[source:count(tile, "id")] = read_tile(source, tile, reader)
    source.ctx:yield()
  end
  return tileset
end

---Stands in for a tileset whose file is inside the editor.
---@param source resman.TiledSource
---@return resman.Tileset
function tilesets.built_in(source)
  local node = { tilewidth = 0, tileheight = 0, image = ":/" }
  return tilesets.read(source, node, ObjectReader.new(source))
end

---@param ctx resman.Context
---@param name string
---@param rm resman.Manager
---@return resman.Tileset
function tilesets.load(ctx, name, rm)
  local source = Source.open(ctx, name, "tileset", rm)
  return tilesets.read(source, source.root, ObjectReader.new(source))
end

return tilesets
