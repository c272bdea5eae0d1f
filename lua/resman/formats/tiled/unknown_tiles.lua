-- Warns of cells and objects that would draw nothing, because no tileset has their tile.
local failure = require("resman.support.failure")
local gids = require("resman.formats.map.gids")
local value = require("resman.formats.map.value")

local BYTES_BETWEEN_PAUSES = 1024

---@param bytes string of a cell
---@return integer
local function gid_of(bytes)
  local a, b, c, d = bytes:byte(1, 4)
  return (gids.split(a + b * 0x100 + c * 0x10000 + d * 0x1000000))
end

---@param map resman.Map
---@param gid integer
---@return string? flaw
local function flaw_of(map, gid)
  local tileset, id = value.find_tileset(map, gid)
  if tileset and tileset._is_built_in then
    return nil
  elseif not (tileset and value.has_tile(tileset, id)) then
    return ("has the gid %d, which is in no tileset"):format(gid)
  end
  for _, step in ipairs(tileset.tiles[id] and tileset.tiles[id].animation or {}) do
    if not value.has_tile(tileset, step.id) then
      return ("has the gid %d, whose animation shows the missing tile %d"):format(gid, step.id)
    end
  end
end

---@param map resman.Map
---@return table<string, string> marks by the bytes of a cell: "" if it is sound, else "!"
local function new_marks(map)
  return setmetatable({}, {
    __index = function(marks, bytes)
      local gid = gid_of(bytes)
      marks[bytes] = gid ~= 0 and flaw_of(map, gid) and "!" or ""
      return marks[bytes]
    end,
  })
end

---@param ctx resman.Context
---@param data string of cells
---@param marks table<string, string>
---@return integer? index of its first flawed cell, from 0
local function find_flawed(ctx, data, marks)
  for start = 1, #data, BYTES_BETWEEN_PAUSES do
    if data:sub(start, start + BYTES_BETWEEN_PAUSES - 1):gsub("....", marks) ~= "" then
      local at = start
      while marks[data:sub(at, at + 3)] == "" do
        at = at + 4
      end
      return math.floor(at / 4)
    end
    ctx:yield()
  end
end

---@param reading resman.MapReading
---@param entry resman.PendingLayer
---@param marks table<string, string>
local function check_layer(reading, entry, marks)
  local ctx = reading.source.ctx
  for _, chunk in ipairs(entry.chunks) do
    local used = failure.unwrap(ctx:decode("distinct", chunk.data))
    local index = find_flawed(ctx, used, marks) and find_flawed(ctx, chunk.data, marks)
    if index then
      local x, y = chunk.x + index % chunk.w, chunk.y + math.floor(index / chunk.w)
      local flaw = flaw_of(reading.map, gid_of(chunk.data:sub(index * 4 + 1, index * 4 + 4)))
      return reading.source:warn(entry.node, ("the cell at %d, %d %s"):format(x, y, flaw))
    end
  end
end

---@param reading resman.MapReading whose tilesets have their images
return function(reading)
  local marks = new_marks(reading.map)
  for _, entry in ipairs(reading.pending) do
    check_layer(reading, entry, marks)
  end
  for _, object in ipairs(reading.objects) do
    local flaw = object.gid and flaw_of(reading.map, object.gid)
    if flaw then
      reading.source:warn(reading.nodes[object], ("the object %d %s"):format(object.id, flaw))
    end
    reading.source.ctx:yield()
  end
end
