-- Warns of a patch pack that is mounted over something other than the pack it was made for.
local patch_base = {}

---@param core resman.Core
---@param key integer of a pack's mount
---@return string? sha256 by which a patch names that pack as its base
local function identity(core, key)
  local manifest = core.read_pack_entry(key, "resman.json")
  return manifest and core.sha256(manifest)
end

---The packs below a mount that show in the same folder, from the top down.
---@param rm resman.Manager
---@param key integer
---@return integer[] keys
local function packs_below(rm, key)
  local packs, at = {}, rm._mounts[key].at
  for _, other in ipairs(rm._core.mount_order()) do
    if other == key then
      break
    elseif rm._mounts[other] and rm._mounts[other].at == at and rm._core.is_pack(other) then
      table.insert(packs, 1, other)
    end
  end
  return packs
end

---Packs that have nothing to do with the patch may lie between it and its base. Another patch for
---that base may not, since this one would leave its changes in place.
---@param rm resman.Manager
---@param key integer of a patch's mount
---@return string? problem
local function find_problem(rm, key)
  local core, packs = rm._core, packs_below(rm, key)
  local base, sibling = core.patch_base(key), nil
  for _, other in ipairs(packs) do
    local sha256 = identity(core, other)
    if sha256 == base then
      local format = "it was made for %s alone, but the patch %s lies between them"
      return sibling and format:format(rm._mounts[other].source, rm._mounts[sibling].source)
    elseif core.patch_base(other) == base and sha256 ~= identity(core, key) then
      sibling = other
    end
  end
  return packs[1] and "it was made for another pack than " .. rm._mounts[packs[1]].source
    or "no pack is mounted below it"
end

---@param rm resman.Manager
---@param key integer of a patch's mount, which is attached
function patch_base.check(rm, key)
  local problem = find_problem(rm, key)
  if problem then
    local format = "%s: this patch is not over its base, so files may be old or missing: %s"
    rm:_log("warning", format:format(rm._mounts[key].source, problem))
  end
end

return patch_base
