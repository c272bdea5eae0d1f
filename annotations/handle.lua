---@meta

---@alias resman.State "unloaded"|"loading"|"loaded"|"failed"|"released"

--- A resource. Only `value`, and the methods of its type, load it.
---@class resman.Handle
---@field type string
---@field name string
---@field id string the same on every run; use it as a table key
---@field params table a copy, with the defaults filled in
---@field state resman.State
---@field error? string why it failed, or shows a fallback
---@field refcount integer
---@field bytes integer
---@field version integer changes with every load, unload and write
---@field value any what its loader returned; for a type written in C, a borrowed handle
local Handle = {}

--- Gives the reference back. With "now", a last reference frees the resource at once.
---@param when? "now"
function Handle:release(when) end

--- Another handle, which owns a reference.
---@generic T
---@param self T
---@return T
function Handle:retain() end

--- Loads an unloaded resource, or tries a failed one again.
---@return resman.Handle? self
---@return string? message
---@return resman.Code? code
function Handle:load() end

--- The same in the background.
---@param options? resman.RequestOptions
---@return resman.Handle self
function Handle:request(options) end

---@return resman.Handle? self
---@return string? message
---@return resman.Code? code
function Handle:wait() end

--- Loads the resource and its dependents again. On failure they all keep their old data.
---@return resman.Handle? self
---@return string? message
---@return resman.Code? code
function Handle:reload() end

---@return resman.Handle[] borrowed
function Handle:dependencies() end
