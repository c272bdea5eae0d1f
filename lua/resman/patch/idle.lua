-- Warns of patches that have nothing to work on, which is nearly always a slip in the name.
local check = require("resman.support.check")
local glob = require("resman.manager.glob")
local sorted_keys = require("resman.support.sorted_keys")

---@class resman.Owner
---@field package guesses? integer

-- A guess takes listings of folders, and so is made only for a mod's first few.
local MOST_GUESSES = 20

---The entry that one part of a name is most likely meant to be.
---@param part string
---@param entries string[]
---@return string?
local function nearest_entry(part, entries)
  if not part:find("*", 1, true) then
    return check.nearest(part, entries)
  end
  local matches, shapes, by_shape = glob.matcher(part), {}, {}
  local start = part:find("*", 1, true) - 1
  for _, entry in ipairs(entries) do
    if matches(entry) then
      return entry
    end
    local shape = entry:sub(1, start) .. "*" .. (entry:match("%.[^.]*$") or "")
    shapes[#shapes + 1] = not by_shape[shape] and shape or nil
    by_shape[shape] = by_shape[shape] or entry
  end
  return by_shape[check.nearest(part, shapes)]
end

---Mends the name a part at a time, so that only the folders on its way are listed.
---@param core resman.Core
---@param name string
---@return string? file
local function mend_parts(core, name)
  local path = ""
  for part, slash in name:gsub("%*%*/", ""):gmatch("([^/]+)(/?)") do
    local files, folders = core.entries(path)
    local entry = files and nearest_entry(part, sorted_keys(slash == "" and files or folders))
    if not entry then
      return nil
    end
    path = path .. entry .. slash
  end
  return path
end

---@param core resman.Core
---@param name string
---@return string? file of that name in another folder, or else of a name that is spelled like it
local function nearest_file(core, name)
  local last = name:match("[^/]*$")
  local mended = mend_parts(core, name)
  if mended and glob.matcher(last)(mended:match("[^/]*$")) then
    return mended
  end
  local elsewhere = glob.list(core, "**/" .. last, { folds = true, only_first = true })
  return elsewhere and elsewhere[1] or mended
end

---@param core resman.Core
---@param patch resman.KeptPatch
---@return boolean
local function lacks_file(core, patch)
  if not patch.matches then
    return select(3, core.peek_file(patch.name)) == "not_found"
  end
  local found = next(patch.tags) == nil
    and glob.list(core, patch.name, { folds = true, only_first = true })
  return found and not found[1] or false
end

---@param rm resman.Manager
---@param patch resman.KeptPatch
---@param problem string
local function warn(rm, patch, problem)
  local place, mod = patch.place, patch.owner.mod and ("[mod %s]"):format(patch.owner.mod)
  if mod and not (place and place:sub(1, #mod) == mod) then
    place = mod
  end
  local message = ("the patch of %s %s"):format(patch.name, problem)
  rm:_log("warning", place and place .. ": " .. message or message)
end

---@param rm resman.Manager
---@param patches resman.KeptPatch[]
return function(rm, patches)
  for _, patch in ipairs(patches) do
    local is_in_force = not (patch.is_undone or rm._is_closed)
    local extension = (patch.name:match("%.[^./]*$") or ""):lower()
    if is_in_force and lacks_file(rm._core, patch) then
      patch.owner.guesses = (patch.owner.guesses or 0) + 1
      local nearest = patch.owner.guesses <= MOST_GUESSES and nearest_file(rm._core, patch.name)
      warn(
        rm,
        patch,
        "matches no file" .. (nearest and ("; did you mean '%s'?"):format(nearest) or "")
      )
    elseif is_in_force and patch.as == "data" and rm._loaders.image[1].endings[extension] then
      warn(rm, patch, 'is for parsed data; to draw on the picture, pass { as = "image" }')
    end
  end
end
