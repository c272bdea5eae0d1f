-- Says where a file that an adopted game names comes from.
--
-- LÖVE stays the judge of the game's own files and of the save folder, so they behave as
-- ever. The manager adds its other mounts, the mods and packs, between those two.
local choice = require("resman.loading.choice")
local names = require("resman.support.names")
local save_folder = require("resman.love.save_folder")

---@class resman.AdoptedFile
---@field path string as the game wrote it
---@field name string in the manager, spelled so that it is no id
---@field is_added boolean it comes from a mod or a pack, and LÖVE cannot read it
---@field is_saved boolean it lies in the save folder
---@field is_loadable boolean the manager's loaders would read this very file
---@field has_loader? boolean a script's loader of images accepts it, or a patch draws on it
---@field stamp string differs once the path leads to other data
---@field seconds? integer when the manager's file last changed
---@field size? integer of the manager's file, unless it is in a pack

---@class resman.Origin
---@field package rm resman.Manager
---@field package prefix string the root and a slash, or nothing
---@field package game? integer the key of the game's own mount
---@field package own_loaders integer how many loaders of images are resman's own
local Origin = {}
Origin.__index = Origin

local filesystem = rawget(_G, "love").filesystem
local get_real_directory, read = filesystem.getRealDirectory, filesystem.read
local get_info, new_file_data = filesystem.getInfo, filesystem.newFileData

---@param rm resman.Manager
---@param root string normalised
---@param game? integer
---@return resman.Origin
function Origin.new(rm, root, game)
  local prefix = root == "" and "" or root .. "/"
  local origin = { rm = rm, prefix = prefix, game = game, own_loaders = #rm._loaders.image }
  return setmetatable(origin, Origin)
end

---@param path any
---@return string? path with one slash after each part; nil if LÖVE or the manager would refuse it
local function tidy(path)
  if type(path) ~= "string" or path:find("[:\\|%c]") then
    return nil
  end
  path = ("/" .. path .. "/"):gsub("/+", "/")
  return not path:find("/%.%.?/") and path:sub(2) or nil
end

---@param path any
---@return string? name in the manager; nil for a path that is LÖVE's alone
function Origin:name_of(path)
  path = not self.rm._is_closed and tidy(path)
  if path and path:sub(1, #self.prefix) == self.prefix then
    return names.literal(path:sub(#self.prefix + 1, -2))
  end
end

---@param name string in the manager
---@return string path for LÖVE
function Origin:path_of(name)
  return self.prefix .. name:gsub("^/", "")
end

---@param path any
---@return string? folder the next one on the way from `path` down to the root, if that is below it
function Origin:way_to_root(path)
  path = tidy(path)
  return path and self.prefix:sub(1, #path) == path and self.prefix:match("^[^/]+", #path + 1)
    or nil
end

---@param origin resman.Origin
---@param key integer of a mount
---@return boolean
local function is_addition(origin, key)
  return key ~= origin.game and key ~= origin.rm._save_folder.key
end

---Whether anything is mounted that LÖVE does not see.
---@return boolean
function Origin:has_additions()
  for key in pairs(not self.rm._is_closed and self.rm._mounts or {}) do
    if is_addition(self, key) then
      return true
    end
  end
  return false
end

---@param path any
---@return boolean
function Origin:is_added_folder(path)
  local rm, name = self.rm, self:name_of(path) or self:way_to_root(path) and ""
  for key in pairs(name and not rm._is_closed and rm._mounts or {}) do
    if is_addition(self, key) then
      local files, folders = rm._core.entries(name --[[@as string]], key)
      if files and (next(files) or next(folders)) then
        return true
      end
    end
  end
  return false
end

---@param folder string? where LÖVE has found a file
---@return boolean
local function is_saved(folder)
  local saves = filesystem.getSaveDirectory()
  return folder ~= nil and (folder .. "/"):sub(1, #saves + 1) == saves .. "/"
end

---A mod brings no Lua, and its file does not hide a folder of the game's.
---@param path string
---@param spelling string of the mod's file
---@return boolean
local function may_replace(path, spelling)
  return not (spelling:lower():find("%.lua$") or get_info(path, "directory"))
end

---@param origin resman.Origin
---@param name string
---@return resman.Loader? loader if the game or a mod has registered the one for this image
local function added_image_loader(origin, name)
  local loaders = origin.rm._loaders.image
  local loader = #loaders > origin.own_loaders
    and choice.loader(origin.rm, "image", choice.candidate(name))
  return loader and loader.index > origin.own_loaders and loader or nil
end

---@param path any
---@return resman.AdoptedFile? file nil if there is none, or if the path is LÖVE's alone
function Origin:find(path)
  local rm, name = self.rm, self:name_of(path)
  if not name or name == "" then
    return nil
  end
  local folder = get_real_directory(path)
  local is_in_saves = is_saved(folder)
  if is_in_saves then
    save_folder.refresh(rm)
  end
  local key, spelling, stamp, seconds, size = rm._core.file_info(name)
  local file = { path = path, name = name, is_added = false, is_loadable = false, stamp = folder }
  file.is_saved, file.seconds, file.size = is_in_saves, seconds, size
  if key and key == rm._save_folder.key then
    file.stamp = is_in_saves and stamp or folder
  elseif key and key == self.game then
    file.is_loadable = folder == filesystem.getSource() and names.literal(spelling) == name
    file.stamp = file.is_loadable and stamp or folder
  elseif key and not is_in_saves and may_replace(path, spelling) then
    file.is_added, file.is_loadable, file.stamp = true, true, stamp
  end
  local loader = file.is_loadable and added_image_loader(self, name)
  if loader then
    file.has_loader, file.stamp = true, file.stamp .. loader.serial
  end
  for _, patch in ipairs(file.is_loadable and rm:_watch_patches("image", spelling) or {}) do
    file.has_loader, file.stamp = true, ("%s+%d"):format(file.stamp, patch.serial)
  end
  return (folder or file.is_added) and file or nil
end

---@param path any
---@return resman.AdoptedFile? file if it comes from a mod or a pack
function Origin:find_added(path)
  local file = self:has_additions() and self:find(path)
  return file and file.is_added and file or nil
end

---@param file resman.AdoptedFile
---@param count? integer the most bytes to read
---@return string? bytes
---@return string? message
function Origin:read(file, count)
  local bytes, message
  if not file.is_added then
    bytes, message = read(file.path, count)
  elseif count then
    bytes, message = self.rm._core.head(file.name, count)
  else
    bytes, message = self.rm._core.read_file(file.name)
  end
  return bytes, not bytes and message or nil
end

---@param file resman.AdoptedFile
---@return any? data a FileData
---@return string? message
function Origin:read_data(file)
  local bytes, message = self:read(file)
  return bytes and new_file_data(bytes, file.path), message
end

return Origin
