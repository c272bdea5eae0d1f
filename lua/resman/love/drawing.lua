-- The part of LÖVE's device that draws.
local love = rawget(_G, "love")

---The box around the screen's corners, as they lie under the current transform.
---@return number, number, number, number
local function visible()
  local graphics = love.graphics
  local x, y, width, height = graphics.getScissor()
  if not x then
    local canvas = graphics.getCanvas()
    canvas = type(canvas) == "table" and canvas[1][1] or canvas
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

---@param device table
return function(device)
  local graphics = love.graphics
  local red, green, blue, alpha -- the game's own colour, during a tint

  function device.new_quad()
    return graphics and graphics.newQuad(0, 0, 1, 1, 1, 1)
  end

  function device.tint(r, g, b, a)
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
    graphics.print(text, font, math.floor(x or 0), math.floor(y or 0))
  end

  device.visible = visible
  device.draw = graphics and graphics.draw
  device.set_quad = graphics and device.new_quad().setViewport
end
