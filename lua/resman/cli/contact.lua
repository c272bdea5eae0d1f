-- Lays the frames of a sprite or an atlas out in one picture.
local Lettering = require("resman.cli.lettering")
local console = require("resman.cli.console")

local contact = {}

local WRAP_AT, MARGIN, GAP, LINE = 1200, 8, 2, Lettering.HEIGHT + 1
local GROUND, CELL, INK = { 38, 42, 52, 255 }, { 104, 112, 128, 255 }, { 226, 230, 238 }

---Frames side by side, under a label.
---@class resman.Strip
---@field label string
---@field frames resman.Frame[]
---@field box resman.Box
---@field begins_line? boolean

---@alias resman.Box { left: integer, top: integer, right: integer, bottom: integer }

---Grows a box around what the frames cover, relative to their position.
---@param frames (resman.Frame|resman.Step)[]
---@param box? resman.Box
---@return resman.Box? nil if they show nothing
function contact.enclose(frames, box)
  for _, frame in ipairs(frames) do
    if frame.image and frame.w > 0 then
      local x, y = math.floor(frame.ox + 0.5), math.floor(frame.oy + 0.5) -- as `paste` does
      box = box or { left = x, top = y, right = x, bottom = y }
      box.left, box.top = math.min(box.left, x), math.min(box.top, y)
      box.right, box.bottom = math.max(box.right, x + frame.w), math.max(box.bottom, y + frame.h)
    end
  end
  return box
end

local EMPTY = { left = 0, top = 0, right = 8, bottom = 8 }

---@param sprite resman.Sprite
---@param action string
---@param hp integer
---@return resman.Strip[] strips with one box, so that the directions line up
local function strips_of_action(sprite, action, hp)
  local strips, box = {}, nil
  for _, direction in ipairs(sprite:directions(action, hp)) do
    local steps, frames = sprite:steps(action, direction, hp) or {}, {}
    for _, step in ipairs(steps) do
      frames[#frames + 1] = (step.kind == "frame" or step.kind == "pause") and step or nil
    end
    -- A lower hp level lists the actions that it takes from the full one too.
    if hp == 100 or not rawequal(steps[1], (sprite:steps(action, direction) or {})[1]) then
      local label = action .. (direction == "default" and "" or " " .. direction)
      label = hp == 100 and label or ("%s, hp %d"):format(label, hp)
      strips[#strips + 1] = { label = label, frames = frames, begins_line = not strips[1] }
      box = contact.enclose(frames, box)
    end
  end
  for _, strip in ipairs(strips) do
    strip.box = box or EMPTY
  end
  return strips
end

---@type table<string, fun(handle: any): resman.Strip[]>
local strips_of = {}

function strips_of.sprite(sprite)
  local strips, levels = {}, sprite:hp_levels()
  for i = #levels, 1, -1 do
    for _, action in ipairs(sprite:actions(levels[i])) do
      for _, strip in ipairs(strips_of_action(sprite, action, levels[i])) do
        strips[#strips + 1] = strip
      end
    end
  end
  return strips
end

function strips_of.atlas(atlas)
  local strips = {}
  for i, name in ipairs(atlas:names()) do
    local frames = { atlas:frame(name) }
    strips[i] = { label = name, frames = frames, box = contact.enclose(frames) or EMPTY }
  end
  return strips
end

---@param frame resman.Frame
---@return string milliseconds
local function caption(frame)
  return frame.duration > 0 and ("%.0f"):format(frame.duration * 1000) or ""
end

---Gives each strip its `x`, `y`, `pitch` and `columns`.
---@param strips table[]
---@param letters resman.Lettering
---@return integer width
---@return integer height
local function arrange(strips, letters)
  local x, y, right, bottom = MARGIN, MARGIN, MARGIN, MARGIN
  for _, strip in ipairs(strips) do
    local box, count = strip.box, math.max(#strip.frames, 1)
    strip.pitch = box.right - box.left + GAP
    for _, frame in ipairs(strip.frames) do
      strip.pitch = math.max(strip.pitch, letters:lay_out(caption(frame)) + GAP)
    end
    strip.columns = math.max(1, math.min(count, math.floor(WRAP_AT / strip.pitch)))
    local width = math.max(strip.columns * strip.pitch, letters:lay_out(strip.label))
    if x > MARGIN and (strip.begins_line or x + width > WRAP_AT) then
      x, y = MARGIN, bottom
    end
    local rows = math.ceil(count / strip.columns)
    strip.x, strip.y = x, y
    x = x + width + MARGIN
    right = math.max(right, x)
    bottom = math.max(bottom, y + LINE + rows * (box.bottom - box.top + GAP + LINE) + GAP)
  end
  return right, bottom
end

---@param rm resman.Manager
---@param picture resman.Image
---@param letters resman.Lettering
---@param strip table arranged
local function paint(rm, picture, letters, strip)
  local function write(text, x, y)
    letters:lay_out(text, function(letter, across)
      picture:paste(letter.image, x + across, y, letter.x, letter.y, letter.w, letter.h)
    end)
  end
  local box = strip.box
  local width, height = box.right - box.left, box.bottom - box.top
  local cell = console.need(rm:image("cell", { width = width, height = height, color = CELL }))
  write(strip.label, strip.x, strip.y)
  for i, frame in ipairs(strip.frames) do
    local x = strip.x + (i - 1) % strip.columns * strip.pitch
    local y = strip.y + LINE + math.floor((i - 1) / strip.columns) * (height + GAP + LINE)
    picture:paste(cell, x, y)
    if frame.image then
      console.need(picture:paste(frame, x - box.left, y - box.top))
    end
    write(caption(frame), x, y + height + GAP)
  end
  cell:release()
end

---@param rm resman.Manager
---@param handle resman.Handle a sprite or an atlas
---@return resman.Image
function contact.render(rm, handle)
  local letters, strips = Lettering.new(rm, INK), strips_of[handle.type](handle)
  local width, height = arrange(strips, letters)
  local name = ("sheet of %s %d"):format(handle.type, handle.version)
  local picture = console.need(rm:image(name, { width = width, height = height, color = GROUND }))
  for _, strip in ipairs(strips) do
    paint(rm, picture, letters, strip)
  end
  return picture
end

return contact
