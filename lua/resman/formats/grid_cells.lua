-- The `cells` of a grid sprite's animation, given by number or by place.
local fields = require("resman.formats.fields")

local fail = fields.fail

local PART = { cells = true, columns = true, rows = true, duration = true, ox = true, oy = true }
local PLACE = { columns = true, rows = true }

---Calls `add` with each number of a string such as "1,3-5", or with a single one.
---@param numbers any
---@param noun "cell"|"column"|"row" what they count
---@param count integer how many of those the image has
---@param where string
---@param add fun(number: integer)
local function each_number(numbers, noun, count, where, add)
  local text = type(numbers) == "number" and ("%.14g"):format(numbers) or numbers
  if type(text) ~= "string" then
    fields.expected('a number, a list or a string such as "1,3-5"', numbers, where)
  end
  for item in (text .. ","):gmatch("([^,]*),") do
    local first, last = item:match("^%s*(%d+)%s*%-%s*(%d+)%s*$")
    first = tonumber(first or item:match("^%s*(%d+)%s*$"))
    last = tonumber(last or first or "")
    if not (first and last) then
      return fail(where, 'has "%s", which is neither a %s nor a range such as 3-5', item, noun)
    elseif math.min(first, last) < 1 or math.max(first, last) > count then
      fail(where, 'has "%s", but the image has %d %ss, counted from 1', item, count, noun)
    end
    for number = first, last, first <= last and 1 or -1 do
      add(number)
    end
  end
end

---The same for `columns` or `rows`, which may also be a list, or nil for all of them.
---@param numbers any
---@param noun "column"|"row"
---@param count integer
---@param where string
---@param add fun(number: integer)
local function each_along(numbers, noun, count, where, add)
  numbers = numbers == nil and "1-" .. count or numbers
  local list = type(numbers) == "table" and fields.list(numbers, where) or { numbers }
  if #list == 0 then
    fail(where, "is empty")
  end
  for _, item in ipairs(list) do
    each_number(item, noun, count, where, add)
  end
end

---@param value any
---@return boolean
local function is_place(value)
  return type(value) == "table" and (value.columns ~= nil or value.rows ~= nil)
end

---@param sheet resman.GridSheet
---@param part table
---@param where string
---@param add fun(cell: integer)
local function each_cell(sheet, part, where, add)
  if is_place(part) and part.cells ~= nil then
    fail(where, "has both cells and columns or rows")
  elseif is_place(part.cells) then
    part, where = part.cells, where .. ".cells"
    fields.keys(part, PLACE, where)
  elseif not is_place(part) then
    return each_number(part.cells, "cell", sheet.count, where, add)
  end
  local rows = math.floor(sheet.count / sheet.columns)
  each_along(part.rows, "row", rows, where .. ".rows", function(row)
    each_along(part.columns, "column", sheet.columns, where .. ".columns", function(column)
      add((row - 1) * sheet.columns + column)
    end)
  end)
end

---The frames of an animation, some perhaps without a duration.
---@param sheet resman.GridSheet
---@param cells any
---@param where string
---@return table steps
return function(sheet, cells, where)
  local is_list = type(cells) == "table" and (cells[1] ~= nil or next(cells) == nil)
  local steps, parts = {}, is_list and cells or { cells }
  if #parts == 0 then
    fail(where, "is missing or empty")
  end
  for i, part in ipairs(fields.list(parts, where)) do
    local here = is_list and ("%s[%d]"):format(where, i) or where
    part = type(part) == "table" and part or { cells = part }
    fields.keys(part, PART, here)
    local duration = part.duration ~= nil and fields.amount(part.duration, here .. ".duration")
    local ox = fields.integer(part.ox or 0, here .. ".ox")
    local oy = fields.integer(part.oy or 0, here .. ".oy")
    each_cell(sheet, part, here, function(cell)
      fields.within_limit(sheet.ctx, "steps", #steps + 1, where)
      steps[#steps + 1] = { set = "sheet", cell = cell, duration = duration, ox = ox, oy = oy }
      sheet.ctx:yield()
    end)
  end
  return steps
end
