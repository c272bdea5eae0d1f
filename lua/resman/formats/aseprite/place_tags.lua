-- Finds the frames of an export that each tag means.
--
-- A tag counts the frames of its source file, whatever the export left out or put before them. Only
-- the frames' names tell what that was.
local fields = require("resman.formats.fields")
local frame_names = require("resman.formats.aseprite.frame_names")
local lost_frames = require("resman.formats.aseprite.lost_frames")

local TAG_IN_LABEL = "^.- #(.*)$"
local IGNORE_EMPTY = lost_frames.IGNORE_EMPTY

---Moves a tag to the frames that have the numbers from `from` on.
---@param tag resman.AsepriteTag
---@param places table<integer, integer> a run's
---@param from integer
---@return resman.AsepriteTag
local function move(tag, places, from)
  local length = tag.to - tag.from
  local first, last = places[from], places[from + length]
  if not (first and last) or last - first ~= length then
    local format = 'is the tag "%s" of frames %d to %d, but some of those are missing; %s'
    fields.fail(tag.where, format, tag.name, tag.from, tag.to, IGNORE_EMPTY)
  end
  tag.from, tag.to = first, last
  return tag
end

---Whether every frame lies where the tag in its name says. The names may have tags without the
---sheet being split by them, and then a frame has its innermost one, or none.
---@param runs resman.FrameRun[]
---@param tags resman.AsepriteTag[]
---@param count integer of frames
---@return boolean
local function lie_in_their_tags(runs, tags, count)
  local named = {}
  for _, tag in ipairs(tags) do
    if tag.to >= count then
      return false
    end
    named[tag.name] = named[tag.name] or tag
  end
  for _, run in ipairs(runs) do
    local name = run.label:match(TAG_IN_LABEL)
    local tag = named[name] or name == "" and { from = 0, to = count }
    if not tag or run.places[run.first] < tag.from or run.places[run.last] > tag.to then
      return false
    end
  end
  return true
end

---With "Split Tags", each tag has frames of its own, numbered from 0 or as in the source.
---@param ctx resman.Context
---@param file string
---@param runs resman.FrameRun[]
---@param tags resman.AsepriteTag[]
---@return resman.AsepriteTag[]? nil if the sheet is not split so
local function place_split_tags(ctx, file, runs, tags)
  local places_of, placed, absent, seen = {}, {}, {}, {}
  for _, run in ipairs(runs) do
    local name = run.label:match(TAG_IN_LABEL)
    if not name then
      return nil
    end
    places_of[name] = places_of[name] or run.places
    if run.count == 1 then -- a lone frame has no number, so that may end the name, as in "hit 2"
      local longer = name .. " " .. run.first
      places_of[longer] = places_of[longer] or { [0] = run.places[run.first] }
    end
    if not tags[1] and runs[2] then
      local tag =
        { name = name, where = file, from = 0, to = run.last, direction = {}, repeats = 0 }
      placed[#placed + 1] = move(tag, run.places, 0)
    end
    ctx:yield()
  end
  for _, tag in ipairs(tags) do
    local places = places_of[tag.name]
    table.insert(places and placed or absent, tag)
    if places and not seen[tag.name] then -- a namesake is never played
      move(tag, places, places[0] and 0 or tag.from)
    end
    seen[tag.name] = true
    ctx:yield()
  end
  for _, tag in ipairs(placed[1] and absent or {}) do
    ctx:warn(
      ('the tag "%s" has no frames here; if they are empty, %s'):format(tag.name, IGNORE_EMPTY)
    )
  end
  return placed[1] and placed
end

---Aseprite lists the tags of one source file after another, and those of each by their first
---frames, the longest first. So a tag out of that order belongs to the next file.
---@param ctx resman.Context
---@param runs resman.FrameRun[] one for each file
---@param tags resman.AsepriteTag[]
local function place_in_sources(ctx, runs, tags)
  local index, owners = 1, {}
  for i, tag in ipairs(tags) do
    local before = tags[i - 1]
    if before and (tag.from < before.from or tag.from == before.from and tag.to >= before.to) then
      index = index + 1
    end
    while runs[index] and tag.to > runs[index].last do
      index = index + 1
    end
    owners[i] = runs[index]
  end
  if index ~= #runs then
    ctx:warn(
      ("it has frames of %d files, and does not tell which tags are whose; "):format(#runs)
        .. "export each file by itself"
    )
  end
  for i, tag in ipairs(index <= #runs and tags or {}) do
    move(tag, owners[i].places, tag.from)
  end
end

---Whether tags count the export's own frames, and not those that the names number. That is so if
---the names count from 1, or count on from one run to the next, or a tool has joined several files
---and mended the tags.
---@param runs resman.FrameRun[]
---@param tags resman.AsepriteTag[]
---@return boolean
local function counts_positions(runs, tags)
  local lowest, highest, longest = math.huge, 0, 0
  for _, tag in ipairs(tags) do
    lowest, highest = math.min(lowest, tag.from), math.max(highest, tag.to)
  end
  for i, run in ipairs(runs) do
    if i > 1 and run.places[run.first] == run.first then
      return true
    end
    longest = math.max(longest, run.last)
  end
  local run = runs[1]
  if runs[2] then
    return highest > longest
  end
  return run.first == 1 and run.last == run.count and lowest == 0 and highest < run.count
end

---@param ctx resman.Context
---@param sheet resman.Export
---@param meta table
---@param tags resman.AsepriteTag[]
---@return resman.AsepriteTag[] tags whose `from` and `to` are places in the export
return function(ctx, sheet, meta, tags)
  local runs, count = frame_names.find_runs(ctx, sheet.frames), #sheet.frames
  if not runs then
    lost_frames.check_custom_names(ctx, sheet, meta, tags)
  else
    lost_frames.refuse_split_layers(sheet.file, runs)
    local split = lie_in_their_tags(runs, tags, count) and tags
      or place_split_tags(ctx, sheet.file, runs, tags)
    if split then
      return split
    elseif not tags[1] then
      lost_frames.refuse_gaps(sheet.file, runs)
    elseif runs[2] and not counts_positions(runs, tags) then
      place_in_sources(ctx, runs, tags)
    elseif runs[1].last >= count and not counts_positions(runs, tags) then
      for _, tag in ipairs(tags) do
        move(tag, runs[1].places, tag.from)
      end
    end
  end
  for _, tag in ipairs(tags) do
    if tag.to >= count then
      local format = 'ends at frame %d, but the last is %d; %s or "Split Tags", and with all frames'
      fields.fail(tag.where, format, tag.to, count - 1, IGNORE_EMPTY)
    end
  end
  return tags
end
