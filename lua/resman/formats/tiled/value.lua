-- What a loaded map and its layers can do.
local cells = require("resman.formats.tiled.cells")
local check = require("resman.support.check")
local gids = require("resman.formats.tiled.gids")

---@class resman.MapLayer
---@field id integer
---@field name string
---@field class string
---@field kind "tile"|"object"|"image"|"group"
---@field visible boolean
---@field opacity number
---@field tint? integer[]
---@field offset_x number
---@field offset_y number
---@field parallax_x number
---@field parallax_y number
---@field properties table<string, any>
---@field objects resman.MapObject[]
---@field x integer these four bound a tile layer's cells
---@field y integer
---@field width integer
---@field height integer
---@field draw_order? string of an object layer
---@field image? any of an image layer
---@field repeat_x? boolean
---@field repeat_y? boolean
---@field layers? resman.MapLayer[] of a group
---@field _group? resman.MapLayer that it is in
---@field _cells? resman.Cells
---@field _is_hexagonal? boolean
local Layer = {}

---@class resman.Map
---@field width integer
---@field height integer
---@field tile_width integer
---@field tile_height integer
---@field orientation "orthogonal"|"isometric"|"staggered"|"hexagonal"
---@field render_order string
---@field infinite boolean
---@field stagger_axis "x"|"y"
---@field stagger_index "odd"|"even"
---@field hex_side integer
---@field parallax_x number
---@field parallax_y number
---@field background? integer[]
---@field class string
---@field properties table<string, any>
---@field layers resman.MapLayer[]
---@field tilesets { first_gid: integer, tileset: resman.Tileset }[] by rising `first_gid`
---@field _tiles table<integer, resman.MapTile> by gid, made on first use
local Map = {}

---A tile as one map shows it.
---@class resman.MapTile
---@field tileset resman.Tileset
---@field details resman.Tile
---@field frames (resman.Frame|false)[] one, unless it is animated
---@field ends number[] when each step of the animation ends, in milliseconds

local value = {
  map_meta = { __index = Map, __metatable = "a map" },
  layer_meta = { __index = Layer, __metatable = "a layer" },
}

---@param x number
---@param y number
---@return integer gid 0 where there is no tile
---@return boolean horizontal
---@return boolean vertical
---@return boolean diagonal
---@return boolean? turned only on a hexagonal map
function Layer:get(x, y)
  if not self._cells then
    check.misuse("the layer '%s' is of kind %s, and has no tiles", self.name, self.kind)
  end
  check.number(x, "x")
  check.number(y, "y")
  local gid, horizontal, vertical, diagonal, turned =
    gids.split(cells.get(self._cells, math.floor(x), math.floor(y)))
  if self._is_hexagonal then
    return gid, horizontal, vertical, diagonal, turned
  end
  return gid, horizontal, vertical, diagonal
end

---@param layers resman.MapLayer[]
---@param name string
---@return resman.MapLayer?
local function find_layer(layers, name)
  for _, layer in ipairs(layers) do
    local found = layer.name == name and layer or layer.layers and find_layer(layer.layers, name)
    if found then
      return found
    end
  end
end

---The first layer of that name, in a group or not.
---@param name string
---@return resman.MapLayer?
function Map:layer(name)
  check.string(name, "the layer's name")
  return find_layer(self.layers, name)
end

---@param tileset resman.Tileset
---@param id integer
---@return boolean
function value.has_tile(tileset, id)
  local tile = tileset.tiles[id]
  return tile ~= nil and tile.image ~= nil or tileset.imageset ~= nil and id < #tileset.imageset
end

---Placed for the top-left corner of a cell, on whose bottom it stands.
---@param map resman.Map
---@param tileset resman.Tileset
---@param id integer
---@return resman.Frame|false
local function make_frame(map, tileset, id)
  if not value.has_tile(tileset, id) then
    return false
  end
  local tile = tileset.tiles[id]
  local frame
  if tile and tile.image then
    local width, height = tile.image:size()
    frame = { image = tile.image, x = tile.x, y = tile.y, duration = 0, flip_x = false }
    frame.w = math.max(0, math.min(tile.w or width, width - tile.x))
    frame.h = math.max(0, math.min(tile.h or height, height - tile.y))
  else
    frame = tileset.imageset:frame(id + 1)
  end
  frame.ox, frame.oy = tileset.offset_x, tileset.offset_y + map.tile_height - frame.h
  return frame
end

---The tileset that a gid would be in, and its id there.
---@param map resman.Map
---@param gid integer
---@return resman.Tileset? tileset
---@return integer id
function value.find_tileset(map, gid)
  local low, high = 0, #map.tilesets
  while low < high do
    local middle = math.ceil((low + high) / 2)
    if map.tilesets[middle].first_gid <= gid then
      low = middle
    else
      high = middle - 1
    end
  end
  local entry = map.tilesets[low]
  return entry and entry.tileset, entry and gid - entry.first_gid or 0
end

---@param map resman.Map
---@param gid integer
---@return resman.MapTile?
function value.tile(map, gid)
  local known = map._tiles[gid]
  if known then
    return known
  end
  local tileset, id = value.find_tileset(map, gid)
  local still = tileset and make_frame(map, tileset, id)
  if not (tileset and still) then
    return nil
  end
  local details = tileset.tiles[id] or { type = "", properties = {}, objects = {} }
  ---@type resman.MapTile
  local tile = { tileset = tileset, details = details, frames = { still }, ends = {} }
  for i, step in ipairs(details.animation or {}) do
    local frame = make_frame(map, tileset, step.id)
    if frame then
      frame.duration = step.duration
    end
    tile.frames[i] = frame
    tile.ends[i] = (tile.ends[i - 1] or 0) + math.floor(step.duration * 1000 + 0.5)
  end
  map._tiles[gid] = tile
  return tile
end

---@param tile resman.MapTile
---@param time number seconds
---@return resman.Frame?
function value.frame(tile, time)
  local ends, step = tile.ends, 1
  local length = ends[#ends] or 0
  if length > 0 then
    -- A time that was meant to be a step's start may have been rounded to just below it.
    local now = (time * 1000 + 1e-6) % length
    while step < #ends and ends[step] <= now do
      step = step + 1
    end
  end
  return tile.frames[step] or nil
end

---Nothing if no tileset has that tile, as for 0.
---@param gid integer
---@param time? number seconds, for an animated tile
---@return resman.Frame? frame
---@return table<string, any>? properties
---@return resman.Tile? details
function Map:tile(gid, time)
  check.integer(gid, "the gid", 0, 0xffffffff)
  check.number(time or 0, "the time")
  local tile = value.tile(self, gid % gids.FLAGS)
  if not tile then
    return nil
  end
  return value.frame(tile, time or 0), tile.details.properties, tile.details
end

check.guard_methods(Map, value.map_meta.__metatable, "a map", "map")
check.guard_methods(Layer, value.layer_meta.__metatable, "a layer", "layer")

return value
