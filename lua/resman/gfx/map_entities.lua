-- Draws the tile of an LDtk entity, in each of the editor's render modes.
local max, min = math.max, math.min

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

---@param brush resman.Brush
---@param scene resman.Scene
---@param prepare resman.PrepareObject
---@return fun(object: resman.MapObject)
return function(brush, scene, prepare)
  ---The corners are drawn once, and the rest over and over.
  ---@param texture any
  ---@param tile resman.TileRect
  ---@param borders integer[]
  local function draw_slices(texture, tile, borders, x, y, w, h)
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

  return function(object)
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
    local texture = prepare(object, look.image, x, y, max(w, h, shown_w, shown_h))
    if not texture then
      return
    elseif mode == "NineSlice" then
      return draw_slices(texture, tile, look.definition.borders, x, y, w, h)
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
end
