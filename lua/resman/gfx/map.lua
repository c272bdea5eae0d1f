-- `gfx.draw_map`, `gfx.draw_layer` and `gfx.draw_objects`, for any painter: a back end's, or that
-- of map_image.lua.
local Brush = require("resman.gfx.map_brush")
local check = require("resman.support.check")
local object_drawer = require("resman.gfx.map_objects")
local placed_drawer = require("resman.gfx.map_placed")
local tile_drawer = require("resman.gfx.map_tiles")

---@class resman.Painter
---@field has_no_camera? boolean so there is no parallax

---How the layer that is being drawn is placed and tinted.
---@class resman.Scene
---@field map resman.Map
---@field time number
---@field x number where the layer's origin goes
---@field y number
---@field scale number
---@field r number
---@field g number
---@field b number
---@field a number

local HUGE = math.huge
local WHOLE_MAP = {} -- in place of a layer
local WHITE = { 255, 255, 255, 255 }

---@param map any a handle or its value
---@return resman.Map
local function value_of(map)
  local value = getmetatable(map) == "a handle" and map.value or map
  if getmetatable(value) == "a world" then
    check.misuse('the map must be a map, got a world; rm:get("map", name) gives a level of it')
  elseif getmetatable(value) ~= "a map" then
    check.misuse("the map must be a map or a handle of one, got %s", tostring(map))
  end
  return value
end

---@param map resman.Map
---@param layer any a layer, its name, or its number in `map.layers`
---@return resman.MapLayer
local function layer_of(map, layer)
  local found = type(layer) == "string" and map:layer(layer) or map.layers[layer] or layer
  if getmetatable(found) ~= "a layer" then
    check.misuse("the map has no layer '%s'", tostring(layer))
  end
  return found
end

---@param number any
---@param what string
---@return any
local function optional(number, what)
  if number ~= nil then
    check.number(number, what)
  end
  return number
end

---@param painter resman.Painter
---@param brush resman.Brush
---@param scene resman.Scene
---@param layer resman.MapLayer
local function draw_image(painter, brush, scene, layer)
  local texture, part = painter.texture(layer.image), layer._part
  if not texture then
    return
  end
  local w, h = layer.image:size()
  if part then
    brush:dip(texture, part.x, part.y, part.w, part.h)
    w, h = part.w * part.scale_x, part.h * part.scale_y
  else
    brush:dip(texture, 0, 0, w, h)
  end
  brush:fill(scene.x, scene.y, w, h, layer.repeat_x, layer.repeat_y)
end

---Gives the scene the tint and the offset that a layer has with its groups.
---@param scene resman.Scene
---@param layer resman.MapLayer?
---@return number speed_x its parallax, with theirs
---@return number speed_y
local function combine(scene, layer)
  local r, g, b, a, x, y, speed_x, speed_y = 1, 1, 1, 1, 0, 0, 1, 1
  while layer do
    local tint = layer.tint or WHITE
    r, g, b = r * tint[1] / 255, g * tint[2] / 255, b * tint[3] / 255
    a = layer.visible and a * layer.opacity * tint[4] / 255 or 0
    x, y = x + layer.offset_x, y + layer.offset_y
    speed_x, speed_y = speed_x * layer.parallax_x, speed_y * layer.parallax_y
    layer = layer._group
  end
  scene.r, scene.g, scene.b, scene.a, scene.x, scene.y = r, g, b, math.min(a, 1), x, y
  return speed_x, speed_y
end

---Sets up the scene, the painter and the brush for a layer of a map that goes at `x`, `y`.
---@param painter resman.Painter
---@param brush resman.Brush
---@param scene resman.Scene
---@param layer resman.MapLayer
---@param x number
---@param y number
---@return boolean shows
local function enter(painter, brush, scene, layer, x, y)
  local map, scale, speed_x, speed_y = scene.map, 1, combine(scene, layer)
  if scene.a <= 0 then
    return false
  elseif not painter.has_no_camera then
    -- A layer that LDtk scales with its parallax shrinks towards the middle of the view.
    local left, top, right, bottom = painter.visible()
    x = x + (1 - speed_x) * ((left + right) / 2 - x - (layer._scale and 0 or map.parallax_x))
    y = y + (1 - speed_y) * ((top + bottom) / 2 - y - (layer._scale and 0 or map.parallax_y))
    scale = layer._scale or 1
  end
  scene.x, scene.y, scene.scale = x + scene.x * scale, y + scene.y * scale, scale
  painter.tint(scene.r, scene.g, scene.b, scene.a)
  if map.level then
    brush:confine(x, y, x + map.level.width * scale, y + map.level.height * scale)
  else
    brush:confine(-HUGE, -HUGE, HUGE, HUGE)
  end
  return true
end

---@param painter resman.Painter
return function(painter)
  local brush, scene = Brush.new(painter), {}
  local draw_tiles, draw_placed = tile_drawer(painter), placed_drawer(painter, brush, scene)
  local draw_objects = object_drawer(painter, brush, scene)

  ---@param layer resman.MapLayer
  local function draw_ground(layer, x, y, first_row, last_row)
    if not ((layer._cells or layer.image) and enter(painter, brush, scene, layer, x, y)) then
      return
    elseif layer.image then
      draw_image(painter, brush, scene, layer)
    elseif layer._placed then
      draw_placed(layer, first_row, last_row)
    else
      draw_tiles(scene.map, layer, scene.x, scene.y, scene.time, first_row, last_row)
    end
  end

  ---@param layer resman.MapLayer
  local function draw_things(layer, x, y)
    if layer.kind == "object" and enter(painter, brush, scene, layer, x, y) then
      draw_objects(layer)
    end
  end

  ---@param layer resman.MapLayer|resman.Map either may have `layers`
  local function descend(draw, layer, x, y, first_row, last_row)
    if not layer.layers then
      return draw(layer, x, y, first_row, last_row)
    end
    for _, member in ipairs(layer.layers) do
      descend(draw, member, x, y, first_row, last_row)
    end
  end

  local function draw_all(draw, map, layer, x, y, time, first_row, last_row)
    x, y, time = optional(x, "x") or 0, optional(y, "y") or 0, optional(time, "the time") or 0
    optional(first_row, "the first row")
    optional(last_row, "the last row")
    if not painter.is_loading(map) and layer ~= nil then
      map = value_of(map)
      layer = layer == WHOLE_MAP and map or layer_of(map, layer)
      scene.map, scene.time = map, time
      if painter.begin then
        painter.begin()
      end
      descend(draw, layer, x, y, first_row, last_row)
      scene.map = nil
      brush:dip(nil)
    end
  end

  local drawing = {}

  function drawing.draw_map(map, x, y, time)
    draw_all(draw_ground, map, WHOLE_MAP, x, y, time)
  end

  function drawing.draw_layer(map, layer, x, y, time, first_row, last_row)
    draw_all(draw_ground, map, layer, x, y, time, first_row, last_row)
  end

  function drawing.draw_objects(map, layer, x, y, time)
    draw_all(draw_things, map, layer, x, y, time)
  end

  return drawing
end
