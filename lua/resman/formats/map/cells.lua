-- The cells of a tile layer, kept as strings of 4 bytes a cell.
--
-- A layer is a set of chunks: one, unless the map is infinite. They are filed in a grid of squares
-- as large as the largest of them, so a look-up is quick and empty space costs nothing.
-- Strings cannot change, so what a game sets is kept beside them.
local byte, min, max = string.byte, math.min, math.max

---@class resman.Chunk
---@field x integer
---@field y integer
---@field w integer
---@field h integer
---@field data string row by row, the lowest byte of each cell first

---@class resman.Cells
---@field left integer these four bound every chunk; `right` and `bottom` are past the last cell
---@field top integer
---@field right integer
---@field bottom integer
---@field square_w integer
---@field square_h integer
---@field squares resman.Chunk[][][] by the y and x of their first cell
---@field edits? integer[][] by y and x

local cells = {}

local NONE = {}
local CELLS_BETWEEN_PAUSES = 4096

---The data of a chunk, from a table that has a value for each of its cells. Nil stands for 0.
---@param ctx resman.Context
---@param list table by the cell's number, from 1
---@param count integer
---@param to_cell? fun(given: any): integer checks a value, and is called once for each that occurs
---@return string
function cells.pack(ctx, list, count, to_cell)
  local packed, pieces = { [0] = "\0\0\0\0" }, {}
  for first = 1, count, CELLS_BETWEEN_PAUSES do
    local piece = {}
    for i = first, min(first + CELLS_BETWEEN_PAUSES - 1, count) do
      local given = list[i] == nil and 0 or list[i]
      if not packed[given] then
        local cell = to_cell and to_cell(given) or given
        packed[given] = string.char(
          cell % 0x100,
          math.floor(cell / 0x100) % 0x100,
          math.floor(cell / 0x10000) % 0x100,
          math.floor(cell / 0x1000000)
        )
      end
      piece[i - first + 1] = packed[given]
    end
    pieces[#pieces + 1] = table.concat(piece)
    ctx:yield()
  end
  return table.concat(pieces)
end

---@param grid resman.Cells
---@param chunk resman.Chunk
local function file_chunk(grid, chunk)
  local w, h = grid.square_w, grid.square_h
  for row = chunk.y - chunk.y % h, chunk.y + chunk.h - 1, h do
    local squares = grid.squares[row] or {}
    grid.squares[row] = squares
    for column = chunk.x - chunk.x % w, chunk.x + chunk.w - 1, w do
      squares[column] = squares[column] or {}
      table.insert(squares[column], chunk)
    end
  end
end

---@param chunks resman.Chunk[] none of them empty
---@return resman.Cells
function cells.new(chunks)
  local first = chunks[1] or { x = 0, y = 0 }
  local grid = { left = first.x, top = first.y, right = first.x, bottom = first.y }
  grid.square_w, grid.square_h, grid.squares = 1, 1, {}
  for _, chunk in ipairs(chunks) do
    grid.left, grid.right = min(grid.left, chunk.x), max(grid.right, chunk.x + chunk.w)
    grid.top, grid.bottom = min(grid.top, chunk.y), max(grid.bottom, chunk.y + chunk.h)
    grid.square_w, grid.square_h = max(grid.square_w, chunk.w), max(grid.square_h, chunk.h)
  end
  for _, chunk in ipairs(chunks) do
    file_chunk(grid, chunk)
  end
  return grid
end

---The cell with its flags, or 0. Where chunks overlap, the later one counts.
---@param grid resman.Cells
---@param x integer
---@param y integer
---@return integer
function cells.get(grid, x, y)
  local edited = grid.edits and (grid.edits[y] or NONE)[x]
  if edited then
    return edited
  end
  local row = grid.squares[y - y % grid.square_h] or NONE
  local chunks = row[x - x % grid.square_w] or NONE
  for i = #chunks, 1, -1 do
    local chunk = chunks[i]
    local across, down = x - chunk.x, y - chunk.y
    if across >= 0 and across < chunk.w and down >= 0 and down < chunk.h then
      local at = (down * chunk.w + across) * 4
      local a, b, c, d = byte(chunk.data, at + 1, at + 4)
      return a + b * 0x100 + c * 0x10000 + d * 0x1000000
    end
  end
  return 0
end

---The bounds grow to hold the cell.
---@param grid resman.Cells
---@param x integer
---@param y integer
---@param cell integer
function cells.set(grid, x, y, cell)
  grid.edits = grid.edits or {}
  grid.edits[y] = grid.edits[y] or {}
  grid.edits[y][x] = cell
  if grid.left == grid.right then
    grid.left, grid.right, grid.top, grid.bottom = x, x, y, y
  end
  grid.left, grid.right = min(grid.left, x), max(grid.right, x + 1)
  grid.top, grid.bottom = min(grid.top, y), max(grid.bottom, y + 1)
end

return cells
