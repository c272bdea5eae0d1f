-- Changing which mods are loaded: adding some, setting them all, and reloading one.
--
-- The result of setting them is that of unloading all and loading the list. But a mod that stays is
-- only moved to its new place, and its script runs again only if it would now see something else.
local find = require("resman.mods.find")
local manifests = require("resman.mods.manifest")
local mods = require("resman.mods.mod")
local order = require("resman.mods.order")
local script = require("resman.mods.script")
local version = require("resman.mods.version")
local wrapper = require("resman.manager.wrapper")

---@class resman.ModFailure
---@field id string
---@field source string
---@field message string
---@field code resman.Code

---One call's way through its mods, in load order.
---@class resman.ModPass
---@field rm resman.Manager
---@field options resman.ModOptions
---@field read resman.Manifest[] all that it has opened
---@field earlier table<string, resman.Manifest> by id, the mods that come before the next one
---@field skipped table<string, resman.Manifest> by id
---@field below resman.Entries the top-level names of the game and the earlier mods
---@field loaded resman.Mod[]
---@field failures resman.ModFailure[]
---@field is_quiet? boolean the caller returns the failure, so it is not logged

local change = {}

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
local function come_after(pass, mod)
  pass.earlier[mod.manifest.id] = mod.manifest
  add_below(pass, mod.level)
end

---Calls `action` with a new pass, and cleans up however that ends.
---@param rm resman.Manager
---@param options resman.ModOptions
---@param is_setting boolean scripts may neither load nor unload a mod meanwhile
---@param action fun(pass: resman.ModPass, ...: any)
---@return resman.ModPass
local function with_pass(rm, options, is_setting, action, ...)
  local core = rm._core
  rm._mods, rm._mods_by_id = rm._mods or {}, rm._mods_by_id or {}
  core.name_mods_in_errors()
  local pass = { rm = rm, options = options, read = {}, earlier = {}, skipped = {} }
  pass.below, pass.loaded, pass.failures = { files = {}, folders = {} }, {}, {}
  for key, mount in pairs(rm._mounts or {}) do
    local files, folders = {}, {}
    if not mount.owner then
      files, folders = core.entries("", key)
    end
    add_below(pass, { files = files or {}, folders = files and folders or {} })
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
    rm:_warn_of_idle_patches()
  end
  return pass
end

---@param pass resman.ModPass
---@param source string
---@return resman.Manifest
local function read(pass, source)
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
  pass.skipped[id] = manifest
  table.insert(pass.failures, { id = id, source = source, message = message, code = code })
  if not pass.is_quiet then
    pass.rm:_log("error", message)
  end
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

---@param mod resman.LoadedMod
---@param manifest resman.Manifest
local function note_seen(mod, manifest)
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
local function update(pass, mod, manifest, keeps_old)
  local level = wrapper.choose(manifest.levels, manifest.source, pass.below)
  mod.options = pass.options
  note_seen(mod, manifest)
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
local function take(pass, mod, manifest, cycle)
  local cause, code = manifest.problem or cycle, manifest.code or "cycle"
  if not cause then
    cause, code = order.objection(manifest, pass.earlier, pass.skipped)
  end
  if cause then
    mods.remove(mod)
  else
    cause, code = update(pass, mod, manifest)
  end
  if cause then
    return skip(pass, manifest, cause, code)
  end
  come_after(pass, mod)
  table.insert(pass.loaded, mod.public)
end

---@param pass resman.ModPass
---@param found resman.Manifest[]
---@return resman.Manifest[] sorted
---@return table<resman.Manifest, string> cycles
local function plan(pass, found)
  local newest, warnings = order.newest(found)
  for _, warning in ipairs(warnings) do
    pass.rm:_log("warning", warning)
  end
  return order.sort(newest)
end

---Loads mods on top of those that are there.
---@param pass resman.ModPass
---@param found resman.Manifest[]
local function add(pass, found)
  local rm = pass.rm
  for _, mod in ipairs(rm._mods) do
    come_after(pass, mod)
  end
  local sorted, cycles = plan(pass, found)
  for _, manifest in ipairs(sorted) do
    pass.earlier = {} -- anew, since a script may have had the game load or unload a mod
    for id, mod in pairs(rm._mods_by_id) do
      pass.earlier[id] = mod.manifest
    end
    take(pass, mods.new(rm, manifest, rm:_next_rank()), manifest, cycles[manifest])
  end
end

---@param rm resman.Manager
---@param source string
---@param options resman.ModOptions
---@return resman.Mod? mod
---@return string? message
---@return string? code
function change.load_one(rm, source, options)
  local pass = with_pass(rm, options, false, function(pass)
    pass.is_quiet = true
    add(pass, { read(pass, source) })
  end)
  if pass.failures[1] then
    return nil, pass.failures[1].message, pass.failures[1].code
  end
  return pass.loaded[1]
end

---@param rm resman.Manager
---@return table<string, resman.LoadedMod> by the real path of its source
local function loaded_by_path(rm)
  local by_path = {}
  for _, mod in ipairs(rm._mods) do
    by_path[mod.real_path] = mod
  end
  return by_path
end

---@param rm resman.Manager
---@param folder string
---@param options resman.ModOptions
---@return resman.Mod[]? loaded
---@return resman.ModFailure[]|string|nil failures_or_message
---@return string? code
function change.load_all(rm, folder, options)
  local sources, message, code = find.sources(rm, folder)
  if not sources then
    return nil, message, code
  end
  local pass = with_pass(rm, options, false, function(pass)
    local loaded, found = loaded_by_path(rm), {}
    for _, source in ipairs(sources) do
      local manifest = not loaded[rm._core.real_path(source)] and read(pass, source)
      local rival = manifest and not manifest.problem and rm._mods_by_id[manifest.id]
      if manifest and rival and version.is_older(manifest.version, rival.manifest.version) then
        rm:_log("warning", order.passed_over(manifest, rival.manifest))
      elseif manifest then
        found[#found + 1] = manifest
      end
    end
    add(pass, found)
  end)
  return pass.loaded, pass.failures
end

---Puts the mods' mounts on top, in the order of `rm._mods`. Going from the top down, a mount passes
---only those that it must end up above, so no file changes hands only to change back.
---@param rm resman.Manager
local function raise_mounts(rm)
  local stack, above = nil, nil
  for i = #rm._mods, 1, -1 do
    local key = rm._mods[i].mount
    if rm._mounts[key] then
      if not stack or stack[#stack] ~= key then
        rm:_move_mount(key --[[@as integer]], above)
        stack = rm._core.mount_order()
      end
      repeat
        above = table.remove(stack)
      until above == key
    end
  end
end

---Gives the mods new ranks, above all others, and moves the files and patches of the loaded ones.
---@param rm resman.Manager
---@param list resman.LoadedMod[]
local function arrange(rm, list)
  for _, mod in ipairs(list) do
    mod.owner.rank = rm:_next_rank()
  end
  table.sort(rm._mods, function(a, b)
    return a.owner.rank < b.owner.rank
  end)
  raise_mounts(rm)
  rm:_order_patches()
end

---Reads each source once, by whichever path it is given.
---@param pass resman.ModPass
---@param sources string[]
---@return resman.Manifest[] found
---@return table<resman.Manifest, resman.LoadedMod> loaded the mods that are these already
local function read_all(pass, sources)
  local core, by_path = pass.rm._core, loaded_by_path(pass.rm)
  local found, loaded, is_read = {}, {}, {}
  for _, source in ipairs(sources) do
    local path = core.real_path(source)
    if not is_read[path] then
      local manifest, mod = read(pass, source), by_path[path]
      found[#found + 1], is_read[path] = manifest, true
      if mod and mod.manifest.id == manifest.id then
        loaded[manifest] = mod
        manifests.close(core, manifest) -- or each archive would be open twice
      end
    end
  end
  return found, loaded
end

---@param pass resman.ModPass
---@param sources string[]
local function set(pass, sources)
  local rm = pass.rm
  local found, loaded = read_all(pass, sources)
  local sorted, cycles = plan(pass, found)
  local list, is_listed = {}, {}
  for i, manifest in ipairs(sorted) do
    list[i] = loaded[manifest] or mods.new(rm, manifest, 0)
    is_listed[list[i]] = true
  end
  for i = #rm._mods, 1, -1 do
    if not is_listed[rm._mods[i]] then
      mods.remove(rm._mods[i])
    end
  end
  arrange(rm, list)
  for i, manifest in ipairs(sorted) do
    take(pass, list[i], manifest, cycles[manifest])
  end
  rm:_order_loaders()
  rm:_order_tags()
end

---@param rm resman.Manager
---@param is_hopeless table<resman.LoadedMod, true>
---@return resman.LoadedMod? mod the first whose script must run again for other mods' sake
local function find_outdated(rm, is_hopeless)
  for _, mod in ipairs(rm._is_closed and {} or rm._mods) do
    if not is_hopeless[mod] and script.is_outdated(mod.run) then
      return mod
    end
  end
end

---@param rm resman.Manager
---@param sources string[]
---@param options resman.ModOptions
---@return resman.Mod[] loaded
---@return resman.ModFailure[] failures
function change.set(rm, sources, options)
  local pass
  for _ = 0, #sources do -- once, unless a mod turns out to have spoiled an earlier one's exports
    pass = with_pass(rm, options, true, set, sources)
    if not find_outdated(rm, {}) then
      break
    end
  end
  return pass.loaded, pass.failures
end

---The order of the loaded mods if one of them had another manifest, provided that all could stay.
---@param rm resman.Manager
---@param edited resman.LoadedMod
---@param manifest resman.Manifest
---@return resman.LoadedMod[]? list
---@return string? cause
local function plan_edit(rm, edited, manifest)
  local found, mod_of, list, earlier = {}, {}, {}, {}
  for i, mod in ipairs(rm._mods) do
    found[i] = mod == edited and manifest or mod.manifest
    mod_of[found[i]] = mod
  end
  local sorted, cycles = order.sort(found)
  for i, each in ipairs(sorted) do
    local cause = each.problem or cycles[each] or order.objection(each, earlier, {})
    if cause then
      return nil,
        each == manifest and cause or ("the mod %s could not stay: %s"):format(each.id, cause)
    end
    list[i], earlier[each.id] = mod_of[each], each
  end
  return list
end

---@param pass resman.ModPass
---@param mod resman.LoadedMod
---@return string? cause if the old one keeps running
local function reload(pass, mod)
  local rm, manifest = pass.rm, read(pass, mod.manifest.source)
  note_seen(mod, manifest)
  local list, cause = plan_edit(rm, mod, manifest)
  if not list then
    return cause
  end
  for i, other in ipairs(list) do
    if rm._mods[i] ~= other then
      arrange(rm, list)
    end
  end
  for _, other in ipairs(list) do
    if other.owner.rank < mod.owner.rank then
      come_after(pass, other)
    end
  end
  cause = update(pass, mod, manifest, true)
  rm:_order_loaders()
  rm:_order_tags()
  return cause
end

---Reloads a mod in its place, and then those that this outdates. One that fails keeps running.
---@param rm resman.Manager
---@param mod resman.LoadedMod?
function change.reload(rm, mod)
  local has_failed = {}
  while mod do
    with_pass(rm, mod.options, true, function(pass)
      local cause = reload(pass, mod)
      if cause then
        local format = "cannot reload the mod %s (%s): %s\n\tthe old one keeps running"
        has_failed[mod] = true
        rm:_log("error", format:format(mod.manifest.id, mod.manifest.source, cause))
      end
    end)
    mod = find_outdated(rm, has_failed)
  end
end

return change
