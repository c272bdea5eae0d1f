-- A sprite from Aseprite's JSON, with an action for each tag.
local export = require("resman.formats.export")
local fields = require("resman.formats.fields")

local MOST_REPEATS = 65535 -- what Aseprite can store

local DIRECTIONS = {
  forward = {},
  reverse = { backwards = true },
  pingpong = { bounces = true },
  pingpong_reverse = { backwards = true, bounces = true },
}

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
    ox = frame.left - math.floor(frame.source_w / 2),
    oy = frame.top - frame.source_h,
    duration = fields.amount(frame.duration, frame.where .. ".duration") / 1000,
  }
end

---Aseprite numbers its frames' names upwards. A tool that sorts keys puts 10 before 2, and the tags
---then mean other frames.
---@param ctx resman.Context
---@param frames resman.ExportedFrame[]
local function warn_if_reordered(ctx, frames)
  local last_stem, last_number
  for i, frame in ipairs(frames) do
    local stem, digits = tostring(frame.name):match("^(.* )(%d+)%.%a+$")
    local number = tonumber(digits or "")
    if stem and stem == last_stem and number < last_number then
      local format = '"%s" plays after "%s"; if a tool reordered the file, export it again'
      return ctx:warn(format:format(frame.name, frames[i - 1].name))
    end
    last_stem, last_number = stem, number
    ctx:yield()
  end
end

---@param tag table
---@param where string
---@return integer repeats 0 for without end
local function read_repeats(tag, where)
  local repeats = tag["repeat"] or 0
  if type(repeats) == "string" and repeats:find("^%d+$") then
    repeats = tonumber(repeats) --[[@as integer]]
  end
  return fields.integer(repeats, where .. ".repeat", 0, MOST_REPEATS)
end

---Each way of a ping-pong counts as a repeat, and the frame where it turns shows once.
---@param ctx resman.Context
---@param frames resman.StepDefinition[]
---@param tag table
---@param where string
---@return table steps
local function steps_of(ctx, frames, tag, where)
  local from = fields.integer(tag.from, where .. ".from", 0)
  local to = fields.integer(tag.to, where .. ".to", from)
  if to >= #frames then
    local format = "ends at frame %d, but the last is %d; export without leaving frames out"
    fields.fail(where, format, to, #frames - 1)
  end
  local direction = DIRECTIONS[tag.direction or "forward"]
    or fields.expected(
      "forward, reverse, pingpong or pingpong_reverse",
      tag.direction,
      where .. ".direction"
    )
  local repeats, length = read_repeats(tag, where), to - from + 1
  local bounces = direction.bounces and length > 1
  local lap = bounces and 2 * (length - 1) or length
  local count = repeats == 0 and lap or bounces and repeats * (length - 1) + 1 or repeats * length
  fields.within_limit(ctx, "steps", count, where)

  local steps = { hold = repeats > 0 }
  for i = 1, count do
    local place = (i - 1) % lap
    place = place < length and place or lap - place
    steps[i] = frames[1 + (direction.backwards and to - place or from + place)]
    ctx:yield()
  end
  return steps
end

---@param ctx resman.Context
---@param name string
---@return userdata
return function(ctx, name)
  local sheet, b = export.read(ctx, name), ctx:sprite()
  if #sheet.frames == 0 then
    fields.fail(name .. ": frames", "is empty")
  end
  warn_if_reordered(ctx, sheet.frames)
  local image, frames = b:image(sheet.image), {}
  export.check_image(ctx, sheet, image)
  for i, frame in ipairs(sheet.frames) do
    frames[i] = step_of(frame, image)
    ctx:yield()
  end

  local tags, seen = fields.list(sheet.meta.frameTags or {}, name .. ": meta.frameTags"), {}
  for i, tag in ipairs(tags) do
    local where = ("%s: meta.frameTags[%d]"):format(name, i - 1)
    local action = fields.string(fields.table(tag, where).name, where .. ".name")
    if seen[action] then
      ctx:warn(('two tags are named "%s"; the first is used'):format(action))
    else
      b:animation(action, "default", steps_of(ctx, frames, tag, where))
    end
    seen[action] = true
  end
  if #tags == 0 then
    b:animation("stand", "default", frames)
  end
  sheet.meta.slices = sheet.meta.slices or {}
  b.meta = sheet.meta
  return b:build()
end
