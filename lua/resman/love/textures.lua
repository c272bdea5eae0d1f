-- The part of LÖVE's device that makes textures.
local module = require("resman.love.module")

local love = rawget(_G, "love")

---@param device table
return function(device)
  local ffi = require("ffi")
  -- As in src/base/pixel_loan.h.
  local PIXEL_SOURCE = ffi.typeof([[struct {
    int width, height;
    const uint8_t *rgba;
    void (*write_rows)(const void *, int, int, uint8_t *);
    void *(*hold)(const void *);
    void (*release)(void *);
  } *]])

  function device.begin_texture(width, height)
    local most = module("graphics").getSystemLimits().texturesize
    if width > most or height > most then
      error(
        ("%d x %d is too large for a texture; %d a side is the most"):format(width, height, most),
        0
      )
    end
    return module("image").newImageData(width, height)
  end

  function device.write_rows(data, _, address, first, count)
    local source, to = ffi.cast(PIXEL_SOURCE, address), ffi.cast("uint8_t *", data:getPointer())
    source.write_rows(source, first, count, to + first * source.width * 4)
  end

  function device.finish_texture(data, old, filter, wrap)
    local texture = old or love.graphics.newImage(data)
    if old then
      old:replacePixels(data)
    else
      texture:setFilter(filter, filter)
      texture:setWrap(wrap, wrap)
    end
    data:release()
    return texture
  end

  function device.free_texture(texture)
    texture:release()
  end

  function device.is_texture(value)
    local meta = type(value) == "userdata" and debug.getmetatable(value)
    return meta and meta.typeOf ~= nil and value:typeOf("Texture") or false
  end
end
