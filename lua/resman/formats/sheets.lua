-- Registers grid sprites, Aseprite and TexturePacker exports, and particle effects. The code that
-- reads each is loaded when it is first needed.
local check = require("resman.support.check")
local detect = require("resman.formats.detect")
local late = require("resman.support.late")
local sorted_keys = require("resman.support.sorted_keys")

local atlas_methods = {}

---@param self resman.Handle
---@param name string
---@return resman.Frame?
---@return string? message
---@return resman.Code? code
function atlas_methods.frame(self, name)
  local frame = self.value.frames[name]
  if frame then
    return frame
  end
  check.string(name, "the frame's name")
  return nil, ('%s has no frame "%s"'):format(self.name, name), "not_found"
end

---@param self resman.Handle
---@return string[]
function atlas_methods.names(self)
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
    load = late("resman.formats.aseprite"),
  })
  rm:register("atlas", {
    extensions = { "json" },
    detect = detect.export("texturepacker"),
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
