-- The `font` type: outlines, BMFont files and image fonts. Calling a font gives it in another size.
local attempt = require("resman.gfx.attempt")
local check = require("resman.support.check")
local checks = require("resman.gfx.params")
local failure = require("resman.support.failure")
local names = require("resman.support.names")
local settings = require("resman.gfx.settings")

local LARGEST = 2048

---@param size any
---@param what string
local function check_size(size, what)
  if type(size) ~= "number" or not (size >= 1 and size <= LARGEST) then
    local message = "%s must be an integer from 1 to %d, or a fraction in between, got %s"
    check.misuse(message, what, LARGEST, tostring(size))
  end
end

local PARAMS = {
  size = check_size,
  hinting = checks.one_of({ "normal", "light", "mono", "none" }),
  glyphs = function(glyphs, what)
    check.string(glyphs, what)
    if glyphs == "" then
      check.misuse("%s must name at least one character", what)
    end
  end,
  spacing = function(spacing, what)
    check.integer(spacing, what, -LARGEST, LARGEST)
  end,
}

---@param rm resman.Manager
---@param font any
---@param name string
---@param hinting? string nil for a font that has only one size
local function make_callable(rm, font, name, hinting)
  local by_size = {}
  settings.own_metatable(font).__call = function(self, size)
    if not by_size[size] then
      check_size(size, "a font's size")
      if not hinting then
        return self
      end
      local handle = failure.unwrap(rm:create("font", name, { size = size, hinting = hinting }))
      by_size[size] = rm._core.borrow(handle)
      handle:release()
    end
    return by_size[size].value
  end
end

---@param name string
---@param bytes string
---@return boolean
local function is_bitmap_font(name, bytes)
  local is_outline = bytes:sub(1, 4) == "\0\1\0\0" or bytes:find("^OTTO")
  return bytes:find("^info ") ~= nil
    or not is_outline and names.path(name):lower():find("%.fnt$") ~= nil
end

---@param rm resman.Manager
---@param device resman.Device
---@return resman.Definition
---@return resman.Kind
return function(rm, device)
  local checksum = rm._core.checksum
  local kind = {
    params = PARAMS,
    has_default_filter = true,
    probe = "getHeight",
    setters = { getFilter = "setFilter", getLineHeight = "setLineHeight" },
  }

  ---@param image resman.Image
  ---@return string
  local function signature_of(image)
    return ("%d %.0f"):format(image:size(), checksum(image:pixels()))
  end

  function kind.read(ctx, name, params)
    if params.glyphs then
      local image = ctx:get("image", name) --[[@as resman.Image]]
      return { image = image }, signature_of(image)
    end
    local bytes = ctx:read(name)
    if not is_bitmap_font(name, bytes) then
      return { bytes = bytes }, checksum(bytes)
    end
    local font = require("resman.gfx.bitmap_font")(ctx, name, bytes)
    local signatures = { tostring(checksum(bytes)) }
    for i, page in ipairs(font.pages) do
      signatures[i + 1] = signature_of(page)
    end
    return { bitmap = font }, table.concat(signatures, " ")
  end

  local function new_font(input, name, params)
    if input.image then
      return device.new_image_font(input.image, params.glyphs, params.spacing)
    elseif input.bitmap then
      return device.new_bitmap_font(input.bitmap)
    end
    return device.new_font(input.bytes, name, math.floor(params.size), params.hinting)
  end

  function kind.make(_, name, params, input)
    local font = attempt(name, "invalid", new_font, input, name, params)
    make_callable(rm, font, name, input.bytes and params.hinting)
    return font
  end

  local defaults = { size = 12, hinting = "normal", spacing = 0 }
  return { extensions = { "ttf", "otf", "ttc" }, defaults = defaults }, kind --[[@as resman.Kind]]
end
