-- No type claims a .lua file, so a game names the type of what Tiled exported as Lua. The command
-- has nobody to ask, and goes by how the file begins.
local names = require("resman.support.names")

local HEAD_BYTES = 1024

---An export starts with its versions. Then a map has its orientation before any name, and a tileset
---has its name first.
---@param rm resman.Manager
---@param file string
---@return "map"|"tileset"|nil type nil too if the game has a loader for the file
return function(rm, file)
  local is_free = file:lower():find("%.lua$") and not rm:_infer_type(file)
  local head = is_free and rm._core.head(names.literal(file), HEAD_BYTES) or ""
  local rest = head:match('^[%s\128-\255]*return%s*{%s*version%s*=%s*"[^"]*",%s*luaversion(.*)')
    or ""
  local name, orientation = rest:find("[%s,]name%s*="), rest:find("[%s,]orientation%s*=")
  if orientation and orientation < (name or math.huge) then
    return "map"
  end
  return name and "tileset" or nil
end
