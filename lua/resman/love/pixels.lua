-- The part of LÖVE's device that makes `ImageData`.
local attempt = require("resman.gfx.attempt")
local borrow_image = require("resman.gfx.borrow_image")
local failure = require("resman.support.failure")
local formats = require("resman.love.image_formats")
local names = require("resman.support.names")
local threads = require("resman.love.threads")

-- Up to so many are copied sooner than a worker would be asked.
local QUICK_PIXELS = 64 * 64

---@param ctx resman.Context
---@param name string
---@param width integer
---@param height integer
local function check_size(ctx, name, width, height)
  if width * height > ctx:limit("image_pixels") then
    failure.raise(("%s: %d x %d is over limits.image_pixels"):format(name, width, height), "limit")
  end
end

---@param rm resman.Manager
---@param device table
return function(rm, device)
  local core = rm._core

  function device.copy_pixels(image)
    local data
    core.visit_pixels(image, function(_, _, address)
      data = threads.decoders.pixels(address)
    end)
    return data
  end

  ---A job has a hold of its own on the pixels, so the image can go before it runs, and the worker
  ---is the one to free them.
  ---@return any data or the function that waits for it
  local function start_copy(_, image)
    local width, height = image:size()
    return width * height > QUICK_PIXELS and device.start("pixels", image)
      or device.copy_pixels(image)
  end

  local function decode(ctx, name, bytes)
    if names.path(name) ~= name then
      failure.raise(name .. ": only an image of 8 bits a channel can be dyed", "invalid")
    elseif formats.is_short_ktx(bytes) then
      failure.raise(name .. ": the KTX file ends too soon", "invalid")
    end
    local data = device.decode(ctx, "image", bytes, name)
    check_size(ctx, name, data:getDimensions())
    return data
  end

  ---A loader that the game has added for such an extension comes first.
  local function is_named_for_love(name)
    local extension = names.path(name):match("%.(%w+)$")
    return extension and formats.BEGINNINGS[extension:lower()] and rm:_infer_type(name) ~= "image"
  end

  function device.load_pixels(ctx, name, depth, params)
    local is_for_love = is_named_for_love(name)
    if is_for_love or depth == 16 and ctx:exists(name) then
      local bytes = ctx:read(name)
      local width, height = formats.size_of_deep_png(bytes)
      if width and depth == 16 then
        check_size(ctx, name, width, height --[[@as integer]])
        return decode(ctx, name, bytes)
      elseif formats.is_for_love(bytes) or is_for_love and not width then
        return decode(ctx, name, bytes)
      end
    end
    local data, message, code = borrow_image(rm, ctx, name, start_copy, params)
    if type(data) == "function" then
      return (attempt(name, "limit", data))
    end
    local bytes = code == "invalid" and ctx:exists(name) and ctx:read(name)
    if bytes and formats.is_for_love(bytes) then
      return decode(ctx, name, bytes)
    end
    return failure.unwrap(data, message, code)
  end
end
