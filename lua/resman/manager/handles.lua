-- The members of a handle that are written in Lua. The rest are in src/bind/handles.
local builtin = require("resman.loading.builtin")
local check = require("resman.support.check")
local choice = require("resman.loading.choice")
local waiting = require("resman.loading.waiting")

local handles = {}

---@param rm resman.Manager
function handles.add_methods(rm)
  local core = rm._core
  rm._suspending_index = waiting.suspending_index(core)

  function core.members.load(handle)
    core.start(handle)
    return waiting.finish(core, handle)
  end

  function core.members.request(handle, options)
    rm:_check_request_options(options)
    rm:_start(handle, options)
    return handle
  end

  function core.members.wait(handle)
    local loaded, message, code = waiting.finish(core, handle)
    rm:_dispatch()
    return loaded, message, code
  end

  function core.members.reload(handle)
    if not core.is_handle(handle) then
      check.misuse("a handle's methods are called with a colon, as in handle:reload()")
    end
    if rm:_was_put(handle) then
      return handle
    end
    local ok, message, code = core.reload(handle)
    if not ok then
      return nil, message, code
    elseif rm._is_closed or core.is_nested() then
      return handle
    end
    return waiting.finish(core, handle)
  end
end

---Looks in the loader that made the data, then in the one that the name leads to, then in any.
---@param rm resman.Manager
---@param handle resman.Handle
---@param key any
---@return function?
local function find_method(rm, handle, key)
  local record = rm._core.peek_record(handle)
  local method = record and record.loader and record.loader.methods[key]
  local loaders = not method and rm._loaders[handle.type] or {}
  if #loaders > 1 then
    method = choice.loader(rm, handle.type, choice.candidate(handle.name)).methods[key]
  end
  for i = #loaders, 1, -1 do
    method = method or loaders[i].methods[key]
  end
  return method
end

---@param rm resman.Manager
---@param handle resman.Handle
---@return table
local function copy_params(rm, handle)
  local core, candidate = rm._core, choice.candidate(handle.name)
  local record = not handle.error and core.peek_record(handle)
  local loader = record and record.loader or choice.loader(rm, handle.type, candidate)
  local defaults = loader and choice.defaults(rm, loader, candidate)
  return core.read_params(defaults, core.spelled_params(handle))
end

---Gives what the core does not find on a handle.
---@param rm resman.Manager
---@param handle resman.Handle
---@param key any
---@return any
function handles.member(rm, handle, key)
  if key == "params" then
    return copy_params(rm, handle)
  elseif key == "meta" and builtin.traits(handle.type).has_meta then
    local record = rm._core.record(handle)
    record.meta = record.meta or {}
    return record.meta
  end
  local method = rm:_privileged_method(handle, key) or find_method(rm, handle, key)
  if not method then
    local hint = handle.type == "sprite" and "a sprite is played by its :animator()"
      or "a resource's data is in .value"
    check.misuse("a handle of %s has no field '%s'; %s", handle.id, tostring(key), hint)
  end
  return method
end

return handles
