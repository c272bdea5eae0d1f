-- Keeps LÖVE's save folder mounted, wherever love.filesystem.setIdentity moves it.
local intercept = require("resman.love.intercept")

---@class resman.SaveFolder
---@field root string
---@field is_adopted boolean it stays above later mounts, and it is not created
---@field path? string
---@field key? integer|false of its mount; false if that failed

---@class resman.Manager
---@field _save_folder? resman.SaveFolder

local love = rawget(_G, "love")

local save_folder = {}

---@type table<resman.Manager, true>?
local managers

---@param rm resman.Manager
---@param folder resman.SaveFolder
---@return boolean
local function is_there(rm, folder)
  if not folder.is_adopted then
    return love.filesystem.createDirectory(folder.root) -- so that what is saved later is found
  end
  local path = folder.path .. "/" .. folder.root .. "/."
  return rm._core.real_path(path) ~= path
end

---Mounts the save folder, unless that has been done.
---@param rm resman.Manager
function save_folder.refresh(rm)
  local folder, path = rm._save_folder, love.filesystem.getSaveDirectory()
  if not folder or rm._is_closed then
    return
  elseif path ~= folder.path then
    if folder.key then
      rm:_unmount(folder.key)
    end
    folder.path, folder.key = path, nil
  end
  if folder.key == nil and is_there(rm, folder) then
    local key, message = rm:_mount(path, { root = folder.root, foreign = folder.is_adopted })
    folder.key = key or false
    if not key then
      rm:_log("warning", message --[[@as string]])
    elseif folder.is_adopted then
      rm._core.keep_on_top(key)
    end
  end
end

---@param rm resman.Manager
---@param root string
---@param is_adopted boolean
function save_folder.mount(rm, root, is_adopted)
  if not managers then
    managers = setmetatable({}, { __mode = "k" })
    intercept.after(love.filesystem, "setIdentity", function()
      for manager in pairs(managers) do
        save_folder.refresh(manager)
      end
    end)
  end
  rm._save_folder, managers[rm] = { root = root, is_adopted = is_adopted }, true
  save_folder.refresh(rm)
end

return save_folder
