-- The types that every manager starts with.
local check = require("resman.support.check")
local detect = require("resman.formats.detect")

---Only the kind of value is misuse. One that no image can have fails in the loader.
---@param value any
---@param what string
local function whole_number(value, what)
  check.number(value, what)
  if value % 1 ~= 0 then
    check.misuse("%s must be an integer, got %s", what, value)
  end
end

---@param color any
---@param what string
local function check_color(color, what)
  check.table(color, what)
  for i = 1, math.max(3, #color) do
    check.integer(color[i], ("%s[%d]"):format(what, i), 0, 255)
  end
  if #color > 4 then
    check.misuse("%s must be { r, g, b } or { r, g, b, a }", what)
  end
end

---@param method string
---@param extensions string[]
---@return resman.Definition
local function document(method, extensions)
  return {
    extensions = extensions,
    load = function(ctx, name)
      return ctx[method](ctx, name)
    end,
  }
end

-- stylua: ignore
local IMAGE_EXTENSIONS = {
  "png", "jpg", "jpeg", "bmp", "gif", "tga", "webp", "qoi", "tif", "tiff", "pcx", "pnm", "ppm",
  "pgm", "pbm", "xpm", "xcf", "lbm", "ico", "cur", "svg", "avif", "jxl",
}

---Oldest first, so that a sprite's XML is taken for a sprite.
---@type { [1]: string, [2]: table }[]
return {
  { "blob", document("read", { "bin" }) },
  { "text", document("text", { "txt" }) },
  { "json", document("json", { "json" }) },
  { "xml", document("xml", { "xml" }) },
  {
    "image",
    {
      extensions = IMAGE_EXTENSIONS,
      defaults = { color = { 0, 0, 0, 0 } },
      checks = {
        width = whole_number,
        height = whole_number,
        color = check_color,
        grid = check.table,
      },
    },
  },
  {
    "imageset",
    {
      defaults = { margin = 0, spacing = 0, trim = false },
      checks = {
        width = whole_number,
        height = whole_number,
        margin = whole_number,
        spacing = whole_number,
        trim = check.boolean,
      },
    },
  },
  {
    "sprite",
    {
      extensions = { "xml" },
      detect = detect.xml_root("sprite"),
      defaults = { variant = 0, trim = true },
      checks = { variant = whole_number, trim = check.boolean },
    },
  },
}
