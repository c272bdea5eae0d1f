-- Draws a map into a new image, with no display.
local drawing_for = require("resman.gfx.map")
local failure = require("resman.support.failure")
local grids = require("resman.gfx.map_grid")

local ceil, floor, max, min, unwrap = math.ceil, math.floor, math.max, math.min, failure.unwrap

---@type table<resman.Manager, integer>
local images_made = setmetatable({}, { __mode = "k" })

---@param number number
---@return integer
local function round(number)
  return floor(number + 0.5)
end

---@param rm resman.Manager
---@param name string
---@param width number
---@param height number
---@return any image that nobody else has
local function blank_image(rm, name, width, height)
  images_made[rm] = (images_made[rm] or 0) + 1
  name = ("%s picture %d"):format(name, images_made[rm])
  return unwrap(rm:get("image", name, { width = max(width, 1), height = max(height, 1) }))
end

---A quad, in the image that it is baked into.
---@class resman.Stamp
---@field source number[] x, y, w and h in the image that it shows
---@field x number of its centre
---@field y number
---@field w number
---@field h number
---@field flip_x boolean
---@field flip_y boolean
---@field diagonal boolean
---@field turn number
---@field tint number[]

---Fills `target` with a stamp. Each pixel takes the nearest one of `image`.
---@param target any
---@param image any
---@param stamp resman.Stamp
local function bake(target, image, stamp)
  local width, height = target:size()
  local image_w, image_h = image:size()
  local cos, sin, source, tint =
    math.cos(stamp.turn), math.sin(stamp.turn), stamp.source, stamp.tint
  for y = 0, height - 1 do
    for x = 0, width - 1 do
      local dx, dy = x + 0.5 - stamp.x, y + 0.5 - stamp.y
      local u = (dx * cos + dy * sin) / (stamp.flip_x and -stamp.w or stamp.w) + 0.5
      local v = (dy * cos - dx * sin) / (stamp.flip_y and -stamp.h or stamp.h) + 0.5
      if stamp.diagonal then
        u, v = v, u
      end
      local from_x, from_y = floor(source[1] + u * source[3]), floor(source[2] + v * source[4])
      local is_in_image = from_x >= 0 and from_x < image_w and from_y >= 0 and from_y < image_h
      if u >= 0 and u < 1 and v >= 0 and v < 1 and is_in_image then
        local r, g, b, a = image:pixel(from_x, from_y)
        r, g, b, a = r * tint[1], g * tint[2], b * tint[3], a * tint[4]
        target:set_pixel(x, y, round(r), round(g), round(b), round(a))
      end
    end
  end
end

---`paste` can only copy, so a tile that is flipped, scaled or tinted is baked into an image first.
---@param rm resman.Manager
---@param target any
---@param baked table<string, any> gets those images
---@return resman.Painter
local function painter_for(rm, target, baked)
  local width, height = target:size()
  local tint, is_tinted = { 1, 1, 1, 1 }, false
  local painter = { has_no_camera = true }

  function painter.visible()
    return 0, 0, width, height
  end

  function painter.texture(image)
    return image
  end

  function painter.is_loading()
    return false
  end

  function painter.tint(r, g, b, a)
    tint, is_tinted = { r, g, b, a }, min(r, g, b, a) < 1
  end

  function painter.quad(image, u, v, uw, vh, x, y, w, h, flip_x, flip_y, diagonal, turn)
    local is_whole = (u % 1 + v % 1 + uw % 1 + vh % 1) == 0 and w * h == uw * vh and not turn
    if is_whole then
      x, y = round(x), round(y)
    end
    local slack = turn and max(w, h) / 2 or 0
    local left, top = max(0, floor(x - slack)), max(0, floor(y - slack))
    local right, bottom = min(width, ceil(x + w + slack)), min(height, ceil(y + h + slack))
    if left >= right or top >= bottom then
      return
    elseif is_whole and w == uw and not (is_tinted or flip_x or flip_y or diagonal) then
      unwrap(target:paste(image, x, y, u, v, uw, vh))
      return
    end
    local flips = (flip_x and 1 or 0) + (flip_y and 2 or 0) + (diagonal and 4 or 0)
    local key = table.concat({ image.id, u, v, uw, vh, w, h, flips, turn or 0, "" }, " ")
      .. table.concat({ x - left, y - top, right - left, bottom - top, "" }, " ")
      .. table.concat(tint, " ")
    if not baked[key] then
      baked[key] = blank_image(rm, image.name:match("^[^|]*"), right - left, bottom - top)
      bake(baked[key], image, {
        source = { u, v, uw, vh },
        x = x + w / 2 - left,
        y = y + h / 2 - top,
        w = w,
        h = h,
        flip_x = flip_x,
        flip_y = flip_y,
        diagonal = diagonal,
        turn = turn or 0,
        tint = tint,
      })
    end
    unwrap(target:paste(baked[key], left, top))
  end

  return painter
end

---@param area resman.Area
---@param left number
---@param top number
---@param right number
---@param bottom number
local function extend(area, left, top, right, bottom)
  area.left, area.top = min(area.left or left, left), min(area.top or top, top)
  area.right, area.bottom = max(area.right or right, right), max(area.bottom or bottom, bottom)
end

---@param layers resman.MapLayer[]
---@param x number
---@param y number
---@param visit fun(layer: resman.MapLayer, x: number, y: number) with its whole offset
local function each_layer(layers, x, y, visit)
  for _, layer in ipairs(layers) do
    if layer.layers then
      each_layer(layer.layers, x + layer.offset_x, y + layer.offset_y, visit)
    else
      visit(layer, x + layer.offset_x, y + layer.offset_y)
    end
  end
end

---The pixels of the map's grid at the offset of each layer, and those of its image layers. A level
---from LDtk has just its own.
---@param map resman.Map
---@return resman.Area
local function measure(map)
  if map.level then
    return { left = 0, top = 0, right = map.level.width, bottom = map.level.height }
  end
  local cells, area = {}, {}
  each_layer(map.infinite and map.layers or {}, 0, 0, function(layer)
    if layer.kind == "tile" and layer.width > 0 then
      extend(cells, layer.x, layer.y, layer.x + layer.width - 1, layer.y + layer.height - 1)
    end
  end)
  if not cells.left then
    extend(cells, 0, 0, map.infinite and 0 or map.width - 1, map.infinite and 0 or map.height - 1)
  end
  local left, top, right, bottom = grids[map.orientation].bounds(map, cells)
  extend(area, left, top, right, bottom)
  each_layer(map.layers, 0, 0, function(layer, x, y)
    extend(area, left + x, top + y, right + x, bottom + y)
    if layer.image then
      local width, height = layer.image:size()
      extend(area, x, y, x + width, y + height)
    end
  end)
  return area
end

---The map's visible tile and image layers on a transparent ground. The caller owns the image.
---@param rm resman.Manager
---@param map any a handle
---@param time? number seconds, for animated tiles
---@param with_objects? boolean their tiles too
---@return any? image
---@return string? message
---@return string? code
return function(rm, map, time, with_objects)
  local baked, picture = {}, nil
  local ok, problem = pcall(function()
    local area = measure(map.value)
    local left, top = floor(area.left), floor(area.top)
    picture = blank_image(rm, map.name, ceil(area.right) - left, ceil(area.bottom) - top)
    local drawing = drawing_for(painter_for(rm, picture, baked))
    each_layer(map.value.layers, 0, 0, function(layer)
      local draw = with_objects and layer.kind == "object" and drawing.draw_objects
        or drawing.draw_layer
      draw(map, layer, -left, -top, time)
    end)
  end)
  for _, image in pairs(baked) do
    image:release("now")
  end
  if ok then
    return picture
  elseif picture then
    picture:release("now")
  end
  return nil, failure.parse(problem)
end
