-- The image "NAME.upright": the frames that lie rotated in the atlas NAME, turned back. With it no
-- code that draws a frame needs to know of rotation. The param `texture` picks one of several
-- sheets in that file.
local export = require("resman.formats.export")

local upright = {}

local GAP = 1 -- so that filtering does not bleed
local CLEAR = "\0\0\0\0"

---@class resman.UprightLayout
---@field width integer
---@field height integer
---@field shelves resman.ExportedFrame[][] from the top; the first of each is its tallest
---@field places table<resman.ExportedFrame, { x: integer, y: integer }>

---The rotated frames, tallest first. Aliases of one picture come once, and share a place.
---@param ctx resman.Context
---@param frames resman.ExportedFrame[]
---@param places table gets an empty one for each
---@return resman.ExportedFrame[]
local function list_pictures(ctx, frames, places)
  local by_rectangle, by_height, heights = {}, {}, {}
  for _, frame in ipairs(frames) do
    if frame.rotated and frame.w > 0 and frame.h > 0 then
      local rectangle = ("%d %d %d %d"):format(frame.x, frame.y, frame.w, frame.h)
      if not by_height[frame.h] then
        by_height[frame.h], heights[#heights + 1] = {}, frame.h
      end
      if not by_rectangle[rectangle] then
        by_rectangle[rectangle] = {}
        table.insert(by_height[frame.h], frame)
      end
      places[frame] = by_rectangle[rectangle]
      ctx:yield()
    end
  end
  table.sort(heights) -- and not the frames, because a sort cannot pause
  local pictures = {}
  for i = #heights, 1, -1 do
    for _, frame in ipairs(by_height[heights[i]]) do
      pictures[#pictures + 1] = frame
    end
  end
  return pictures
end

---Packs the rotated frames on shelves.
---@param ctx resman.Context
---@param frames resman.ExportedFrame[]
---@return resman.UprightLayout
function upright.lay_out(ctx, frames)
  local places, area, width = {}, 0.0, 1
  local pictures = list_pictures(ctx, frames, places)
  for _, frame in ipairs(pictures) do
    area, width = area + (frame.w + GAP) * (frame.h + GAP), math.max(width, frame.w + GAP)
  end
  width = math.max(width, math.ceil(math.sqrt(area)))

  local shelves, x, y, height = {}, width, 0, 0
  for _, frame in ipairs(pictures) do
    if x + frame.w + GAP > width then
      shelves[#shelves + 1], x, y, height = {}, 0, height, height + frame.h + GAP
    end
    table.insert(shelves[#shelves], frame)
    places[frame].x, places[frame].y, x = x, y, x + frame.w + GAP
    ctx:yield()
  end
  return { width = width, height = height, shelves = shelves, places = places }
end

---@param source resman.Image
---@param shelf resman.ExportedFrame[]
---@param row integer from 0
---@param width integer
---@return string rgba
local function shelf_row(source, shelf, row, width)
  local parts = {}
  for _, frame in ipairs(shelf) do
    if row >= frame.h then
      break
    end
    -- A quarter turn clockwise made the top row the rightmost column.
    parts[#parts + 1] = source:pixels(frame.x + frame.h - 1 - row, frame.y, 1, frame.w)
    parts[#parts + 1] = CLEAR:rep(GAP)
    width = width - frame.w - GAP
  end
  return table.concat(parts) .. CLEAR:rep(width)
end

---@param ctx resman.Context
---@param name string
---@param params { texture: integer? }
---@return userdata? pixels
---@return string? message
---@return string? code
function upright.load(ctx, name, params)
  local texture = params.texture or 1
  local sheet = export.read(ctx, name:gsub("%.[^.]*$", ""), texture)[texture]
  if not sheet then
    return nil, ("%s: the atlas has no texture %s"):format(name, texture), "invalid"
  end
  local source = ctx:get("image", sheet.image)
  export.check_image(ctx, sheet, source)
  local layout = upright.lay_out(ctx, sheet.frames)
  if layout.height == 0 then
    return ctx:image(1, 1, CLEAR)
  elseif layout.height > ctx:limit("image_pixels") / layout.width then
    local format = "%s: its rotated frames need %d x %d pixels, more than limits.image_pixels"
    return nil, format:format(sheet.file, layout.width, layout.height), "limit"
  end
  local rows = {}
  for _, shelf in ipairs(layout.shelves) do
    for row = 0, shelf[1].h + GAP - 1 do
      rows[#rows + 1] = shelf_row(source, shelf, row, layout.width)
      ctx:yield()
    end
  end
  local rgba = table.concat(rows)
  ctx:yield()
  return ctx:image(layout.width, layout.height, rgba)
end

return upright
