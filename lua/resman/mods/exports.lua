-- Finds out whether a script has changed what it imported, as by adding its items to a base mod's
-- list. Nothing can undo that, so when such a script stops, the mod that it imported runs anew.
local caller = require("resman.mods.caller")

---What some tables and functions held: for each, a copy of its fields or of its upvalues.
---@alias resman.Snapshot table<table|function, table>

---@class resman.ModRun
---@field package importers? resman.ModRun[] in the order in which they ran
---@field package snapshots? table<resman.ModRun, resman.Snapshot> of its imports, while it starts
---@field package changed? resman.ModRun[] the runs whose exports it has changed
---@field package is_changed? boolean by an importer
---@field package has_new_change? boolean since the last `exports.take_affected`
---@field package is_spoiled? boolean by an importer that has stopped since
---@field package has_strays? boolean from an importer that failed half-way

local exports = {}

---@param holder table|function
---@return table contents
local function contents_of(holder)
  local contents = {}
  if type(holder) == "table" then
    for key, value in next, holder do
      contents[key] = value
    end
  else
    for i = 1, debug.getinfo(holder, "u").nups do
      contents[i] = select(2, debug.getupvalue(holder, i))
    end
  end
  return contents
end

---All the state that a mod's result leads to, short of the game's and of resman's own.
---@param run resman.ModRun
---@return resman.Snapshot
local function take_snapshot(run)
  local snapshot, queue, is_met = {}, {}, {}
  local function meet(value)
    local has_state = type(value) == "table" and not caller.sandbox_of(value)
      or type(value) == "function" and caller.is_mods(value)
    if has_state and not is_met[value] then
      queue[#queue + 1], is_met[value] = value, true
    end
  end
  for _, value in pairs(run.env) do
    if type(value) == "table" then
      is_met[value] = true
    end
  end
  meet(run.result)
  meet(queue[1] and run.sandbox.globals)
  for _, holder in ipairs(queue) do
    snapshot[holder] = contents_of(holder)
    for _, value in next, snapshot[holder] do
      meet(value)
    end
    meet(type(holder) == "table" and debug.getmetatable(holder))
  end
  return snapshot
end

---@param a table
---@param b table
---@return boolean
local function has_all(a, b)
  for key, value in next, b do
    if not rawequal(a[key], value) then
      return false
    end
  end
  return true
end

---@param snapshot resman.Snapshot
---@return boolean
local function has_changed(snapshot)
  for holder, before in pairs(snapshot) do
    local now = contents_of(holder)
    if not (has_all(now, before) and has_all(before, now)) then
      return true
    end
  end
  return false
end

---@param run resman.ModRun which is starting
---@param other resman.ModRun
function exports.note_import(run, other)
  run.snapshots = run.snapshots or {}
  if not run.snapshots[other] then
    run.snapshots[other], other.importers = take_snapshot(other), other.importers or {}
    table.insert(other.importers, run)
  end
end

---A change may have gone through to what the imported mod has itself imported.
---@param run resman.ModRun
---@param other resman.ModRun
---@param is_met table<resman.ModRun, true>
local function note_change(run, other, is_met)
  if not is_met[other] then
    is_met[other], other.is_changed, other.has_new_change = true, true, true
    table.insert(run.changed, other)
    for _, further in pairs(other.imports) do
      if further then
        note_change(run, further, is_met)
      end
    end
  end
end

---To be called when a script has returned or failed.
---@param run resman.ModRun
function exports.note_end(run)
  local snapshots, is_met = run.snapshots, {}
  run.snapshots, run.changed = nil, snapshots and {}
  for other, snapshot in pairs(snapshots or {}) do
    if has_changed(snapshot) then
      note_change(run, other, is_met)
    end
  end
end

---@param run resman.ModRun
function exports.note_stop(run)
  for _, other in ipairs(run.changed or {}) do
    other[run.is_starting and "has_strays" or "is_spoiled"] = true
  end
  for _, other in pairs(run.imports) do
    local importers = other and other.importers or {}
    for i = #importers, 1, -1 do
      if importers[i] == run then
        table.remove(importers, i)
      end
    end
  end
end

---Whether its exports are not what its importers would make of them if they ran now.
---@param run resman.ModRun
---@return boolean
function exports.are_spoiled(run)
  local importers = run.is_changed and run.importers or {}
  for i = 2, #importers do
    if importers[i - 1].mod.owner.rank > importers[i].mod.owner.rank then
      return true
    end
  end
  return run.is_spoiled == true
end

---Whether a script that then failed has changed its exports.
---@param run resman.ModRun
---@return boolean
function exports.has_strays(run)
  return run.has_strays == true
end

---A script must not run twice on the same exports, or it would add its items twice. So before some
---mods run again, this marks as spoiled all that they have changed. That makes the importers of
---those run again too, and so on.
---@param loaded resman.LoadedMod[]
---@param edited resman.LoadedMod? runs again, as do the mods whose exports have strays
function exports.spoil_entangled(loaded, edited)
  local queue, is_queued = {}, {}
  local function add(run)
    if not (is_queued[run] or run.is_stopped) then
      queue[#queue + 1], is_queued[run] = run, true
    end
  end
  for _, mod in ipairs(loaded) do
    mod.run.is_spoiled = mod.run.is_spoiled or mod.run.has_strays
    if mod == edited or mod.run.is_spoiled then
      add(mod.run)
    end
  end
  for _, run in ipairs(queue) do
    for _, other in ipairs(run.changed or {}) do
      other.is_spoiled = true
      add(other)
    end
    for _, importer in ipairs(run.importers or {}) do
      add(importer)
    end
  end
end

---The mods whose loaders, tags and patches may give other results than before: those whose exports
---a script has changed since the last call, and all that import them.
---@param loaded resman.LoadedMod[] in load order
---@return table<resman.Owner, true>
function exports.take_affected(loaded)
  local owners = {}
  for _, mod in ipairs(loaded) do
    owners[mod.owner], mod.run.has_new_change = mod.run.has_new_change, nil
    for _, other in pairs(mod.run.imports) do
      if other and owners[other.mod.owner] then
        owners[mod.owner] = true
      end
    end
  end
  return owners
end

return exports
