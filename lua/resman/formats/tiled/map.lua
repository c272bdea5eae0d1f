-- Reads a map: its tilesets, its layers and the templates of its objects.
local Source = require("resman.formats.tiled.source")
local objects = require("resman.formats.tiled.objects")
local properties = require("resman.formats.tiled.properties")
local tile_data = require("resman.formats.tiled.tile_data")
local tilesets = require("resman.formats.tiled.tileset")
local value = require("resman.formats.tiled.value")
local warn_of_unknown_tiles = require("resman.formats.tiled.unknown_tiles")

---One map while it is read.
---@class resman.MapReading
---@field source resman.TiledSource
---@field map resman.Map
---@field external table<table, string> the file of each entry of `map.tilesets` that has one
---@field templates table<string, resman.MapObject> by file
---@field pending resman.PendingLayer[]
---@field objects resman.MapObject[] of all layers
---@field nodes table<resman.MapObject, table> that those were read from
---@field bytes number what all but the cells take

local maps = {}

local ORIENTATIONS = { "orthogonal", "isometric", "staggered", "hexagonal" }
local RENDER_ORDERS = { "right-down", "right-up", "left-down", "left-up" }
local KINDS = { tilelayer = "tile", objectgroup = "object", imagelayer = "image", group = "group" }

-- Roughly what Lua takes for a layer or an object, and for each of its properties.
local ITEM_BYTES, PROPERTY_BYTES = 600, 40

---Templates let a small file ask for any number of properties, so this too has a limit.
---@param reading resman.MapReading
---@param node table
---@param item resman.MapLayer|resman.MapObject
local function account_for(reading, node, item)
  reading.bytes = reading.bytes + ITEM_BYTES
  for _ in pairs(item.properties) do
    reading.bytes = reading.bytes + PROPERTY_BYTES
  end
  reading.source:check_size(node, reading.bytes, "the layers and objects")
  reading.source.ctx:yield()
end

---@param reading resman.MapReading
local function request_tilesets(reading)
  local source, list = reading.source, reading.map.tilesets
  for i, node in ipairs(source:list(source.root, "tilesets")) do
    local file = source:path(node, "source")
    list[i] = { first_gid = source:size(node, "firstgid") }
    if file then
      source.ctx:request("tileset", file)
      reading.external[list[i]] = file
    else
      list[i].tileset = tilesets.read(source, node)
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

---@param reading resman.MapReading
---@param file string
---@return resman.MapObject
local function read_template(reading, file)
  local source = Source.open(reading.source.ctx, file, "template")
  local root = source.root
  local node = source:table(root, "object", source:list(root, "objects")[1])
  local object = objects.read(source, node)
  if object.gid then
    local set = source:table(root, "tileset", source:list(root, "tilesets")[1])
    local tileset_file = source:path(set, "source") or source:reject(set, "source", "a path")
    local id = object.gid - source:size(set, "firstgid")
    if id < 0 then
      source:reject(node, "gid", "a tile of the template's tileset")
    end
    object.gid = first_gid_of(reading, tileset_file) + id
  end
  return object
end

---@param reading resman.MapReading
---@param node table
---@return resman.MapObject
local function read_object(reading, node)
  local source, templates = reading.source, reading.templates
  local file = source:path(node, "template")
  if file and not templates[file] then
    templates[file] = read_template(reading, file)
  end
  local object = objects.read(source, node, templates[file])
  table.insert(reading.objects, object)
  reading.nodes[object] = node
  account_for(reading, node, object)
  return object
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
      offset_x = source:number(node, "offsetx", 0),
      offset_y = source:number(node, "offsety", 0),
      parallax_x = source:number(node, "parallaxx", 1),
      parallax_y = source:number(node, "parallaxy", 1),
      properties = properties.read(source, node),
      objects = {},
      _group = group,
    }, value.layer_meta)
    read_content[layers[i].kind](reading, node, layers[i])
    account_for(reading, node, layers[i])
  end
  return layers
end

function read_content.tile(reading, node, layer)
  local chunks = tile_data.chunks(reading.source, node, reading.map)
  table.insert(reading.pending, { layer = layer, node = node, chunks = chunks })
  layer._is_hexagonal = reading.map.orientation == "hexagonal" or nil
end

function read_content.object(reading, node, layer)
  layer.draw_order = reading.source:choice(node, "draworder", { "topdown", "index" })
  for i, object in ipairs(reading.source:list(node, "objects")) do
    layer.objects[i] = read_object(reading, object)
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

---An object that shows a tile has that tile's type and size, unless it has its own.
---@param reading resman.MapReading
local function complete_tile_objects(reading)
  for _, object in ipairs(reading.objects) do
    local tile = object.gid and value.tile(reading.map, object.gid)
    if tile then
      local frame = tile.frames[1] or object
      object.type = object.type == "" and tile.details.type or object.type
      object.w = object.w == 0 and frame.w or object.w
      object.h = object.h == 0 and frame.h or object.h
      reading.source.ctx:yield()
    end
  end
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
    orientation = source:choice(root, "orientation", ORIENTATIONS),
    render_order = source:choice(root, "renderorder", RENDER_ORDERS),
    infinite = source:boolean(root, "infinite", false),
    stagger_axis = source:choice(root, "staggeraxis", { "y", "x" }),
    stagger_index = source:choice(root, "staggerindex", { "odd", "even" }),
    hex_side = source:count(root, "hexsidelength", 0),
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
---@return resman.Map
function maps.load(ctx, name)
  local source = Source.open(ctx, name, "map")
  local map = read_header(source)
  local reading = {
    source = source,
    map = map,
    external = {},
    templates = {},
    pending = {},
    objects = {},
    nodes = {},
    bytes = ITEM_BYTES,
  }
  request_tilesets(reading)
  map.layers = read_layers(reading, source.root)
  local bytes = tile_data.decode(source, reading.pending)
  await_tilesets(reading)
  for _, entry in ipairs(map.tilesets) do
    await_images(ctx, entry.tileset)
  end
  complete_tile_objects(reading)
  warn_of_unknown_tiles(reading)
  ctx:size(bytes + reading.bytes)
  return map
end

return maps
