-- `load_mod` and `load_mods`: adding mods on top of those that are loaded.
local find = require("resman.mods.find")
local mods = require("resman.mods.mod")
local order = require("resman.mods.order")
local passes = require("resman.mods.pass")
local version = require("resman.mods.version")

local add = {}

---A script may have had the game load or unload a mod. One that it loads comes last.
---@param pass resman.ModPass
local function catch_up(pass)
  local loaded, known = pass.rm._mods, pass.earlier.list
  if #known ~= #loaded or loaded[1] and known[#known] ~= loaded[#loaded].manifest then
    pass.earlier = order.new_lineup()
    for _, mod in ipairs(loaded) do
      passes.come_after(pass, mod)
    end
  end
end

---@param pass resman.ModPass
---@param found resman.Manifest[]
local function load_each(pass, found)
  local sorted, cycles = passes.plan(pass, found)
  for _, manifest in ipairs(sorted) do
    catch_up(pass)
    passes.take(pass, mods.new(pass.rm, manifest, pass.rm:_next_rank()), manifest, cycles[manifest])
  end
end

---@param rm resman.Manager
---@param source string
---@param options resman.ModOptions
---@return resman.Mod? mod
---@return string? message
---@return string? code
function add.one(rm, source, options)
  local pass = passes.run(rm, options, false, function(pass)
    load_each(pass, { passes.read(pass, source) })
  end)
  passes.warn_of_idle_patches(rm)
  if pass.failures[1] then
    return nil, pass.failures[1].message, pass.failures[1].code
  end
  return pass.loaded[1]
end

---@param rm resman.Manager
---@param folder string
---@param options resman.ModOptions
---@return resman.Mod[]? loaded
---@return resman.ModFailure[]|string|nil failures_or_message
---@return string? code
function add.folder(rm, folder, options)
  local sources, message, code = find.sources(rm, folder)
  if not sources then
    return nil, message, code
  end
  local pass = passes.run(rm, options, false, function(pass)
    local loaded, found = mods.by_path(rm), {}
    for _, source in ipairs(sources) do
      local manifest = not loaded[rm._core.real_path(source)] and passes.read(pass, source)
      local rival = manifest and not manifest.problem and rm._mods_by_id[manifest.id]
      if manifest and rival and version.is_older(manifest.version, rival.manifest.version) then
        rm:_log("warning", order.passed_over(manifest, rival.manifest))
      elseif manifest then
        found[#found + 1] = manifest
      end
    end
    load_each(pass, found)
  end)
  return passes.report(pass)
end

return add
