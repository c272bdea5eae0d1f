-- One loaded mod: a mount and a run of its script. Either is replaced only when it has to be.
local check = require("resman.support.check")
local failure = require("resman.support.failure")
local manifests = require("resman.mods.manifest")
local methods = require("resman.mods.methods")
local script = require("resman.mods.script")
local settings = require("resman.mods.settings")

---What the game gets. It is another table than the script's, which the script could change.
---@class resman.Mod: resman.ModScript, resman.ModFacts
---@field unload fun(self: resman.Mod): true

---@class resman.LoadedMod
---@field rm resman.Manager
---@field owner resman.Owner of all that it adds
---@field options resman.ModOptions
---@field manifest resman.Manifest
---@field real_path string
---@field mount? integer
---@field level resman.Level the folder of its source that the names start from
---@field run resman.ModRun
---@field public resman.Mod
---@field is_unloaded? boolean
---@field seen table<string, string|false> the sum of each own file that a run has looked for
---@field looks? table<string, resman.Look> for watch.lua

local mods = {}

---Where the mod comes in `rm._mods`, or would come. That list is sorted by rank.
---@param mod resman.LoadedMod
---@return integer
local function place_of(mod)
  local all = mod.rm._mods
  local low, high = 1, #all + 1
  while low < high do
    local middle = math.floor((low + high) / 2)
    if all[middle].owner.rank < mod.owner.rank then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

---Takes away the mod alone.
---@param mod resman.LoadedMod
function mods.remove(mod)
  local rm, place = mod.rm, place_of(mod)
  mod.is_unloaded = true
  if rm._mods[place] == mod then
    rm._mods_by_id[mod.manifest.id] = nil
    table.remove(rm._mods, place)
  end
  if mod.run then
    script.stop(mod.run)
  end
  if mod.mount and not rm._is_closed then
    rm:_unmount(mod.mount)
  end
end

---Unloads the mods that require this one first.
---@param mod resman.LoadedMod
local function unload(mod)
  if mod.is_unloaded then
    return
  end
  mod.is_unloaded = true
  local dependents, all = {}, mod.rm._mods
  for i = #all, 1, -1 do
    for _, relation in ipairs(all[i].manifest.requires) do
      dependents[#dependents + 1] = relation.id == mod.manifest.id and all[i] or nil
    end
  end
  for _, dependent in ipairs(dependents) do
    unload(dependent)
  end
  mods.remove(mod)
end

---A mod that has nothing in the manager yet.
---@param rm resman.Manager
---@param manifest resman.Manifest
---@param rank integer
---@return resman.LoadedMod
function mods.new(rm, manifest, rank)
  local mod =
    { rm = rm, manifest = manifest, owner = { mod = manifest.id, rank = rank }, seen = {} }
  mod.public = methods.add({}, function()
    return mod.run
  end)
  function mod.public.unload()
    if rm._is_setting_mods and not mod.is_unloaded then
      check.misuse("a mod cannot be unloaded while mods are being set or reloaded")
    end
    unload(mod)
    return true
  end
  return mod
end

---Mounts it just below its old mount, or else below the next mod.
---@param mod resman.LoadedMod
---@param manifest resman.Manifest
---@param level resman.Level
local function mount(mod, manifest, level)
  local rm, old = mod.rm, mod.mount
  local above, place = rm._mounts and rm._mounts[old] and old, place_of(mod)
  while not above and rm._mods[place] do
    above, place = rm._mounts[rm._mods[place].mount] and rm._mods[place].mount, place + 1
  end
  local options = { root = level.path, contained = true, owner = mod.owner, below = above }
  options.lacks_id_file = not level.marks["resources.json"]
  options.opened, manifest.mount = manifest.mount, nil
  mod.mount = failure.unwrap(rm:_mount(manifest.source, options))
  mod.level, mod.real_path = level, rm._mounts[mod.mount].real_path
  if old then
    rm:_unmount(old)
  end
end

---@param mod resman.LoadedMod
---@param manifest resman.Manifest
local function publish(mod, manifest)
  local rm, place = mod.rm, place_of(mod)
  if rm._mods[place] == mod then
    rm._mods_by_id[mod.manifest.id] = nil
  else
    table.insert(rm._mods, place, mod)
  end
  mod.manifest, mod.owner.mod, rm._mods_by_id[manifest.id] = manifest, manifest.id, mod
  manifests.show(manifest, mod.public).settings = settings.merge(rm, mod.run.settings)
  if rm._mounts[mod.mount] then
    rm._mounts[mod.mount].source = manifest.source
  end
end

---False after the player has updated a mod, or its ids were edited. It is then mounted anew, which
---reloads its files even if the manager does not watch them.
---@param old resman.Manifest
---@param new resman.Manifest
---@return boolean
local function has_same_files(old, new)
  return old.version == new.version
    and old.stamp == new.stamp
    and old.sums["resources.json"] == new.sums["resources.json"]
end

---@param mod resman.LoadedMod
---@param manifest resman.Manifest
---@param level resman.Level
---@param keeps_old boolean?
---@return boolean has_started
local function renew(mod, manifest, level, keeps_old)
  local old = mod.run
  local is_mounted = old ~= nil
    and mod.rm._mounts[mod.mount] ~= nil
    and mod.level.path == level.path
    and has_same_files(mod.manifest, manifest)
  if is_mounted and script.is_current(old, manifest) then
    mod.level = level
    return false
  end
  local run = script.prepare(mod, manifest) -- first, so that a syntax error reloads nothing
  if old and not keeps_old then
    script.stop(old)
  end
  if not is_mounted then
    mount(mod, manifest, level)
  end
  local ok, problem = pcall(script.start, run)
  if not ok then
    script.stop(run)
    error(problem, 0)
  elseif old then
    script.stop(old)
  end
  mod.run = run
  return true
end

---Brings a new or a loaded mod up to date with its manifest and its `options`.
---@param mod resman.LoadedMod
---@param manifest resman.Manifest
---@param level resman.Level
---@param keeps_old? boolean after a failure the mod stays as it was, and is not removed
---@return boolean? has_started false if the old run goes on; nil on failure
---@return string? message
---@return string? code
function mods.update(mod, manifest, level, keeps_old)
  local rm = mod.rm
  local ok, result = pcall(renew, mod, manifest, level, keeps_old)
  if ok then
    publish(mod, manifest)
    return result
  elseif not keeps_old then
    mods.remove(mod)
  elseif mod.run.sandbox then
    rm._sandboxes[mod.manifest.id] = mod.run.sandbox
  end
  return nil, failure.parse(result)
end

---@param rm resman.Manager
---@return table<string, resman.LoadedMod> by the real path of its source
function mods.by_path(rm)
  local by_path = {}
  for _, mod in ipairs(rm._mods) do
    by_path[mod.real_path] = mod
  end
  return by_path
end

return mods
