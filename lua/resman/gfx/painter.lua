-- The painter that a back end draws maps with. It keeps seams from between tiles, in two ways.
--
-- A tile's edges are moved to the nearest edges of the screen's pixels, so neighbours meet exactly,
-- and no pixel's centre lies on the border between two tiles of a sheet. And where a linear filter
-- would still reach across that border, the tile's part of the sheet is narrowed until it does not.
-- At full size that is not at all, so there each pixel is the file's.
local abs, floor, min = math.abs, math.floor, math.min

local QUARTER_TURN = math.pi / 2

-- Just under a half. Cameras often stand on half pixels, where the least rounding error would send
-- the edges of two neighbours different ways.
local ROUNDING = 0.5 - 1 / 512

-- In pixels of a sheet: what keeps the nearest filter inside a tile that cannot be aligned.
local SLIVER = 1 / 64

---@param from number
---@param length number
---@param scale number
---@param shift number
---@return number from
---@return number length
---@return number pixels of the screen that it covers
local function align(from, length, scale, shift)
  local first = floor(from * scale + shift + ROUNDING)
  local pixels = floor((from + length) * scale + shift + ROUNDING) - first
  return (first - shift) / scale, pixels / scale, abs(pixels)
end

---How far in a stretch must start for the centre of the screen's first pixel to be no nearer to the
---border than the centre of the sheet's.
---@param length number in the sheet
---@param pixels number on the screen
---@return number
local function filter_margin(length, pixels)
  return pixels > length and pixels > 1 and 0.5 * (pixels - length) / (pixels - 1) or 0
end

---@param from number
---@param length number
---@param margin number
---@param side integer of the texture, which has nothing beyond it to keep away from
---@return number from
---@return number length
local function narrow(from, length, margin, side)
  margin = length < side and min(margin, length * (0.5 - SLIVER)) or 0
  return from + margin, length - 2 * margin
end

---@param device resman.Device
---@param texture_of fun(image: any): resman.ImageRecord?
---@param is_loading fun(thing: any): boolean
---@return resman.Painter
return function(device, texture_of, is_loading)
  local painter = { visible = device.visible, tint = device.tint, is_loading = is_loading }
  local draw, set_quad, quad = device.draw_tile, device.set_quad, nil
  local scale_x, scale_y, shift_x, shift_y

  function painter.begin()
    quad = quad or device.new_quad()
    scale_x, scale_y, shift_x, shift_y = device.pixel_grid()
  end

  function painter.texture(image)
    local record = texture_of(image)
    if record then
      record.shrinks_linear, record.grows_linear = device.is_linear(record.texture)
    end
    return record
  end

  ---Swapping the axes is a mirroring followed by a quarter turn, which also swaps the two flips.
  function painter.quad(record, u, v, uw, vh, x, y, w, h, flip_h, flip_v, flip_d, r)
    local margin_u, margin_v = 0, 0
    if r or not scale_x then
      margin_u = (record.shrinks_linear or record.grows_linear) and 0.5 or SLIVER
      margin_v = margin_u
    else
      local across, down
      x, w, across = align(x, w, scale_x, shift_x)
      y, h, down = align(y, h, scale_y, shift_y)
      if across == 0 or down == 0 then
        return
      elseif record.grows_linear then
        margin_u = filter_margin(uw, flip_d and down or across)
        margin_v = filter_margin(vh, flip_d and across or down)
      end
    end
    u, uw = narrow(u, uw, margin_u, record.width)
    v, vh = narrow(v, vh, margin_v, record.height)
    set_quad(quad, u, v, uw, vh, record.width, record.height)
    if not (flip_h or flip_v or flip_d or r) then
      draw(record.texture, quad, x, y, 0, w / uw, h / vh)
      return
    end
    local sx, sy = flip_h and -w or w, flip_v and -h or h
    if flip_d then
      sx, sy, r = sy, -sx, (r or 0) + QUARTER_TURN
    end
    draw(record.texture, quad, x + w / 2, y + h / 2, r, sx / uw, sy / vh, uw / 2, vh / 2)
  end

  return painter
end
