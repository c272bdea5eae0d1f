-- `rm:put`: values that the game made itself.
local check = require("resman.support.check")
local choice = require("resman.loading.choice")
local names = require("resman.support.names")

---@class resman.Manager
local Manager = {}

---Such a value has no file to come back from.
---@param handle resman.Handle
---@return boolean
function Manager:_was_put(handle)
  local record = handle.state == "loaded" and self._core.peek_record(handle)
  return record and record.was_put or false
end

---Caches a ready-made value under a name, in place of any that is there.
---@param type_name string
---@param name string
---@param value any
---@return resman.Handle? handle
---@return string? message
---@return resman.Code? code
function Manager:put(type_name, name, value)
  check.string(type_name, "the type")
  check.string(name, "the name")
  local core = self._core
  if core.native_methods[type_name] then
    check.misuse("the type %s holds no Lua value; register a loader for it", type_name)
  elseif value == nil then
    check.misuse("put needs a value")
  end
  local handle, message, code = self:create(type_name, name)
  local old = handle and not handle.error and core.peek_record(handle)
  if not handle or old and rawequal(old.value, value) then
    return handle, message, code
  end
  if handle.state ~= "loaded" then
    core.announce("file", names.path(handle.name)) -- for loaders that tried the name in vain
  end
  local loader = choice.loader(self, type_name, choice.candidate(handle.name))
  if not loader then -- a hook has taken it away meanwhile
    handle:release()
    return nil, ("no type '%s' is registered"):format(type_name), "invalid"
  end
  local record = { was_put = true, value = value, loader = loader, made = { { loader, value } } }
  local ok
  ok, message, code =
    core.put(handle, record, type(value) == "string" and #value or 0, loader.in_use)
  if not ok then
    handle:release()
    return nil, message, code
  end
  return handle
end

return Manager
