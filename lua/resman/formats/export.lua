-- The JSON that TexturePacker writes, and Aseprite after it: `frames` as a hash or an array, then
-- `meta`. Phaser's form has a list of `textures` instead, each with its own `frames` and `image`.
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
---@field is_rounded? boolean the file has its edges between pixels
---@field left number trimmed off the source picture, as `top` is
---@field top number
---@field source_w number
---@field source_h number
---@field pivot any as in the file
---@field duration any as in the file

---The frames of one image.
---@class resman.Export
---@field file string
---@field frames resman.ExportedFrame[] in the file's order
---@field repeated_name? string several frames of a hash had it, and only the last is left
---@field image string its name
---@field size any the image's, as the file states it
---@field where string what states the image and its size, for messages

---@class resman.ExportFile
---@field [integer] resman.Export
---@field meta table as in the file
---@field textures? table as in the file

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

---A packer that scales its sheet may leave edges between pixels. Each goes to the nearest one, so
---that neighbours still do not overlap.
---@param start number
---@param length number
---@return integer start
---@return integer length
local function round_span(start, length)
  local first = math.floor(start + 0.5)
  return first, math.max(math.floor(start + length + 0.5) - first, length > 0 and 1 or 0)
end

---@param frame resman.ExportedFrame
local function round_to_pixels(frame)
  local x, y, w, h = frame.x, frame.y, frame.w, frame.h
  frame.is_rounded = x % 1 + y % 1 + w % 1 + h % 1 > 0 or nil
  if frame.rotated then
    frame.x, frame.h = round_span(x, h)
    frame.y, frame.w = round_span(y, w)
  else
    frame.x, frame.w = round_span(x, w)
    frame.y, frame.h = round_span(y, h)
  end
end

---Two of Aseprite's options change what a frame's numbers mean. With "Inner Padding", its rectangle
---has the padding around its pixels. With "Split Grid", its offset is its place on the canvas.
---@param frame resman.ExportedFrame
---@param kept table its `spriteSourceSize`
local function undo_options(frame, kept)
  local padding = type(kept.w) == "number" and (frame.w - kept.w) / 2 or 0
  if padding > 0 and padding % 1 == 0 and kept.w >= 0 and kept.h == frame.h - 2 * padding then
    frame.x, frame.y = frame.x + padding, frame.y + padding
    frame.w, frame.h = kept.w, math.max(kept.h, 0)
  end
  local is_whole = frame.w == frame.source_w and frame.h == frame.source_h
  if is_whole and (frame.left >= frame.w or frame.top >= frame.h) then
    frame.left, frame.top = 0, 0
  end
end

---@param entry any
---@param where string
---@return resman.ExportedFrame
local function read_frame(entry, where)
  local function number(part, key, lowest)
    local here = where .. "." .. part
    local value = fields.table(entry[part], here)[key]
    local whole = type(value) == "number" and math.floor(value) or value
    whole = fields.integer(whole, here .. "." .. key, lowest)
    return whole == value and whole or value
  end
  local is_trimmed = flag(fields.table(entry, where), "trimmed", where)
  local frame = {
    where = where,
    x = number("frame", "x", 0),
    y = number("frame", "y", 0),
    w = number("frame", "w", 0),
    h = number("frame", "h", 0),
    rotated = flag(entry, "rotated", where) or false,
    pivot = entry.pivot or entry.anchor,
    duration = entry.duration,
  }
  frame.left, frame.top, frame.source_w, frame.source_h = 0, 0, frame.w, frame.h
  if is_trimmed or entry.spriteSourceSize ~= nil then
    frame.left, frame.top = number("spriteSourceSize", "x"), number("spriteSourceSize", "y")
  end
  if is_trimmed or entry.sourceSize ~= nil then
    frame.source_w, frame.source_h = number("sourceSize", "w", 0), number("sourceSize", "h", 0)
  end
  if frame.duration and entry.spriteSourceSize then
    undo_options(frame, entry.spriteSourceSize)
  end
  round_to_pixels(frame)
  return frame
end

---Aseprite names no image when it is asked for the data alone.
---@param ctx resman.Context
---@param file string
---@param path any
---@param where string
---@return string
local function find_image(ctx, file, path, where)
  if path == nil then
    local beside = file:gsub("%.[^./]*$", "") .. ".png"
    if ctx:exists(beside) then
      return beside
    end
  end
  return locate(ctx, fields.string(path, where), { file = file })
end

---@param ctx resman.Context
---@param entries table a hash or an array
---@param keys string[]? of a hash
---@param where string
---@return resman.ExportedFrame[]
local function read_frames(ctx, entries, keys, where)
  local frames, count = {}, #(keys or entries)
  fields.within_limit(ctx, "cells", count, where)
  for i = 1, count do
    local entry = entries[keys and keys[i] or i]
    frames[i] = read_frame(entry, ("%s[%s]"):format(where, fields.show(keys and keys[i] or i - 1)))
    frames[i].name = keys and keys[i] or entry.filename
    ctx:yield()
  end
  return frames
end

---@param ctx resman.Context
---@param file string
---@param only? integer the one texture to read, of a file in Phaser's form
---@return resman.ExportFile
function export.read(ctx, file, only)
  local data, order = ctx:json(file, { order = true })
  if type(data) ~= "table" or type(data.frames or data.textures) ~= "table" then
    fields.fail(file, 'has no "frames"; export it as JSON (Hash) or JSON (Array)')
  end
  ---@cast order -nil

  local function read_sheet(entries, entries_at, about, where)
    local keys = order[entries]
    return {
      file = file,
      frames = read_frames(ctx, fields.table(entries, entries_at), keys, entries_at),
      repeated_name = keys and entries[order.repeated] and order.repeated,
      image = find_image(ctx, file, about.image, file .. ": " .. where .. ".image"),
      size = about.size,
      where = where,
    }
  end

  local meta = fields.table(data.meta == nil and {} or data.meta, file .. ": meta")
  if data.frames then
    return { read_sheet(data.frames, file .. ": frames", meta, "meta"), meta = meta }
  end
  local sheets = { meta = meta, textures = data.textures }
  for i, texture in ipairs(fields.list(data.textures, file .. ": textures")) do
    if i == (only or i) then
      local where = ("textures[%d]"):format(i - 1)
      local place = file .. ": " .. where
      local entries = fields.table(texture, place).frames
      sheets[i] = read_sheet(entries, place .. ".frames", texture, where)
    end
  end
  return sheets
end

---@param stated any
---@param pixels integer
---@return boolean
local function is_about(stated, pixels)
  return type(stated) == "number" and math.abs(stated - pixels) < 1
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
    if frame.is_rounded then -- the packer may have rounded the image's size down
      frame.x = frame.x + w == width + 1 and math.max(frame.x - 1, 0) or frame.x
      frame.y = frame.y + h == height + 1 and math.max(frame.y - 1, 0) or frame.y
    end
    if frame.x + w > width or frame.y + h > height then
      local format = "is %d x %d at %d, %d, outside %s, which is %d x %d"
      fields.fail(frame.where, format, w, h, frame.x, frame.y, sheet.image, width, height)
    end
    ctx:yield()
  end
  local size = sheet.size
  if type(size) == "table" and not (is_about(size.w, width) and is_about(size.h, height)) then
    local w, h = fields.show(size.w), fields.show(size.h)
    local format = "%s.size is %s x %s, but %s is %d x %d"
    ctx:warn(format:format(sheet.where, w, h, sheet.image, width, height), { file = sheet.file })
  end
end

return export
