-- `set_mods`. Its result is that of unloading all mods and loading the list. But a mod that stays
-- is only moved to its new place, and its script runs again only if it would now see something else.
local arrange = require("resman.mods.arrange")
local manifests = require("resman.mods.manifest")
local mods = require("resman.mods.mod")
local passes = require("resman.mods.pass")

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
local function set(pass, sources)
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
    passes.take(pass, list[i], manifest, cycles[manifest])
  end
  rm:_order_loaders()
  rm:_order_tags()
end

---@param rm resman.Manager
---@param sources string[]
---@param options resman.ModOptions
---@return resman.Mod[] loaded
---@return resman.ModFailure[] failures
return function(rm, sources, options)
  local pass
  for _ = 0, #sources do -- once, unless a mod turns out to have spoiled an earlier one's exports
    pass = passes.run(rm, options, true, set, sources)
    if not mods.find_outdated(rm, {}) then
      break
    end
  end
  return pass.loaded, pass.failures
end
