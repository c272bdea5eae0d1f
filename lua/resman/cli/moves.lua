-- Works out which files were renamed, from their hashes then and now.
local sorted_keys = require("resman.support.sorted_keys")

---@alias resman.Hashes table<string, string> by file

---A file whose name now has another content, and that is not taken to have moved.
---@class resman.Doubt
---@field replaced_by? string the file that has moved onto it
---@field copy? string the file that has its old content

---@param a string
---@param b string
---@return boolean
local function have_one_base_name(a, b)
  return a:match("[^/]*$") == b:match("[^/]*$")
end

---Pairs each file that has lost its content with one that has gained it. Among equal files, those
---that are gone choose before those that changed, and a base name that was kept counts first.
---@param before resman.Hashes
---@param now resman.Hashes
---@return table<string, string> found_at where each one's old content is
local function trace_contents(before, now)
  local arrivals, gone, changed, found_at = {}, {}, {}, {}
  for _, file in ipairs(sorted_keys(now)) do
    if now[file] ~= before[file] then
      arrivals[now[file]] = arrivals[now[file]] or {}
      table.insert(arrivals[now[file]], file)
    end
  end
  for _, file in ipairs(sorted_keys(before)) do
    if now[file] ~= before[file] then
      table.insert(now[file] and changed or gone, file)
    end
  end
  local function pair(files, any_name)
    for _, old in ipairs(files) do
      local candidates = not found_at[old] and arrivals[before[old]] or {}
      for i, new in ipairs(candidates) do
        if any_name or have_one_base_name(old, new) then
          found_at[old] = table.remove(candidates, i)
          break
        end
      end
    end
  end
  for _, files in ipairs({ gone, changed }) do
    pair(files, false)
    pair(files, true)
  end
  return found_at
end

---A rename whose old name is filled again looks just like a backup followed by an edit, which many
---editors make at every save. So it counts as a move only as a link in a chain or a swap.
---@param before resman.Hashes
---@param now resman.Hashes
---@return table<string, string> moves the new name for each old one
---@return table<string, resman.Doubt> doubts by file
return function(before, now)
  local found_at, came_from, moves, doubts = trace_contents(before, now), {}, {}, {}
  for old, new in pairs(found_at) do
    came_from[new] = old
  end
  for old, new in pairs(found_at) do
    if now[old] and not came_from[old] and not found_at[new] then
      doubts[old] = { copy = new }
    else
      moves[old] = new
      doubts[new] = before[new] and not found_at[new] and { replaced_by = old } or nil
    end
  end
  return moves, doubts
end
