-- A manager's mods. The other files here do the work, and load with the first mod.
local check = require("resman.support.check")
local late = require("resman.support.late")

---@class resman.ModOptions
---@field env? table globals to add to those that the mod's code sees
---@field settings? table<string, table> by id; they go over the defaults in mod.json
---@field watch? boolean reload a mod when its script or its manifest is saved

---Who has added a loader, a tag, a patch or a mount. All that one mod adds has the same owner.
---@class resman.Owner
---@field mod? string its id; nil for the game
---@field rank integer a higher one has come later

---@class resman.Manager
---@field _mods resman.LoadedMod[] in load order; nil until the first call that loads one
---@field _mods_by_id? table<string, resman.LoadedMod>
---@field _is_changing_mods? boolean
---@field _is_setting_mods? boolean in a change that relies on no other being made meanwhile
---@field _watches_mods? boolean
---@field package _rank? integer
---@field _sandboxes? table<string, resman.Sandbox> by id, for as long as anything uses one
---@field _find_privileged? fun(name: any): function?
local Manager = {
  explain = late("resman.mods.explain", "explain"),
  conflicts = late("resman.mods.explain", "conflicts"),
  _credit_mods = late("resman.mods.explain", "_credit_mods"),
}

local OPTIONS = {
  env = check.table,
  watch = check.boolean,
  settings = function(by_id, what)
    check.table(by_id, what)
    for id, values in pairs(by_id) do
      check.string(id, "a key of settings, which is a mod's id,")
      check.table(values, "the settings of the mod " .. id)
    end
  end,
}

---@param rm resman.Manager
---@param options? resman.ModOptions
---@return resman.ModOptions copy which a reload can still use
local function read_options(rm, options)
  rm:_check_open()
  options = options == nil and {} or options --[[@as resman.ModOptions]]
  check.options(options, OPTIONS, "the mod's options")
  if rm._core.running() then
    check.misuse("a mod cannot be loaded from a loader")
  elseif rm._is_setting_mods then
    check.misuse("a mod cannot be loaded while mods are being set or reloaded")
  end
  return { env = options.env, settings = options.settings, watch = options.watch }
end

---Mounts a folder or an archive and runs its script. A mod that fails leaves nothing behind.
---@param source string
---@param options? resman.ModOptions
---@return resman.Mod? mod
---@return string? message
---@return resman.Code? code
function Manager:load_mod(source, options)
  options = read_options(self, options)
  check.string(source, "the path")
  return require("resman.mods.add").one(self, source, options)
end

---Loads every folder and archive in a folder, each after those that it requires. A broken one is
---logged and skipped.
---@param folder string
---@param options? resman.ModOptions
---@return resman.Mod[]? loaded nil if the folder cannot be read
---@return resman.ModFailure[]|string|nil failures_or_message
---@return resman.Code? code
function Manager:load_mods(folder, options)
  options = read_options(self, options)
  check.string(folder, "the path")
  return require("resman.mods.add").folder(self, folder, options)
end

---Lists the mods in a folder, and runs nothing.
---@param folder string
---@return resman.FoundMod[]? entries nil if the folder cannot be read
---@return string? message
---@return resman.Code? code
function Manager:find_mods(folder)
  self:_check_open()
  check.string(folder, "the path")
  return require("resman.mods.find").entries(self, folder)
end

---Makes exactly these mods the loaded ones, whichever were before. Only what changes is reloaded.
---@param list (string|resman.FoundMod|resman.Mod)[] in the player's order
---@param options? resman.ModOptions
---@return resman.Mod[] loaded
---@return resman.ModFailure[] failures
function Manager:set_mods(list, options)
  options = read_options(self, options)
  check.table(list, "the list of mods")
  if self._is_changing_mods then
    check.misuse("mods cannot be set while one is being loaded")
  end
  local sources, count = {}, 0
  for _ in pairs(list) do
    count = count + 1
    local item = list[count]
    sources[count] = type(item) == "table" and item.source or item
    if type(sources[count]) ~= "string" then
      check.misuse("item %d of the list must be a mod's path, or an entry of find_mods", count)
    end
  end
  return require("resman.mods.set")(self, sources, options)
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

---@return integer rank above all so far
function Manager:_next_rank()
  self._rank = (self._rank or 0) + 1
  return self._rank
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
