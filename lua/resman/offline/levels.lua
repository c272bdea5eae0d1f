-- A world loads none of its levels, so a tool that wants all that a game can load asks for each.
local names = require("resman.support.names")
local worlds = require("resman.formats.map.world")

---LDtk's backups are copies whose paths do not hold where they lie, so those have no levels here.
---@param rm resman.Manager
---@param handle resman.Handle of any type, loaded or not
---@return resman.Handle[] maps not yet loaded, for the caller to release
return function(rm, handle)
  local is_world = handle.type == "world" and handle.state == "loaded"
  if not is_world or getmetatable(handle.value) ~= "a world" then
    return {}
  end
  local maps, is_backup = {}, ("/" .. handle.name):find("/backups/.*%.ldtk$")
  for _, level in ipairs(is_backup and {} or handle.value:levels()) do
    local params = { level = worlds.key_of(handle.value, level) }
    maps[#maps + 1] = rm:create("map", names.literal(handle.name), params)
  end
  return maps
end
