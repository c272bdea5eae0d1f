-- Adds the types that only LÖVE has.
local data_types = require("resman.love.data_types")
local image_formats = require("resman.love.image_formats")
local shaders = require("resman.love.shaders")
local video = require("resman.love.video")

---These claim no file, and give way to a game's own type of the same name.
local NAMED_ONLY = {
  cursor = data_types.cursor,
  imagedata = data_types.imagedata,
  sounddata = data_types.sounddata,
  video = video.new,
}

---@param rm resman.Manager
---@param kept resman.Kept
---@param device resman.LoveDevice
---@param filter? string|string[]
return function(rm, kept, device, filter)
  rm:register("shader", kept.define("shader", shaders(rm, device)))
  for type_name, describe in pairs(NAMED_ONLY) do
    if not rm._loaders[type_name] then
      local definition, kind = describe(rm, device, filter)
      local loader = kept.define(type_name, definition, kind) --[[@as resman.Loader]]
      loader.gives_way = true
      rm:_add_loader(type_name, loader)
    end
  end
  local backend = rm._backend --[[@as resman.Backend]]
  backend.never_drawn.cursor, backend.never_drawn.imagedata = true, true
  for extension in pairs(image_formats.BEGINNINGS) do
    backend.unclaimed_types[extension] = "texture"
  end
end
