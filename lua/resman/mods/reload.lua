-- Loads a mod again in its place, after watch.lua has seen an edit.
local arrange = require("resman.mods.arrange")
local exports = require("resman.mods.exports")
local order = require("resman.mods.order")
local passes = require("resman.mods.pass")
local script = require("resman.mods.script")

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
---@param is_edited boolean otherwise it runs the script that it ran before
---@return string? cause if the old one keeps running
local function reload(pass, mod, is_edited)
  local rm, manifest = pass.rm, mod.manifest
  if is_edited then
    manifest = passes.read(pass, manifest.source)
    passes.note_seen(mod, manifest)
  end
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

---@param rm resman.Manager
---@param edited resman.LoadedMod?
---@param is_hopeless table<resman.LoadedMod, true>
---@return resman.LoadedMod? mod the first in load order that has to run again
local function find_next(rm, edited, is_hopeless)
  for _, mod in ipairs(rm._is_closed and {} or rm._mods) do
    if mod == edited or not is_hopeless[mod] and script.is_outdated(mod.run) then
      return mod
    end
  end
end

---Reloads an edited mod, and the mods whose exports are bound up with it. If the edit is broken,
---the mod goes on with its old script, which runs again if what it imported has run again.
---@param rm resman.Manager
---@param edited resman.LoadedMod?
return function(rm, edited)
  local is_hopeless = {}
  exports.spoil_entangled(rm._mods, edited)
  local mod = find_next(rm, edited, is_hopeless)
  while mod do
    passes.run(rm, mod.options, true, function(pass)
      local cause = reload(pass, mod, mod == edited)
      if cause then
        local format = "cannot reload the mod %s (%s): %s\n\tthe old one keeps running"
        is_hopeless[mod] = mod ~= edited or nil
        exports.spoil_entangled(rm._mods)
        rm:_log("error", format:format(mod.manifest.id, mod.manifest.source, cause))
      end
    end)
    edited = mod ~= edited and edited or nil
    mod = find_next(rm, edited, is_hopeless)
  end
  passes.warn_of_idle_patches(rm)
end
