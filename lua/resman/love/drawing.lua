-- The part of LÖVE's device that draws.
local check = require("resman.support.check")

local love = rawget(_G, "love")

---@return any canvas nil while the screen is drawn to
local function current_canvas()
  local canvas = love.graphics.getCanvas()
  return type(canvas) == "table" and canvas[1][1] or canvas
end

---The box around the screen's corners, as they lie under the current transform.
---@return number, number, number, number
local function visible()
  local graphics = love.graphics
  local x, y, width, height = graphics.getScissor()
  if not x then
    local canvas = current_canvas()
    x, y, width, height = 0, 0, graphics.getDimensions()
    if canvas then
      width, height = canvas:getDimensions()
    end
  end
  local x1, y1 = graphics.inverseTransformPoint(x, y)
  local x2, y2 = graphics.inverseTransformPoint(x + width, y)
  local x3, y3 = graphics.inverseTransformPoint(x, y + height)
  local x4, y4 = graphics.inverseTransformPoint(x + width, y + height)
  local min, max = math.min, math.max
  return min(x1, x2, x3, x4), min(y1, y2, y3, y4), max(x1, x2, x3, x4), max(y1, y2, y3, y4)
end

-- LÖVE's matrices have few digits, so a scale is measured over a long way.
local LONG_WAY = 2 ^ 20

---@return number? scale_x
---@return number? scale_y
---@return number? shift_x
---@return number? shift_y
local function pixel_grid()
  local graphics = love.graphics
  local x, y = graphics.transformPoint(0, 0)
  local right_x, right_y = graphics.transformPoint(LONG_WAY, 0)
  local down_x, down_y = graphics.transformPoint(0, LONG_WAY)
  if right_y ~= y or down_x ~= x or right_x == x or down_y == y then
    return nil
  end
  local canvas = current_canvas()
  local density = canvas and canvas:getDPIScale() or graphics.getDPIScale()
  local step = LONG_WAY / density
  return (right_x - x) / step, (down_y - y) / step, x * density, y * density
end

---LÖVE takes a string that spells a number, too.
---@param value any
---@param what string
local function check_optional(value, what)
  if value ~= nil and not tonumber(value) then
    check.number(value, what)
  end
end

---@param device table
return function(device)
  local red, green, blue, alpha -- the game's own colour, during a tint

  function device.new_quad()
    return love.graphics.newQuad(0, 0, 1, 1, 1, 1)
  end

  function device.tint(r, g, b, a)
    local graphics = love.graphics
    if r and not red then
      red, green, blue, alpha = graphics.getColor()
    end
    if r then
      graphics.setColor(red * r, green * g, blue * b, alpha * (a or 1))
    elseif red then
      graphics.setColor(red, green, blue, alpha)
      red = nil
    end
  end

  function device.text(font, text, x, y, r, g, b, a)
    if r then
      text = { { r, g or 1, b or 1, a or 1 }, text }
    end
    love.graphics.print(text, font, math.floor(x or 0), math.floor(y or 0))
  end

  -- A game may replace `love.graphics.draw` at any time, as libraries that batch do.
  function device.draw(texture, quad, x, y, r, sx, sy, ox, oy, kx, ky)
    check_optional(r, "r")
    check_optional(sy, "sy")
    check_optional(kx, "kx")
    check_optional(ky, "ky")
    return love.graphics.draw(texture, quad, x, y, r, sx, sy, ox, oy, kx, ky)
  end

  function device.set_quad(quad, x, y, w, h, texture_width, texture_height)
    return quad:setViewport(x, y, w, h, texture_width, texture_height)
  end

  function device.is_linear(texture)
    local shrinking, growing = texture:getFilter()
    return shrinking == "linear", growing == "linear"
  end

  device.draw_tile, device.pixel_grid, device.visible = device.draw, pixel_grid, visible
end
