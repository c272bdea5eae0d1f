-- Draws the tile objects of Tiled's object layers, and the tiles of LDtk's entities.
local grids = require("resman.gfx.map_grid")
local value = require("resman.formats.map.value")

local abs, max, min = math.abs, math.max, math.min

---@class resman.MapLayer
---@field _order? integer[] of its objects from the top down, as they were last drawn

-- Where in a tile its object's x and y are, as fractions of its width and height.
local ALIGNMENTS = {
  topleft = { 0, 0 },
  top = { 0.5, 0 },
  topright = { 1, 0 },
  left = { 0, 0.5 },
  center = { 0.5, 0.5 },
  right = { 1, 0.5 },
  bottomleft = { 0, 1 },
  bottom = { 0.5, 1 },
  bottomright = { 1, 1 },
}

local NONE = {}

local sorted = NONE ---@type resman.MapObject[]

---@param a integer
---@param b integer
---@return boolean
local function is_higher(a, b)
  return sorted[a].y < sorted[b].y or sorted[a].y == sorted[b].y and a < b
end

---A game may move, add and remove objects, so the order is checked at each draw.
---@param layer resman.MapLayer
---@return integer[]
local function top_down(layer)
  if not layer._order or #layer._order > #layer.objects then
    layer._order = {}
  end
  local order, is_sorted = layer._order, true
  ---@cast order -nil
  sorted = layer.objects
  for i = 1, #sorted do
    order[i] = order[i] or i
    is_sorted = is_sorted and (i == 1 or is_higher(order[i - 1], order[i]))
  end
  if not is_sorted then
    table.sort(order, is_higher)
  end
  sorted = NONE
  return order
end

---One of the three stretches of a nine-slice, along one axis.
---@param slice integer 1 to 3
---@param length number of the whole
---@param before number the borders
---@param after number
---@return number start
---@return number length
local function slice_of(slice, length, before, after)
  if slice == 2 then
    return before, length - before - after
  end
  return slice == 1 and 0 or length - after, slice == 1 and before or after
end

---@param painter resman.Painter
---@param brush resman.Brush
---@param scene resman.Scene
---@return fun(layer: resman.MapLayer)
return function(painter, brush, scene)
  local left, top, right, bottom, image, texture

  ---Gets ready to draw an object, unless it is too far from the view.
  ---@param object resman.MapObject
  ---@return boolean
  local function prepare(object, shown_image, x, y, reach)
    if x + reach < left or x - reach > right or y + reach < top or y - reach > bottom then
      return false
    elseif shown_image ~= image then
      image, texture = shown_image, painter.texture(shown_image)
    end
    painter.tint(scene.r, scene.g, scene.b, scene.a * max(0, min(1, object.opacity or 1)))
    return texture ~= nil
  end

  ---@param object resman.MapObject
  local function draw_tile_object(object)
    local map = scene.map
    local tile = value.tile(map, object.gid)
    local frame = tile and value.frame(tile, scene.time)
    if not (tile and frame and frame.w > 0 and frame.h > 0) then
      return
    end
    local tileset, across, down = tile.tileset, object.w / frame.w, object.h / frame.h
    if tileset.fill_mode == "preserve-aspect-fit" then
      across = min(across, down)
      down = across
    end
    local alignment = ALIGNMENTS[tileset.object_alignment]
      or ALIGNMENTS[map.orientation == "isometric" and "bottom" or "bottomleft"]
    -- From the object's position, which it turns about, to the middle of its picture.
    local dx = (0.5 - alignment[1]) * object.w + tileset.offset_x * across
    local dy = (0.5 - alignment[2]) * object.h + tileset.offset_y * down
    local turn = object.rotation % 360 ~= 0 and math.rad(object.rotation) or nil
    if turn then
      local cos, sin = math.cos(turn), math.sin(turn)
      dx, dy = dx * cos - dy * sin, dx * sin + dy * cos
    end
    local x, y = grids[map.orientation].project(map, object.x, object.y)
    local w, h = abs(frame.w * across), abs(frame.h * down)
    x, y = scene.x + x + dx, scene.y + y + dy
    if w > 0 and h > 0 and prepare(object, frame.image, x, y, (w + h) / 2) then
      local flip_x, flip_y = (across < 0) == not object.flip_x, (down < 0) == not object.flip_y
      -- stylua: ignore
      painter.quad(texture, frame.x, frame.y, frame.w, frame.h, x - w / 2, y - h / 2, w, h,
        flip_x, flip_y, false, turn)
    end
  end

  ---The corners are drawn once, and the rest over and over.
  ---@param tile resman.TileRect
  ---@param borders integer[]
  local function draw_slices(tile, borders, x, y, w, h)
    local scale = scene.scale
    for row = 1, 3 do
      local v, vh = slice_of(row, tile.h, borders[1], borders[3])
      local at_y, height = slice_of(row, h, borders[1] * scale, borders[3] * scale)
      for column = 1, 3 do
        local u, uw = slice_of(column, tile.w, borders[4], borders[2])
        local at_x, width = slice_of(column, w, borders[4] * scale, borders[2] * scale)
        brush:dip(texture, tile.x + u, tile.y + v, uw, vh)
        brush:confine(x + at_x, y + at_y, x + at_x + width, y + at_y + height)
        brush:fill(x + at_x, y + at_y, uw * scale, vh * scale, true, true)
      end
    end
  end

  ---@param object resman.MapObject
  local function draw_entity(object)
    local tile, look, scale = object.tile, object._look, scene.scale
    ---@cast tile -nil
    ---@cast look -nil
    local x, y = scene.x + object.x * scale, scene.y + object.y * scale
    local w, h, mode = object.w * scale, object.h * scale, look.definition.mode
    local across, down = scale, scale
    if mode == "Stretch" then
      across, down = w / tile.w, h / tile.h
    elseif mode == "FitInside" or mode == "Cover" then
      across = (mode == "Cover" and max or min)(w / tile.w, h / tile.h)
      down = across
    end
    local shown_w, shown_h = tile.w * across, tile.h * down
    if not prepare(object, look.image, x, y, max(w, h, shown_w, shown_h)) then
      return
    elseif mode == "NineSlice" then
      return draw_slices(tile, look.definition.borders, x, y, w, h)
    end
    local slack = mode == "FullSizeUncropped" and math.huge or 0
    brush:dip(texture, tile.x, tile.y, tile.w, tile.h)
    brush:confine(x - slack, y - slack, x + w + slack, y + h + slack)
    if mode == "Repeat" then
      return brush:fill(x, y, shown_w, shown_h, true, true)
    end
    x, y = x + (w - shown_w) * object.pivot_x, y + (h - shown_h) * object.pivot_y
    brush:stamp(x, y, shown_w, shown_h)
  end

  return function(layer)
    left, top, right, bottom = painter.visible()
    image = nil
    local objects, order = layer.objects, layer.draw_order == "topdown" and top_down(layer)
    for i = 1, #objects do
      local object = objects[order and order[i] or i]
      if object.visible and object.gid then
        draw_tile_object(object)
      elseif object.visible and object._look and object.tile then
        draw_entity(object)
      end
    end
    image, texture = nil, nil
  end
end
