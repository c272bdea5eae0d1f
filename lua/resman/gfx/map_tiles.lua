-- Turns the cells of a tile layer into a painter's quads.
local cells = require("resman.formats.map.cells")
local gids = require("resman.formats.map.gids")
local grids = require("resman.gfx.map_grid")
local interpret = require("resman.support.interpret")
local value = require("resman.formats.map.value")

local ceil, floor, max, min = math.ceil, math.floor, math.max, math.min
local get_cell, tile_of, frame_of = cells.get, value.tile, value.frame

local FLAGS, SIXTH_TURN = gids.FLAGS, math.pi / 3

---@class resman.Map
---@field _reach? resman.Area

---@param map resman.Map
---@param tileset resman.Tileset
---@return number
local function longest_side(map, tileset)
  local side = max(tileset.tile_width, tileset.tile_height)
  for _, tile in pairs(tileset.tiles) do
    if tile.image then
      local width, height = tile.image:size()
      side = max(side, min(tile.w or width, width), min(tile.h or height, height))
    end
  end
  return tileset.render_size == "grid" and max(side, map.tile_width, map.tile_height) or side
end
interpret(longest_side)

---What any tile of the map may cover, from the position of its cell.
---@param map resman.Map
---@return resman.Area
local function measure_reach(map)
  local reach = { left = 0, top = 0, right = 0, bottom = 0 }
  for _, entry in ipairs(map.tilesets) do
    local tileset = entry.tileset
    local side, x, y = longest_side(map, tileset), tileset.offset_x, tileset.offset_y
    local slack = map.orientation == "hexagonal" and side / 2 or 0
    if tileset.render_size == "grid" then
      slack = slack + max(math.abs(x), math.abs(y)) * side -- its offset is scaled with a tile
    end
    reach.left, reach.right = min(reach.left, x - slack), max(reach.right, x + side + slack)
    reach.top = min(reach.top, y + map.tile_height - side - slack)
    reach.bottom = max(reach.bottom, y + map.tile_height + slack)
  end
  return reach
end

---The box of a tile that is drawn at the size of the map's cells, from its cell's position.
---@param map resman.Map
---@param tileset resman.Tileset
---@param frame resman.Frame
---@return number x
---@return number y
---@return number w
---@return number h
local function fit_to_cell(map, tileset, frame)
  local across, down = map.tile_width / max(frame.w, 1), map.tile_height / max(frame.h, 1)
  if tileset.fill_mode == "preserve-aspect-fit" then
    across = min(across, down)
    down = across
  end
  local w, h = frame.w * across, frame.h * down
  local x, y = (map.tile_width - w) / 2, (map.tile_height - h) / 2
  return x + tileset.offset_x * across, y + tileset.offset_y * down, w, h
end

---@param painter resman.Painter
---@return function draw of map, layer, x, y, time, first row and last row
return function(painter)
  -- Shared with `visit`, so that drawing makes no closure and no table.
  local map, grid, origin_x, origin_y, time, image, texture
  local wanted, view = {}, {}

  ---@type resman.Visitor
  local function visit(column, row, cell_x, cell_y)
    local cell = get_cell(grid, column, row)
    if cell == 0 then
      return
    end
    local tile = tile_of(map, cell % FLAGS)
    local frame = tile and frame_of(tile, time)
    if not (tile and frame) then
      return
    end
    local x, y, w, h = frame.ox, frame.oy, frame.w, frame.h
    if tile.tileset.render_size == "grid" then
      x, y, w, h = fit_to_cell(map, tile.tileset, frame)
    end
    local flip_x, flip_y, diagonal, turn = false, false, false, nil
    if cell >= FLAGS then
      local _, turned
      _, flip_x, flip_y, diagonal, turned = gids.split(cell)
      if map.orientation == "hexagonal" and (diagonal or turned) then
        turn, diagonal = ((diagonal and 1 or 0) + (turned and 2 or 0)) * SIXTH_TURN, false
      elseif diagonal then
        y, w, h = y + h - w, h, w
      end
    end
    if frame.image ~= image then
      image, texture = frame.image, painter.texture(frame.image)
    end
    if texture and w > 0 and h > 0 then
      x, y = origin_x + cell_x + x, origin_y + cell_y + y
      -- stylua: ignore
      painter.quad(texture, frame.x, frame.y, frame.w, frame.h, x, y, w, h,
        flip_x, flip_y, diagonal, turn)
    end
  end

  return function(given_map, layer, x, y, given_time, first_row, last_row)
    map, grid, origin_x, origin_y, time, image = given_map, layer._cells, x, y, given_time, nil
    map._reach = map._reach or measure_reach(map)
    local reach, left, top, right, bottom = map._reach, painter.visible()
    view.left, view.right = left - x - reach.right, right - x - reach.left
    view.top, view.bottom = top - y - reach.bottom, bottom - y - reach.top
    wanted.left, wanted.right = grid.left, grid.right - 1
    wanted.top = ceil(max(grid.top, first_row or grid.top))
    wanted.bottom = floor(min(grid.bottom - 1, last_row or grid.bottom))
    grids[map.orientation].each(map, wanted, view, visit)
    map, grid, image, texture = nil, nil, nil, nil
  end
end
