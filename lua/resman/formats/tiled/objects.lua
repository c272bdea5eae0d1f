-- The objects of an object layer, or of a tile's collision shapes.
local gids = require("resman.formats.tiled.gids")
local properties = require("resman.formats.tiled.properties")

---@class resman.MapObject
---@field id integer
---@field name string
---@field type string
---@field shape "rectangle"|"ellipse"|"capsule"|"point"|"polygon"|"polyline"|"text"|"tile"
---@field x number
---@field y number
---@field w number
---@field h number
---@field rotation number degrees, clockwise
---@field visible boolean
---@field points? { x: number, y: number }[] from `x`, `y`
---@field gid? integer
---@field flip_x? boolean
---@field flip_y? boolean
---@field text? table
---@field properties table<string, any>

local objects = {}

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

---@param source resman.TiledSource
---@param node table
---@param template? resman.MapObject gives what the node leaves out
---@return resman.MapObject
function objects.read(source, node, template)
  local base = template or PLAIN --[[@as resman.MapObject]]
  local object = {
    id = source:count(node, "id", 0),
    name = source:string(node, "name", base.name),
    type = source:class(node, base.type),
    shape = base.shape,
    x = source:number(node, "x", 0),
    y = source:number(node, "y", 0),
    w = source:number(node, "width", base.w),
    h = source:number(node, "height", base.h),
    rotation = source:number(node, "rotation", base.rotation),
    visible = source:boolean(node, "visible", base.visible),
    properties = properties.read(source, node, base.properties),
  }
  object.points, object.text = base.points, base.text
  object.gid, object.flip_x, object.flip_y = base.gid, base.flip_x, base.flip_y
  read_shape(source, node, object)
  return object
end

return objects
