-- Turns Aseprite's tags into a sprite's actions, alike for its own files and its exports.
local fields = require("resman.formats.fields")

local actions = {}

local MOST_REPEATS = 65535 -- what Aseprite can store

local DIRECTIONS = {
  forward = {},
  reverse = { backwards = true },
  pingpong = { bounces = true },
  pingpong_reverse = { backwards = true, bounces = true },
}

---@class resman.AsepriteTag
---@field name string
---@field where string for messages
---@field from integer a frame, from 0
---@field to integer
---@field direction { backwards: boolean?, bounces: boolean? }
---@field repeats integer 0 for without end

---@param entry any
---@param where string
---@return resman.AsepriteTag
local function read_tag(entry, where)
  local name = fields.string(fields.table(entry, where).name, where .. ".name")
  local from, repeats = fields.integer(entry.from, where .. ".from", 0), entry["repeat"] or 0
  if type(repeats) == "string" and repeats:find("^%d+$") then
    repeats = tonumber(repeats) --[[@as integer]]
  end
  return {
    name = name,
    where = where,
    from = from,
    to = fields.integer(entry.to, where .. ".to", from),
    direction = DIRECTIONS[entry.direction or "forward"] or fields.expected(
      "forward, reverse, pingpong or pingpong_reverse",
      entry.direction,
      where .. ".direction"
    ),
    repeats = fields.integer(repeats, where .. ".repeat", 0, MOST_REPEATS),
  }
end

---The tags of `meta`. Of two with one name, `add` uses the first.
---@param ctx resman.Context
---@param file string
---@param meta table
---@return resman.AsepriteTag[]
function actions.read_tags(ctx, file, meta)
  local tags = {}
  for i, entry in ipairs(fields.list(meta.frameTags or {}, file .. ": meta.frameTags")) do
    tags[i] = read_tag(entry, ("%s: meta.frameTags[%d]"):format(file, i - 1))
    ctx:yield()
  end
  return tags
end

---Each way of a ping-pong counts as a repeat, and the frame where it turns shows once.
---@param tag resman.AsepriteTag
---@return integer count of all its steps
---@return integer lap how many of them pass before they repeat
local function count_steps(tag)
  local length = tag.to - tag.from + 1
  if tag.direction.bounces and length > 1 then
    local way = length - 1
    return tag.repeats == 0 and 2 * way or tag.repeats * way + 1, 2 * way
  end
  return math.max(tag.repeats, 1) * length, length
end

---@param ctx resman.Context
---@param frames resman.StepDefinition[]
---@param tag resman.AsepriteTag
---@return table steps
local function steps_of(ctx, frames, tag)
  local steps, count, lap = { hold = tag.repeats > 0 }, count_steps(tag)
  for i = 1, count do
    local place = (i - 1) % lap
    place = tag.from + place <= tag.to and place or lap - place
    steps[i] = frames[1 + (tag.direction.backwards and tag.to - place or tag.from + place)]
    ctx:yield()
  end
  return steps
end

---The steps of all tags are held against the limit before any is made.
---@param ctx resman.Context
---@param b resman.Builder
---@param frames resman.StepDefinition[]
---@param tags resman.AsepriteTag[] each lies within the frames
function actions.add(ctx, b, frames, tags)
  local used, seen, total = {}, {}, 0
  for _, tag in ipairs(tags) do
    if seen[tag.name] then
      ctx:warn(('two tags are named "%s"; the first is used'):format(tag.name))
    else
      used[#used + 1], seen[tag.name], total = tag, true, total + count_steps(tag)
      fields.within_limit(ctx, "steps", total, tag.where)
    end
  end
  for _, tag in ipairs(used) do
    b:animation(tag.name, "default", steps_of(ctx, frames, tag))
  end
  if #tags == 0 then
    b:animation("stand", "default", frames)
  end
end

return actions
