-- Notices edits of mods' scripts and manifests. The manager's own watches follow names, and so see
-- only the mod.lua that is on top; these files are looked at in turn instead.
local manifests = require("resman.mods.manifest")
local reload = require("resman.mods.reload")

---@class resman.Look
---@field stamp? string|false of the file when it was last read; nil if it may change unseen
---@field empty_since? number

---@class resman.Manager
---@field package _watch_turn? integer the place of the mod that was looked at last

local FILES_IN_A_POLL = 32

-- Editors empty or remove a file for a moment as they save it. Only one that stays so for this many
-- seconds is meant to be.
local QUIET_TIME = 0.2

---@param mod resman.LoadedMod
---@param file string
---@return boolean
local function has_changed(mod, file)
  local core, look = mod.rm._core, mod.looks[file] or {}
  mod.looks[file] = look
  local key, _, found, is_fresh = core.peek_file(file, mod.mount)
  local stamp = key ~= nil and found
  if stamp == look.stamp then
    return false
  end
  local bytes = core.read_file(file, mod.mount)
  local sum, old = manifests.sum(core, bytes), mod.seen[file]
  look.empty_since = sum ~= old and (bytes or "") == "" and (look.empty_since or core.now()) or nil
  if look.empty_since and core.now() - look.empty_since < QUIET_TIME then
    look.stamp = nil
    return false
  end
  mod.seen[file], look.stamp = sum, stamp
  if is_fresh then
    look.stamp = nil
  end
  return sum ~= old
end

---@param mod resman.LoadedMod
---@return boolean is_edited
---@return integer files how many it has looked at
local function look_at(mod)
  mod.looks = mod.looks or {}
  local is_edited, count = false, 0
  for file in pairs(mod.seen) do
    is_edited, count = has_changed(mod, file) or is_edited, count + 1
  end
  return is_edited, count
end

---Looks at the next few mods, and reloads the first that was edited.
---@param rm resman.Manager
return function(rm)
  local files = 0
  for _ = 1, rm._is_changing_mods and 0 or #rm._mods do
    rm._watch_turn = (rm._watch_turn or 0) % #rm._mods + 1
    local mod = rm._mods[rm._watch_turn]
    if mod.options.watch and rm._mounts[mod.mount] then
      local is_edited, count = look_at(mod)
      if is_edited then
        return reload(rm, mod)
      end
      files = files + count
      if files >= FILES_IN_A_POLL then
        return
      end
    end
  end
end
