-- Makes a map's layers of an LDtk level's background image and of its contents.
local cells = require("resman.formats.map.cells")
local gids = require("resman.formats.map.gids")
local layer_meta = require("resman.formats.map.layer")
local read_entity = require("resman.formats.ldtk.entities")
local value = require("resman.formats.map.value")

---A part of an image, and the size that it is drawn at.
---@class resman.ImagePart
---@field x number
---@field y number
---@field w number
---@field h number
---@field scale_x number
---@field scale_y number

local NUMBERS_BETWEEN_PAUSES = 1024

local layers = {}

---@param fields_of_layer table
---@return resman.MapLayer
local function new_layer(fields_of_layer)
  local layer = {
    id = "",
    class = "",
    visible = true,
    opacity = 1,
    blend_mode = "normal",
    offset_x = 0,
    offset_y = 0,
    parallax_x = 1,
    parallax_y = 1,
    properties = {},
    objects = {},
  }
  for key, field in pairs(fields_of_layer) do
    layer[key] = field
  end
  return setmetatable(layer, layer_meta)
end

---@param source resman.MapSource
---@param node table a level
---@param reading resman.LevelReading
---@return resman.MapLayer?
function layers.background(source, node, reading)
  local file = reading.home:path(node, "bgRelPath")
  -- The editor saves no place for an image that it could not load, and shows none.
  local place = file and source:table(node, "__bgPos", false)
  if not place then
    return nil
  end
  local crop, scale = source:numbers(place, "cropRect", 4), source:numbers(place, "scale", 2)
  local corner, repeats = source:numbers(place, "topLeftPx", 2), node.bgPos == "Repeat"
  local part = { x = crop[1], y = crop[2], w = math.floor(crop[3]), h = math.floor(crop[4]) }
  part.scale_x, part.scale_y = scale[1], scale[2]
  if repeats then
    local level = reading.map.level --[[@as resman.Level]]
    part.scale_x, part.scale_y = 1, 1
    corner[1] = (level.width - part.w) * source:number(node, "bgPivotX", 0.5)
    corner[2] = (level.height - part.h) * source:number(node, "bgPivotY", 0.5)
  end
  return new_layer({
    name = "background",
    kind = "image",
    image = source.ctx:request("image", file),
    offset_x = corner[1],
    offset_y = corner[2],
    repeat_x = repeats,
    repeat_y = repeats,
    _part = part,
  })
end

---@param content resman.LdtkContent
---@param data string
---@return resman.Cells
local function as_cells(content, data)
  local chunk = { x = 0, y = 0, w = content.width, h = content.height, data = data }
  return cells.new({ data ~= "" and chunk or nil })
end

---Each cell gets the last of the tiles that are nearest to it.
---@param ctx resman.Context
---@param content resman.LdtkContent
---@param grid integer
---@return string data
local function top_tiles(ctx, content, grid)
  local list, width, top = content.placed.list, content.width, {}
  for at = 1, #list, 4 do
    local x, y = math.floor(list[at] / grid + 0.5), math.floor(list[at + 1] / grid + 0.5)
    if x >= 0 and x < width and y >= 0 then
      top[y * width + x + 1] = list[at + 2]
    end
    if at % NUMBERS_BETWEEN_PAUSES == 1 then
      ctx:yield()
    end
  end
  return cells.pack(ctx, top, width * content.height)
end

---@param source resman.MapSource
---@param content resman.LdtkContent
---@param reading resman.LevelReading
---@return resman.MapLayer
function layers.read(source, content, reading)
  local node, definition = content.node, content.definition
  local grid = source:size(node, "__gridSize")
  local layer = new_layer({
    id = source:string(node, "iid", ""),
    name = content.name,
    class = node.__type,
    kind = content.placed and "tile" or "object",
    visible = source:boolean(node, "visible", true),
    opacity = source:number(node, "__opacity", 1),
    offset_x = source:number(node, "__pxTotalOffsetX", 0),
    offset_y = source:number(node, "__pxTotalOffsetY", 0),
    parallax_x = definition.parallax_x,
    parallax_y = definition.parallax_y,
    tile_width = grid,
    tile_height = grid,
    _scale = definition.scale,
  })
  if not content.placed then
    layer.draw_order = "index"
    for i, entity in ipairs(source:list(node, "entityInstances")) do
      layer.objects[i] = read_entity(source:within("entity", i), entity, reading)
      source.ctx:yield()
    end
    return layer
  elseif content.tileset then
    reading.use(content.tileset, content.placed.list[1] ~= nil)
  end
  layer.x, layer.y, layer.width, layer.height = 0, 0, content.width, content.height
  layer._placed, layer._cells =
    content.placed, as_cells(content, top_tiles(source.ctx, content, grid))
  if content.values then
    layer._values, layer.value_names = as_cells(content, content.values), definition.value_names
  end
  return layer
end

---Waits for the layer's image, and warns of the first tile that it has become too small for.
---@param source resman.MapSource
---@param content resman.LdtkContent
---@param reading resman.LevelReading
function layers.check_tiles(source, content, reading)
  local list = content.tileset and content.tileset.path and content.placed.list or {}
  if list[1] then
    source.ctx:get("image", reading.use(content.tileset, true).image.name)
  end
  for at = 1, #list, 4 do
    if not value.tile(reading.map, list[at + 2] % gids.FLAGS) then
      local format = "the tile at %.14g, %.14g lies outside its tileset's image"
      return source:warn({}, format:format(list[at], list[at + 1]))
    elseif at % NUMBERS_BETWEEN_PAUSES == 1 then
      source.ctx:yield()
    end
  end
end

return layers
