-- A cell holds a tile's global id in its low 28 bits, and four flags above them.
local gids = {
  ---The value of the lowest flag.
  FLAGS = 0x10000000,
}

---@param cell integer
---@return integer gid
---@return boolean horizontal
---@return boolean vertical
---@return boolean diagonal on a hexagonal map, a turn of 60 degrees
---@return boolean turned by 120 degrees, on a hexagonal map
function gids.split(cell)
  return cell % 0x10000000,
    cell >= 0x80000000,
    cell % 0x80000000 >= 0x40000000,
    cell % 0x40000000 >= 0x20000000,
    cell % 0x20000000 >= 0x10000000
end

---@param gid integer
---@param horizontal? boolean
---@param vertical? boolean
---@param diagonal? boolean
---@param turned? boolean
---@return integer cell
function gids.join(gid, horizontal, vertical, diagonal, turned)
  local flips = (horizontal and 8 or 0) + (vertical and 4 or 0)
  return gid + (flips + (diagonal and 2 or 0) + (turned and 1 or 0)) * 0x10000000
end

return gids
