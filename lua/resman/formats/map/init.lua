-- Registers maps, tilesets and worlds. The readers are loaded with the first such file.
local check = require("resman.support.check")
local detect = require("resman.formats.detect")
local late = require("resman.support.late")

local load_map = late("resman.formats.map.loaders", "map")
local load_tileset = late("resman.formats.tiled.tileset", "load")
local load_world = late("resman.formats.map.loaders", "world")

---@param handle any
---@return any
local function type_of(handle)
  return handle.type
end

---A value has the methods, so that what `rm.assets` gives works like a handle. This passes a
---handle's call on to it.
---@param type_name string
---@param method string
---@return function
local function passed_on(type_name, method)
  return function(handle, ...)
    if type(handle) ~= "userdata" or select(2, pcall(type_of, handle)) ~= type_name then
      local format = "a %s's methods are called with a colon, as in %s:%s(...)"
      check.misuse(format, type_name, type_name, method)
    end
    local value = handle.value
    if getmetatable(value) ~= "a " .. type_name then
      check.misuse("the value of %s was not made by the loader of %ss", handle.id, type_name)
    end
    return value[method](value, ...)
  end
end

local MAP_METHODS = { layer = passed_on("map", "layer"), tile = passed_on("map", "tile") }
local WORLD_METHODS = { levels = passed_on("world", "levels") }

---@param rm resman.Manager
return function(rm)
  rm:register("tileset", {
    extensions = { "tsx", "tsj" },
    load = function(ctx, name)
      return load_tileset(ctx, name, rm)
    end,
  })
  rm:register("map", {
    extensions = { "tmx", "tmj" },
    load = function(ctx, name, params)
      return load_map(ctx, name, params, rm)
    end,
    methods = MAP_METHODS,
  })
  rm:_add_loader("world", {
    extensions = { "ldtk", "world" },
    detect = detect.world,
    defers = true,
    gives_way = true, -- a game may have a type of that name already
    load = function(ctx, name, params)
      return load_world(ctx, name, params, rm)
    end,
    methods = WORLD_METHODS,
  })
end
