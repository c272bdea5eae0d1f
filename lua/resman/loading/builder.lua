-- The sprite builder that loaders and tag handlers are given.
local check = require("resman.support.check")
local failure = require("resman.support.failure")
local names = require("resman.support.names")

local unwrap = failure.unwrap

local LARGEST = 2 ^ 31 - 1
local STEPS_BETWEEN_YIELDS = 64
local IMAGESET_OPTIONS = { margin = true, spacing = true, ox = true, oy = true }

--- The kinds of step besides frames, and whether each needs a target.
local HAS_TARGET =
  { pause = false, ["end"] = false, jump = true, ["goto"] = true, label = true, event = true }

---A step as a script writes it: a cell (`set`, `cell`), a frame (`image`, `x`, `y`, `w`, `h`), or
---another `kind`.
---@class resman.StepDefinition
---@field kind? resman.StepKind
---@field set? string
---@field cell? integer from 1
---@field image? resman.Handle
---@field x? integer
---@field y? integer
---@field w? integer
---@field h? integer
---@field ox? integer
---@field oy? integer
---@field flip_x? boolean
---@field duration? number seconds; 0 holds
---@field chance? integer 0 to 100
---@field target? string the action, label or event's name
---@field data? any for an event

---@class resman.Builder
---@field meta table becomes `sprite.meta`
local Builder = {}

---@class resman.BuilderState
---@field ctx resman.Context
---@field record table
---@field core resman.Core
---@field draft userdata

-- A builder is an empty table, so that the script which holds it cannot reach the core. Its hidden
-- metatable keeps its state alive: LuaJIT would never collect a strong value that leads to its key.
---@type table<resman.Builder, resman.BuilderState>
local states = setmetatable({}, { __mode = "kv" })

---@return resman.BuilderState
local function state_of(builder)
  local state = states[builder]
  if not state then
    check.misuse("a builder's methods are called with a colon, as in b:build()")
  end
  if state.core.running() ~= state.record then
    check.misuse("a sprite builder works only during the load that made it")
  end
  return state
end

---@return integer
local function integer_or(default, value, what, lowest, highest)
  if value == nil then
    return default
  end
  check.integer(value, what, lowest or -LARGEST, highest or LARGEST)
  return value
end

---@param state resman.BuilderState
---@return any never
local function invalid(state, where, format, ...)
  return failure.raise(("%s: %s: " .. format):format(state.record.name, where, ...), "invalid")
end

---Keeps an event's data with the sprite, and returns its key there.
---@param state resman.BuilderState
---@return integer
local function keep(state, data)
  if data == nil then
    return 0
  end
  local events = state.record.events or {}
  state.record.events = events
  events[#events + 1] = data
  return #events
end

---@return boolean flip_x, integer ox, integer oy
local function placement(step, where)
  if step.flip_x ~= nil then
    check.boolean(step.flip_x, where .. ": flip_x")
  end
  return step.flip_x or false,
    integer_or(0, step.ox, where .. ": ox"),
    integer_or(0, step.oy, where .. ": oy")
end

---@param state resman.BuilderState
local function add_cell(state, step, where, chance, duration)
  local set, cell = step.set, step.cell
  check.string(set, where .. ": set")
  check.integer(cell, where .. ": cell", -LARGEST, LARGEST)
  local count = state.core.draft_cells(state.draft, set)
  if not count then
    invalid(state, where, 'unknown imageset "%s"', set)
  elseif cell < 1 or cell > count then
    invalid(state, where, 'cell %d is outside "%s", which has %d cells', cell, set, count)
  end
  local flip_x, ox, oy = placement(step, where)
  unwrap(state.core.draft_cell(state.draft, chance, duration, flip_x, ox, oy, set, cell))
end

---@param state resman.BuilderState
local function add_frame(state, step, where, chance, duration)
  local image = step.image
  if not state.core.is_handle(image) or image.type ~= "image" then
    check.misuse("%s: image must be the handle of an image", where)
  end
  local width, height = image:size()
  local x, y = integer_or(0, step.x, where .. ": x"), integer_or(0, step.y, where .. ": y")
  local w = integer_or(width - x, step.w, where .. ": w")
  local h = integer_or(height - y, step.h, where .. ": h")
  if math.min(x, y, w, h) < 0 or x + w > width or y + h > height then
    local format = "%dx%d at %d,%d is outside %s, which is %dx%d"
    invalid(state, where, format, w, h, x, y, image.name, width, height)
  end
  local flip_x, ox, oy = placement(step, where)
  unwrap(state.core.draft_frame(state.draft, chance, duration, flip_x, ox, oy, image, x, y, w, h))
end

---@param state resman.BuilderState
local function add_step(state, step, where)
  check.table(step, where)
  local kind, duration = step.kind or "frame", step.duration or 0
  local chance = integer_or(100, step.chance, where .. ": chance", 0, 100)
  check.number(duration, where .. ": duration", 0)
  if kind == "frame" then
    local add = step.image ~= nil and add_frame or add_cell
    return add(state, step, where, chance, duration)
  elseif HAS_TARGET[kind] == nil then
    check.misuse("%s: unknown kind '%s'", where, tostring(kind))
  elseif HAS_TARGET[kind] then
    check.string(step.target, where .. ": target")
  end
  local data = kind == "event" and keep(state, step.data) or 0
  unwrap(state.core.draft_step(state.draft, chance, duration, kind, step.target, data))
end

---An image's name with the sprite's palettes filled in. One without a dye takes the sprite's whole
---suffix, if that is a dye or the sprite is named after this very image.
---@param state resman.BuilderState
---@param src string
---@return string
local function dyed(state, src)
  local record = state.record
  local suffix = record.name:match("|.+") or ""
  local takes_suffix = suffix:find("^|%a:") or src == names.literal(record.file)
  if takes_suffix and not src:find("|", 1, true) then
    return src .. suffix
  end
  return unwrap(state.core.draft_source(state.draft, src))
end

---Loads an image for steps to take frames from, in the sprite's dye or palettes.
---@param src string
---@param params? table the image's
---@return resman.Image
function Builder:image(src, params)
  local state = state_of(self)
  check.string(src, "src")
  return state.ctx:get("image", dyed(state, src), params)
end

---Names an imageset for steps to take cells from. The first of a name wins.
---@param name string
---@param src string an image, whose dye placeholders the sprite's palettes fill
---@param width integer
---@param height integer
---@param options? { margin?: integer, spacing?: integer, ox?: integer, oy?: integer }
---@return integer cells how many the imageset has
function Builder:imageset(name, src, width, height, options)
  local state = state_of(self)
  check.string(name, "the imageset's name")
  check.string(src, "src")
  options = options or {}
  check.options(options, IMAGESET_OPTIONS, "the imageset's options")
  local ox, oy = integer_or(0, options.ox, "ox"), integer_or(0, options.oy, "oy")
  local core, draft = state.core, state.draft
  if not core.draft_cells(draft, name) then
    local imageset = state.ctx:get("imageset", dyed(state, src), {
      width = width,
      height = height,
      margin = options.margin,
      spacing = options.spacing,
      trim = state.record.params.trim ~= false,
    })
    unwrap(core.draft_imageset(draft, name, imageset, ox, oy))
  end
  return (core.draft_cells(draft, name)) --[[@as integer]]
end

---How many cells of an imageset lie in each row.
---@param name string
---@return integer
function Builder:columns(name)
  local state = state_of(self)
  local _, columns = state.core.draft_cells(state.draft, name)
  return columns or invalid(state, "columns", 'unknown imageset "%s"', name)
end

---Moves every frame of the sprite by less than a pixel, and a mirrored one the other way.
---@param x number
---@param y number
function Builder:shift(x, y)
  local state = state_of(self)
  state.core.draft_shift(state.draft, x, y)
end

---Gives an action its animation in one direction, in place of any that it had.
---@param action string
---@param direction? resman.Direction
---@param steps { [integer]: resman.StepDefinition, hold?: boolean } with `hold`, it plays once
---@param hp? integer
function Builder:animation(action, direction, steps, hp)
  local state = state_of(self)
  check.string(action, "the action")
  check.table(steps, "the steps")
  direction = direction or "default"
  unwrap(state.core.draft_animation(state.draft, action, direction, hp or 100, steps.hold))
  for i = 1, #steps do
    add_step(state, steps[i], ("step %d of %s (%s)"):format(i, action, direction))
    if i % STEPS_BETWEEN_YIELDS == 0 then
      state.ctx:yield()
    end
  end
end

---Adds an event step to the current animation: the one around a tag, or else the last one made.
---@param name string
---@param data? any
function Builder:event(name, data)
  local state = state_of(self)
  unwrap(state.core.draft_event(state.draft, name, keep(state, data)))
end

---@return userdata sprite for the loader to return
function Builder:build()
  local state = state_of(self)
  unwrap(state.core.draft_build(state.draft))
  return state.draft
end

local function get_field(builder, key)
  if key ~= "meta" then
    return Builder[key]
  end
  local record = state_of(builder).record
  record.meta = record.meta or {}
  return record.meta
end

local function set_field(builder, key, value)
  if key ~= "meta" then
    check.misuse("a builder has no field '%s' to set", tostring(key))
  end
  check.table(value, "meta")
  state_of(builder).record.meta = value
end

---@param ctx resman.Context
---@param record table of the running load
---@param draft? userdata the one lent to a tag handler; by default a new one
---@return resman.Builder
return function(ctx, record, draft)
  local core = record.core
  local state =
    { ctx = ctx, record = record, core = core, draft = draft or unwrap(core.new_draft()) }
  local meta = { __index = get_field, __newindex = set_field, __metatable = false, state = state }
  local new = setmetatable({}, meta)
  states[new] = state
  return new
end
