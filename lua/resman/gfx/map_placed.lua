-- Draws the tiles of an LDtk layer, which are a list and not a grid.
local gids = require("resman.formats.map.gids")
local value = require("resman.formats.map.value")

local floor, max, min = math.floor, math.max, math.min

local NONE = {}

---Where the image's edge cuts a tile off, the editor stretches the last pixel over the rest. So
---along each axis a tile may have a second piece.
---@param piece integer
---@param from integer in the image
---@param length integer what the image has of the tile
---@param size integer of a whole tile
---@param is_flipped boolean
---@return integer from
---@return integer length
---@return integer offset in the tile as it is drawn
---@return integer size
local function piece_of(piece, from, length, size, is_flipped)
  if piece == 1 then
    return from, length, is_flipped and size - length or 0, length
  end
  return from + length - 1, 1, is_flipped and 0 or length, size - length
end

---@param painter resman.Painter
---@param brush resman.Brush
---@param scene resman.Scene
---@return fun(layer: resman.MapLayer, first_row?: number, last_row?: number)
return function(painter, brush, scene)
  -- Shared with the functions below, so that drawing makes no closure and no table.
  local placed, grid, image, texture, shown_alpha
  local view, rows = {}, {}

  local function draw_tile(x, y, cell, alpha)
    local gid, flip_x, flip_y, diagonal = gids.split(cell)
    local tile = value.tile(scene.map, gid)
    if not tile then
      return
    end
    local frame, scale = tile.still, scene.scale
    if frame.image ~= image then
      image, texture = frame.image, painter.texture(frame.image)
    end
    if alpha ~= shown_alpha then
      shown_alpha = alpha
      painter.tint(scene.r, scene.g, scene.b, scene.a * alpha)
    end
    local size = tile.tileset.tile_width
    x = scene.x + (x + (flip_x and placed.flipped_right - size or placed.left)) * scale
    y = scene.y + (y + (flip_y and placed.flipped_bottom - size or placed.top)) * scale
    if diagonal and texture then -- only `layer:set` makes these
      local w, h = frame.h * scale, frame.w * scale
      return painter.quad(
        texture,
        frame.x,
        frame.y,
        frame.w,
        frame.h,
        x,
        y,
        w,
        h,
        flip_x,
        flip_y,
        true
      )
    end
    for down = 1, frame.h < size and 2 or 1 do
      local v, vh, top, h = piece_of(down, frame.y, frame.h, size, flip_y)
      for across = 1, frame.w < size and 2 or 1 do
        local u, uw, left, w = piece_of(across, frame.x, frame.w, size, flip_x)
        brush:dip(texture, u, v, uw, vh)
        brush:stamp(x + left * scale, y + top * scale, w * scale, h * scale, flip_x, flip_y)
      end
    end
  end

  ---@param run resman.TileRun
  ---@param edits? integer[][]
  local function draw_run(run, edits)
    local list = placed.list
    for at = run.first, run.last, 4 do
      local x, y = list[at], list[at + 1]
      if x >= view.left and x <= view.right and y >= view.top and y <= view.bottom then
        local row = floor(y / grid + 0.5)
        local is_replaced = edits and (edits[row] or NONE)[floor(x / grid + 0.5)]
        row = max(0, min(rows.count - 1, row)) -- a rule may put a tile just outside the grid
        if not is_replaced and row >= rows.first and row <= rows.last then
          draw_tile(x, y, list[at + 2], list[at + 3])
        end
      end
    end
  end

  ---@param cells resman.Cells
  ---@param all_edits integer[][]
  local function draw_edits(cells, all_edits)
    local first, last = max(0, floor(view.left / grid)), min(cells.right, view.right / grid)
    for row = max(0, floor(view.top / grid)), min(cells.bottom, view.bottom / grid) do
      local edits = row >= rows.first and row <= rows.last and all_edits[row] or NONE
      for column = first, edits ~= NONE and last or -1 do
        if edits[column] then
          draw_tile(column * grid, row * grid, edits[column], 1)
        end
      end
    end
  end

  ---Sets `view` to where a tile's x and y must be for it to show.
  local function measure_view()
    local left, top, right, bottom = painter.visible()
    local scale, size = scene.scale, placed.size
    view.left = (left - scene.x) / scale - max(placed.left + size, placed.flipped_right)
    view.top = (top - scene.y) / scale - max(placed.top + size, placed.flipped_bottom)
    view.right = (right - scene.x) / scale - min(placed.left, placed.flipped_right - size)
    view.bottom = (bottom - scene.y) / scale - min(placed.top, placed.flipped_bottom - size)
  end

  return function(layer, first_row, last_row)
    placed, grid, image, shown_alpha = layer._placed, layer.tile_width, nil, 1
    rows.first, rows.last, rows.count = first_row or 0, last_row or math.huge, layer.height
    measure_view()
    local cells = layer._cells --[[@as resman.Cells]]
    local runs, edits = layer._placed.runs, cells.edits
    for i = 1, #runs do
      local run = runs[i]
      local is_across = run.right >= view.left and run.left <= view.right
      if is_across and run.bottom >= view.top and run.top <= view.bottom then
        draw_run(run, edits)
      end
    end
    if edits then
      draw_edits(cells, edits)
    end
    placed, image, texture = nil, nil, nil
  end
end
