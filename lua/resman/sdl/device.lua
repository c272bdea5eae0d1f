-- An SDL screen as a `resman.Device`. A draft is a texture that nobody has seen yet.
local Transfer = require("resman.gfx.transfer")
local add_bitmap_fonts = require("resman.sdl.bitmap_fonts")
local attempt = require("resman.gfx.attempt")
local borrow_image = require("resman.gfx.borrow_image")
local checks = require("resman.gfx.params")
local failure = require("resman.support.failure")
local unpadded = require("resman.sdl.unpadded")

---@param rm resman.Manager
---@param screen any
---@param filter string|string[]
---@return resman.Device
return function(rm, screen, filter)
  local device = {}

  function device.can_draw()
    return true
  end

  function device.begin_draft(width, height, old)
    return old or screen:new_texture(width, height)
  end

  function device.write_rows(texture, loan, _, first, count)
    screen:write_rows(texture, loan, first, count)
  end

  ---@param ctx? resman.Context to take several frames
  function device.copy_pixels(ctx, image)
    local transfer = Transfer.new(device, image:size())
    local is_complete = false
    while not is_complete do
      if ctx then
        ctx:yield()
      end
      rm._core.visit_pixels(image, function(_, loan, address)
        is_complete = transfer:send(loan, address, ctx and rm._core.should_pause)
      end)
    end
    return transfer.draft
  end

  function device.load_draft(ctx, name, _, params)
    return failure.unwrap(borrow_image(rm, ctx, name, device.copy_pixels, params))
  end

  function device.new_texture(texture, options)
    local _, magnifying = checks.pair(options.filter)
    screen:set_filter(texture, magnifying == "linear")
    return texture, texture:getWidth() * texture:getHeight() * 4
  end

  function device.fits(texture, draft)
    return texture:getWidth() == draft:getWidth() and texture:getHeight() == draft:getHeight()
  end

  function device.refill(texture, draft)
    if draft ~= texture then
      screen:take_pixels(texture, draft)
    end
  end

  function device.is_texture(value)
    return screen:is_texture(value)
  end

  function device.new_quad()
    return { 0, 0, 0, 0 }
  end

  function device.set_quad(quad, x, y, w, h, texture_width)
    quad.flip_x = texture_width < 0
    quad[1], quad[2], quad[3], quad[4] = quad.flip_x and -x - w or x, y, w, h
  end

  function device.draw(texture, quad, ...)
    screen:draw(texture, quad[1], quad[2], quad[3], quad[4], quad.flip_x, ...)
  end

  function device.draw_tile(texture, quad, ...)
    screen:draw_tile(texture, quad[1], quad[2], quad[3], quad[4], ...)
  end

  function device.pixel_grid()
    local across, down = screen:scale()
    return across, down, 0, 0
  end

  function device.is_linear(texture)
    local is_linear = screen:filters_across_parts(texture)
    return is_linear, is_linear
  end

  function device.tint(...)
    screen:tint(...)
  end

  function device.visible()
    local width, height = screen:size() -- rounded down, under a scale
    return 0, 0, width + 1, height + 1
  end

  -- A game without sound never opens the audio device.
  local function open_audio()
    local problem = screen:open_audio()
    if problem then
      rm:_log("warning", ("there is no audio device, so all is silent (%s)"):format(problem))
    end
  end

  local function open_stream(bytes)
    open_audio()
    return screen:new_music(unpadded(bytes))
  end

  function device.new_sound(_, bytes, file, most_seconds)
    local is_readable, stream = pcall(open_stream, bytes)
    local seconds = is_readable and stream:getDuration() or 0
    if is_readable then
      stream:release()
    end
    if seconds > most_seconds then
      return false, seconds
    end
    return attempt(file, "invalid", function()
      open_audio()
      return screen:new_sound(unpadded(bytes))
    end)
  end

  function device.new_music(_, bytes, file)
    return (attempt(file, "invalid", open_stream, bytes))
  end

  function device.new_font(bytes, _, size, hinting)
    return screen:new_font(bytes, size, hinting)
  end

  add_bitmap_fonts(device, screen, filter)
  return device --[[@as resman.Device]]
end
