-- `gfx.draw_map` and `gfx.draw_layer`, for any painter: a back end's, or that of map_image.lua.
local check = require("resman.support.check")
local tile_drawer = require("resman.gfx.map_tiles")

---@class resman.Painter
---@field has_no_camera? boolean so there is no parallax

local WHITE = { 255, 255, 255, 255 }

---@param map any a handle or its value
---@return resman.Map
local function value_of(map)
  local value = getmetatable(map) == "a handle" and map.value or map
  if getmetatable(value) ~= "a map" then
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

---The first and last place, along one axis, of an image that starts at `start`.
---@param start number
---@param size integer
---@param repeats boolean?
---@param from number
---@param to number
---@return number first
---@return number last
local function image_span(start, size, repeats, from, to)
  if repeats then
    return from - (from - start) % size, to
  end
  return start, start
end

---@param painter resman.Painter
---@param layer resman.MapLayer
---@param x number
---@param y number
local function draw_image(painter, layer, x, y)
  local texture = painter.texture(layer.image)
  if not texture then
    return
  end
  local w, h = layer.image:size()
  local left, top, right, bottom = painter.visible()
  local first_x, last_x = image_span(x, w, layer.repeat_x, left, right)
  local first_y, last_y = image_span(y, h, layer.repeat_y, top, bottom)
  for at_y = first_y, last_y, h do
    for at_x = first_x, last_x, w do
      if at_x < right and at_y < bottom and at_x + w > left and at_y + h > top then
        painter.quad(texture, 0, 0, w, h, at_x, at_y, w, h, false, false, false)
      end
    end
  end
end

---Sets the tint that a layer has with its groups, and moves `x`, `y` by their offsets and parallax.
---@param painter resman.Painter
---@param map resman.Map
---@param layer resman.MapLayer?
---@param x number
---@param y number
---@return number? x nil if the layer does not show
---@return number y
local function enter(painter, map, layer, x, y)
  local left, top, right, bottom = painter.visible()
  local camera_x = (left + right) / 2 - x - map.parallax_x
  local camera_y = (top + bottom) / 2 - y - map.parallax_y
  local r, g, b, a, speed_x, speed_y = 1, 1, 1, 1, 1, 1
  while layer do
    local tint = layer.tint or WHITE
    r, g, b = r * tint[1] / 255, g * tint[2] / 255, b * tint[3] / 255
    a = layer.visible and a * layer.opacity * tint[4] / 255 or 0
    x, y = x + layer.offset_x, y + layer.offset_y
    speed_x, speed_y = speed_x * layer.parallax_x, speed_y * layer.parallax_y
    layer = layer._group
  end
  if a <= 0 then
    return nil, y
  end
  painter.tint(r, g, b, math.min(a, 1))
  if painter.has_no_camera then
    return x, y
  end
  return x + (1 - speed_x) * camera_x, y + (1 - speed_y) * camera_y
end

---@param painter resman.Painter
return function(painter)
  local draw_tiles = tile_drawer(painter)

  ---@param map resman.Map
  ---@param layer resman.MapLayer|resman.Map either may have `layers`
  ---@param x number
  ---@param y number
  ---@param time number
  ---@param first_row? number
  ---@param last_row? number
  local function draw(map, layer, x, y, time, first_row, last_row)
    if layer.layers then
      for _, member in ipairs(layer.layers) do
        draw(map, member, x, y, time, first_row, last_row)
      end
    elseif layer._cells or layer.image then
      ---@cast layer resman.MapLayer
      local at_x, at_y = enter(painter, map, layer, x, y)
      if at_x and layer.image then
        draw_image(painter, layer, at_x, at_y)
      elseif at_x then
        draw_tiles(map, layer, at_x, at_y, time, first_row, last_row)
      end
    end
  end

  local drawing = {}

  function drawing.draw_map(map, x, y, time)
    x, y, time = optional(x, "x") or 0, optional(y, "y") or 0, optional(time, "the time") or 0
    if not painter.is_loading(map) then
      map = value_of(map)
      draw(map, map, x, y, time)
    end
  end

  function drawing.draw_layer(map, layer, x, y, time, first_row, last_row)
    x, y, time = optional(x, "x") or 0, optional(y, "y") or 0, optional(time, "the time") or 0
    optional(first_row, "the first row")
    optional(last_row, "the last row")
    if not painter.is_loading(map) and layer ~= nil then
      map = value_of(map)
      draw(map, layer_of(map, layer), x, y, time, first_row, last_row)
    end
  end

  return drawing
end
