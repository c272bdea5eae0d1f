-- `set_mods`. Its result is that of unloading all mods and loading the list. But a mod that stays
-- is only moved to its new place, and its script runs again only if its inputs have changed.
local arrange = require("resman.mods.arrange")
local exports = require("resman.mods.exports")
local manifests = require("resman.mods.manifest")
local mods = require("resman.mods.mod")
local passes = require("resman.mods.pass")
local script = require("resman.mods.script")

---Reads each source once, by whichever path it is given.
---@param pass resman.ModPass
---@param sources string[]
---@return resman.Manifest[] found
---@return table<resman.Manifest, resman.LoadedMod> loaded the mods that are these already
local function read_all(pass, sources)
  local core, by_path = pass.rm._core, mods.by_path(pass.rm)
  local found, loaded, is_read = {}, {}, {}
  for _, source in ipairs(sources) do
    local path = core.real_path(source)
    if not is_read[path] then
      local manifest, mod = passes.read(pass, source), by_path[path]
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
---@param hopeless table<string, resman.Manifest> by source, the mods that are not to be tried again
local function set(pass, sources, hopeless)
  local rm = pass.rm
  local found, loaded = read_all(pass, sources)
  local sorted, cycles = passes.plan(pass, found)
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
    local failed = hopeless[manifest.source]
    if failed then
      manifest.problem, manifest.code = failed.problem, failed.code
    end
    passes.take(pass, list[i], manifest, cycles[manifest])
  end
  rm:_order_loaders()
  rm:_order_tags()
end

---@param rm resman.Manager
---@param test fun(run: resman.ModRun): boolean
---@return boolean
local function has_run_that(rm, test)
  for _, mod in ipairs(rm._is_closed and {} or rm._mods) do
    if test(mod.run) then
      return true
    end
  end
  return false
end

---One pass is enough, unless a mod turns out to have spoiled the exports of an earlier one. That
---one then runs again in the next pass. If the culprit's script has failed, it is left out there.
---@param rm resman.Manager
---@param sources string[]
---@param options resman.ModOptions
---@return resman.Mod[] loaded
---@return resman.ModFailure[] failures
return function(rm, sources, options)
  local hopeless, pass = {}, nil
  for _ = 0, 2 * #sources do
    pass = passes.run(rm, options, true, set, sources, hopeless)
    if not has_run_that(rm, script.is_outdated) then
      if not has_run_that(rm, exports.has_strays) then
        break
      end
      for _, manifest in ipairs(pass.read) do
        hopeless[manifest.source] = manifest.problem and manifest
      end
    end
  end
  return passes.report(pass)
end
