-- The types that every manager starts with. The rest of the manager knows none of them by name.
local check = require("resman.support.check")
local detect = require("resman.formats.detect")
local failure = require("resman.support.failure")
local names = require("resman.support.names")

local builtin = {}

---Only a value of the wrong kind is misuse. A size that no image can have fails in the loader.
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

---@param frames any which only a sprite's loader gives
---@param what string
local function check_frames(frames, what)
  if frames ~= "trimmed" and frames ~= "whole" then
    check.misuse("%s must be 'trimmed' or 'whole'; one frame is `frame`", what)
  end
end

---@param layers any
---@param what string
function builtin.check_layers(layers, what)
  if type(layers) ~= "table" then
    return check.string(layers, what)
  end
  for key, name in pairs(layers) do
    if type(key) ~= "number" or key % 1 ~= 0 or key < 1 or key > #layers then
      check.misuse("%s must be a name or a list of names, but has the key %s", what, tostring(key))
    end
    check.string(name, ("%s[%d]"):format(what, key))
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

---These are registered in this order, and a newer loader is asked first. So `sprite` comes after
---`xml`, or a sprite's XML would never be taken for a sprite.
---@type { [1]: string, [2]: table }[]
local DEFINITIONS = {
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
    -- The same loader in C, but with the params that only these files have.
    "image",
    {
      extensions = { "aseprite", "ase" },
      detect = detect.aseprite_file,
      claims_unread = true,
      defers = true,
      defaults = { frame = 1 },
      checks = {
        width = whole_number,
        height = whole_number,
        color = check_color,
        grid = check.table,
        frame = whole_number,
        frames = check_frames,
        layers = builtin.check_layers,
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

---@param rm resman.Manager
function builtin.register(rm)
  for _, entry in ipairs(DEFINITIONS) do
    rm:_add_loader(entry[1], entry[2])
  end
  rm:_add_loader("lua", {
    gives_way = true, -- a game may have a type of that name already
    load = function(ctx, name)
      return require("resman.mods.data")(rm, ctx, name)
    end,
  })
end

---What is particular to a type that is written in C, whichever of its loaders runs.
---@class resman.Traits
---@field finish? fun(core: resman.Core, value: any): boolean? ends a load with `value`, if it can
---@field made_by? string the call that makes such a value, for messages
---@field applies_suffix? boolean the type dyes what a loader makes, so the loader gets no dye
---@field source? fun(name: string, params: table): string the name that `ctx:next` loads
---@field is_blank? fun(params: table): boolean whether such a resource is made without a file
---@field is_atlas? fun(name: string, params: table): boolean it has cells, which only C can make
---@field has_meta? boolean its handles have the field `meta`
---@field root? string the default of its option `root`, which other types do not have
---@field made_from? string the type whose files it wins over in `rm.assets`, if they share a stem

---@type table<string, resman.Traits>
local TRAITS = {
  image = {
    finish = function(core, value)
      return failure.unwrap(core.finish_image(value))
    end,
    made_by = "ctx:image(...)",
    applies_suffix = true,
    -- The dye and the trimming are applied to what the front loader returns, so not here too.
    source = function(name, params)
      params.grid = nil
      return names.path(name)
    end,
    is_blank = function(params)
      return params.width and params.height
    end,
    is_atlas = function(name, params)
      local extension = params.frames and names.path(name):lower():match("%.(%a+)$")
      return extension == "aseprite" or extension == "ase"
    end,
  },
  sprite = {
    finish = function(core, value)
      return core.draft_done(value)
    end,
    made_by = "b:build()",
    applies_suffix = true,
    has_meta = true,
    root = "graphics/sprites/",
    made_from = "image",
  },
}

local NO_TRAITS = {}

---@param type_name string
---@return resman.Traits
function builtin.traits(type_name)
  return TRAITS[type_name] or NO_TRAITS
end

---Names the types that have a trait, for a message.
---@param trait string
---@return string
function builtin.types_with(trait)
  local found = {}
  for type_name, traits in pairs(TRAITS) do
    found[#found + 1] = traits[trait] and type_name or nil
  end
  table.sort(found)
  return table.concat(found, " or ")
end

---@class resman.Manager
local Manager = {}
builtin.methods = Manager

---@param name string
---@param values? table params, for a blank image
---@return resman.Image? image
---@return string? message
---@return resman.Code? code
function Manager:image(name, values)
  return self:get("image", name, values)
end

---@param name string
---@param width integer of a cell
---@param height integer
---@return resman.Imageset? imageset
---@return string? message
---@return resman.Code? code
function Manager:imageset(name, width, height)
  check.number(width, "the width")
  check.number(height, "the height")
  return self:get("imageset", name, { width = width, height = height })
end

---@param name string
---@param variant? integer|table the variant, or params
---@return resman.Sprite? sprite
---@return string? message
---@return resman.Code? code
function Manager:sprite(name, variant)
  if type(variant) == "number" then
    return self:get("sprite", name, variant ~= 0 and { variant = variant } or nil)
  end
  return self:get("sprite", name, variant --[[@as table?]])
end

return builtin
