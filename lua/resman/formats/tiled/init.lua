-- Maps and tilesets from the Tiled editor. The readers are loaded with the first such file.
local check = require("resman.support.check")
local late = require("resman.support.late")

---@param handle any
---@return any
local function type_of(handle)
  return handle.type
end

---@param handle any
---@return resman.Map
local function map_of(handle)
  if type(handle) ~= "userdata" or select(2, pcall(type_of, handle)) ~= "map" then
    check.misuse("a map's methods are called with a colon, as in map:layer(name)")
  elseif getmetatable(handle.value) ~= "a map" then
    check.misuse("the value of %s was not made by the loader of maps", handle.id)
  end
  return handle.value
end

-- A map's value has the same methods, so that what `rm.assets` gives works like a handle.
local MAP_METHODS = {
  layer = function(handle, name)
    return map_of(handle):layer(name)
  end,
  tile = function(handle, gid, time)
    return map_of(handle):tile(gid, time)
  end,
}

---@param rm resman.Manager
return function(rm)
  rm:register("tileset", {
    extensions = { "tsx", "tsj" },
    load = late("resman.formats.tiled.tileset", "load"),
  })
  rm:register("map", {
    extensions = { "tmx", "tmj" },
    load = late("resman.formats.tiled.map", "load"),
    methods = MAP_METHODS,
  })
end
