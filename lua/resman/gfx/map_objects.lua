-- Draws an object layer: Tiled's tile objects here, and LDtk's entities through map_entities.lua.
local entity_drawer = require("resman.gfx.map_entities")
local grids = require("resman.gfx.map_grid")
local value = require("resman.formats.map.value")

local abs, max, min = math.abs, math.max, math.min

---@class resman.MapLayer
---@field _order? integer[] of its objects from the top down, as they were last drawn

---Sets the tint for an object, and gives the texture of its image. It gives nil if there is none
---yet, or if nothing within `reach` of `x`, `y` is in view.
---@alias resman.PrepareObject fun(object, image, x: number, y: number, reach: number): any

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

-- What `is_higher` compares, so that sorting makes no closure. On a map that is not seen straight
-- on, an object's x moves it down the screen too, by `slope` times as much as its y does.
local sorted, slope = NONE, 0 ---@type resman.MapObject[], number

---@param a integer
---@param b integer
---@return boolean
local function is_higher(a, b)
  local a_down, b_down = sorted[a].y + sorted[a].x * slope, sorted[b].y + sorted[b].x * slope
  return a_down < b_down or a_down == b_down and a < b
end

---A game may move, add and remove objects, so the order is checked at each draw.
---@param map resman.Map
---@param layer resman.MapLayer
---@return integer[]
local function top_down(map, layer)
  if not layer._order or #layer._order > #layer.objects then
    layer._order = {}
  end
  local order, is_sorted = layer._order, true
  ---@cast order -nil
  local project = grids[map.orientation].project
  sorted, slope = layer.objects, select(2, project(map, 1, 0)) / select(2, project(map, 0, 1))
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

---@param painter resman.Painter
---@param brush resman.Brush
---@param scene resman.Scene
---@return fun(layer: resman.MapLayer)
return function(painter, brush, scene)
  local left, top, right, bottom, image, texture

  ---@type resman.PrepareObject
  local function prepare(object, shown_image, x, y, reach)
    if x + reach < left or x - reach > right or y + reach < top or y - reach > bottom then
      return nil
    elseif shown_image ~= image then
      image, texture = shown_image, painter.texture(shown_image)
    end
    painter.tint(scene.r, scene.g, scene.b, scene.a * max(0, min(1, object.opacity or 1)))
    return texture
  end

  local draw_entity = entity_drawer(brush, scene, prepare)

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

  return function(layer)
    left, top, right, bottom = painter.visible()
    image = nil
    local objects = layer.objects
    local order = layer.draw_order == "topdown" and top_down(scene.map, layer)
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
