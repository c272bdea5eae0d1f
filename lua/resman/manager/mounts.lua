-- A manager's mounts.
local check = require("resman.support.check")
local sorted_keys = require("resman.support.sorted_keys")
local wrapper = require("resman.manager.wrapper")

---@class resman.MountOptions
---@field at? string the folder in which its files show
---@field root? string the folder inside it to use
---@field key? string the 32 bytes that open an encrypted pack
---@field nested? boolean the source is the name of a mounted file, and no path
---@field bytes? string the archive itself, for which the source is only a label
---@field under_mods? boolean it goes below the mods, and not on top

---@class resman.InnerMountOptions: resman.MountOptions
---@field foreign? boolean it was not made for resman, so its resources.json may mean anything
---@field contained? boolean follow no symbolic links
---@field unwrap? boolean look for a wrapper folder even where no mod.json shows one
---@field owner? resman.Owner if it is a mod
---@field opened? integer the key of the source, if the caller has opened it and hands it over
---@field lacks_id_file? boolean the caller has seen that it has no resources.json
---@field below? integer the key of the mount that it goes just below

---@class resman.Mount
---@field source string as it was given
---@field real_path? string if it was mounted by a path
---@field depth integer how many mounts it lies in
---@field at? string
---@field has_root? boolean whether it has a root, or is a mod and finds its own
---@field owner? resman.Owner if it is a mod

---@class resman.Manager
---@field _mounts table<integer, resman.Mount>? by key; `core.mount_order` gives their order
---@field _game_source? string the game, if a back end has mounted only a folder of it
---@field _preferred_root? string a folder that mounts start from if they have it
local Manager = {}

local MOUNT_OPTIONS = {
  at = check.string,
  root = check.string,
  key = check.string,
  nested = check.boolean,
  bytes = check.string,
  under_mods = check.boolean,
}

---@param core resman.Core
---@param folder string?
---@return string? name
---@return string? message
---@return string? code
local function folder_name(core, folder)
  if folder and folder:find("|", 1, true) then
    return nil, ("%s: a folder's name cannot hold '|'"):format(folder), "invalid"
  end
  return core.normalise(folder or "")
end

---Reads the ids in an opened mount's resources.json, if it has one. A pack has a list of its
---own, which joins those of all its sources.
---@param rm resman.Manager
---@param key integer
---@param at string
---@param root string
---@return table? ids
---@return string? message
---@return string? code
local function read_ids(rm, key, at, root)
  local is_pack = root == "" and rm._core.is_pack(key)
  local bytes, message, code
  if is_pack then
    bytes, message, code = rm._core.read_pack_entry(key, ".resman/ids.json")
  else
    bytes, message, code = rm._core.read_file(root .. "/resources.json", key)
  end
  if not bytes then
    return code == "not_found" and {} or nil, message, code
  end
  local ids
  ids, message, code = rm._core.parse_json(bytes, "resources.json")
  if ids == nil then
    return nil, message, code
  elseif type(ids) ~= "table" then
    return nil, "resources.json: expected an object that maps ids to resources", "invalid"
  end
  return rm:_read_ids(ids, at, is_pack)
end

---@param core resman.Core
---@param key integer of a mount that shows the whole of its source
---@param folder string
---@return boolean
local function has_folder(core, key, folder)
  local files, folders = core.entries(folder, key)
  return files ~= nil and (next(files) or next(folders)) ~= nil
end

---@param rm resman.Manager
---@param key integer of a mount that is not attached yet
---@param source string
---@param guesses boolean?
---@return string? root
---@return string? message
---@return string? code
local function skip_wrapper(rm, key, source, guesses)
  local levels, message, code = wrapper.survey(rm._core, key, guesses)
  if not levels then
    return nil, message, code
  end
  local files, folders
  if guesses then
    files, folders = rm._core.entries("")
  end
  local level = wrapper.choose(levels, source, files and { files = files, folders = folders })
  for _, remark in ipairs(wrapper.remarks(levels, level)) do
    rm:_log("warning", ("%s: %s"):format(source, remark))
  end
  return level.path
end

---Works out `at` and `root`, and reads the ids: all that can go wrong before a mount shows.
---@param rm resman.Manager
---@param key integer
---@param source string
---@param options resman.InnerMountOptions
---@return string? at
---@return string? root_or_message
---@return any ids_or_code
local function prepare(rm, key, source, options)
  local core = rm._core
  local at, message, code = folder_name(core, options.at)
  if not at then
    return nil, message, code
  end
  local is_archive = options.nested or options.bytes or core.is_archive(source)
  local preferred = not options.unwrap and rm._preferred_root
  local root
  if options.root then
    root, message, code = folder_name(core, options.root)
  elseif preferred and has_folder(core, key, preferred) then
    root = preferred
  elseif options.unwrap or is_archive and not core.is_pack(key) then
    root, message, code = skip_wrapper(rm, key, source, options.unwrap)
  else
    root = ""
  end
  if not root then
    return nil, message, code
  end
  local ids = options.lacks_id_file and not core.is_pack(key) and {} or nil
  if not ids then
    ids, message, code = read_ids(rm, key, at, root)
  end
  if not ids and not options.foreign then
    return nil, message, code
  elseif not ids then
    rm:_log("warning", ("%s: no ids are taken from %s"):format(source, message))
  end
  return at, root, ids
end

---@param rm resman.Manager
---@return integer? key
local function lowest_mod(rm)
  for _, key in ipairs(rm._core.mount_order()) do
    if rm._mounts[key] and rm._mounts[key].owner then
      return key
    end
  end
end

---@param rm resman.Manager
---@param key integer
---@param source string
---@param options resman.InnerMountOptions
---@param depth integer
---@return true? ok
---@return string? message
---@return string? code
local function attach(rm, key, source, options, depth)
  local at, root, ids_or_code = prepare(rm, key, source, options)
  if not at then
    return nil, ("cannot mount %s: %s"):format(source, root), ids_or_code
  end
  rm._mounts = rm._mounts or {}
  rm._mounts[key] = {
    source = source,
    real_path = not (options.nested or options.bytes) and rm._core.real_path(source) or nil,
    depth = depth,
    at = at,
    has_root = options.root ~= nil or options.unwrap or root ~= "",
    owner = options.owner,
  }
  local below = options.below or options.under_mods and lowest_mod(rm) or nil
  local ok, message, code = rm._core.attach_mount(key, at, root --[[@as string]], below)
  if ok then
    rm:_place_ids(key, ids_or_code)
  end
  if ok and rm._core.patch_base(key) then
    require("resman.manager.patch_base").check(rm, key)
  end
  return ok, message, code
end

---@param rm resman.Manager
---@param source string
---@param options resman.InnerMountOptions
---@return integer? key
---@return any depth_or_message
---@return string? code
local function open(rm, source, options)
  if options.opened then
    return options.opened
  elseif options.nested then
    return require("resman.manager.nested").open(rm, source, options.key)
  elseif options.bytes then
    return rm._core.open_bytes(source, options.bytes, options.key)
  end
  return rm._core.open_mount(source, options.contained, options.key)
end

---Has the mounts that hold the folder `root` show that folder alone: those so far, and those to
---come. One that was given a root of its own keeps it.
---@param root string
function Manager:_prefer_root(root)
  local core = self._core
  root = core.normalise(root) or root
  self._preferred_root = root
  for _, key in ipairs(sorted_keys(self._mounts or {})) do
    local mount = self._mounts[key]
    if not mount.has_root and mount.at == "" and has_folder(core, key, root) then
      self:_remove_ids(key)
      local ids, message = read_ids(self, key, "", root)
      if not ids then
        self:_log("warning", ("%s: %s"):format(mount.source, message))
      end
      mount.has_root = core.attach_mount(key, "", root)
      self:_place_ids(key, ids)
    end
  end
  self:_forget_assets()
end

---Gives a mount and its ids another place. Only what that changes is reloaded.
---@param key integer
---@param below? integer the key of the mount that it goes just below; by default it goes on top
function Manager:_move_mount(key, below)
  self._core.move_mount(key, below)
  self:_place_ids(key)
  self:_forget_assets()
end

---Takes away one mount and its ids.
---@param key integer
function Manager:_unmount(key)
  if self._mounts then
    self._mounts[key] = nil
  end
  self._core.close_mount(key)
  self:_remove_ids(key)
  self:_forget_assets()
end

---Like `mount`, with the options that mods and back ends need. Returns the key for `_unmount`.
---@param source string
---@param options resman.InnerMountOptions
---@return integer? key
---@return string? message
---@return string? code
function Manager:_mount(source, options)
  local key, depth_or_message, code = open(self, source, options)
  if not key then
    return nil, depth_or_message, code
  end
  local returned, ok, message
  returned, ok, message, code = pcall(attach, self, key, source, options, depth_or_message or 0)
  if returned and ok then
    self:_forget_assets()
    return key
  end
  self:_unmount(key)
  if not returned then
    error(ok, 0)
  end
  return nil, message, code
end

---Puts a folder or an archive on top of the mounts so far, or below the mods.
---@param source string
---@param options? resman.MountOptions
---@return true? ok
---@return string? message
---@return string? code
function Manager:mount(source, options)
  check.string(source, "the source")
  if options ~= nil then
    check.options(options, MOUNT_OPTIONS, "the mount's options")
    if options.nested and options.bytes then
      check.misuse("a mount is either nested or made of bytes, not both")
    end
  end
  local key, message, code = self:_mount(source, options --[[@as table]] or {})
  if not key then
    return nil, message, code
  end
  return true
end

---Takes away every mount of a folder or an archive, by whichever path it was mounted.
---@param source string
---@return true? ok
---@return string? message
---@return string? code
function Manager:unmount(source)
  check.string(source, "the source")
  local real_path, keys = self._core.real_path(source), {}
  for key, mount in pairs(self._mounts or {}) do
    if mount.source == source or mount.real_path == real_path then
      keys[#keys + 1] = key
    end
  end
  if #keys == 0 then
    return nil, ("cannot unmount %s: it is not mounted"):format(source), "not_found"
  end
  table.sort(keys)
  for _, key in ipairs(keys) do
    self:_unmount(key)
  end
  return true
end

return Manager
