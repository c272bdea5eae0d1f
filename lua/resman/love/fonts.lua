-- The part of LÖVE's device that makes fonts.
local failure = require("resman.support.failure")
local module = require("resman.love.module")
local settings = require("resman.gfx.settings")

local CHARACTER =
  "char id=%d page=%d x=%d y=%d width=%d height=%d xoffset=%d yoffset=%d xadvance=%d"

---The font in the one form that LÖVE reads. It names no page, so LÖVE opens no file itself.
---@param font resman.BitmapFont
---@return string
local function spell(font)
  local lines =
    { "info unicode=1", ("common lineHeight=%d base=%d"):format(font.line_height, font.base) }
  for code, g in pairs(font.glyphs) do
    lines[#lines + 1] = CHARACTER:format(
      code,
      g.page - 1,
      g.x,
      g.y,
      g.width,
      g.height,
      g.xoffset,
      g.yoffset,
      g.xadvance
    )
  end
  for first, amounts in pairs(font.kerning) do
    for second, amount in pairs(amounts) do
      lines[#lines + 1] = ("kerning first=%d second=%d amount=%d"):format(first, second, amount)
    end
  end
  return table.concat(lines, "\n")
end

---@param device table
---@param filter? string|string[]
return function(device, filter)
  ---@param maker string a function of love.graphics
  local function new(maker, ...)
    local make = module("graphics")[maker]
    if not device.can_draw() then
      failure.raise("a font needs a window, and there is none", "io")
    end
    local font = make(...)
    if filter then
      device.set_filter(font, filter)
    end
    settings.record(font, { "setFallbacks" })
    return font
  end

  function device.new_font(bytes, file, size, hinting)
    return new("newFont", module("filesystem").newFileData(bytes, file), size, hinting)
  end

  function device.new_image_font(image, glyphs, spacing)
    return new("newImageFont", device.copy_pixels(image), glyphs, spacing)
  end

  function device.new_bitmap_font(font)
    local pages, file = {}, module("filesystem").newFileData(spell(font), "font.fnt")
    for i, page in ipairs(font.pages) do
      pages[i] = device.copy_pixels(page)
    end
    return new("newFont", module("font").newBMFontRasterizer(file, pages))
  end
end
