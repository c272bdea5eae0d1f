-- Reads a map: its tilesets, its layers and the templates of its objects.
local ObjectReader = require("resman.formats.tiled.object_reader")
local Source = require("resman.formats.tiled.source")
local layer_meta = require("resman.formats.map.layer")
local objects = require("resman.formats.tiled.objects")
local properties = require("resman.formats.tiled.properties")
local tile_data = require("resman.formats.tiled.tile_data")
local tilesets = require("resman.formats.tiled.tileset")
local value = require("resman.formats.map.value")
local warn_of_unknown_tiles = require("resman.formats.tiled.unknown_tiles")

---One map while it is read.
---@class resman.MapReading
---@field source resman.TiledSource
---@field map resman.Map
---@field external table<table, string> the file of each entry of `map.tilesets` that has one
---@field reader resman.ObjectReader
---@field place_tile resman.TilePlacer
---@field pending resman.PendingLayer[]
---@field objects resman.MapObject[] of all layers
---@field nodes table<resman.MapObject, table> that those were read from

local maps = {}

local ORIENTATIONS = { "orthogonal", "isometric", "staggered", "hexagonal" }
local RENDER_ORDERS = { "right-down", "right-up", "left-down", "left-up" }
local KINDS = { tilelayer = "tile", objectgroup = "object", imagelayer = "image", group = "group" }

---A Lua export names the tileset's own file and its export, and a game may ship either. Older
---exports have the whole tileset as well.
---@param source resman.TiledSource
---@param node table
---@return string key of the field that names the tileset's file, if it has one
local function file_key(source, node)
  if not source.has(node, "filename") or source.has(node, "tilewidth") then
    return "source"
  end
  local is_exported = source.has(node, "exportfilename")
    and not source:leads_to_file(node, "filename")
  return is_exported and "exportfilename" or "filename"
end

---@param reading resman.MapReading
local function request_tilesets(reading)
  local source, list = reading.source, reading.map.tilesets
  for i, node in ipairs(source:list(source.root, "tilesets")) do
    local key = file_key(source, node)
    local is_built_in = source:is_built_in(node, key)
    local file = not is_built_in and source:path(node, key)
    list[i] = { first_gid = source:size(node, "firstgid") }
    if file then
      source.ctx:request("tileset", file)
      reading.external[list[i]] = file
    else
      list[i].tileset = is_built_in and tilesets.built_in(source)
        or tilesets.read(source, node, reading.reader)
    end
    source.ctx:yield()
  end
  table.sort(list, function(a, b)
    return a.first_gid < b.first_gid
  end)
end

---@param reading resman.MapReading
local function await_tilesets(reading)
  for _, entry in ipairs(reading.map.tilesets) do
    local file = reading.external[entry]
    entry.tileset = entry.tileset or reading.source.ctx:get("tileset", file).value
  end
end

---Waits for the tileset's images, and returns how many gids it needs.
---@param ctx resman.Context
---@param tileset resman.Tileset
---@return integer
local function await_images(ctx, tileset)
  local set = tileset.imageset
  local count = set and #ctx:get("imageset", set.name, set.params) or 0
  for id, tile in pairs(tileset.tiles) do
    count = math.max(count, id + 1)
    if tile.image then
      ctx:get("image", tile.image.name)
    end
  end
  return count
end

---The first gid of the tileset in `file`, which is added to the map if only a template uses it.
---@param reading resman.MapReading
---@param file string
---@return integer
local function first_gid_of(reading, file)
  local ctx, list = reading.source.ctx, reading.map.tilesets
  local tileset = ctx:get("tileset", file).value
  await_tilesets(reading)
  for _, entry in ipairs(list) do
    if entry.tileset == tileset then
      return entry.first_gid
    end
  end
  local last = list[#list]
  local first_gid = last and last.first_gid + math.max(1, await_images(ctx, last.tileset)) or 1
  list[#list + 1] = { first_gid = first_gid, tileset = tileset }
  return first_gid
end

---What each kind of layer has besides the common fields.
---@type table<string, fun(reading: resman.MapReading, node: table, layer: resman.MapLayer)>
local read_content = {}

---@param reading resman.MapReading
---@param parent table the node of a map or group
---@param group? resman.MapLayer
---@return resman.MapLayer[]
local function read_layers(reading, parent, group)
  local source, layers = reading.source, {}
  for i, node in ipairs(source:list(parent, "layers")) do
    layers[i] = setmetatable({
      id = source:count(node, "id", 0),
      name = source:string(node, "name", ""),
      class = source:string(node, "class", ""),
      kind = KINDS[node.type] or source:reject(node, "type", "a kind of layer"),
      visible = source:boolean(node, "visible", true),
      opacity = source:number(node, "opacity", 1),
      tint = source:color(node, "tintcolor", false) or nil,
      blend_mode = source:string(node, "mode", "normal"),
      offset_x = source:number(node, "offsetx", 0),
      offset_y = source:number(node, "offsety", 0),
      parallax_x = source:number(node, "parallaxx", 1),
      parallax_y = source:number(node, "parallaxy", 1),
      properties = properties.read(source, node),
      objects = {},
      _group = group,
    }, layer_meta)
    read_content[layers[i].kind](reading, node, layers[i])
    reading.reader:count_item(node, layers[i])
  end
  return layers
end

function read_content.tile(reading, node, layer)
  local map = reading.map
  local chunks = tile_data.chunks(reading.source, node, map)
  table.insert(reading.pending, { layer = layer, node = node, chunks = chunks })
  layer.tile_width, layer.tile_height = map.tile_width, map.tile_height
  layer._is_hexagonal, layer._is_infinite = map.orientation == "hexagonal" or nil, map.infinite
end

function read_content.object(reading, node, layer)
  layer.draw_order = reading.source:choice(node, "draworder", { "topdown", "index" })
  for i, object_node in ipairs(reading.source:list(node, "objects")) do
    local object = reading.reader:read(object_node, reading.place_tile)
    layer.objects[i], reading.nodes[object] = object, object_node
    table.insert(reading.objects, object)
  end
end

function read_content.image(reading, node, layer)
  local source = reading.source
  local image = source:image(node)
  layer.image = image and source.ctx:request("image", image)
  layer.repeat_x = source:boolean(node, "repeatx", false)
  layer.repeat_y = source:boolean(node, "repeaty", false)
  -- Before Tiled 0.15 the offset was called x and y.
  layer.offset_x = source:number(node, "offsetx", source:number(node, "x", 0))
  layer.offset_y = source:number(node, "offsety", source:number(node, "y", 0))
end

function read_content.group(reading, node, layer)
  layer.layers = read_layers(reading, node, layer)
end

---@param reading resman.MapReading
local function complete_tile_objects(reading)
  for _, object in ipairs(reading.objects) do
    local tile = object.gid and value.tile(reading.map, object.gid)
    if tile then
      reading.reader:count(reading.nodes[object], tile.details.properties)
      objects.inherit(object, tile)
    end
  end
end

---Tiled has had oblique maps since 1.12. A file with neither a version nor a skew is not from it.
---@param source resman.TiledSource
---@return string
local function read_orientation(source)
  local root = source.root
  if root.orientation == "oblique" and (root.version or root.skewx or root.skewy) then
    return "oblique"
  end
  return source:choice(root, "orientation", ORIENTATIONS)
end

---@param source resman.TiledSource
---@return resman.Map
local function read_header(source)
  local root = source.root
  local map = setmetatable({
    width = source:count(root, "width"),
    height = source:count(root, "height"),
    tile_width = source:size(root, "tilewidth"),
    tile_height = source:size(root, "tileheight"),
    orientation = read_orientation(source),
    render_order = source:choice(root, "renderorder", RENDER_ORDERS),
    infinite = source:boolean(root, "infinite", false),
    stagger_axis = source:choice(root, "staggeraxis", { "y", "x" }),
    stagger_index = source:choice(root, "staggerindex", { "odd", "even" }),
    hex_side = source:count(root, "hexsidelength", 0),
    skew_x = source:integer(root, "skewx", 0),
    skew_y = source:integer(root, "skewy", 0),
    parallax_x = source:number(root, "parallaxoriginx", 0),
    parallax_y = source:number(root, "parallaxoriginy", 0),
    background = source:color(root, "backgroundcolor", false) or nil,
    class = source:string(root, "class", ""),
    properties = properties.read(source, root),
    tilesets = {},
    _tiles = {},
  }, value.map_meta)
  tile_data.check_limit(source, root, map.infinite and 0 or 1.0 * map.width * map.height)
  return map
end

---@param ctx resman.Context
---@param name string
---@param rm resman.Manager
---@return resman.Map
function maps.load(ctx, name, rm)
  local source = Source.open(ctx, name, "map", rm)
  local map = read_header(source)
  local reading =
    { source = source, map = map, external = {}, pending = {}, objects = {}, nodes = {} }
  reading.reader = ObjectReader.new(source)
  function reading.place_tile(file, id)
    return first_gid_of(reading, file) + id
  end
  request_tilesets(reading)
  map.layers = read_layers(reading, source.root)
  local bytes = tile_data.decode(source, reading.pending)
  await_tilesets(reading)
  for _, entry in ipairs(map.tilesets) do
    await_images(ctx, entry.tileset)
  end
  complete_tile_objects(reading)
  warn_of_unknown_tiles(reading)
  ctx:size(bytes + reading.reader.bytes)
  return map
end

return maps
