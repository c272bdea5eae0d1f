-- Asking for a resource: at once, in the background, or for later.
local check = require("resman.support.check")
local identify = require("resman.manager.identify")
local waiting = require("resman.loading.waiting")

local open, read_arguments = identify.open, identify.read_arguments

---@class resman.RequestOptions
---@field priority? number higher first; 0 by default
---@field on_done? fun(handle: resman.Handle, message: string?, code: resman.Code?)

---@class resman.Manager
local Manager = {}

local REQUEST_OPTIONS = { priority = check.number, on_done = check.callable }

---Does what `get` does. With `optional` it gives the failure where `get` would show a fallback.
---@param optional boolean
---@param ... any as for `get`
---@return resman.Handle?
---@return string? message
---@return string? code
function Manager:_get(optional, ...)
  local core, type_name, name, values = self._core, read_arguments(self, ...)
  local handle, message, code = open(self, type_name, name, values, true)
  if not handle then
    return nil, message, code
  end
  local loaded
  core.start(handle, nil, optional)
  loaded, message, code = waiting.finish(core, handle, nil, true)
  if loaded and optional then
    message, code = core.error(handle)
  end
  if message then
    handle:release()
    return nil, message, code
  end
  return handle
end

---Loads a resource, or shares the one that is there. The new handle owns a reference.
---@param type_name string
---@param name string
---@param values? table params
---@return any handle of its type's class; nil on failure
---@return string? message
---@return resman.Code? code
---@overload fun(self: resman.Manager, name: string, params?: table): any, string?, resman.Code?
function Manager:get(type_name, name, values)
  return self:_get(false, type_name, name, values)
end

---Gives a handle. A new resource stays unloaded until it is used, unless a loader has asked for it.
---@param ... any as for `get`
---@return resman.Handle? handle
---@return string? message
---@return resman.Code? code
function Manager:create(...)
  local type_name, name, values = read_arguments(self, ...)
  return open(self, type_name, name, values)
end

---Starts a handle's load in the background.
---@param handle resman.Handle
---@param options? resman.RequestOptions
function Manager:_start(handle, options)
  self._core.start(handle, options and options.priority)
  if options and options.on_done then
    self:_when_done(handle, options.on_done)
  end
end

---@param options any
function Manager:_check_request_options(options)
  self:_check_open()
  if options ~= nil then
    check.options(options, REQUEST_OPTIONS, "request options")
  end
end

---Does the part of `request` that comes before the load starts.
---@param ... any as for `request`
---@return resman.Handle? handle
---@return any options_or_message
---@return string? code
function Manager:_open_request(...)
  local type_name, name, values, options = read_arguments(self, ...)
  self:_check_request_options(options)
  local handle, message, code = open(self, type_name, name, values)
  return handle, message or options, code
end

---Gives a handle, while the resource loads in the background. Choosing a type may read the file.
---@param ... any as for `get`, then resman.RequestOptions
---@return resman.Handle? handle
---@return string? message
---@return resman.Code? code
function Manager:request(...)
  local handle, options, code = self:_open_request(...)
  if not handle then
    return nil, options, code
  end
  self:_start(handle, options)
  return handle
end

return Manager
