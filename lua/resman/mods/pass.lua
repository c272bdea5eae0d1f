-- A *pass* is one call's way through its mods, in load order. Each mod has a turn, at which it is
-- loaded, kept or skipped. add.lua, set.lua and reload.lua each make such a pass.
local exports = require("resman.mods.exports")
local find = require("resman.mods.find")
local manifests = require("resman.mods.manifest")
local mods = require("resman.mods.mod")
local order = require("resman.mods.order")
local wrapper = require("resman.manager.wrapper")

---@class resman.ModFailure
---@field id string
---@field source string
---@field message string
---@field code resman.Code

---@class resman.ModPass
---@field rm resman.Manager
---@field options resman.ModOptions
---@field read resman.Manifest[] all that it has opened
---@field earlier resman.Lineup the mods that come before the next one
---@field skipped table<string, resman.Manifest> by id
---@field below resman.Entries the top-level names of the game and the earlier mods
---@field loaded resman.Mod[]
---@field failures resman.ModFailure[]

local passes = {}

---@param pass resman.ModPass
---@param entries resman.Entries
local function add_below(pass, entries)
  for name in pairs(entries.files) do
    pass.below.files[name] = true
  end
  for name in pairs(entries.folders) do
    pass.below.folders[name] = true
  end
end

---@param pass resman.ModPass
---@param mod resman.LoadedMod
function passes.come_after(pass, mod)
  order.line_up(pass.earlier, mod.manifest)
  add_below(pass, mod.level)
end

---Say that a script has added an item to a base mod's list, and a patch of the base mod's copies
---that list into a file. The patch is still the same, so nothing else would reload the file.
---@param rm resman.Manager
local function reload_users_of_exports(rm)
  local owners = exports.take_affected(rm._mods)
  if next(owners) then
    rm:_rerun_loaders(owners)
    rm:_rerun_tags(owners)
    rm:_rerun_patches(owners)
  end
end

---Calls `action` with a new pass, and cleans up however that ends.
---@param rm resman.Manager
---@param options resman.ModOptions
---@param is_setting boolean scripts may neither load nor unload a mod meanwhile
---@param action fun(pass: resman.ModPass, ...: any)
---@return resman.ModPass
function passes.run(rm, options, is_setting, action, ...)
  local core = rm._core
  rm._mods, rm._mods_by_id = rm._mods or {}, rm._mods_by_id or {}
  core.name_mods_in_errors()
  local pass = { rm = rm, options = options, read = {}, earlier = order.new_lineup(), skipped = {} }
  pass.below, pass.loaded, pass.failures = { files = {}, folders = {} }, {}, {}
  for key, mount in pairs(rm._mounts or {}) do
    if not mount.owner then
      local files, folders = core.entries("", key)
      add_below(pass, { files = files or {}, folders = files and folders or {} })
    end
  end

  local was_changing = rm._is_changing_mods
  rm._is_changing_mods, rm._is_setting_mods = true, is_setting
  local ok, problem = pcall(action, pass, ...)
  rm._is_changing_mods, rm._is_setting_mods = was_changing, false
  for _, manifest in ipairs(rm._is_closed and {} or pass.read) do
    manifests.close(core, manifest)
  end
  if not ok then
    error(problem, 0)
  elseif not (was_changing or rm._is_closed) then
    reload_users_of_exports(rm)
  end
  return pass
end

---Waits for the last pass of the outermost call, since a later mod may bring the patched file.
---@param rm resman.Manager
function passes.warn_of_idle_patches(rm)
  if not (rm._is_changing_mods or rm._is_closed) then
    rm:_warn_of_idle_patches()
  end
end

---@param pass resman.ModPass
---@param source string
---@return resman.Manifest
function passes.read(pass, source)
  local manifest = find.read(pass.rm._core, source)
  table.insert(pass.read, manifest)
  if pass.rm._options.strict and manifest.warnings[1] and not manifest.problem then
    manifest.problem, manifest.code = manifest.warnings[1], "invalid"
  end
  return manifest
end

---@param pass resman.ModPass
---@param manifest resman.Manifest
---@param cause string?
---@param code string?
local function skip(pass, manifest, cause, code)
  local id, source = manifest.id, manifest.source
  local message = ("cannot load the mod %s (%s): %s"):format(id, source, cause)
  pass.skipped[id], manifest.problem, manifest.code = manifest, cause, code
  table.insert(pass.failures, { id = id, source = source, message = message, code = code })
end

---@param pass resman.ModPass which has ended
---@return resman.Mod[] loaded
---@return resman.ModFailure[] failures which are logged
function passes.report(pass)
  for _, failure in ipairs(pass.failures) do
    pass.rm:_log("error", failure.message)
  end
  passes.warn_of_idle_patches(pass.rm)
  return pass.loaded, pass.failures
end

---@param pass resman.ModPass
---@param manifest resman.Manifest
---@param level resman.Level
local function log_warnings(pass, manifest, level)
  for _, warnings in ipairs({
    manifest.warnings,
    manifest.remarks,
    wrapper.remarks(manifest.levels, level),
    order.unfit_options(manifest, pass.earlier),
  }) do
    for _, warning in ipairs(warnings) do
      pass.rm:_log("warning", ("mod %s (%s): %s"):format(manifest.id, manifest.source, warning))
    end
  end
end

---Notes what the mod's files hold now, so that watch.lua reacts only to a later edit.
---@param mod resman.LoadedMod
---@param manifest resman.Manifest
function passes.note_seen(mod, manifest)
  for file, sum in pairs(manifest.sums) do
    mod.seen[file] = sum
  end
end

---Loads or updates a mod that nothing speaks against. Its warnings come once for each run.
---@param pass resman.ModPass
---@param mod resman.LoadedMod
---@param manifest resman.Manifest
---@param keeps_old? boolean
---@return string? message if it failed
---@return string? code
function passes.update(pass, mod, manifest, keeps_old)
  local level = wrapper.choose(manifest.levels, manifest.source, pass.below)
  mod.options = pass.options
  pass.rm._watches_mods = pass.rm._watches_mods or pass.options.watch
  local has_started, message, code = mods.update(mod, manifest, level, keeps_old)
  if has_started ~= false then
    log_warnings(pass, manifest, level)
  end
  return message, code
end

---Gives a mod its turn.
---@param pass resman.ModPass
---@param mod resman.LoadedMod new, or loaded from the same source
---@param manifest resman.Manifest
---@param cycle string?
function passes.take(pass, mod, manifest, cycle)
  ---@type string?, string?
  local cause, code = manifest.problem or cycle, manifest.code or "cycle"
  if not cause then
    cause, code = order.objection(manifest, pass.earlier, pass.skipped)
  end
  if cause then
    mods.remove(mod)
  else
    passes.note_seen(mod, manifest)
    cause, code = passes.update(pass, mod, manifest)
  end
  if cause then
    return skip(pass, manifest, cause, code)
  end
  passes.come_after(pass, mod)
  table.insert(pass.loaded, mod.public)
end

---Leaves out older versions, and puts the rest in load order.
---@param pass resman.ModPass
---@param found resman.Manifest[]
---@return resman.Manifest[] sorted
---@return table<resman.Manifest, string> cycles
function passes.plan(pass, found)
  local newest, warnings = order.newest(found)
  for _, warning in ipairs(warnings) do
    pass.rm:_log("warning", warning)
  end
  return order.sort(newest)
end

return passes
