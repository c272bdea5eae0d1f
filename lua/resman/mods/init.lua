-- A manager's mods. The other files here do the work, and load with the first mod.
local check = require("resman.support.check")

---@class resman.ModOptions
---@field env? table globals to add to those that the mod's code sees

---@class resman.Manager
---@field _mods? resman.LoadedMod[] in load order
---@field _sandboxes? table<string, resman.Sandbox> by id, for as long as anything uses one
---@field _find_privileged? fun(name: any): function?
local Manager = {}

local OPTIONS = { env = check.table }

---@param rm resman.Manager
---@param path string
---@param options? resman.ModOptions
---@return table? env
local function read_arguments(rm, path, options)
  rm:_check_open()
  check.string(path, "the path")
  if options ~= nil then
    check.options(options, OPTIONS, "the mod's options")
  end
  if rm._core.running() then
    check.misuse("a mod cannot be loaded from a loader")
  end
  return options and options.env
end

---Mounts a folder or an archive and runs its script. A mod that fails leaves nothing behind.
---@param source string
---@param options? resman.ModOptions
---@return resman.Mod? mod
---@return string? message
---@return resman.Code? code
function Manager:load_mod(source, options)
  local env = read_arguments(self, source, options)
  return require("resman.mods.order").load_one(self, source, env)
end

---Loads every folder and archive in a folder, each after those that it requires. A broken one is
---logged and skipped.
---@param folder string
---@param options? resman.ModOptions
---@return resman.Mod[]? loaded nil if the folder cannot be read
---@return resman.ModFailure[]|string|nil failures_or_message
---@return resman.Code? code
function Manager:load_mods(folder, options)
  local env = read_arguments(self, folder, options)
  return require("resman.mods.order").load_all(self, folder, env)
end

---A new list of the loaded mods, in load order.
---@return resman.Mod[]
function Manager:mods()
  self:_check_open()
  local list = {}
  for i, mod in ipairs(self._mods or {}) do
    list[i] = mod.public
  end
  return list
end

---A callback as it should be kept: held to a mod's limits, if a mod is handing it over.
---@param callback function
---@return function
function Manager:_adopt(callback)
  local id = self._sandboxes and require("resman.mods.caller").owner_id(callback)
  local sandbox = id and self._sandboxes[id]
  return sandbox and sandbox:guard_callback(callback) or callback
end

---`image:save` or `image:pointer` for the game, and a refusal for a mod.
---@param handle resman.Handle
---@param name any
---@return function?
function Manager:_privileged_method(handle, name)
  local method = self._find_privileged and self._find_privileged(name)
  local methods = method and self._core.native_methods[handle.type]
  return methods and methods[name] and method or nil
end

return Manager
