-- An atlas from TexturePacker's JSON.
local export = require("resman.formats.export")
local fields = require("resman.formats.fields")
local upright = require("resman.formats.upright")

local FRAME_BYTES = 500 -- about what its table and its name take

---@class resman.Atlas: resman.Handle
---@field frame fun(self: resman.Atlas, name: string): resman.Frame?, string?, resman.Code?
---@field names fun(self: resman.Atlas): string[]

---@param ctx resman.Context
---@param name string
---@return { frames: table<string, resman.Frame>, meta: table }
return function(ctx, name)
  local file, dye = name:match("^([^|]*)(.*)")
  local sheet = export.read(ctx, file)
  local image = ctx:get("image", sheet.image .. dye)
  export.check_image(ctx, sheet, image)
  local places = upright.lay_out(ctx, sheet.frames).places
  local turned = next(places) and ctx:get("image", file .. ".upright" .. dye)

  local frames = {}
  for _, frame in ipairs(sheet.frames) do
    local key, place = fields.string(frame.name, frame.where .. ".filename"), places[frame]
    if frames[key] then
      ctx:warn(('two frames are named "%s"; the last is used'):format(key))
    end
    frames[key] = {
      image = place and turned or image,
      x = (place or frame).x,
      y = (place or frame).y,
      w = frame.w,
      h = frame.h,
      ox = frame.left,
      oy = frame.top,
      duration = 0,
      flip_x = false,
    }
    ctx:yield()
  end
  ctx:size(#sheet.frames * FRAME_BYTES)
  return { frames = frames, meta = sheet.meta }
end
