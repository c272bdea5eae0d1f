-- A sprite from Aseprite's JSON, with an action for each tag.
local actions = require("resman.formats.aseprite.actions")
local export = require("resman.formats.export")
local fields = require("resman.formats.fields")
local place_tags = require("resman.formats.aseprite.place_tags")

---@param frame resman.ExportedFrame
---@param image resman.Image
---@return resman.StepDefinition
local function step_of(frame, image)
  if frame.rotated then
    fields.fail(frame.where, "is rotated, which Aseprite never does; load the file as an atlas")
  elseif frame.duration == nil then
    fields.fail(frame.where, "has no duration; if it is not from Aseprite, load it as an atlas")
  end
  return {
    image = image,
    x = frame.x,
    y = frame.y,
    w = frame.w,
    h = frame.h,
    ox = math.floor(frame.left + 0.5) - math.floor(frame.source_w / 2),
    oy = math.floor(frame.top - frame.source_h + 0.5),
    duration = fields.amount(frame.duration, frame.where .. ".duration") / 1000,
  }
end

---@param ctx resman.Context
---@param name string
---@return userdata
return function(ctx, name)
  local sheets, b = export.read(ctx, name), ctx:sprite()
  local sheet = sheets[1]
  if #sheets ~= 1 then
    fields.fail(name, "has %d textures, which Aseprite never writes; load it as an atlas", #sheets)
  elseif #sheet.frames == 0 then
    fields.fail(name .. ": frames", "is empty")
  elseif sheet.repeated_name then
    local format = 'has several named "%s", and a hash keeps only one of them; '
      .. 'export as JSON (Array), or with {frame} in "Item Filename"'
    fields.fail(name .. ": frames", format, sheet.repeated_name)
  end
  local image, frames = b:image(sheet.image), {}
  export.check_image(ctx, sheet, image)
  for i, frame in ipairs(sheet.frames) do
    frames[i] = step_of(frame, image)
    ctx:yield()
  end

  local meta = sheets.meta
  actions.add(ctx, b, frames, place_tags(ctx, sheet, meta, actions.read_tags(ctx, name, meta)))
  meta.slices = meta.slices or {}
  b.meta = meta
  return b:build()
end
