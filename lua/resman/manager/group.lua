-- Groups: resources that are loaded, waited for and released together.
local check = require("resman.support.check")
local names = require("resman.support.names")
local waiting = require("resman.loading.waiting")

---@class resman.GroupError
---@field id string
---@field name string
---@field message string
---@field code resman.Code

---@class resman.AddOptions
---@field type? string
---@field params? table
---@field priority? number

---@class resman.Group
---@field name? string
---@field package rm resman.Manager
---@field package label string
---@field package roster resman.Roster
---@field package lent table<integer, resman.Handle> by serial, for as long as scripts keep them
---@field package refused resman.GroupError[] requests that named no resource
---@field package floor number the highest fraction reported since a member was added
local Group = {}
Group.__index = Group

local ADD_OPTIONS = { type = check.string, params = check.table, priority = check.number }

local WEAK_VALUES = { __mode = "v" }

---@param group resman.Group
local function make_empty(group)
  group.roster, group.lent = group.rm._core.new_roster(), setmetatable({}, WEAK_VALUES)
  group.refused, group.floor = {}, 0
end

---Takes over the handle's reference, or releases it if the resource is a member already.
---@param group resman.Group
---@param handle resman.Handle
---@return resman.Handle borrowed
---@return integer? serial if the group owns a reference
local function admit(group, handle)
  local rm = group.rm
  -- A loader's handles are borrowed, but a group with a name outlives the load.
  local serial, adds_work, owns =
    rm._core.enlist(group.roster, handle, group.label, group.name ~= nil)
  if not serial then -- a finalizer is using a group that has been collected
    make_empty(group)
    return admit(group, handle)
  end
  group.floor = adds_work and 0 or group.floor
  local borrowed = group.lent[serial] or handle
  group.lent[serial] = borrowed
  if group.name and not rm._groups[group.name] then
    rm._groups[group.name] = group
  end
  return borrowed, owns and serial or nil
end

---Like `rm:get`, but the group keeps the reference. What fails does not become a member.
---@param ... any
---@return resman.Handle? borrowed
---@return string? message
---@return resman.Code? code
function Group:get(...)
  local handle, message, code = self.rm:get(...)
  if not handle then
    return nil, message, code
  end
  return (admit(self, handle))
end

---Like `rm:request`, but the group keeps the reference.
---@param ... any
---@return resman.Handle? borrowed
---@return string? message
---@return resman.Code? code
function Group:request(...)
  local handle, options, code = self.rm:_open_request(...)
  if not handle then
    local type_name, name = ...
    name = type(name) == "string" and name or type_name
    table.insert(self.refused, { id = name, name = name, message = options, code = code })
    return nil, options, code
  end
  local core = self.rm._core
  core.start(handle, options and options.priority)
  local borrowed, serial = admit(self, handle)
  if options and options.on_done then
    local roster = self.roster
    self.rm:_when_done(borrowed, options.on_done, serial and function()
      return core.find_member(roster, borrowed) == serial
    end)
  end
  return borrowed
end

---The type that a glob loads one of its matches as. A loader that defers counts only if no other
---claims the file, and the glob spells its extension.
---@param rm resman.Manager
---@param glob string
---@param name string
---@return string?
local function type_in_glob(rm, glob, name)
  local type_name, plain_type = rm:_asset_type(name)
  return plain_type or glob:find("%.[^./*]+$") and type_name
end

---Requests every file that matches and has a type.
---@param glob string
---@param options? resman.AddOptions
---@return resman.Handle[]? borrowed
---@return string? message
---@return resman.Code? code
function Group:add(glob, options)
  options = options or {}
  check.options(options, ADD_OPTIONS, "add options")
  local matches, message, code = self.rm:list(glob)
  if not matches then
    return nil, message, code
  end
  local added, request_options = {}, { priority = options.priority }
  for _, name in ipairs(matches) do
    local type_name = options.type or type_in_glob(self.rm, glob, name)
    if type_name then
      local handle
      handle, message, code =
        self:request(type_name, names.literal(name), options.params, request_options)
      if not handle then
        return nil, message, code
      end
      added[#added + 1] = handle
    end
  end
  return added
end

---@return number fraction falls only when members are added; 1 for an empty group
---@return integer finished loaded or failed
---@return integer total
function Group:progress()
  self.rm:_check_open()
  local finished, total = self.rm._core.count_members(self.roster)
  self.floor = math.max(self.floor, finished == total and 1 or finished / total)
  return self.floor, finished, total
end

---@return resman.GroupError[]
function Group:errors()
  self.rm:_check_open()
  local core, errors = self.rm._core, {}
  for i, handle in ipairs(core.list_members(self.roster, true)) do
    local message, code = core.error(handle)
    errors[i] = { id = handle.id, name = handle.name, message = message, code = code }
  end
  for _, refusal in ipairs(self.refused) do
    errors[#errors + 1] = refusal
  end
  return errors
end

---Waits for every member, and loads those that were unloaded.
---@return true? ok
---@return resman.GroupError[]? errors
function Group:wait()
  self.rm:_check_open()
  local core, roster, urgency = self.rm._core, self.roster, nil
  local members = core.list_members(roster)
  for _, handle in ipairs(members) do
    if handle.state == "unloaded" then
      core.start(handle)
    end
    urgency = core.hurry(handle, urgency)
  end
  for _, handle in ipairs(members) do
    if handle.state ~= "released" and core.find_member(roster, handle) then
      waiting.finish(core, handle, urgency)
    end
  end
  local errors = self:errors()
  self.rm:_dispatch()
  if errors[1] then
    return nil, errors
  end
  return true
end

---Unloads the members that only this group holds. They stay members.
function Group:unload()
  self.rm:_check_open()
  local core, roster, held = self.rm._core, self.roster, {}
  for _, handle in ipairs(core.list_members(roster)) do
    held[#held + 1] = not self.rm:_was_put(handle) and handle or nil
  end
  -- Unloading one member can leave another, its dependency, to the group alone.
  repeat
    local before = held
    held = {}
    for _, handle in ipairs(before) do
      local is_member = handle.state ~= "released" and core.find_member(roster, handle)
      if is_member and handle.refcount == 1 then
        self.rm:unload(handle)
      elseif is_member then
        held[#held + 1] = handle
      end
    end
  until #held == #before
end

---Gives back every reference, which leaves the group empty.
---@param when? "now"
function Group:release(when)
  check.release_time(when)
  if self.name and self.rm._groups[self.name] == self then
    self.rm._groups[self.name] = nil
  end
  if not self.rm._is_closed then
    self.lent, self.refused = setmetatable({}, WEAK_VALUES), {}
    self.rm._core.dismiss(self.roster, when == "now")
  end
end

check.guard_methods(Group, Group, "a group", "group")

function Group:__close()
  self:release()
end

---@class resman.Manager
local Manager = {}

---The group of that name, which is kept until it is released. Without a name, a new group that is
---released when it is collected.
---@param name? string
---@return resman.Group
function Manager:group(name)
  self:_check_open()
  if name ~= nil then
    check.string(name, "the group's name")
  end
  if self._groups[name] then
    return self._groups[name]
  end
  local label = name and ("the group %q"):format(name) or "a group without a name"
  local made_at = self._options.trace and check.caller()
  local group = setmetatable({
    name = name,
    rm = self,
    label = made_at and label .. ", made at " .. made_at or label,
  }, Group)
  make_empty(group)
  if name then
    self._groups[name] = group
  end
  return group
end

return Manager
