-- The part of SDL's device that makes BMFont and image fonts, which SDL_ttf cannot read.
local check = require("resman.support.check")

local TAB, NEW_LINE, RETURN, SPACE = 9, 10, 13, 32
local NO_KERNING = {}

---@class resman.SdlBitmapFont: resman.BitmapFont
---@field textures any[] of its pages
local Font = {}
local font_meta = { __index = Font, __name = "a font" }

---A byte that is no UTF-8 counts as a character that no font has.
---@param text string
---@param at integer
---@return integer code
---@return integer next
local function decode(text, at)
  local first = text:byte(at)
  local count = first < 0xc0 and 0 or first < 0xe0 and 1 or first < 0xf0 and 2 or 3
  local code = first < 0x80 and first or count > 0 and first % 2 ^ (6 - count) or -1
  for i = at + 1, at + count do
    local byte = text:byte(i) or 0
    if byte < 0x80 or byte >= 0xc0 then
      return -1, i
    end
    code = code * 64 + byte - 0x80
  end
  return code, at + count + 1
end

---Places the text as LÖVE does.
---@param font resman.SdlBitmapFont
---@param text any
---@param visit? fun(glyph: resman.Glyph, x: integer, y: integer)
---@return integer width of the widest line
local function lay_out(font, text, visit)
  if type(text) ~= "number" then
    check.string(text, "the text")
  end
  text = tostring(text)
  local at, x, y, widest, previous = 1, 0, 0, 0, nil
  while at <= #text do
    local code, next_at = decode(text, at)
    at = next_at
    local glyph = font.glyphs[code]
    if code == NEW_LINE then
      x, y, previous = 0, y + font.line_height, nil
    elseif code == TAB and not glyph and font.glyphs[SPACE] then
      x, previous = x + 4 * font.glyphs[SPACE].xadvance, code
    elseif glyph and code ~= RETURN then
      x = x + ((font.kerning[previous] or NO_KERNING)[code] or 0)
      if visit then
        visit(glyph, x + glyph.xoffset, y + glyph.yoffset)
      end
      x, previous = x + glyph.xadvance, code
    end
    widest = math.max(widest, x)
  end
  return widest
end

---@param text string|number
---@return integer
function Font:getWidth(text)
  return lay_out(self, text)
end

---@return integer
function Font:getHeight()
  return self.line_height
end

---Along the top row, runs of the first pixel's colour lie between the characters.
---@param image resman.Image
---@param characters string
---@param spacing integer
---@return resman.BitmapFont
local function cut_up(image, characters, spacing)
  local width, height = image:size()
  local row, glyphs, at, x = image:pixels(0, 0, width, 1), {}, 1, 0
  local function skip(is_gap)
    while x < width and (row:sub(x * 4 + 1, x * 4 + 4) == row:sub(1, 4)) == is_gap do
      x = x + 1
    end
    return x
  end
  while at <= #characters and skip(true) < width do
    local glyph = { page = 1, x = x, y = 0, height = height, xoffset = 0, yoffset = 0 }
    glyph.width = skip(false) - glyph.x
    glyph.xadvance = glyph.width + spacing
    local code, next_at = decode(characters, at)
    glyphs[code], at = glyph, next_at
  end
  return { pages = { image }, line_height = height, base = 0, glyphs = glyphs, kerning = {} }
end

---@param device table
---@param screen any
---@param filter string|string[]
return function(device, screen, filter)
  function device.new_bitmap_font(font)
    font.textures = {}
    for i, page in ipairs(font.pages) do
      font.textures[i] = device.new_texture(device.copy_pixels(nil, page), { filter = filter })
    end
    font.pages = nil
    return setmetatable(font, font_meta)
  end

  function device.new_image_font(image, characters, spacing)
    return device.new_bitmap_font(cut_up(image, characters, spacing))
  end

  local font, left, top -- shared with `draw_glyph`, so that drawing makes no closure

  local function draw_glyph(glyph, x, y)
    local texture = font.textures[glyph.page]
    screen:draw(texture, glyph.x, glyph.y, glyph.width, glyph.height, false, left + x, top + y)
  end

  function device.text(given, text, x, y, ...)
    if type(given) ~= "table" or given.getWidth ~= Font.getWidth then
      return screen:text(given, text, x, y, ...)
    end
    check.number(x or 0, "x")
    check.number(y or 0, "y")
    font, left, top = given, math.floor(x or 0), math.floor(y or 0)
    screen:tint(...)
    local ok, problem = pcall(lay_out, font, text, draw_glyph)
    screen:tint()
    font = nil
    if not ok then
      error(problem, 0)
    end
  end
end
