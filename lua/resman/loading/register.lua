-- `rm:register`: adding and removing loaders, and reloading what that changes.
local builtin = require("resman.loading.builtin")
local check = require("resman.support.check")
local choice = require("resman.loading.choice")

---@class resman.Definition
---@field load fun(ctx: resman.Context, name: string, params: table): any, string?, string?
---@field extensions? string[]
---@field detect? resman.Detect
---@field files_of? string a type whose extensions it accepts too, though it does not claim them
---@field defers? boolean its files give way to all others in `rm.assets`, and globs pass over them
---@field defaults? table
---@field unload? fun(value: any)
---@field in_use? fun(value: any): any
---@field methods? table<string, fun(self: resman.Handle, ...: any): ...>

---@class resman.Manager
---@field package _serial? integer
local Manager = {}

local DEFINITION = {
  load = check.callable,
  extensions = check.table,
  detect = check.callable,
  files_of = check.string,
  defers = check.boolean,
  defaults = check.table,
  unload = check.callable,
  in_use = check.callable,
  methods = check.table,
}

---@param extensions string[]
---@return table<string, true>
local function read_extensions(extensions)
  local endings = {}
  for key, extension in pairs(extensions) do
    check.integer(key, "a key of extensions", 1, #extensions)
    check.string(extension, "an extension")
    if not extension:find("^%.?[^./\\|%c][^/\\|%c]*$") then
      check.misuse("'%s' is not a file extension", extension)
    end
    endings["." .. extension:gsub("^%.", ""):lower()] = true
  end
  return endings
end

---@param rm resman.Manager
---@param type_name string
---@param methods table<string, function>
---@return table<string, function>
local function read_methods(rm, type_name, methods)
  local copy, native = {}, rm._core.native_methods[type_name] or {}
  for name, method in pairs(methods) do
    check.string(name, "a method's name")
    check.callable(method, "the method " .. name)
    local is_field = name == "params" or name == "meta" and builtin.traits(type_name).has_meta
    if rm._core.members[name] or native[name] or is_field then
      check.misuse("the method '%s' clashes with a handle's own '%s'", name, name)
    end
    copy[name] = method
  end
  return copy
end

---Brings everything up to date after a loader has been added or removed. What has failed, or has
---asked for a file without naming its type, hears of that through the topics that it watches. Only
---the loader itself can tell which of its type's other resources it has a say in.
---@param rm resman.Manager
---@param loader resman.Loader
---@param has_a_say fun(handle: resman.Handle, record: table?): boolean
local function apply_change(rm, loader, has_a_say)
  local core = rm._core
  for index, other in ipairs(rm._loaders[loader.type] or {}) do
    other.index = index
  end
  rm:_configure_type(loader.type)
  rm:_forget_choices()
  rm:_forget_assets()
  choice.announce(rm, loader)
  for _, handle in ipairs(core.handles_of_type(loader.type)) do
    local record = core.peek_record(handle)
    if not (record and record.was_put) and has_a_say(handle, record) then
      core.invalidate(handle)
    end
  end
end

---Reloads what a loader has made, alone or through `ctx:next`, and what it may have failed.
---@param rm resman.Manager
---@param loader resman.Loader
local function reload_work_of(rm, loader)
  apply_change(rm, loader, function(handle, record)
    return handle.state ~= "loaded"
      or record ~= nil and (record.loader == loader or (record.behind or {})[loader] == true)
  end)
end

---@param rm resman.Manager
---@param loader resman.Loader
local function remove(rm, loader)
  local loaders = rm._loaders[loader.type] or {}
  if loaders[loader.index] ~= loader or rm._is_closed then
    return
  end
  table.remove(loaders, loader.index)
  rm._loaders[loader.type] = loaders[1] and loaders
  reload_work_of(rm, loader)
end

---Adds a loader without checking its definition, which may have fields that `register` refuses.
---@param type_name string
---@param definition table a resman.Definition, perhaps with the fields that only resman sets
---@param owner? resman.Owner by default the game
---@return resman.Loader
function Manager:_add_loader(type_name, definition, owner)
  local spelled_defaults, problem = self._core.spell_params(definition.defaults or {})
  if not spelled_defaults then
    check.misuse("defaults: %s", problem)
  end
  self._serial = (self._serial or 0) + 1
  local loader = {
    type = type_name,
    serial = self._serial,
    owner = owner or { rank = self:_next_rank() },
    endings = definition.extensions and read_extensions(definition.extensions),
    detect = definition.detect,
    files_of = definition.files_of,
    defers = definition.defers,
    spelled_defaults = spelled_defaults,
    load = definition.load,
    unload = definition.unload,
    in_use = definition.in_use,
    on_swap = definition.on_swap,
    methods = read_methods(self, type_name, definition.methods or {}),
    checks = definition.checks,
    gives_way = definition.gives_way,
    claims_unread = definition.claims_unread,
  }
  local loaders = self._loaders[type_name] or {}
  loaders[#loaders + 1] = loader
  self._loaders[type_name] = loaders
  apply_change(self, loader, function(handle)
    local candidate = choice.candidate(handle.name)
    return #loaders == 1
      or choice.accepts(self, loader, candidate)
        and not choice.is_blank(
          self,
          type_name,
          candidate,
          self._core.read_params(self._core.spelled_params(handle))
        )
  end)
  return loader
end

---Whether it can matter which of two loaders is the newer.
---@param a resman.Loader
---@param b resman.Loader
---@return boolean
local function are_rivals(a, b)
  for ending in pairs(a.endings or {}) do
    if b.endings and b.endings[ending] then
      return true
    end
  end
  local both_claim = (a.endings or a.detect) and (b.endings or b.detect)
  return a.type == b.type or both_claim ~= nil and not (a.endings and b.endings)
end

---Reloads what may depend on a loader's having gone behind those others.
---@param rm resman.Manager
---@param loader resman.Loader
---@param passed resman.Loader[]
local function note_passing(rm, loader, passed)
  apply_change(rm, loader, function(handle)
    local candidate = choice.candidate(handle.name)
    for _, other in ipairs(passed) do
      local takes_the_rest = loader.index == 1 and other.type == loader.type
      if takes_the_rest or other.type == loader.type and choice.accepts(rm, other, candidate) then
        return takes_the_rest or choice.accepts(rm, loader, candidate)
      end
    end
    return false
  end)
end

---Puts all loaders in the order of their owners' ranks, as if they had been added so.
function Manager:_order_loaders()
  local all, serials, passings = {}, {}, {}
  for _, loaders in pairs(self._loaders) do
    for _, loader in ipairs(loaders) do
      all[#all + 1], serials[#all + 1] = loader, loader.serial
    end
  end
  table.sort(serials)
  table.sort(all, function(a, b)
    return a.serial < b.serial
  end)
  for i, loader in ipairs(all) do -- a sort by insertion, which shows who passes whom
    local passed, place = {}, i
    while place > 1 and all[place - 1].owner.rank > loader.owner.rank do
      passed[#passed + 1] = are_rivals(loader, all[place - 1]) and all[place - 1] or nil
      all[place], place = all[place - 1], place - 1
    end
    all[place], passings[loader] = loader, passed[1] and passed
  end
  local counts = {}
  for i, loader in ipairs(all) do
    counts[loader.type] = (counts[loader.type] or 0) + 1
    loader.serial, loader.index = serials[i], counts[loader.type]
    self._loaders[loader.type][loader.index] = loader
  end
  for loader, passed in pairs(passings) do
    note_passing(self, loader, passed)
  end
end

---Reloads what the loaders of these owners have made.
---@param owners table<resman.Owner, true>
function Manager:_rerun_loaders(owners)
  for _, loaders in pairs(self._loaders) do
    for _, loader in ipairs(loaders) do
      if owners[loader.owner] then
        reload_work_of(self, loader)
      end
    end
  end
end

---@param type_name string
---@param definition resman.Definition
---@param owner? resman.Owner
---@return fun() undo
function Manager:_register(type_name, definition, owner)
  self:_check_open()
  check.string(type_name, "the type")
  if not type_name:find("^[^:%s%c]+$") then
    check.misuse("'%s' cannot be a type: it must be a word, without ':'", type_name)
  end
  check.options(definition, DEFINITION, "the definition of " .. type_name)
  check.callable(definition.load, "load")
  local loader = self:_add_loader(type_name, definition, owner)
  return function()
    remove(self, loader)
  end
end

---Adds a type, or puts a loader in front of those that the type has.
---@param type_name string
---@param definition resman.Definition
---@return fun() undo
function Manager:register(type_name, definition)
  return self:_register(type_name, definition)
end

return Manager
