-- The rules between mods: which of two versions counts, who loads first, and who cannot load.
-- They look at manifests alone.
local title = require("resman.mods.manifest").title
local version = require("resman.mods.version")

---The mods that come before the one whose turn it is.
---@class resman.Lineup
---@field list resman.Manifest[] in load order
---@field by_id table<string, resman.Manifest>
---@field opponents table<string, resman.Manifest[]> for an id, those with it under "conflicts"

local order = {}

---@return resman.Lineup
function order.new_lineup()
  return { list = {}, by_id = {}, opponents = {} }
end

---@param lineup resman.Lineup
---@param manifest resman.Manifest
function order.line_up(lineup, manifest)
  lineup.list[#lineup.list + 1], lineup.by_id[manifest.id] = manifest, manifest
  for _, relation in ipairs(manifest.conflicts) do
    lineup.opponents[relation.id] = lineup.opponents[relation.id] or {}
    table.insert(lineup.opponents[relation.id], manifest)
  end
end

---@param older resman.Manifest
---@param newer resman.Manifest
---@return string
function order.passed_over(older, newer)
  local format = "the mod %s (%s) is passed over for the newer %s (%s)"
  return format:format(title(older), older.source, title(newer), newer.source)
end

---Leaves out each mod that has a newer version in the list. Of two that are the same version, the
---later gets a `problem`.
---@param manifests resman.Manifest[]
---@return resman.Manifest[] kept
---@return string[] warnings
function order.newest(manifests)
  local newest, kept, warnings = {}, {}, {}
  for _, manifest in ipairs(manifests) do
    local rival = newest[manifest.id]
    if
      not manifest.problem and (not rival or version.is_older(rival.version, manifest.version))
    then
      newest[manifest.id] = manifest
    end
  end
  for _, manifest in ipairs(manifests) do
    local best = newest[manifest.id]
    if manifest.problem or best == manifest then
      kept[#kept + 1] = manifest
    elseif version.is_older(manifest.version, best.version) then
      warnings[#warnings + 1] = order.passed_over(manifest, best)
    else
      manifest.problem = ("the mod %s is there already, as %s"):format(title(best), best.source)
      kept[#kept + 1], manifest.code = manifest, "invalid"
    end
  end
  return kept, warnings
end

---@param ring resman.Manifest[] each requires the next, and the last the first
---@param cycles table<resman.Manifest, string>
local function note_ring(ring, cycles)
  local ids = {}
  for i, member in ipairs(ring) do
    ids[i] = member.id
  end
  local cause = #ring == 1 and "it requires itself"
    or ("mods require each other: %s -> %s"):format(table.concat(ids, " -> "), ids[1])
  for _, member in ipairs(ring) do
    cycles[member] = cycles[member] or ("mod.json: " .. cause)
  end
end

---The order of the list, but with each mod after those that it requires, and after its optional
---ones where that closes no ring.
---@param manifests resman.Manifest[] of which those without a problem have different ids
---@return resman.Manifest[] sorted
---@return table<resman.Manifest, string> cycles the cause, for those that require each other
function order.sort(manifests)
  local by_id, sorted, cycles, path, place_in_path, is_met = {}, {}, {}, {}, {}, {}
  for _, manifest in ipairs(manifests) do
    by_id[manifest.id] = not manifest.problem and manifest or by_id[manifest.id]
  end

  local function leads_back(manifest, seen)
    if not manifest or seen[manifest] or is_met[manifest] then
      return place_in_path[manifest] ~= nil
    end
    seen[manifest] = true
    for _, relation in ipairs(manifest.requires) do
      if leads_back(by_id[relation.id], seen) then
        return true
      end
    end
    return false
  end

  local function visit(manifest)
    if place_in_path[manifest] then
      local ring = {}
      for i = place_in_path[manifest], #path do
        ring[#ring + 1] = path[i]
      end
      return note_ring(ring, cycles)
    elseif not manifest or is_met[manifest] then
      return
    end
    path[#path + 1], is_met[manifest] = manifest, true
    place_in_path[manifest] = #path
    for _, relation in ipairs(manifest.requires) do
      visit(by_id[relation.id])
    end
    for _, relation in ipairs(manifest.optional) do
      if not leads_back(by_id[relation.id], {}) then
        visit(by_id[relation.id])
      end
    end
    path[#path], place_in_path[manifest], sorted[#sorted + 1] = nil, nil, manifest
  end

  for _, manifest in ipairs(manifests) do
    visit(manifest)
  end
  return sorted, cycles
end

---@param relation resman.Relation
---@return string
local function spell(relation)
  return relation.range and relation.id .. " " .. relation.range or relation.id
end

---@param relation resman.Relation
---@param other resman.Manifest
---@return string? mismatch if `other` is of a version that is not meant
local function find_mismatch(relation, other)
  if not version.is_in(relation.range, other.version) then
    local actual = other.version and "is version " .. other.version or "has no version"
    return ("%s, but %s %s"):format(spell(relation), other.id, actual)
  end
end

---@param manifest resman.Manifest
---@param other resman.Manifest
---@return resman.Relation?
local function find_conflict(manifest, other)
  for _, relation in ipairs(manifest.conflicts) do
    if relation.id == other.id and version.is_in(relation.range, other.version) then
      return relation
    end
  end
end

---@param manifest resman.Manifest
---@param earlier resman.Lineup
---@return string?
local function find_any_conflict(manifest, earlier)
  for _, relation in ipairs(manifest.conflicts) do
    local other = earlier.by_id[relation.id]
    if other and version.is_in(relation.range, other.version) then
      local format = "mod.json: %s conflicts with %s, and %s is loaded"
      return format:format(title(manifest), spell(relation), title(other))
    end
  end
  for _, other in ipairs(earlier.opponents[manifest.id] or {}) do
    local relation = find_conflict(other, manifest)
    if relation then
      local format = "%s is loaded, which conflicts with %s, and this is %s"
      return format:format(title(other), spell(relation), title(manifest))
    end
  end
end

---Ids are often typed from a mod's title, and so differ only in capitals, spaces or punctuation.
---@param id string
---@param earlier resman.Lineup
---@return string
local function hint(id, earlier)
  local letters = id:lower():gsub("[%s%p]", "")
  for _, other in ipairs(earlier.list) do
    if other.id:lower():gsub("[%s%p]", "") == letters then
      return ("; did you mean '%s'?"):format(other.id)
    end
  end
  return ""
end

---Why a mod cannot load after these.
---@param manifest resman.Manifest
---@param earlier resman.Lineup
---@param skipped table<string, resman.Manifest> by id
---@return string? cause
---@return resman.Code? code
function order.objection(manifest, earlier, skipped)
  local namesake = earlier.by_id[manifest.id]
  if namesake then
    return "a mod of that id is already loaded, from " .. namesake.source, "invalid"
  end
  for _, relation in ipairs(manifest.requires) do
    local other, gone = earlier.by_id[relation.id], skipped[relation.id]
    local cause = other and find_mismatch(relation, other)
    if not other then
      cause = spell(relation) .. ", which is not loaded"
      cause = gone and ("%s: %s was skipped"):format(cause, title(gone))
        or cause .. hint(relation.id, earlier)
    end
    if cause then
      return "mod.json: it requires the mod " .. cause, "not_found"
    end
  end
  local conflict = find_any_conflict(manifest, earlier)
  return conflict, conflict and "invalid"
end

---A warning for each optional mod that is there in a version which this one cannot use.
---@param manifest resman.Manifest
---@param earlier resman.Lineup
---@return string[]
function order.unfit_options(manifest, earlier)
  local warnings = {}
  for _, relation in ipairs(manifest.optional) do
    local other = earlier.by_id[relation.id]
    local mismatch = other and find_mismatch(relation, other)
    warnings[#warnings + 1] = mismatch and "mod.json: it does without the optional mod " .. mismatch
  end
  return warnings
end

return order
