-- Loads a mod again in its place, after watch.lua has seen an edit.
local arrange = require("resman.mods.arrange")
local mods = require("resman.mods.mod")
local order = require("resman.mods.order")
local passes = require("resman.mods.pass")

---The order of the loaded mods if one of them had another manifest, provided that all could stay.
---@param rm resman.Manager
---@param edited resman.LoadedMod
---@param manifest resman.Manifest
---@return resman.LoadedMod[]? list
---@return string? cause
local function plan_edit(rm, edited, manifest)
  local found, mod_of, list, earlier = {}, {}, {}, order.new_lineup()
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
    list[i] = mod_of[each]
    order.line_up(earlier, each)
  end
  return list
end

---@param pass resman.ModPass
---@param mod resman.LoadedMod
---@return string? cause if the old one keeps running
local function reload(pass, mod)
  local rm, manifest = pass.rm, passes.read(pass, mod.manifest.source)
  passes.note_seen(mod, manifest)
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
      passes.come_after(pass, other)
    end
  end
  cause = passes.update(pass, mod, manifest, true)
  rm:_order_loaders()
  rm:_order_tags()
  return cause
end

---Reloads a mod in its place, and then those that this outdates. One that fails keeps running.
---@param rm resman.Manager
---@param mod resman.LoadedMod?
return function(rm, mod)
  local has_failed = {}
  while mod do
    passes.run(rm, mod.options, true, function(pass)
      local cause = reload(pass, mod)
      if cause then
        local format = "cannot reload the mod %s (%s): %s\n\tthe old one keeps running"
        has_failed[mod] = true
        rm:_log("error", format:format(mod.manifest.id, mod.manifest.source, cause))
      end
    end)
    mod = mods.find_outdated(rm, has_failed)
  end
end
