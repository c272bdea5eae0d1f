-- Who did this? The mods behind a file, for `explain`, `conflicts` and messages.
local check = require("resman.support.check")
local choice = require("resman.loading.choice")
local glob = require("resman.manager.glob")
local names = require("resman.support.names")
local sorted_keys = require("resman.support.sorted_keys")

---@class resman.Explanation
---@field source string the mount that supplies the file
---@field mod? string the id of the mod that this is
---@field hidden string[] the other mounts that have the file, from the top down
---@field patches { mod: string? }[] in the order in which they apply
---@field loader? string the id of the mod whose loader reads the file

---@class resman.Conflict
---@field name string
---@field mods string[] ids, in load order
---@field winner? string nil if one of the game's mounts lies above them all

---@class resman.Manager
local Manager = {}

local MOST_CREDITED = 4

---@param rm resman.Manager
---@param key integer? of a mount
---@return string? id
local function mod_of(rm, key)
  local mount = key and rm._mounts[key]
  return mount and mount.owner and mount.owner.mod
end

---Says where a file comes from, and who has a hand in it.
---@param name string
---@return resman.Explanation? explanation
---@return string? message
---@return resman.Code? code
function Manager:explain(name)
  self:_check_open()
  check.string(name, "the name")
  local source, message, code = self:which(name)
  if not source then
    return nil, message, code
  end
  local core = self._core
  local top, file = core.peek_file(self:_expand(name) --[[@as string]])
  local explanation = { source = source, mod = mod_of(self, top), hidden = {}, patches = {} }
  for _, key in ipairs(core.mount_order()) do
    if key == top then
      break
    elseif core.peek_file(file, key) then
      table.insert(explanation.hidden, 1, self._mounts[key].source)
    end
  end
  for i, patch in ipairs(self:_patches_of(file)) do
    explanation.patches[i] = { mod = patch.owner.mod }
  end
  local target, candidate = names.is_id(name) and self:_follow_id(name), choice.candidate(file)
  local type_name = target and target.type or choice.type(self, candidate)
  local loader = type_name and choice.loader(self, type_name, candidate)
  explanation.loader = loader and loader.owner.mod
  return explanation
end

---Whether each mod reads its own copy of such a file, so that none hides another's. A Lua file is
---taken for data only if the game has one of that name.
---@param mod resman.LoadedMod
---@param file string
---@return boolean
local function is_private(mod, file)
  local lower = file:lower()
  if lower == "mod.json" or lower == "resources.json" or lower == mod.manifest.main:lower() then
    return true
  elseif mod.run.modules[file] or not lower:find("%.lua$") then
    return mod.run.modules[file] ~= nil
  end
  for key, mount in pairs(mod.rm._mounts) do
    if not mount.owner and mod.rm._core.peek_file(file, key) then
      return false
    end
  end
  return true
end

---The files that several mods supply, by name.
---@return resman.Conflict[]? conflicts
---@return string? message
---@return resman.Code? code
function Manager:conflicts()
  self:_check_open()
  local core, by_folded, by_name, conflicts = self._core, {}, {}, {}
  for _, mod in ipairs(self._mods or {}) do
    local files, message, code = glob.list(core, "**", { mount = mod.mount })
    if not files then
      return nil, message, code
    end
    for _, file in ipairs(files) do
      local folded = core.fold(file) or file
      local entry = by_folded[folded] or { mods = {} }
      if entry.mods[#entry.mods] ~= mod.manifest.id and not is_private(mod, file) then
        by_folded[folded], entry.name = entry, file
        table.insert(entry.mods, mod.manifest.id)
      end
    end
  end
  for _, entry in pairs(by_folded) do
    by_name[entry.name] = entry.mods[2] and entry
  end
  for i, name in ipairs(sorted_keys(by_name)) do
    conflicts[i] = by_name[name]
    conflicts[i].winner = mod_of(self, core.peek_file(name))
  end
  return conflicts
end

---The lines that name the mods behind a file.
---@param rm resman.Manager
---@param name string
---@return string[]
local function credits_of(rm, name)
  local key, file = rm._core.peek_file(name)
  local lines = { mod_of(rm, key) and ("%s comes from the mod %s"):format(file, mod_of(rm, key)) }
  for _, patch in ipairs(key and rm:_patches_of(file) or {}) do
    if patch.owner.mod then
      lines[#lines + 1] = ("%s is patched by the mod %s"):format(file, patch.owner.mod)
    end
  end
  return lines
end

---Adds to a message the mods that supplied or patched the files which it is about: the resource's
---own, and those that it mentions. If it mentions none, any that was read may be at fault.
---@param message string
---@param name string of the resource
---@param read? string the names of the files that its load found, each ended by a zero byte
---@return string
function Manager:_credit_mods(message, name, read)
  local mentioned, others = {}, {}
  for file in (read or ""):gmatch("[^%z]+") do
    table.insert(message:find(file, 1, true) and mentioned or others, file)
  end
  local suspects, credited = mentioned[1] and mentioned or others, 0
  table.insert(suspects, 1, names.path(name))
  for _, file in ipairs(suspects) do
    local before = message
    for _, line in ipairs(credited < MOST_CREDITED and credits_of(self, file) or {}) do
      if not (message .. "\n"):find("\t" .. line .. "\n", 1, true) then
        message = message .. "\n\t" .. line
      end
    end
    credited = credited + (message ~= before and 1 or 0)
  end
  return message
end

return Manager
