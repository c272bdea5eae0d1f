-- The objects of an object layer, or of a tile's collision shapes.
local gids = require("resman.formats.map.gids")
local properties = require("resman.formats.tiled.properties")

---@class resman.MapObject
---@field id integer|string
---@field name string
---@field type string
---@field shape "rectangle"|"ellipse"|"capsule"|"point"|"polygon"|"polyline"|"text"|"tile"
---@field x number
---@field y number
---@field w number
---@field h number
---@field rotation number degrees, clockwise
---@field visible boolean
---@field opacity number
---@field points? { x: number, y: number }[] from `x`, `y`
---@field gid? integer
---@field flip_x? boolean
---@field flip_y? boolean
---@field text? table
---@field properties table<string, any>

local objects = {}

-- A plain object has just the fields that were released, so the usual opacity is not among them.
local WITH_DEFAULTS = { __index = { opacity = 1 } }

local PLAIN =
  { name = "", type = "", shape = "rectangle", w = 0, h = 0, rotation = 0, visible = true }

---@param source resman.TiledSource
---@param node table
---@return table
local function read_text(source, node)
  return {
    text = source:string(node, "text", ""),
    font = source:string(node, "fontfamily", "sans-serif"),
    size = source:number(node, "pixelsize", 16),
    color = source:color(node, "color", { 0, 0, 0, 255 }),
    wrap = source:boolean(node, "wrap", false),
    bold = source:boolean(node, "bold", false),
    italic = source:boolean(node, "italic", false),
    underline = source:boolean(node, "underline", false),
    strikeout = source:boolean(node, "strikeout", false),
    kerning = source:boolean(node, "kerning", true),
    halign = source:string(node, "halign", "left"),
    valign = source:string(node, "valign", "top"),
  }
end

---@param source resman.TiledSource
---@param node table
---@param object resman.MapObject
local function read_shape(source, node, object)
  for _, shape in ipairs({ "ellipse", "capsule", "point" }) do
    if source:boolean(node, shape, false) then
      object.shape = shape
    end
  end
  for _, shape in ipairs({ "polygon", "polyline" }) do
    if source.has(node, shape) then
      object.shape, object.points = shape, {}
      for i, point in ipairs(source:list(node, shape)) do
        object.points[i] = { x = source:number(point, "x"), y = source:number(point, "y") }
      end
    end
  end
  if source.has(node, "text") then
    object.shape, object.text = "text", read_text(source, source:table(node, "text"))
  end
  local cell = source:gid(node, "gid", 0)
  if cell ~= 0 then
    object.shape, object.gid, object.flip_x, object.flip_y = "tile", gids.split(cell)
  end
end

---Tiled takes an empty name or class, and a size of 0, as not set.
---@generic T
---@param own T
---@param inherited T
---@return T
local function unless_empty(own, inherited)
  return (own == "" or own == 0) and inherited or own
end

---@param source resman.TiledSource
---@param node table
---@param template? resman.MapObject gives what the node leaves out
---@return resman.MapObject
function objects.read(source, node, template)
  local base = template or PLAIN --[[@as resman.MapObject]]
  local object = {
    id = source:count(node, "id", 0),
    name = unless_empty(source:string(node, "name", ""), base.name),
    type = unless_empty(source:class(node), base.type),
    x = source:number(node, "x", 0),
    y = source:number(node, "y", 0),
    w = unless_empty(source:number(node, "width", 0), base.w),
    h = unless_empty(source:number(node, "height", 0), base.h),
    rotation = source:number(node, "rotation", base.rotation),
    visible = source:boolean(node, "visible", base.visible),
    opacity = source:number(node, "opacity", rawget(base, "opacity") or false) or nil,
    properties = properties.read(source, node, base.properties),
  }
  read_shape(source, node, object)
  if not object.shape then
    object.shape, object.points, object.text = base.shape, base.points, base.text
    object.gid, object.flip_x, object.flip_y = base.gid, base.flip_x, base.flip_y
  end
  object.opacity = object.opacity ~= 1 and object.opacity or nil
  return setmetatable(object, WITH_DEFAULTS)
end

---An object that shows a tile has that tile's type, size and properties, unless it has its own.
---@param object resman.MapObject
---@param tile resman.MapTile
function objects.inherit(object, tile)
  object.type = unless_empty(object.type, tile.details.type)
  object.w, object.h = unless_empty(object.w, tile.still.w), unless_empty(object.h, tile.still.h)
  for name, value in pairs(tile.details.properties) do
    if object.properties[name] == nil then
      object.properties[name] = value
    end
  end
end

return objects
