-- The files that a pack is told to leave out, and what is wrong with that.
local names = require("resman.support.names")
local sorted_keys = require("resman.support.sorted_keys")

local exclude = {}

---@class resman.Exclusion
---@field names table<string, true>
---@field warnings string[]

---A glob that ends in a folder's plain name stands for all that is in the folder.
---@param rm resman.Manager
---@param glob string
---@return string[]? names
---@return string? message
---@return string? code
local function matches(rm, glob)
  local found, message, code = rm:list(glob)
  if not found or glob:find("%*[^/\\]*$") or glob == "" then
    return found, message, code
  end
  local inside
  inside, message, code = rm:list(glob .. "/**")
  for _, name in ipairs(inside or {}) do
    found[#found + 1] = name
  end
  return inside and found, message, code
end

---@param rm resman.Manager with the sources mounted
---@param globs string[]
---@return resman.Exclusion? exclusion
---@return string? message
---@return string? code
function exclude.find(rm, globs)
  local exclusion = { names = {}, warnings = {} }
  for _, glob in ipairs(globs) do
    local found, message, code = matches(rm, glob)
    if not found then
      return nil, "cannot exclude " .. message, code
    elseif not found[1] then
      local deeper = glob ~= "" and (matches(rm, "**/" .. glob) or {})[1]
      local hint = deeper and ("; did you mean '**/%s'?"):format(glob) or ""
      table.insert(exclusion.warnings, ("no file matches '%s'%s"):format(glob, hint))
    end
    for _, name in ipairs(found) do
      exclusion.names[name] = true
    end
  end
  return exclusion
end

---Warns of each packed file and id that refers to a file which is left out.
---@param exclusion resman.Exclusion
---@param needs table<string, string[]> by packed file
---@param ids table<string, resman.IdDefinition>
function exclude.check_needs(exclusion, needs, ids)
  local function check(user, name)
    if exclusion.names[name] then
      table.insert(exclusion.warnings, ("%s needs %s, which is excluded"):format(user, name))
    end
  end
  for _, user in ipairs(sorted_keys(needs)) do
    for _, name in ipairs(needs[user]) do
      check(user, name)
    end
  end
  for _, id in ipairs(sorted_keys(ids)) do
    check("@" .. id, names.path(ids[id].name))
  end
end

return exclude
