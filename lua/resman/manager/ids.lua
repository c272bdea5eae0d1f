-- Stable ids: "@id" stands for a type, a name and params.
local check = require("resman.support.check")
local names = require("resman.support.names")

---@class resman.IdDefinition
---@field type? string by default, the one that its name suggests
---@field name string
---@field params? table

---@class resman.Meaning
---@field type? string
---@field name string
---@field params string spelled

---@class resman.Manager
---@field package _defined? table<string, resman.Meaning> by `define`, which wins over any mount
---@field package _mounted_ids? { key: integer, ids: table<string, resman.Meaning|false> }[]
local Manager = {}

local DEFINITION = { type = check.string, name = check.string, params = check.table }
local INVALID_ID = "an id must not be empty, or hold '|' or a zero byte"

---@param rm resman.Manager
---@param id string
---@return resman.Meaning?
local function find(rm, id)
  local meaning = rm._defined and rm._defined[id]
  local mounted = rm._mounted_ids or {}
  for i = #mounted, 1, -1 do
    if meaning == nil then
      meaning = mounted[i].ids[id]
    end
  end
  return meaning or nil
end

---@param id string
---@return boolean
local function is_valid(id)
  return id ~= "" and not id:find("|", 1, true) and not id:find("\0", 1, true)
end

---@param core resman.Core
---@param entry any
---@return resman.Meaning?
---@return string? problem
---@return string? code if it may be another than `invalid`
local function read_entry(core, entry)
  if type(entry) ~= "table" or type(entry.name) ~= "string" then
    return nil, 'it needs a "name" that is a string'
  elseif entry.type ~= nil and type(entry.type) ~= "string" then
    return nil, '"type" must be a string'
  elseif entry.params ~= nil and type(entry.params) ~= "table" then
    return nil, '"params" must be an object'
  end
  local spelled, problem, code = core.spell_params(entry.params or {})
  return spelled and { type = entry.type, name = entry.name, params = spelled }, problem, code
end

---Lets `"@" .. id` stand for a resource. What has used the id reloads.
---@param id string
---@param definition resman.IdDefinition
function Manager:define(id, definition)
  self:_check_open()
  check.string(id, "the id")
  check.options(definition, DEFINITION, "the definition")
  id = id:gsub("^@", "")
  if not is_valid(id) then
    check.misuse(INVALID_ID)
  end
  local meaning, problem = read_entry(self._core, definition)
  self._defined = self._defined or {}
  local old, new = find(self, id), meaning or check.misuse("@%s: %s", id, problem)
  self._defined[id] = new
  if not (old and old.type == new.type and old.name == new.name and old.params == new.params) then
    self._core.announce("id", id)
    if old then -- no request that was remembered can have used a new id
      self:_forget_choices()
    end
  end
end

---Puts the mounts' ids in the order of their files, and announces those whose meaning that changes.
---@param rm resman.Manager
---@param key integer of the mount that has come, gone or moved
---@param ids table<string, resman.Meaning|false> its own
---@param is_gone? boolean
local function place_ids(rm, key, ids, is_gone)
  local before, list, height = {}, is_gone and {} or { { key = key, ids = ids } }, {}
  for id in pairs(ids) do
    before[id] = find(rm, id)
  end
  for _, mounted in ipairs(rm._mounted_ids or {}) do
    list[#list + 1] = mounted.key ~= key and mounted or nil
  end
  for place, other in ipairs(rm._core.mount_order()) do
    height[other] = place
  end
  table.sort(list, function(a, b)
    return (height[a.key] or math.huge) < (height[b.key] or math.huge)
  end)
  rm._mounted_ids = list
  for id in pairs(ids) do
    if find(rm, id) ~= before[id] then
      rm._core.announce("id", id)
    end
  end
  rm:_forget_choices()
end

---@param rm resman.Manager
---@param key integer the mount's
---@return table<string, resman.Meaning|false>?
local function ids_of(rm, key)
  for _, mounted in ipairs(rm._mounted_ids or {}) do
    if mounted.key == key then
      return mounted.ids
    end
  end
end

---Checks the ids of a mount, for `_place_ids`.
---@param entries table its resources.json
---@param at string its mount point, which the names are under
---@param may_remove boolean whether `false` takes an id of the earlier mounts away, as in a patch
---@return table? ids
---@return string? message
---@return string? code
function Manager:_read_ids(entries, at, may_remove)
  local ids = {}
  for id, entry in pairs(entries) do
    if type(id) ~= "string" then
      return nil, "resources.json: expected an object that maps ids to resources", "invalid"
    end
    ---@type resman.Meaning|false|nil, string?, string?
    local meaning, problem, code = read_entry(self._core, entry)
    if may_remove and entry == false then
      meaning = false
    elseif not meaning or not is_valid(id) then
      problem = problem or INVALID_ID
      return nil, ("resources.json: id '%s': %s"):format(id, problem), code or "invalid"
    elseif at ~= "" and not names.is_id(meaning.name) then
      meaning.name = at .. "/" .. meaning.name
    end
    ids[id] = meaning
  end
  return ids
end

---Gives a mount's ids the place among the others that its files have.
---@param key integer the mount's, which is attached
---@param ids? table from `_read_ids`, if they are new
function Manager:_place_ids(key, ids)
  ids = ids or ids_of(self, key)
  if ids and next(ids) ~= nil then
    place_ids(self, key, ids)
  end
end

---The ids that the mounts define between them, as a resources.json would give them.
---@return table<string, resman.IdDefinition>
function Manager:_ids_of_mounts()
  local ids = {}
  for _, mounted in ipairs(self._mounted_ids or {}) do
    for id, meaning in pairs(mounted.ids) do
      local values = meaning and meaning.params ~= "" and self._core.read_params(meaning.params)
        or nil
      ids[id] = meaning and { type = meaning.type, name = meaning.name, params = values } or nil
    end
  end
  return ids
end

---@param key integer the mount's
function Manager:_remove_ids(key)
  local ids = ids_of(self, key)
  if ids then
    place_ids(self, key, ids, true)
  end
end

---Every id that has a meaning, without its "@", sorted.
---@return string[]
function Manager:_list_ids()
  local list, seen = {}, {}
  local function add(ids)
    for id in pairs(ids) do
      list[#list + 1], seen[id] = not seen[id] and find(self, id) and id or nil, true
    end
  end
  add(self._defined or {})
  for _, mounted in ipairs(self._mounted_ids or {}) do
    add(mounted.ids)
  end
  table.sort(list)
  return list
end

---@param id string one of `_list_ids`
---@return boolean
function Manager:_id_has_params(id)
  local meaning = find(self, id)
  return meaning ~= nil and meaning.params ~= ""
end

---Follows an id, and the ids that it names in turn. A suffix on the id replaces the suffix of the
---name that it stands for. A load that is running reloads when any of these ids changes.
---@param name string begins with "@"
---@return { type: string?, name: string, params: table }?
---@return string? message
---@return string? code
function Manager:_follow_id(name)
  local target, seen, suffix = { params = {} }, {}, nil
  while names.is_id(name) do
    local id, own_suffix = name:match("^@([^|]*)(.*)$")
    suffix = suffix or own_suffix ~= "" and own_suffix
    local meaning = find(self, id)
    if seen[id] then
      return nil, ("the id @%s is defined through itself"):format(id), "cycle"
    elseif is_valid(id) then
      local watched, message, code = self._core.watch_topic("id", id, meaning ~= nil)
      if not watched then
        return nil, message, code
      end
    end
    if not meaning then
      return nil, ("no id @%s is defined"):format(id), "not_found"
    end
    seen[id], name, target.type = true, meaning.name, target.type or meaning.type
    for key, value in pairs(self._core.read_params(meaning.params)) do
      if target.params[key] == nil then
        target.params[key] = value
      end
    end
  end
  target.name = suffix and names.path(name) .. suffix or name
  return target
end

---Gives the name that an id stands for, and any other name as it is.
---@param name string
---@return string? name
---@return string? message
---@return string? code
function Manager:_expand(name)
  if not names.is_id(name) then
    return name
  end
  local target, message, code = self:_follow_id(name)
  return target and target.name, message, code
end

return Manager
