-- Draws one part of an image into boxes, cut off at the edges of an area: once, or over and over.
local max, min = math.max, math.min

---@class resman.Brush: resman.Area
---@field private painter resman.Painter
---@field private texture any
---@field private u number these four are the part
---@field private v number
---@field private uw number
---@field private vh number
local Brush = {}
Brush.__index = Brush

---@param painter resman.Painter
---@return resman.Brush
function Brush.new(painter)
  return setmetatable({ painter = painter }, Brush)
end

---@param left number
---@param top number
---@param right number
---@param bottom number
function Brush:confine(left, top, right, bottom)
  self.left, self.top, self.right, self.bottom = left, top, right, bottom
end

---@param texture any from the painter; nil draws nothing
---@param u? number
---@param v? number
---@param uw? number
---@param vh? number
function Brush:dip(texture, u, v, uw, vh)
  self.texture, self.u, self.v, self.uw, self.vh = texture, u or 0, v or 0, uw or 0, vh or 0
end

---Cuts a box and its part along one axis.
---@return number from in the image
---@return number length
---@return number at on the map
---@return number size
local function cut(from, length, at, size, low, high, is_flipped)
  local before, after = max(0, low - at), max(0, at + size - high)
  if before == 0 and after == 0 then
    return from, length, at, size
  end
  local kept, skipped = size - before - after, is_flipped and after or before
  return from + skipped * length / size, kept * length / size, at + before, kept
end

---@param x number
---@param y number
---@param w number
---@param h number
---@param flip_x? boolean
---@param flip_y? boolean
function Brush:stamp(x, y, w, h, flip_x, flip_y)
  if self.texture then
    local u, v, uw, vh
    u, uw, x, w = cut(self.u, self.uw, x, w, self.left, self.right, flip_x)
    v, vh, y, h = cut(self.v, self.vh, y, h, self.top, self.bottom, flip_y)
    if w > 0 and h > 0 and uw > 0 and vh > 0 then
      self.painter.quad(self.texture, u, v, uw, vh, x, y, w, h, flip_x, flip_y, false)
    end
  end
end

---The first and last place, along one axis, of a box that shows between `from` and `to`.
---@return number first
---@return number last
local function span(start, size, repeats, from, to)
  if repeats then
    return from - (from - start) % size, to
  end
  return start, start + size > from and start < to and start or -math.huge
end

---Stamps a box, and the copies of it that come into view.
---@param x number
---@param y number
---@param w number
---@param h number
---@param repeat_x? boolean
---@param repeat_y? boolean
function Brush:fill(x, y, w, h, repeat_x, repeat_y)
  if not (w > 0 and h > 0) then
    return
  end
  local left, top, right, bottom = self.painter.visible()
  right, bottom = min(right, self.right), min(bottom, self.bottom)
  local first_x, last_x = span(x, w, repeat_x, max(left, self.left), right)
  local first_y, last_y = span(y, h, repeat_y, max(top, self.top), bottom)
  for at_y = first_y, last_y, h do
    for at_x = first_x, last_x, w do
      if at_x < right and at_y < bottom then
        self:stamp(at_x, at_y, w, h)
      end
    end
  end
end

return Brush
