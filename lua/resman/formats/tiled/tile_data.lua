-- Reads the cells of tile layers, in every encoding.
local cells = require("resman.formats.map.cells")
local failure = require("resman.support.failure")

local tile_data = {}

local CELL_BYTES = 4

---A tile layer whose cells are still to be decoded.
---@class resman.PendingLayer
---@field layer resman.MapLayer
---@field node table
---@field chunks resman.Chunk[] whose `data` is as the file has it

---@param source resman.TiledSource
---@param node table a tile layer
---@param map resman.Map
---@return resman.Chunk[] still encoded
function tile_data.chunks(source, node, map)
  if not (source.has(node, "chunks") or map.infinite and (node.data or "") == "") then
    local w, h = source:count(node, "width", map.width), source:count(node, "height", map.height)
    return w > 0 and h > 0 and { { x = 0, y = 0, w = w, h = h, data = node.data } } or {}
  end
  local chunks = {}
  for i, chunk in ipairs(source:list(node, "chunks")) do
    chunks[i] = {
      x = source:integer(chunk, "x"),
      y = source:integer(chunk, "y"),
      w = source:size(chunk, "width"),
      h = source:size(chunk, "height"),
      data = chunk.data,
    }
  end
  return chunks
end

---@param source resman.TiledSource
---@param node table
---@param count number
function tile_data.check_limit(source, node, count)
  source:check_size(node, count * CELL_BYTES, ("%.0f tiles"):format(count))
end

---@param source resman.TiledSource
---@param node table
---@param format resman.Codec
---@param data string
---@param max_bytes? integer
---@return string
local function decode(source, node, format, data, max_bytes)
  local bytes, message, code = source.ctx:decode(format, data, max_bytes)
  return failure.unwrap(bytes, message and source:place(node) .. message, code)
end

---@param source resman.TiledSource
---@param node table
---@param data any
---@param size integer that the result should have
---@return string
local function unpack_chunk(source, node, data, size)
  if type(data) == "table" then
    return cells.pack(source.ctx, data, #data, function(given)
      return source:gid({ name = node.name, line = node.line, gid = given }, "gid")
    end)
  elseif type(data) ~= "string" then
    source:fail(node, "the layer has no data")
  end
  local bytes = decode(source, node, source:choice(node, "encoding", { "csv", "base64" }), data)
  if node.encoding ~= "base64" or source:string(node, "compression", "") == "" then
    return bytes
  end
  local compression = source:choice(node, "compression", { "zlib", "gzip", "zstd" })
  return decode(source, node, compression, bytes, size)
end

---Gives the layers their cells. Their sizes are added up first, so that a map which claims too much
---is refused before any of it is decoded.
---@param source resman.TiledSource
---@param pending resman.PendingLayer[]
---@return number bytes that the cells take
function tile_data.decode(source, pending)
  local count = 0.0
  for _, entry in ipairs(pending) do
    for _, chunk in ipairs(entry.chunks) do
      count = count + chunk.w * chunk.h
    end
    tile_data.check_limit(source, entry.node, count)
  end
  for _, entry in ipairs(pending) do
    for _, chunk in ipairs(entry.chunks) do
      local size = chunk.w * chunk.h * CELL_BYTES
      chunk.data = unpack_chunk(source, entry.node, chunk.data, size)
      if #chunk.data ~= size then
        local format = "the data has %.14g tiles, where %d x %d need %d"
        source:fail(
          entry.node,
          format,
          #chunk.data / CELL_BYTES,
          chunk.w,
          chunk.h,
          chunk.w * chunk.h
        )
      end
      source.ctx:yield()
    end
    local grid, layer = cells.new(entry.chunks), entry.layer
    layer._cells, layer.x, layer.y = grid, grid.left, grid.top
    layer.width, layer.height = grid.right - grid.left, grid.bottom - grid.top
  end
  return count * CELL_BYTES
end

return tile_data
