-- The part of LÖVE's device that makes textures. A draft is an `ImageData`, compressed or not.
local failure = require("resman.support.failure")
local module = require("resman.love.module")
local pair = require("resman.gfx.params").pair
local threads = require("resman.love.threads")

local love = rawget(_G, "love")

---@param device table
return function(device)
  local longest_side

  local function check_size(width, height)
    longest_side = longest_side or module("graphics").getSystemLimits().texturesize
    if width > longest_side or height > longest_side then
      local message = "%d x %d is too large for a texture; %d a side is the most"
      error(message:format(width, height, longest_side), 0)
    end
  end

  function device.can_draw()
    return love.graphics ~= nil and love.graphics.isCreated()
  end

  function device.begin_draft(width, height)
    check_size(width, height)
    return module("image").newImageData(width, height)
  end

  function device.write_rows(data, _, address, first, count)
    threads.decoders.write_rows(address, data, first, count)
  end

  device.load_draft = device.load_pixels

  function device.new_texture(data, options)
    check_size(data:getDimensions())
    local format, size = data:getFormat(), data:getSize()
    if format ~= "rgba8" and not love.graphics.getImageFormats()[format] then
      failure.raise(("this graphics card has no %s textures"):format(format), "invalid")
    end
    local texture = love.graphics.newImage(
      data,
      { mipmaps = options.mipmaps, linear = options.linear, dpiscale = options.dpiscale }
    )
    data:release()
    if options.filter then
      device.set_filter(texture, options.filter)
    end
    if options.wrap and options.wrap ~= "clamp" then
      texture:setWrap(pair(options.wrap))
    end
    local has_generated = options.mipmaps and not texture:isCompressed()
    return texture, has_generated and math.floor(size * 4 / 3) or size
  end

  ---Leaves the anisotropy as it is.
  function device.set_filter(object, filter)
    local min, mag = pair(filter)
    object:setFilter(min, mag, (select(3, object:getFilter())))
  end

  function device.fits(texture, data)
    return data:typeOf("ImageData")
      and data:getFormat() == texture:getFormat()
      and data:getWidth() == texture:getPixelWidth()
      and data:getHeight() == texture:getPixelHeight()
  end

  function device.refill(texture, data)
    texture:replacePixels(data)
    data:release()
  end

  function device.is_texture(value)
    local meta = type(value) == "userdata" and debug.getmetatable(value)
    return meta and meta.typeOf ~= nil and value:typeOf("Texture") or false
  end
end
