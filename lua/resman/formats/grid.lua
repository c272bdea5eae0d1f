-- A sprite cut from an image by its params alone.
local fields = require("resman.formats.fields")
local read_cells = require("resman.formats.grid_cells")
local set_of = require("resman.support.set_of")

local fail = fields.fail

local PARAMS = set_of("width height margin spacing origin actions trim variant")
local ANIMATION = set_of("cells duration after mirror")
local DIRECTIONS = set_of("default up down left right upleft upright downleft downright")

---@class resman.GridSheet
---@field ctx resman.Context
---@field name string
---@field count integer of its cells
---@field columns integer
---@field actions table<string, table> as given

---@param values table
---@param where string
---@return string[]
local function sorted_names(values, where)
  local names = {}
  for name in pairs(values) do
    names[#names + 1] = fields.string(name, where .. ": a key")
  end
  table.sort(names)
  return names
end

---@param steps table
---@param duration any for all of them, or a list with one for each
---@param where string
local function fill_durations(steps, duration, where)
  local is_list = type(duration) == "table"
  if is_list and #fields.list(duration, where) ~= #steps then
    fail(where, "has %d values for %d cells", #duration, #steps)
  elseif duration == nil and #steps == 1 then
    duration = 0
  end
  for i, step in ipairs(steps) do
    step.duration = step.duration or fields.amount(is_list and duration[i] or duration, where)
  end
end

---@param sheet resman.GridSheet
---@param steps table
---@param action string
---@param after any
---@param where string
local function add_ending(sheet, steps, action, after, where)
  if after == "hold" then
    steps.hold = true
  elseif after == "stand" then
    steps[#steps + 1] = { kind = "end" }
  elseif after ~= "loop" and sheet.actions[after] then
    steps[#steps + 1] = { kind = "event", target = "end", data = action }
    steps[#steps + 1] = { kind = "jump", target = after }
  elseif after ~= "loop" then
    fields.expected('"loop", "hold" or one of the actions', after, where)
  end
end

---@param sheet resman.GridSheet
---@param action string
---@param siblings table what `mirror` may name: the action's directions, or the other actions
---@param key string the animation's, among them
---@param where string
---@return table steps
local function read_animation(sheet, action, siblings, key, where)
  local own = siblings[key]
  fields.keys(own, ANIMATION, where)
  local source = own.mirror == nil and own or siblings[own.mirror]
  if own.mirror ~= nil and own.cells ~= nil then
    fail(where, "has both cells and a mirror")
  elseif own.mirror ~= nil and not (type(source) == "table" and source.cells) then
    fields.expected(
      "the name of an animation beside it, with cells",
      own.mirror,
      where .. ".mirror"
    )
  end
  local source_where = own.mirror == nil and where or where:sub(1, -#key - 1) .. own.mirror
  local steps = read_cells(sheet, source.cells, source_where .. ".cells")
  fill_durations(steps, own.duration or source.duration, where .. ".duration")
  for _, step in ipairs(steps) do
    step.flip_x = own.mirror ~= nil
  end
  add_ending(sheet, steps, action, own.after or source.after or "loop", where .. ".after")
  return steps
end

---@param sheet resman.GridSheet
---@param action string
---@return table<string, table> steps by direction
local function read_action(sheet, action)
  local where = ("%s: actions.%s"):format(sheet.name, action)
  local given, has_directions = fields.table(sheet.actions[action], where), false
  for key in pairs(given) do
    has_directions = has_directions or DIRECTIONS[key]
  end
  if not has_directions then
    return { default = read_animation(sheet, action, sheet.actions, action, where) }
  end
  for key in pairs(given) do
    if ANIMATION[key] then
      fail(where, "has directions, so its %s belongs inside each of them", key)
    end
  end
  fields.keys(given, DIRECTIONS, where)
  local animations = {}
  for _, direction in ipairs(sorted_names(given, where)) do
    local here = where .. "." .. direction
    animations[direction] = read_animation(sheet, action, given, direction, here)
  end
  return animations
end

---The builder lets the first action serve as `stand`, and a table has no first. So the one that is
---best to rest in goes to the front.
---@param names string[]
---@param animations table<string, table<string, table>>
local function put_resting_first(names, animations)
  local best, best_rank = 1, 0
  for i, name in ipairs(names) do
    local rank = name == "idle" and 3 or name == "walk" and 2 or 1
    for _, steps in pairs(animations[name]) do
      rank = (steps.hold or steps[#steps].kind or name == "dead") and 0 or rank
    end
    if rank > best_rank then
      best, best_rank = i, rank
    end
  end
  table.insert(names, 1, table.remove(names, best))
end

---@param b resman.Builder
---@param name string
---@param params table
---@return integer cells
local function cut(b, name, params)
  local width = fields.integer(params.width, name .. ": the param width", 1)
  local height = fields.integer(params.height, name .. ": the param height", 1)
  local options = {
    margin = fields.integer(params.margin, name .. ": margin", 0),
    spacing = fields.integer(params.spacing, name .. ": spacing", 0),
  }
  if params.origin ~= nil then
    local origin = params.origin
    if type(origin) ~= "table" or #origin ~= 2 then
      fields.expected("two numbers, as in { 8, 16 }", origin, name .. ": origin")
    end
    local x = fields.number(origin[1], name .. ": origin[1]")
    local y = fields.number(origin[2], name .. ": origin[2]")
    local whole_x, fraction_x = math.modf(x)
    local whole_y, fraction_y = math.modf(y)
    options.ox, options.oy = math.floor(width / 2) - whole_x, height - whole_y
    b:shift(-fraction_x, -fraction_y)
  end
  local count = b:imageset("sheet", name, width, height, options)
  if count == 0 then
    fail(name .. ":", "a cell of %d x %d does not fit in the image", width, height)
  end
  return count
end

---@param ctx resman.Context
---@param name string
---@param params table
---@return userdata
return function(ctx, name, params)
  fields.keys(params, PARAMS, name .. ": params")
  if type(params.trim) ~= "boolean" then
    fields.expected("true or false", params.trim, name .. ": trim")
  end
  local actions = params.actions == nil and {} or fields.table(params.actions, name .. ": actions")
  actions = next(actions) and actions or { stand = { cells = 1 } }
  local b = ctx:sprite()
  local sheet = { ctx = ctx, name = name, count = cut(b, name, params), actions = actions }
  sheet.columns = b:columns("sheet")

  local names, animations, total = sorted_names(actions, name .. ": actions"), {}, 0
  for _, action in ipairs(names) do
    animations[action] = read_action(sheet, action)
    for _, steps in pairs(animations[action]) do
      total = total + #steps
    end
    fields.within_limit(ctx, "steps", total, name .. ": actions")
  end
  put_resting_first(names, animations)
  for _, action in ipairs(names) do
    for direction, steps in pairs(animations[action]) do
      b:animation(action, direction --[[@as resman.Direction]], steps)
    end
  end
  return b:build()
end
