-- A sprite cut from an image by its params alone.
local check = require("resman.support.check")
local fields = require("resman.formats.fields")

local fail = fields.fail

---@param words string
---@return table<string, true>
local function set_of(words)
  local set = {}
  for word in words:gmatch("%S+") do
    set[word] = true
  end
  return set
end

local PARAMS = set_of("width height margin spacing origin actions trim variant")
local ANIMATION = set_of("cells duration after mirror")
local PART = set_of("cells duration ox oy")
local DIRECTIONS = set_of("default up down left right upleft upright downleft downright")

---@class resman.GridSheet
---@field ctx resman.Context
---@field name string
---@field count integer of its cells
---@field actions table<string, table> as given

---@param values any
---@param known table<string, true>
---@param where string
local function check_keys(values, known, where)
  for key in pairs(fields.table(values, where)) do
    if not known[key] then
      fail(where, "has an unknown key %s%s", fields.show(key), check.hint(key, known))
    end
  end
end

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

---Calls `add` with each cell of a number, or of a string such as "1,3-5".
---@param sheet resman.GridSheet
---@param cells any
---@param where string
---@param add fun(cell: integer)
local function each_cell(sheet, cells, where, add)
  local text = type(cells) == "number" and ("%.14g"):format(cells) or cells
  if type(text) ~= "string" then
    fields.expected('a number, a list or a string such as "1,3-5"', cells, where)
  end
  for item in (text .. ","):gmatch("([^,]*),") do
    local first, last = item:match("^%s*(%d+)%s*%-%s*(%d+)%s*$")
    first = tonumber(first or item:match("^%s*(%d+)%s*$"))
    last = tonumber(last or first or "")
    if not (first and last) then
      return fail(where, 'has "%s", which is neither a cell nor a range such as 3-5', item)
    elseif math.min(first, last) < 1 or math.max(first, last) > sheet.count then
      fail(where, 'has "%s", but the image has %d cells, counted from 1', item, sheet.count)
    end
    for cell = first, last, first <= last and 1 or -1 do
      add(cell)
    end
  end
end

---The frames of an animation, some perhaps without a duration.
---@param sheet resman.GridSheet
---@param cells any
---@param where string
---@return table steps
local function read_cells(sheet, cells, where)
  local steps, parts = {}, type(cells) == "table" and cells or { cells }
  if #parts == 0 then
    fail(where, "is missing or empty")
  end
  for i, part in ipairs(fields.list(parts, where)) do
    local here = parts == cells and ("%s[%d]"):format(where, i) or where
    part = type(part) == "table" and part or { cells = part }
    check_keys(part, PART, here)
    local duration = part.duration ~= nil and fields.amount(part.duration, here .. ".duration")
    local ox = fields.integer(part.ox or 0, here .. ".ox")
    local oy = fields.integer(part.oy or 0, here .. ".oy")
    each_cell(sheet, part.cells, here, function(cell)
      fields.within_limit(sheet.ctx, "steps", #steps + 1, where)
      steps[#steps + 1] = { set = "sheet", cell = cell, duration = duration, ox = ox, oy = oy }
      sheet.ctx:yield()
    end)
  end
  return steps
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
  check_keys(own, ANIMATION, where)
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
  local steps = read_cells(sheet, source.cells, where .. ".cells")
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
  check_keys(given, DIRECTIONS, where)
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
    options.ox = math.floor(width / 2) - fields.integer(origin[1], name .. ": origin[1]")
    options.oy = height - fields.integer(origin[2], name .. ": origin[2]")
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
  check_keys(params, PARAMS, name .. ": params")
  if type(params.trim) ~= "boolean" then
    fields.expected("true or false", params.trim, name .. ": trim")
  end
  local actions = params.actions == nil and {} or fields.table(params.actions, name .. ": actions")
  actions = next(actions) and actions or { stand = { cells = 1 } }
  local b = ctx:sprite()
  local sheet = { ctx = ctx, name = name, count = cut(b, name, params), actions = actions }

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
