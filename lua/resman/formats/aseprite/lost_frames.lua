-- Refuses an export whose frames' names show that it cannot play as its source does.
local fields = require("resman.formats.fields")
local frame_names = require("resman.formats.aseprite.frame_names")

local IGNORE_EMPTY = 'export it without "Ignore Empty"'
local SPLIT_LAYERS = 'has frames of the layers "%s" and "%s"; export it without "Split Layers", '
  .. "or load it as an atlas"

local lost_frames = { IGNORE_EMPTY = IGNORE_EMPTY }

---A sprite shows one frame at a time, so it cannot stack the layers again.
---@param file string
---@param runs resman.FrameRun[]
function lost_frames.refuse_split_layers(file, runs)
  local layer_of = {}
  for _, run in ipairs(runs) do
    local title, layer = run.label:gsub("%) #.*$", ")"):match("^(.-) %((.*)%)$")
    if title and (layer_of[title] or layer) ~= layer then
      fields.fail(file, SPLIT_LAYERS, layer_of[title], layer)
    elseif title then
      layer_of[title] = layer
    end
  end
end

---@param file string
---@param runs resman.FrameRun[]
function lost_frames.refuse_gaps(file, runs)
  for _, run in ipairs(runs) do
    if run.last - run.first >= run.count then
      local format = "has only %d of the frames %d to %d; %s"
      fields.fail(file, format, run.count, run.first, run.last, IGNORE_EMPTY)
    end
  end
end

---Aseprite numbers its frames' names upwards. A tool that sorts keys puts 10 before 2, and the tags
---then mean other frames.
---@param ctx resman.Context
---@param frames resman.ExportedFrame[]
---@param is_from_aseprite boolean otherwise only names of the default form count
---@return boolean is_reordered
local function warn_if_reordered(ctx, frames, is_from_aseprite)
  local last_rest, last_number
  for i, frame in ipairs(frames) do
    local rest, number = frame_names.split_at_number(frame.name)
    local counts = is_from_aseprite or tostring(frame.name):find(" %d+%.%a+$")
    if counts and rest and rest == last_rest and number < last_number then
      local format = '"%s" plays after "%s"; if a tool reordered the file, export it again'
      ctx:warn(format:format(frame.name, frames[i - 1].name))
      return true
    end
    last_rest, last_number = rest, number
    ctx:yield()
  end
  return false
end

---The first of `meta.layers` that one frame's name mentions and the other's does not. A layer that
---is named like a tag proves nothing, and neither does one that is named like a frame's number.
---@param layers table
---@param is_tag table<string, true>
---@param frame resman.ExportedFrame
---@param other resman.ExportedFrame
---@return string?
local function layer_only_of(layers, is_tag, frame, other)
  for _, layer in ipairs(layers) do
    local name = type(layer) == "table" and type(layer.name) == "string" and layer.name or ""
    local is_mentioned = name:find("%D") and frame_names.mentions(frame.name, name)
    if is_mentioned and not is_tag[name] and not frame_names.mentions(other.name, name) then
      return name
    end
  end
end

---With "Split Layers" the frames of one layer follow those of another, and no tag reaches past the
---first layer's.
---@param sheet resman.Export
---@param layers table
---@param tags resman.AsepriteTag[]
local function refuse_named_layers(sheet, layers, tags)
  local first, last, is_tag = sheet.frames[1], sheet.frames[#sheet.frames], {}
  for _, tag in ipairs(tags) do
    if tag.to >= #sheet.frames / 2 then
      return
    end
    is_tag[tag.name] = true
  end
  local lowest = layer_only_of(layers, is_tag, first, last)
  local highest = layer_only_of(layers, is_tag, last, first)
  if lowest and highest then
    fields.fail(sheet.file, SPLIT_LAYERS, lowest, highest)
  end
end

---A number that is skipped after the last tag does no harm.
---@param ctx resman.Context
---@param sheet resman.Export
---@param tags resman.AsepriteTag[]
local function refuse_skipped_numbers(ctx, sheet, tags)
  local frames, played = sheet.frames, tags[1] and 0 or math.huge
  for _, tag in ipairs(tags) do
    played = math.max(played, tag.to + 1)
  end
  local last_rest, last_number
  for i = 1, math.min(played, #frames) do
    local rest, number = frame_names.split_at_number(frames[i].name)
    if rest and rest == last_rest and number > last_number + 1 then
      local format = 'has no frame between "%s" and "%s"; %s'
      fields.fail(sheet.file, format, frames[i - 1].name, frames[i].name, IGNORE_EMPTY)
    end
    last_rest, last_number = rest, number
    ctx:yield()
  end
end

---Names of another form than the default tell too little to move a tag, but they may still show
---what is wrong. Other programs name their frames freely, so only Aseprite's own files can fail.
---@param ctx resman.Context
---@param sheet resman.Export
---@param meta table
---@param tags resman.AsepriteTag[]
function lost_frames.check_custom_names(ctx, sheet, meta, tags)
  local is_from_aseprite = tostring(meta.app):find("aseprite", 1, true) ~= nil
  if not warn_if_reordered(ctx, sheet.frames, is_from_aseprite) and is_from_aseprite then
    refuse_named_layers(sheet, type(meta.layers) == "table" and meta.layers or {}, tags)
    refuse_skipped_numbers(ctx, sheet, tags)
  end
end

return lost_frames
