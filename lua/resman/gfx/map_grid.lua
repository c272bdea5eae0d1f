-- Where a map's cells lie and in which order they are drawn, for each orientation. A cell's
-- position is the top-left corner of the box around it, in the pixels that Tiled shows.
local ceil, floor, max, min = math.ceil, math.floor, math.max, math.min

---@class resman.Area
---@field left number
---@field top number
---@field right number
---@field bottom number

---@alias resman.Visitor fun(column: integer, row: integer, x: number, y: number)

---`cells` is in columns and rows and `pixels` in positions; all their edges are included. `visit`
---may also be given a few cells just outside `pixels`. `bounds` gives the left, top, right and
---bottom of the pixels that the cells cover. `project` gives the position of an object's x and y.
---@class resman.MapGrid
---@field each fun(map: resman.Map, cells: resman.Area, pixels: resman.Area, visit: resman.Visitor)
---@field bounds fun(map: resman.Map, cells: resman.Area): number, number, number, number
---@field project fun(map: resman.Map, x: number, y: number): number, number

local orthogonal, oblique, isometric, staggered = {}, {}, {}, {}

---@param first integer
---@param last integer
---@param is_reversed boolean
---@return integer first
---@return integer last
---@return integer step
local function in_order(first, last, is_reversed)
  if is_reversed then
    return last, first, -1
  end
  return first, last, 1
end

function orthogonal.each(map, cells, pixels, visit)
  local w, h, order = map.tile_width, map.tile_height, map.render_order
  local left, right =
    max(cells.left, ceil(pixels.left / w)), min(cells.right, floor(pixels.right / w))
  local top, bottom =
    max(cells.top, ceil(pixels.top / h)), min(cells.bottom, floor(pixels.bottom / h))
  local across, down
  left, right, across = in_order(left, right, order == "left-down" or order == "left-up")
  top, bottom, down = in_order(top, bottom, order == "right-up" or order == "left-up")
  for row = top, bottom, down do
    for column = left, right, across do
      visit(column, row, column * w, row * h)
    end
  end
end

function orthogonal.bounds(map, cells)
  local w, h = map.tile_width, map.tile_height
  return cells.left * w, cells.top * h, (cells.right + 1) * w, (cells.bottom + 1) * h
end

function orthogonal.project(_, x, y)
  return x, y
end

---Each row starts `skew_x` further right and each column `skew_y` further down, and a tile stands
---on the bottom-left corner of its cell.
function oblique.each(map, cells, pixels, visit)
  local w, h, skew_x, skew_y = map.tile_width, map.tile_height, map.skew_x, map.skew_y
  local order, area = map.render_order, 1.0 * w * h - 1.0 * skew_x * skew_y
  if area == 0 then
    return
  end
  local at_top, at_bottom = w * pixels.top / area, w * pixels.bottom / area
  local at_left, at_right =
    skew_y * (skew_x - pixels.left) / area, skew_y * (skew_x - pixels.right) / area
  local top = max(cells.top, floor(min(at_top, at_bottom) + min(at_left, at_right)))
  local bottom = min(cells.bottom, ceil(max(at_top, at_bottom) + max(at_left, at_right)))
  local first_row, last_row, down = in_order(top, bottom, order == "right-up" or order == "left-up")
  for row = first_row, last_row, down do
    local indent = (row + 1) * skew_x
    local first, last, across = in_order(
      max(cells.left, ceil((pixels.left - indent) / w)),
      min(cells.right, floor((pixels.right - indent) / w)),
      order == "left-down" or order == "left-up"
    )
    for column = first, last, across do
      visit(column, row, column * w + indent, row * h + column * skew_y)
    end
  end
end

function oblique.bounds(map, cells)
  local left, top, right, bottom = orthogonal.bounds(map, cells)
  local at_top, at_bottom = cells.top * map.skew_x, (cells.bottom + 1) * map.skew_x
  local at_left, at_right = cells.left * map.skew_y, (cells.right + 1) * map.skew_y
  return left + min(at_top, at_bottom),
    top + min(at_left, at_right),
    right + max(at_top, at_bottom),
    bottom + max(at_left, at_right)
end

function oblique.project(map, x, y)
  return x + y * map.skew_x / map.tile_height, y + x * map.skew_y / map.tile_width
end

---@param map resman.Map
---@return number half_width
---@return number half_height
---@return number origin the x of cell 0, 0
local function isometric_steps(map)
  return map.tile_width / 2, map.tile_height / 2, (map.height - 1) * map.tile_width / 2
end

---Along each line of the screen, column + row is the same.
function isometric.each(map, cells, pixels, visit)
  local w, h, origin = isometric_steps(map)
  local least, most = (pixels.left - origin) / w, (pixels.right - origin) / w
  local first_line = max(cells.left + cells.top, ceil(pixels.top / h))
  for line = first_line, min(cells.right + cells.bottom, floor(pixels.bottom / h)) do
    local first = max(cells.left, line - cells.bottom, ceil((line + least) / 2))
    for column = first, min(cells.right, line - cells.top, floor((line + most) / 2)) do
      visit(column, line - column, origin + (2 * column - line) * w, line * h)
    end
  end
end

function isometric.bounds(map, cells)
  local w, h, origin = isometric_steps(map)
  return origin + (cells.left - cells.bottom) * w,
    (cells.left + cells.top) * h,
    origin + (cells.right - cells.top + 2) * w,
    (cells.right + cells.bottom + 2) * h
end

---Both of an object's coordinates count in the height of a tile.
function isometric.project(map, x, y)
  local w, h, origin = isometric_steps(map)
  return origin + w + (x - y) / map.tile_height * w, (x + y) / map.tile_height * h
end

---A staggered map is a hexagonal one whose straight sides have no length. As in Tiled, what lies on
---either side of those is rounded down, so a cell may be a pixel smaller than a tile.
---@param map resman.Map
---@return integer across from one column to the next
---@return integer down from one row to the next
---@return integer shift of every other row to the right, or of every other column down
---@return integer shifted 1 if those are the odd ones, or else 0
---@return integer width of a cell
---@return integer height
local function staggered_steps(map)
  local side, is_by_column =
    map.orientation == "hexagonal" and map.hex_side or 0, map.stagger_axis == "x"
  local side_x, side_y = is_by_column and side or 0, is_by_column and 0 or side
  local tip_x, tip_y = floor((map.tile_width - side_x) / 2), floor((map.tile_height - side_y) / 2)
  local w, h, shifted =
    2 * tip_x + side_x, 2 * tip_y + side_y, map.stagger_index == "odd" and 1 or 0
  if is_by_column then
    return max(1, tip_x + side_x), max(1, h), tip_y, shifted, w, h
  end
  return max(1, w), max(1, tip_y + side_y), tip_x, shifted, w, h
end

function staggered.each(map, cells, pixels, visit)
  local w, h, shift, shifted, _, cell_height = staggered_steps(map)
  local lift = map.tile_height - cell_height -- a tile stands on its cell's bottom
  local left, right =
    max(cells.left, floor(pixels.left / w)), min(cells.right, floor(pixels.right / w))
  for row = max(cells.top, floor(pixels.top / h)), min(cells.bottom, ceil(pixels.bottom / h)) do
    local y = row * h - lift
    if map.stagger_axis == "x" then
      for column = left + (left + shifted + 1) % 2, right, 2 do
        visit(column, row, column * w, y)
      end
      for column = left + (left + shifted) % 2, right, 2 do
        visit(column, row, column * w, y + shift)
      end
    else
      local indent = row % 2 == shifted and shift or 0
      for column = left, right do
        visit(column, row, column * w + indent, y)
      end
    end
  end
end

---A single row or column is not widened by the shift of the others.
function staggered.bounds(map, cells)
  local w, h, shift, shifted, cell_width, cell_height = staggered_steps(map)
  local left, top = cells.left * w, cells.top * h
  local right, bottom = cells.right * w + cell_width, cells.bottom * h + cell_height
  local first, last = cells.top, cells.bottom
  if map.stagger_axis == "x" then
    first, last = cells.left, cells.right
  end
  local before = first == last and first % 2 == shifted and shift or 0
  local after = first == last and before or shift
  if map.stagger_axis == "x" then
    return left, top + before, right, bottom + after
  end
  return left + before, top, right + after, bottom
end

staggered.project = orthogonal.project

---@type table<string, resman.MapGrid>
return {
  orthogonal = orthogonal,
  oblique = oblique,
  isometric = isometric,
  staggered = staggered,
  hexagonal = staggered,
}
