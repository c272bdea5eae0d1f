-- A sprite from Aseprite's own file. Workers read the file and draw its frames into one image
-- (src/types/aseprite); this joins the two.
local actions = require("resman.formats.aseprite.actions")
local failure = require("resman.support.failure")
local fields = require("resman.formats.fields")
local names = require("resman.support.names")
local waiting = require("resman.loading.waiting")

local PARAMS = { layers = true, trim = true, variant = true }

---@param name string
---@param params table
local function check_params(name, params)
  fields.keys(params, PARAMS, name .. ": params")
  if type(params.trim) ~= "boolean" then
    fields.expected("true or false", params.trim, name .. ": trim")
  end
  local layers = type(params.layers) == "string" and { params.layers } or params.layers
  for i, layer in ipairs(fields.list(layers == nil and {} or layers, name .. ": layers")) do
    fields.string(layer, ("%s: layers[%d]"):format(name, i))
  end
end

---@param core resman.Core
---@return { durations: integer[], meta: table }
local function describe(core)
  local record = core.running() --[[@as resman.Record]]
  local now = not waiting.can_suspend(record)
  local value, bytes, code = core.start_document("aseprite", record.file, now)
  while value ~= nil and not bytes do
    coroutine.yield()
    value, bytes, code = core.take_document(value)
  end
  return (failure.unwrap(value, bytes, code))
end

---A glob may match the file by chance, but a patch that names it was meant to show.
---@param rm resman.Manager
---@param ctx resman.Context
---@param name string
local function warn_of_image_patch(rm, ctx, name)
  for _, patch in ipairs(rm:_patches_of(names.path(name), "image")) do
    if not patch.matches then
      return ctx:warn("its sprite has no sheet, so the patch of its image does not show there")
    end
  end
end

---@param rm resman.Manager
---@param ctx resman.Context
---@param name string
---@param params table
---@return userdata
return function(rm, ctx, name, params)
  if params.width or params.height then
    return ctx:next() -- a grid over the first frame, as over any image
  end
  check_params(name, params)
  warn_of_image_patch(rm, ctx, name)
  local core = rm._core
  local file, b = describe(core), ctx:sprite()
  local image =
    b:image(name, { frames = params.trim and "trimmed" or "whole", layers = params.layers })
  core.take_as_part(image)

  local frames, canvas = {}, file.meta.size
  for i, milliseconds in ipairs(file.durations) do
    local x, y, w, h, ox, oy = core.image_cell(image, i)
    if not x then
      fields.fail(name, "has gained frames since its pixels were read; reload it")
    end
    ox, oy = ox - math.floor(canvas.w / 2), oy - canvas.h
    frames[i] = {
      image = image,
      x = x,
      y = y,
      w = w,
      h = h,
      ox = ox,
      oy = oy,
      duration = milliseconds / 1000,
    }
    ctx:yield()
  end
  actions.add(ctx, b, frames, actions.read_tags(ctx, name, file.meta))
  b.meta = file.meta
  return b:build()
end
