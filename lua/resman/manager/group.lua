-- Groups: resources that are loaded, waited for and released together.
local check = require("resman.support.check")
local names = require("resman.support.names")
local waiting = require("resman.loading.waiting")

---@class resman.Member
---@field handle resman.Handle the group's reference
---@field borrowed resman.Handle what scripts are given
---@field is_unfinished? true from the group's request until it is seen to have stopped loading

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
---@field package members resman.Member[] in the order they were added
---@field package by_id table<string, resman.Member>
---@field package unfinished integer how many members are
---@field package inbox string[] the ids of unfinished members that are due
---@field package refused resman.GroupError[] requests that named no resource
---@field package pruned_at? integer the manager's count of `destroy` calls
---@field package floor number the highest fraction reported since a member was added
local Group = {}
Group.__index = Group

local ADD_OPTIONS = { type = check.string, params = check.table, priority = check.number }

---@param group resman.Group
local function make_empty(group)
  group.members, group.by_id, group.refused, group.floor = {}, {}, {}, 0
  group.unfinished, group.inbox = 0, {}
end

---@param group resman.Group
---@param member resman.Member
local function count_as_finished(group, member)
  if member.is_unfinished then
    member.is_unfinished, group.unfinished = nil, group.unfinished - 1
  end
end

---Drops the members that `rm:destroy` has killed, and returns the rest.
---@param group resman.Group
---@return resman.Member[]
local function members_of(group)
  local rm, members, kept = group.rm, group.members, 0
  rm:_check_open()
  if group.pruned_at == rm._destroyed then
    return members
  elseif not rm._core.is_nested() then -- in a nested call, a `destroy` may not have happened yet
    group.pruned_at = rm._destroyed
  end
  for i = 1, #members do
    local member = members[i]
    members[i] = nil
    if member.handle.state ~= "released" then
      kept = kept + 1
      members[kept] = member
    else
      count_as_finished(group, member)
      if group.by_id[member.handle.id] == member then
        group.by_id[member.handle.id] = nil
      end
    end
  end
  return members
end

---Takes over an owning handle, or releases it if the resource is a member already.
---@param group resman.Group
---@param handle resman.Handle
---@return resman.Member
---@return string id
local function admit(group, handle)
  local rm, id = group.rm, handle.id
  local member = group.by_id[id]
  if member and member.handle.state ~= "released" then
    handle:release()
  else
    -- A loader's handles are borrowed, but a group with a name outlives the load.
    if group.name and rm._core.is_borrowed(handle) then
      handle = rm._core.own(handle)
    end
    member = { handle = handle, borrowed = rm._core.borrow(handle) }
    rm._core.label(handle, group.label)
    group.by_id[id], group.members[#group.members + 1] = member, member
    group.floor = 0
  end
  if group.name and not rm._groups[group.name] then
    rm._groups[group.name] = group
  end
  return member, id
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
  return admit(self, handle).borrowed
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
  local member, id = admit(self, handle)
  self.rm:_start(member.handle, options, member.borrowed)
  if not member.is_unfinished and member.handle.state == "loading" then
    self.rm:_when_due(member.handle, id, self.inbox)
    member.is_unfinished, self.unfinished, self.floor = true, self.unfinished + 1, 0
  end
  return member.borrowed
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
    local type_name = options.type or self.rm:_asset_type(name)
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

---Looks only at the members that have changed since the last call.
---@return number fraction falls only when members are added; 1 for an empty group
---@return integer finished loaded or failed
---@return integer total
function Group:progress()
  local rm, members, inbox = self.rm, members_of(self), self.inbox
  rm:_take_due()
  for i = #inbox, 1, -1 do
    local member = self.by_id[inbox[i]]
    if member and member.is_unfinished and member.handle.state == "loading" then
      rm:_when_due(member.handle, inbox[i], inbox)
    elseif member then
      count_as_finished(self, member)
    end
    inbox[i] = nil
  end
  local finished = #members - self.unfinished
  self.floor = math.max(self.floor, finished == #members and 1 or finished / #members)
  return self.floor, finished, #members
end

---@return resman.GroupError[]
function Group:errors()
  local errors = {}
  for _, member in ipairs(members_of(self)) do
    local handle = member.handle
    if handle.state == "failed" then
      local message, code = self.rm._core.error(handle)
      errors[#errors + 1] = { id = handle.id, name = handle.name, message = message, code = code }
    end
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
  local rm, handles, urgency = self.rm, {}, nil
  for i, member in ipairs(members_of(self)) do
    handles[i] = member.handle
    if member.handle.state == "unloaded" then
      rm._core.start(member.handle)
    end
    urgency = rm._core.hurry(member.handle, urgency)
  end
  for _, handle in ipairs(handles) do
    if handle.state ~= "released" then
      waiting.finish(rm._core, handle, urgency)
    end
  end
  local errors = self:errors()
  rm:_dispatch()
  if errors[1] then
    return nil, errors
  end
  return true
end

---Unloads the members that only this group holds. They stay members.
function Group:unload()
  local held = {}
  for _, member in ipairs(members_of(self)) do
    held[#held + 1] = not self.rm:_was_put(member.handle) and member.handle or nil
  end
  -- Unloading one member can leave another, its dependency, to the group alone.
  repeat
    local before = held
    held = {}
    for _, handle in ipairs(before) do
      if handle.state ~= "released" and handle.refcount == 1 then
        self.rm:unload(handle)
      elseif handle.state ~= "released" then
        held[#held + 1] = handle
      end
    end
  until #held == #before
end

---Gives back every reference, which leaves the group empty.
---@param when? "now"
function Group:release(when)
  check.release_time(when)
  local members = self.members
  make_empty(self)
  if self.name and self.rm._groups[self.name] == self then
    self.rm._groups[self.name] = nil
  end
  for _, member in ipairs(members) do
    member.handle:release(when)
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
