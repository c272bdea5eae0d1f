-- Packs the tiles of an LDtk layer. They may be stacked, and a rule may move them off the grid, so
-- they stay a list in the order in which they are drawn.
local gids = require("resman.formats.map.gids")

local floor, max, min = math.floor, math.max, math.min

---@class resman.PlacedTiles
---@field list number[] four numbers a tile: x, y, its cell as in resman.Cells, and its alpha
---@field runs resman.TileRun[] which together are the list
---@field size integer of the tileset's tiles
---@field left number these lead from a tile's x and y to its picture's edges
---@field top number
---@field flipped_right number
---@field flipped_bottom number

---Tiles that follow each other, with the bounds of their x and y, so that all are culled at once.
---@class resman.TileRun: resman.Area
---@field first integer in the list
---@field last integer

local TILES_IN_A_RUN = 32
local FARTHEST = 2 ^ 31

local tiles = {}

---@param number any
---@return boolean
local function is_coordinate(number)
  return type(number) == "number" and number > -FARTHEST and number < FARTHEST
end

---@param pair any
---@return boolean
local function is_pair(pair)
  return type(pair) == "table" and is_coordinate(pair[1]) and is_coordinate(pair[2])
end

---There are too many tiles to give each a source of its own before something is wrong.
---@param source resman.MapSource
---@param node any
---@param number integer
local function check_tile(source, node, number)
  local problem
  if type(node) ~= "table" then
    problem = "it must be an object"
  elseif not is_pair(node.px) or not is_pair(node.src) then
    problem = (is_pair(node.px) and "src" or "px") .. " must be a list of two numbers"
  elseif node.f ~= nil and node.f ~= 0 and node.f ~= 1 and node.f ~= 2 and node.f ~= 3 then
    problem = "f must be 0, 1, 2 or 3"
  elseif node.a ~= nil and type(node.a) ~= "number" then
    problem = "a must be a number"
  end
  if problem then
    source:within("tile", number):fail({}, problem)
  end
end

---@param tileset resman.LdtkTileset
---@param src number[] a position in its image
---@return integer? gid
local function gid_at(tileset, src)
  local sheet = tileset.shared
  local step = sheet.tile_width + sheet.spacing
  local column, row = floor((src[1] - sheet.margin) / step), floor((src[2] - sheet.margin) / step)
  local id = row * sheet.columns + column
  local is_inside = column >= 0 and column < sheet.columns and id >= 0 and id < sheet.count
  return is_inside and tileset.first_gid + id or nil
end

---@param placed resman.PlacedTiles
---@param x number
---@param y number
---@param cell integer
---@param alpha number
local function append(placed, x, y, cell, alpha)
  local list, runs, at = placed.list, placed.runs, #placed.list + 1
  list[at], list[at + 1], list[at + 2], list[at + 3] = x, y, cell, alpha
  if at % (TILES_IN_A_RUN * 4) == 1 then
    runs[#runs + 1] = { first = at, last = at, left = x, top = y, right = x, bottom = y }
  end
  local run = runs[#runs]
  run.left, run.right, run.last = min(run.left, x), max(run.right, x), at
  run.top, run.bottom = min(run.top, y), max(run.bottom, y)
end

---A layer's pivot moves its tiles exactly as in the editor, which differs from one kind of layer to
---the other, and in a layer of Tiles takes the pivot's x for both axes of the cell.
---@param definition resman.LdtkLayer
---@param grid integer
---@param size integer
---@param is_by_hand boolean
---@return resman.PlacedTiles
local function new_placed(definition, grid, size, is_by_hand)
  local pivot_x, pivot_y = definition.pivot_x, definition.pivot_y
  local x, y = pivot_x * grid, (is_by_hand and pivot_x or pivot_y) * grid
  local anchor = is_by_hand and size or 0
  return {
    list = {},
    runs = {},
    size = size,
    left = x - pivot_x * anchor,
    top = y - pivot_y * anchor,
    flipped_right = x + grid + pivot_x * anchor,
    flipped_bottom = y + grid + pivot_y * anchor,
  }
end

---@param source resman.MapSource
---@param node table a layer
---@param definition resman.LdtkLayer
---@param tileset? resman.LdtkTileset without one, the editor shows no tiles either
---@return resman.PlacedTiles
function tiles.read(source, node, definition, tileset)
  local grid, is_by_hand = source:size(node, "__gridSize"), node.__type == "Tiles"
  local size = tileset and tileset.shared.tile_width or grid
  local placed, has_warned = new_placed(definition, grid, size, is_by_hand), false
  local nodes = source:table(node, is_by_hand and "gridTiles" or "autoLayerTiles", {})
  for number, tile in ipairs(tileset and nodes or {}) do
    check_tile(source, tile, number)
    local gid, flips = gid_at(tileset --[[@as resman.LdtkTileset]], tile.src), tile.f or 0
    if gid then
      local cell = gids.join(gid, flips % 2 == 1, flips >= 2)
      append(placed, tile.px[1], tile.px[2], cell, max(0, min(1, tile.a or 1)))
    elseif not has_warned then
      has_warned = true
      source:within("tile", number):warn({}, "it lies outside its tileset")
    end
    if number % TILES_IN_A_RUN == 0 then
      source.ctx:yield()
    end
  end
  return placed
end

return tiles
