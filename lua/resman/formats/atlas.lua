-- An atlas from TexturePacker's JSON, with all the sheets of a multipack.
local export = require("resman.formats.export")
local fields = require("resman.formats.fields")
local locate = require("resman.formats.locate")
local upright = require("resman.formats.upright")

local FRAME_BYTES = 500 -- about what its table and its name take

---@class resman.AtlasValue
---@field frames table<string, resman.Frame>
---@field pivoted table<string, resman.Frame> those that have a pivot, placed by it
---@field meta table
---@field textures? table as in a file of Phaser's form

---The file, and then every other that a chain of `related_multi_packs` leads to.
---@param ctx resman.Context
---@param file string
---@return resman.ExportFile[]
local function read_multipack(ctx, file)
  local parts, files, seen = {}, { file }, { [file] = true }
  for i, own in ipairs(files) do
    parts[i] = export.read(ctx, own)
    local where = own .. ": meta.related_multi_packs"
    for _, path in ipairs(fields.list(parts[i].meta.related_multi_packs or {}, where)) do
      local other = locate(ctx, fields.string(path, where), { file = own })
      if not seen[other] and ctx:exists(other) then
        files[#files + 1] = other
      elseif not seen[other] then
        ctx:warn(("its multipack has %s too, which is not found"):format(other), { file = own })
      end
      seen[other] = true
    end
  end
  return parts
end

---@param frame resman.ExportedFrame
---@param image resman.Image
---@param place { x: integer, y: integer }
---@param pivot { x: number, y: number } in fractions of the untrimmed picture
---@return resman.Frame
local function make_frame(frame, image, place, pivot)
  return {
    image = image,
    x = place.x,
    y = place.y,
    w = frame.w,
    h = frame.h,
    ox = frame.left - pivot.x * frame.source_w,
    oy = frame.top - pivot.y * frame.source_h,
    duration = 0,
    flip_x = false,
  }
end

local TOP_LEFT = { x = 0, y = 0 }

---@param ctx resman.Context
---@param frame resman.ExportedFrame
---@return { x: number, y: number }?
local function pivot_of(ctx, frame)
  local pivot = frame.pivot
  if type(pivot) == "table" and type(pivot.x) == "number" and type(pivot.y) == "number" then
    return pivot
  elseif pivot ~= nil and type(pivot) ~= "userdata" then
    ctx:warn(('the pivot of "%s" is ignored, as it needs the numbers x and y'):format(frame.name))
  end
end

---@param ctx resman.Context
---@param atlas resman.AtlasValue
---@param sheet resman.Export
---@param index integer among the sheets of its file
---@param dye string
---@return integer tables how many it has made
local function add_sheet(ctx, atlas, sheet, index, dye)
  local image, tables = ctx:get("image", sheet.image .. dye), 0
  export.check_image(ctx, sheet, image)
  local places = upright.lay_out(ctx, sheet.frames).places
  local turned = next(places)
    and ctx:get("image", sheet.file .. ".upright" .. dye, { texture = index > 1 and index or nil })

  for _, frame in ipairs(sheet.frames) do
    local key, place = fields.string(frame.name, frame.where .. ".filename"), places[frame]
    if atlas.frames[key] or key == sheet.repeated_name then
      ctx:warn(('two frames are named "%s"; the last is used'):format(key))
    end
    local source, pivot = place and turned or image, pivot_of(ctx, frame)
    atlas.frames[key] = make_frame(frame, source, place or frame, TOP_LEFT)
    atlas.pivoted[key] = pivot and make_frame(frame, source, place or frame, pivot) or nil
    tables = tables + (pivot and 2 or 1) + (atlas.textures and 2 or 0)
    ctx:yield()
  end
  return tables
end

---@param ctx resman.Context
---@param name string
---@return resman.AtlasValue
return function(ctx, name)
  local file, dye = name:match("^([^|]*)(.*)")
  local parts, frames, tables = read_multipack(ctx, file), 0, 0
  local atlas = { frames = {}, pivoted = {}, meta = parts[1].meta, textures = parts[1].textures }
  for i = #parts, 1, -1 do -- so that the file's own frames win
    for index, sheet in ipairs(parts[i]) do
      frames = frames + #sheet.frames
      fields.within_limit(ctx, "cells", frames, file .. ": frames")
      tables = tables + add_sheet(ctx, atlas, sheet, index, dye)
    end
  end
  ctx:size(tables * FRAME_BYTES)
  return atlas
end
