-- What a loaded map can do, whichever editor made it.
local check = require("resman.support.check")
local gids = require("resman.formats.map.gids")

---@class resman.Map
---@field width integer
---@field height integer
---@field tile_width integer
---@field tile_height integer
---@field orientation "orthogonal"|"isometric"|"staggered"|"hexagonal"|"oblique"
---@field render_order string
---@field infinite boolean
---@field stagger_axis "x"|"y"
---@field stagger_index "odd"|"even"
---@field hex_side integer
---@field skew_x integer
---@field skew_y integer
---@field parallax_x number
---@field parallax_y number
---@field background? integer[]
---@field class string
---@field properties table<string, any>
---@field layers resman.MapLayer[]
---@field tilesets { first_gid: integer, tileset: resman.Tileset }[] by rising `first_gid`
---@field level? resman.Level from LDtk, where nothing is drawn outside its size
---@field _tiles table<integer, resman.MapTile> by gid, made on first use
local Map = {}

---A tile as one map shows it.
---@class resman.MapTile
---@field tileset resman.Tileset
---@field details resman.Tile
---@field still resman.Frame its own picture, which an animation need not show
---@field frames (resman.Frame|false)[] one, unless it is animated
---@field ends number[] when each step of the animation ends, in milliseconds
---@field stops? boolean at its last step

local value = { map_meta = { __index = Map, __metatable = "a map" } }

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

---LDtk counts the tiles that the image's edge cuts off too, so its sheets are no imagesets.
---@param tileset resman.Tileset
---@param id integer
---@return resman.Frame|false
local function cut_from_sheet(tileset, id)
  local size, width, height = tileset.tile_width, tileset.image:size()
  local x = tileset.margin + id % tileset.columns * (size + tileset.spacing)
  local y = tileset.margin + math.floor(id / tileset.columns) * (size + tileset.spacing)
  local frame = { image = tileset.image, x = x, y = y, ox = 0, oy = 0, duration = 0 }
  frame.w, frame.h, frame.flip_x = math.min(size, width - x), math.min(size, height - y), false
  return id < tileset.count and frame.w > 0 and frame.h > 0 and frame
end

---@param tileset resman.Tileset
---@param id integer
---@return boolean
function value.has_tile(tileset, id)
  if tileset.image then
    return cut_from_sheet(tileset, id) ~= false
  end
  local tile = tileset.tiles[id]
  return tile ~= nil and tile.image ~= nil or tileset.imageset ~= nil and id < #tileset.imageset
end

---Placed for the top-left corner of a cell, on whose bottom it stands.
---@param map resman.Map
---@param tileset resman.Tileset
---@param id integer
---@return resman.Frame|false
local function make_frame(map, tileset, id)
  if tileset.image then
    return cut_from_sheet(tileset, id)
  elseif not value.has_tile(tileset, id) then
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
  local tile =
    { tileset = tileset, details = details, still = still, frames = { still }, ends = {} }
  for i, step in ipairs(details.animation or {}) do
    local frame = make_frame(map, tileset, step.id)
    if frame then
      frame.duration = step.duration
    end
    tile.frames[i] = frame
    tile.ends[i] = (tile.ends[i - 1] or 0) + math.floor(step.duration * 1000 + 0.5)
    if step.duration == 0 then -- as in Tiled
      tile.stops = true
      break
    end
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
    local now = time * 1000 + 1e-6
    now = tile.stops and now or now % length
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

return value
