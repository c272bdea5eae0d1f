-- Registers grid sprites, Aseprite's files and exports, atlases and particle effects. The code that
-- reads each is loaded when it is first needed.
local check = require("resman.support.check")
local detect = require("resman.formats.detect")
local late = require("resman.support.late")
local sorted_keys = require("resman.support.sorted_keys")

local load_aseprite_file = late("resman.formats.aseprite.file")

local FRAME_OPTIONS = { pivot = check.boolean }

---@class resman.Atlas: resman.Handle
local atlas_methods = {}

---@param name string
---@param options? { pivot: boolean? }
---@return resman.Frame?
---@return string? message
---@return resman.Code? code
function atlas_methods:frame(name, options)
  if options ~= nil then
    check.options(options, FRAME_OPTIONS, "the frame's options")
  end
  local atlas = self.value
  local frame = options and options.pivot and atlas.pivoted[name] or atlas.frames[name]
  if frame then
    return frame
  end
  check.string(name, "the frame's name")
  return nil, ('%s has no frame "%s"'):format(self.name, name), "not_found"
end

---@return string[]
function atlas_methods:names()
  return sorted_keys(self.value.frames)
end

---@param rm resman.Manager
return function(rm)
  rm:register("sprite", {
    files_of = "image",
    defaults = { margin = 0, spacing = 0, trim = true, variant = 0 },
    load = late("resman.formats.grid"),
  })
  rm:register("sprite", {
    files_of = "json",
    extensions = { "json" },
    detect = detect.export("aseprite"),
    defaults = { trim = true, variant = 0 },
    load = late("resman.formats.aseprite.export"),
  })
  rm:_add_loader("sprite", {
    extensions = { "aseprite", "ase" },
    detect = detect.aseprite_file,
    claims_unread = true,
    defers = true,
    defaults = { trim = true, variant = 0 },
    load = function(ctx, name, params)
      return load_aseprite_file(rm, ctx, name, params)
    end,
  })
  rm:register("atlas", {
    extensions = { "json" },
    detect = detect.export("texturepacker"),
    load = late("resman.formats.atlas"),
    methods = atlas_methods,
  })
  rm:register("atlas", {
    extensions = { "json" },
    detect = detect.multipack(),
    defers = true,
    load = late("resman.formats.atlas"),
    methods = atlas_methods,
  })
  rm:register("image", {
    extensions = { "upright" },
    load = late("resman.formats.upright", "load"),
  })
  rm:register("effect", {
    extensions = { "xml" },
    detect = detect.xml_root("effect"),
    load = late("resman.formats.effect"),
  })
end
