-- What a layer of a loaded map can do.
local cells = require("resman.formats.map.cells")
local check = require("resman.support.check")
local gids = require("resman.formats.map.gids")

---@class resman.MapLayer
---@field id integer|string
---@field name string
---@field class string
---@field kind "tile"|"object"|"image"|"group"
---@field visible boolean
---@field opacity number
---@field tint? integer[]
---@field blend_mode string
---@field offset_x number
---@field offset_y number
---@field parallax_x number
---@field parallax_y number
---@field properties table<string, any>
---@field objects resman.MapObject[]
---@field x integer these four bound a tile layer's cells
---@field y integer
---@field width integer
---@field height integer
---@field tile_width? integer these two are a tile layer's cell, in pixels
---@field tile_height? integer
---@field value_names? table<integer, string> of an IntGrid layer
---@field draw_order? string of an object layer
---@field image? any of an image layer
---@field repeat_x? boolean
---@field repeat_y? boolean
---@field layers? resman.MapLayer[] of a group
---@field _group? resman.MapLayer that it is in
---@field _cells? resman.Cells
---@field _is_hexagonal? boolean
---@field _is_infinite? boolean
---@field _values? resman.Cells of an IntGrid layer
---@field _placed? resman.PlacedTiles what an LDtk layer draws; `_cells` has only the top ones
---@field _scale? number that goes with an LDtk layer's parallax
---@field _part? resman.ImagePart of an image layer that is cropped or scaled
local Layer = {}

local layer_meta = { __index = Layer, __metatable = "a layer" }

local FARTHEST = 2 ^ 31 - 1

---@param layer resman.MapLayer
---@param x any
---@param y any
---@return integer x
---@return integer y
local function check_cell(layer, x, y)
  if not layer._cells then
    check.misuse("the layer '%s' is of kind %s, and has no tiles", layer.name, layer.kind)
  end
  check.number(x, "x")
  check.number(y, "y")
  return math.floor(x), math.floor(y)
end

---@param x number
---@param y number
---@return integer gid 0 where there is no tile
---@return boolean horizontal
---@return boolean vertical
---@return boolean diagonal
---@return boolean? turned only on a hexagonal map
function Layer:get(x, y)
  local gid, horizontal, vertical, diagonal, turned =
    gids.split(cells.get(self._cells, check_cell(self, x, y)))
  if self._is_hexagonal then
    return gid, horizontal, vertical, diagonal, turned
  end
  return gid, horizontal, vertical, diagonal
end

---Takes what `get` gives. The flags may also be in the gid, as Tiled's files have them.
---@param x number
---@param y number
---@param gid integer 0 empties the cell
---@param horizontal? boolean
---@param vertical? boolean
---@param diagonal? boolean
---@param turned? boolean
function Layer:set(x, y, gid, horizontal, vertical, diagonal, turned)
  x, y = check_cell(self, x, y)
  check.integer(gid, "the gid", 0, 0xffffffff)
  local grid = self._cells --[[@as resman.Cells]]
  if self._is_infinite then
    check.integer(x, "x", -FARTHEST, FARTHEST)
    check.integer(y, "y", -FARTHEST, FARTHEST)
  elseif x < grid.left or x >= grid.right or y < grid.top or y >= grid.bottom then
    local format = "the cell %.0f, %.0f is outside the layer '%s', which has %d x %d"
    check.misuse(format, x, y, self.name, grid.right, grid.bottom)
  end
  local id, h, v, d, t = gids.split(math.floor(gid))
  local cell = gids.join(id, h or horizontal, v or vertical, d or diagonal, t or turned)
  cells.set(grid, x, y, id == 0 and 0 or cell)
  self.x, self.y = grid.left, grid.top
  self.width, self.height = grid.right - grid.left, grid.bottom - grid.top
end

---@param x number
---@param y number
---@return integer value 0 where the cell is empty, or outside the layer
function Layer:value(x, y)
  if not self._values then
    check.misuse("the layer '%s' is no IntGrid, and has no values", self.name)
  end
  return cells.get(self._values, check_cell(self, x, y))
end

check.guard_methods(Layer, layer_meta.__metatable, "a layer", "layer")

return layer_meta
