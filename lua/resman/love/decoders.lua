-- All that is done with LÖVE's modules on the workers.
--
-- The function here is copied, as bytecode, into each side state (src/bind/side/side_job.h). So
-- it has no upvalue, and requires nothing of resman's. The main thread calls it too.

---Each decoder returns an object and its bytes, or raises.
---@param module fun(name: string): table gives one of LÖVE's modules
---@return table<string, fun(...: any): any, number>
return function(module)
  local ffi = require("ffi")
  -- As in src/base/pixel_loan.h.
  local PIXEL_SOURCE = ffi.typeof([[const struct {
    int width, height;
    const uint8_t *rgba;
    void (*write_rows)(const void *, int, int, uint8_t *);
  } *]])

  ---Frees the copy of the file at once, rather than at some later collection.
  ---@return any
  local function from_file(bytes, name, action, ...)
    local file = module("filesystem").newFileData(bytes, name)
    local ok, result = pcall(action, file, ...)
    file:release()
    return ok and result or error(result, 0)
  end

  local decoders = {}

  ---@param address lightuserdata of a `struct pixel_source`
  function decoders.write_rows(address, data, first, count)
    local source, to = ffi.cast(PIXEL_SOURCE, address), ffi.cast("uint8_t *", data:getPointer())
    source.write_rows(source, first, count, to + first * source.width * 4)
    return data, data:getSize()
  end

  function decoders.pixels(address)
    local source = ffi.cast(PIXEL_SOURCE, address)
    local data = module("image").newImageData(source.width, source.height)
    return decoders.write_rows(address, data, 0, source.height)
  end

  function decoders.image(bytes, name)
    local image = module("image")
    local data = from_file(bytes, name, function(file)
      return image.isCompressed(file) and image.newCompressedData(file) or image.newImageData(file)
    end)
    return data, data:getSize()
  end

  ---Gives false and the seconds in place of a sound that is too long.
  function decoders.samples(bytes, name, most_seconds)
    local decoder = from_file(bytes, name, module("sound").newDecoder)
    local seconds = decoder:getDuration()
    local data = seconds <= (most_seconds or math.huge) and module("sound").newSoundData(decoder)
    decoder:release()
    return data, data and data:getSize() or seconds
  end

  function decoders.sound(bytes, name, most_seconds)
    local audio = module("audio")
    local data, size = decoders.samples(bytes, name, most_seconds)
    local source = data and audio.newSource(data)
    if data then
      data:release()
    end
    return source, size
  end

  function decoders.music(bytes, name)
    local decoder = from_file(bytes, name, module("sound").newDecoder)
    local source = module("audio").newSource(decoder)
    decoder:release()
    return source, #bytes
  end

  return decoders
end
