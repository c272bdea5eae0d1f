-- The JSON that TexturePacker writes, and Aseprite after it: `frames` as a hash or an array, then
-- `meta`.
local fields = require("resman.formats.fields")
local locate = require("resman.formats.locate")

local export = {}

---@class resman.ExportedFrame
---@field name? string
---@field where string for messages
---@field x integer in the sheet
---@field y integer
---@field w integer when upright, as `h` is
---@field h integer
---@field rotated boolean it lies in the sheet turned a quarter clockwise
---@field left integer trimmed off the source picture, as `top` is
---@field top integer
---@field source_w integer
---@field source_h integer
---@field duration any as in the file

---@class resman.Export
---@field file string
---@field frames resman.ExportedFrame[] in the file's order
---@field meta table as in the file
---@field image string its name

---@param entry table
---@param key string
---@param where string
---@return boolean?
local function flag(entry, key, where)
  local value = entry[key]
  if value ~= nil and type(value) ~= "boolean" then
    fields.expected("true or false", value, where .. "." .. key)
  end
  return value
end

---@param entry any
---@param where string
---@return resman.ExportedFrame
local function read_frame(entry, where)
  local function number(part, key, lowest)
    local here = where .. "." .. part
    return fields.integer(fields.table(entry[part], here)[key], here .. "." .. key, lowest)
  end
  local is_trimmed = flag(fields.table(entry, where), "trimmed", where)
  local frame = {
    where = where,
    x = number("frame", "x", 0),
    y = number("frame", "y", 0),
    w = number("frame", "w", 0),
    h = number("frame", "h", 0),
    rotated = flag(entry, "rotated", where) or false,
    duration = entry.duration,
  }
  frame.left, frame.top, frame.source_w, frame.source_h = 0, 0, frame.w, frame.h
  if is_trimmed or entry.spriteSourceSize ~= nil then
    frame.left, frame.top = number("spriteSourceSize", "x"), number("spriteSourceSize", "y")
  end
  if is_trimmed or entry.sourceSize ~= nil then
    frame.source_w, frame.source_h = number("sourceSize", "w", 0), number("sourceSize", "h", 0)
  end
  return frame
end

---Aseprite names no image when it is asked for the data alone.
---@param ctx resman.Context
---@param file string
---@param path any
---@return string
local function find_image(ctx, file, path)
  if path == nil then
    local beside = file:gsub("%.[^./]*$", "") .. ".png"
    if ctx:exists(beside) then
      return beside
    end
  end
  return locate(ctx, fields.string(path, file .. ": meta.image"))
end

---@param ctx resman.Context
---@param file string
---@return resman.Export
function export.read(ctx, file)
  local data, order = ctx:json(file, { order = true })
  if type(data) ~= "table" or type(data.frames) ~= "table" then
    fields.fail(file, 'has no "frames"; export it as JSON (Hash) or JSON (Array)')
  end
  local keys = order and order[data.frames] -- of a hash
  local frames, count = {}, #(keys or data.frames)
  fields.within_limit(ctx, "cells", count, file .. ": frames")
  for i = 1, count do
    local entry = data.frames[keys and keys[i] or i]
    local where = ("%s: frames[%s]"):format(file, fields.show(keys and keys[i] or i - 1))
    frames[i] = read_frame(entry, where)
    frames[i].name = keys and keys[i] or entry.filename
    ctx:yield()
  end
  local meta = fields.table(data.meta == nil and {} or data.meta, file .. ": meta")
  return { file = file, frames = frames, meta = meta, image = find_image(ctx, file, meta.image) }
end

---Holds the frames against the image, which may be from another export than the JSON.
---@param ctx resman.Context
---@param sheet resman.Export
---@param image resman.Image
function export.check_image(ctx, sheet, image)
  local width, height = image:size()
  for _, frame in ipairs(sheet.frames) do
    local w, h = frame.w, frame.h
    if frame.rotated then
      w, h = h, w
    end
    if frame.x + w > width or frame.y + h > height then
      local format = "is %d x %d at %d, %d, outside %s, which is %d x %d"
      fields.fail(frame.where, format, w, h, frame.x, frame.y, sheet.image, width, height)
    end
    ctx:yield()
  end
  local size = sheet.meta.size
  if type(size) == "table" and (size.w ~= width or size.h ~= height) then
    local w, h = fields.show(size.w), fields.show(size.h)
    ctx:warn(("meta.size is %s x %s, but %s is %d x %d"):format(w, h, sheet.image, width, height))
  end
end

return export
