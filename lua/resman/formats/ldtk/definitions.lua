-- What an LDtk project defines for all its levels: tilesets, layers and kinds of entity.
local fields = require("resman.formats.fields")
local gids = require("resman.formats.map.gids")

---@class resman.LdtkTileset
---@field first_gid integer the same in every level
---@field path? string of its image, from the project's file; the built-in icons have none
---@field shared table the fields of a resman.Tileset, but for `image`

---@class resman.LdtkLayer
---@field pivot_x number
---@field pivot_y number
---@field parallax_x number as a map's layer has it, so 1 is none
---@field parallax_y number
---@field scale? number
---@field value_names table<integer, string>

---@class resman.LdtkEntity
---@field mode string how its tile fills it
---@field opacity number of its tile
---@field borders integer[] top, right, bottom and left

---Each is by its uid.
---@class resman.LdtkDefinitions
---@field tilesets table<integer, resman.LdtkTileset>
---@field layers table<integer, resman.LdtkLayer>
---@field entities table<integer, resman.LdtkEntity>

---@param source resman.MapSource
---@param node table
---@return table<integer, resman.Tile>
local function read_tile_details(source, node)
  local tiles = {}
  local function details(id)
    source.ctx:yield()
    tiles[id] = tiles[id] or { type = "", properties = {}, objects = {} }
    return tiles[id]
  end
  for _, entry in ipairs(source:list(node, "customData")) do
    details(source:count(entry, "tileId")).data = source:string(entry, "data", "")
  end
  for _, entry in ipairs(source:list(node, "enumTags")) do
    local tag = source:string(entry, "enumValueId")
    for _, id in ipairs(source:table(entry, "tileIds", {})) do
      details(source:integer({ tileIds = id }, "tileIds")).properties[tag] = true
    end
  end
  return tiles
end

---@param source resman.MapSource
---@param node table
---@param first_gid integer
---@return resman.LdtkTileset
local function read_tileset(source, node, first_gid)
  local size = source:size(node, "tileGridSize")
  local margin, spacing = source:count(node, "padding", 0), source:count(node, "spacing", 0)
  local function count_along(key)
    return math.max(1, math.ceil((source:count(node, key) - 2 * margin) / (size + spacing)))
  end
  local columns, path = count_along("pxWid"), source:string(node, "relPath", "")
  local count = columns * count_along("pxHei")
  fields.within_limit(source.ctx, "cells", count, source:place({}):sub(1, -3))
  if first_gid + count > gids.FLAGS then
    source:fail(node, "the project has more tiles than a gid can count")
  end
  return {
    first_gid = first_gid,
    path = path ~= "" and not source.has(node, "embedAtlas") and path or nil,
    shared = {
      name = source:string(node, "identifier", ""),
      class = "",
      properties = {},
      tile_width = size,
      tile_height = size,
      offset_x = 0,
      offset_y = 0,
      object_alignment = "topleft",
      render_size = "tile",
      fill_mode = "stretch",
      columns = columns,
      count = count,
      margin = margin,
      spacing = spacing,
      tiles = read_tile_details(source, node),
    },
  }
end

---@param source resman.MapSource
---@param node table
---@return resman.LdtkLayer
local function read_layer(source, node)
  local layer = {
    pivot_x = source:number(node, "tilePivotX", 0),
    pivot_y = source:number(node, "tilePivotY", 0),
    parallax_x = 1 - source:number(node, "parallaxFactorX", 0),
    parallax_y = 1 - source:number(node, "parallaxFactorY", 0),
    value_names = {},
  }
  layer.scale = source:boolean(node, "parallaxScaling", true) and math.max(0.01, layer.parallax_x)
    or nil
  for i, value in ipairs(source:list(node, "intGridValues")) do
    layer.value_names[source:count(value, "value", i)] = source:string(value, "identifier", false)
      or nil
  end
  return layer
end

---@param source resman.MapSource
---@param node table
---@return resman.LdtkEntity
local function read_entity(source, node)
  local given, borders = source:table(node, "nineSliceBorders", {}), {}
  for i = 1, 4 do
    borders[i] = source:count({ nineSliceBorders = given[i] }, "nineSliceBorders", 0)
  end
  return {
    mode = source:string(node, "tileRenderMode", "FitInside"),
    opacity = source:number(node, "tileOpacity", 1),
    borders = borders,
  }
end

---@param source resman.MapSource
---@param defs table
---@return resman.LdtkDefinitions
return function(source, defs)
  local function read_each(key, kind, read)
    local by_uid = {}
    for i, node in ipairs(source:list(defs, key)) do
      local inner = source:within(kind, source:string(node, "identifier", i))
      by_uid[inner:integer(node, "uid")] = read(inner, node)
      source.ctx:yield()
    end
    return by_uid
  end
  local next_gid = 1
  return {
    tilesets = read_each("tilesets", "tileset", function(inner, node)
      local tileset = read_tileset(inner, node, next_gid)
      next_gid = next_gid + tileset.shared.count
      return tileset
    end),
    layers = read_each("layers", "the definition of layer", read_layer),
    entities = read_each("entities", "the definition of entity", read_entity),
  }
end
