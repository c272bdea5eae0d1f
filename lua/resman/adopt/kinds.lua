-- What LÖVE lets us do to each type of object when its file has changed.
local ffi = require("ffi")

---@class resman.ObjectKind
---@field probe string a method that raises once the object has been released
---@field description string of one that cannot be changed
---@field form? resman.Decoded the data that it can take
---@field shape? table<string, string> its methods, and those of the data that must agree with them
---@field fill? fun(object: any, data: any)

---@type table<string, resman.ObjectKind>
local KINDS = {
  Image = {
    probe = "getPixelWidth",
    description = "the size or the format of an Image",
    form = "pixels",
    shape = { getPixelWidth = "getWidth", getPixelHeight = "getHeight", getFormat = "getFormat" },
    fill = function(image, data)
      image:replacePixels(data)
    end,
  },
  ImageData = {
    probe = "getSize",
    description = "the size or the format of an ImageData",
    form = "pixels",
    shape = { getWidth = "getWidth", getHeight = "getHeight", getFormat = "getFormat" },
    fill = function(pixels, data)
      pixels:paste(data, 0, 0, 0, 0, data:getDimensions())
    end,
  },
  SoundData = {
    probe = "getSize",
    description = "the length or the format of a SoundData",
    form = "samples",
    shape = {
      getSize = "getSize",
      getSampleRate = "getSampleRate",
      getBitDepth = "getBitDepth",
      getChannelCount = "getChannelCount",
    },
    fill = function(samples, data)
      ffi.copy(samples:getPointer(), data:getPointer(), data:getSize())
    end,
  },
  Font = { probe = "getHeight", description = "a Font" },
  Shader = { probe = "getWarnings", description = "a Shader" },
  Source = { probe = "getType", description = "a Source" },
}

local kinds = {}

---@param object any
---@return boolean
function kinds.is_alive(object)
  return (pcall(object[KINDS[object:type()].probe], object))
end

---@param object any
---@return resman.Decoded? form nil if it never changes
function kinds.form_for(object)
  return KINDS[object:type()].form
end

---@param object any
---@return string
function kinds.describe(object)
  return KINDS[object:type()].description
end

---@param object any
---@param data any in the object's form
---@return boolean is_done false if LÖVE does not allow it
function kinds.refill(object, data)
  local kind = KINDS[object:type()]
  if not kind.fill or data:type() == "CompressedImageData" then
    return false
  end
  for own, datas in pairs(kind.shape) do
    if object[own](object) ~= data[datas](data) then
      return false
    end
  end
  kind.fill(object, data)
  return true
end

return kinds
