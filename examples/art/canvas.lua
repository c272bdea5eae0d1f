-- A sheet of cells, and the few strokes that the examples' pictures are made of.
local png = require("spec.support.png")

local CLEAR = { 0, 0, 0, 0 }

local Canvas = {}
Canvas.__index = Canvas

function Canvas.new(cell_width, cell_height, columns, rows)
  local canvas = { cell_width = cell_width, cell_height = cell_height, pixels = {} }
  canvas.width, canvas.height = cell_width * (columns or 1), cell_height * (rows or 1)
  return setmetatable(canvas, Canvas):cell(0, 0)
end

--- Five shades of a colour, from outline to highlight. Those of a pure colour can be dyed.
function Canvas.shades(r, g, b)
  local shades = {}
  for i, light in ipairs { 0.3, 0.56, 0.72, 0.87, 1 } do
    shades[i] = { math.floor(r * light), math.floor(g * light), math.floor(b * light), 255 }
  end
  return shades
end

--- Shades that cut a hole, for a layer to show the one below.
Canvas.HOLE = { CLEAR, CLEAR, CLEAR, CLEAR, CLEAR }

--- Chooses the cell that strokes go into.
function Canvas:cell(column, row)
  self.left, self.top = column * self.cell_width, row * self.cell_height
  return self
end

function Canvas:dot(x, y, color)
  x, y = math.floor(x), math.floor(y)
  if x >= 0 and y >= 0 and x < self.cell_width and y < self.cell_height then
    self.pixels[(self.top + y) * self.width + self.left + x] = color
  end
end

--- Draws rows of letters, each standing for a colour in `colors`.
function Canvas:stamp(x, y, rows, colors)
  for down, row in ipairs(rows) do
    for across, letter in row:gmatch("()([^ ])") do
      self:dot(x + across - 1, y + down - 1, assert(colors[letter], letter))
    end
  end
end

--- Fills and outlines a shape, lit from the upper left. For a point inside it, `shape(x, y)` gives
--- the surface's slope across and down, each from -1 to 1.
function Canvas:solid(shades, shape)
  for y = 0.5, self.cell_height do
    for x = 0.5, self.cell_width do
      local u, v = shape(x, y)
      if u then
        local inner = shape(x - 1, y) and shape(x + 1, y) and shape(x, y - 1) and shape(x, y + 1)
        local light = 0.75 * math.sqrt(math.max(0, 1 - u * u - v * v)) - 0.35 * u - 0.55 * v
        local shade = light > 0.85 and 5 or light > 0.5 and 4 or light > 0.1 and 3 or 2
        self:dot(x, y, shades[inner and shade or 1])
      end
    end
  end
end

--- An ellipse, for `solid`; with `power` above 2 it is more like a box.
function Canvas.oval(cx, cy, rx, ry, power)
  power = power or 2
  return function(x, y)
    local u, v = (x - cx) / rx, (y - cy) / ry
    if math.abs(u) ^ power + math.abs(v) ^ power <= 1 then
      return u, v
    end
  end
end

--- The part of a shape where `keep(x, y)` holds.
function Canvas.part(shape, keep)
  return function(x, y)
    if keep(x, y) then
      return shape(x, y)
    end
  end
end

function Canvas:shadow(cx, cy, rx)
  local shade = { 16, 12, 32, 70 }
  self:solid({ shade, shade, shade, shade, shade }, Canvas.oval(cx, cy, rx, 2.4))
end

function Canvas:rgba()
  local pixels = {}
  for i = 1, self.width * self.height do
    local color = self.pixels[i - 1] or CLEAR
    pixels[i] = string.char(color[1], color[2], color[3], color[4])
  end
  return table.concat(pixels)
end

function Canvas:png()
  return png(self.width, self.height, function(x, y)
    return self.pixels[y * self.width + x] or CLEAR
  end)
end

return Canvas
