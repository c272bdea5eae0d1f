-- Gives a loader an image handle for pixels, or for an image file's bytes, that it has in memory.
--
-- Each is a resource of its own and a dependency of that load, so it is counted, drawn and freed
-- like any image. A number in its params says what it is made of.
local failure = require("resman.support.failure")
local waiting = require("resman.loading.waiting")

---@class resman.Manager
---@field package _image_sources? table<integer, resman.ImageSource> weak; records keep them alive
---@field package _images_made? integer

---@alias resman.ImageSource { [1]: string|userdata } a file's bytes, or what `ctx:image` gave

---@class resman.Record
---@field image_source? resman.ImageSource of such an image, in case that is reloaded
---@field made_images? resman.Handle[] those that this load has made

local made_images = {}

local NUMBER = "#made"

---@param rm resman.Manager
---@param record resman.Record
---@param made_of string|userdata
---@return resman.Handle? image
---@return string? message
---@return string? code
function made_images.add(rm, record, made_of)
  local core, source, number = record.core, { made_of }, (rm._images_made or 0) + 1
  rm._image_sources = rm._image_sources or setmetatable({}, { __mode = "v" })
  rm._image_sources[number], rm._images_made = source, number
  local spelled = failure.unwrap(core.spell_params({ [NUMBER] = number }))
  local handle = failure.unwrap(core.create("image", record.file .. "#image", spelled))
  core.start(handle, nil, true)
  local loaded, message, code = waiting.finish(core, handle)
  if not loaded then
    return nil, tostring(message):gsub("\n\tneeded by [^\n]*$", ""), code
  end
  record.made_images = record.made_images or {}
  table.insert(record.made_images, handle)
  return handle
end

---@param type_name string
---@param spelled_params string
---@return boolean
function made_images.is_one(type_name, spelled_params)
  return type_name == "image" and spelled_params:find(NUMBER, 1, true) ~= nil
end

---The load of such an image.
---@param rm resman.Manager
---@param record resman.Record
function made_images.load(rm, record)
  local core, source = record.core, (rm._image_sources or {})[record.params[NUMBER]]
  if not source then
    failure.raise(record.file .. ": it was freed with the resource that made it", "not_found")
  end
  record.image_source = source
  local finish = type(source[1]) == "string" and core.finish_image_file or core.finish_image
  failure.unwrap(finish(source[1]))
end

---An image's load ends with a copy of the pixels, and so needs those images no longer.
---@param record resman.Record
function made_images.let_go(record)
  for _, handle in ipairs(record.type == "image" and record.made_images or {}) do
    failure.unwrap(record.core.let_go(handle))
  end
  record.made_images = nil
end

return made_images
