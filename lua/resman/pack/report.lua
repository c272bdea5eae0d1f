-- Where a pack's bytes go.

---@class resman.PackRow
---@field name string of a folder, a type or a file
---@field files integer
---@field bytes integer in the pack
---@field size integer as the files were

---Each list has the most bytes first.
---@class resman.PackReport
---@field folders resman.PackRow[] those at the top, and "." for the files beside them
---@field types resman.PackRow[]
---@field largest resman.PackRow[]

local LARGEST = 10

---@param files resman.PackRow[]
---@param group_of fun(name: string): string
---@return resman.PackRow[]
local function sum_up(files, group_of)
  local rows, by_name = {}, {}
  for _, file in ipairs(files) do
    local name = group_of(file.name)
    if not by_name[name] then
      by_name[name] = { name = name, files = 0, bytes = 0, size = 0 }
      rows[#rows + 1] = by_name[name]
    end
    local row = by_name[name]
    row.files, row.bytes, row.size = row.files + 1, row.bytes + file.bytes, row.size + file.size
  end
  table.sort(rows, function(a, b)
    return a.bytes > b.bytes or a.bytes == b.bytes and a.name < b.name
  end)
  return rows
end

---@param rm resman.Manager which knows the game's types
---@param files resman.PackRow[] those that the pack holds
---@return resman.PackReport
return function(rm, files)
  local report = {
    folders = sum_up(files, function(name)
      return name:match("^[^/]*/") or "."
    end),
    types = sum_up(files, function(name)
      return rm:_infer_type(name) or (name:match("%.[^./]+$") or "other"):lower()
    end),
    largest = sum_up(files, tostring),
  }
  for i = #report.largest, LARGEST + 1, -1 do
    report.largest[i] = nil
  end
  return report
end
