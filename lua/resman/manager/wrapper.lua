-- Zipping a folder puts its files inside a folder of that name. This tells such a wrapper from a
-- folder that belongs to the names, as `graphics` does in a mod that only replaces pictures.
local names = require("resman.support.names")

local wrapper = {}

local MOD_FILES = { "mod.json", "mod.lua", "resources.json" }
local DEEPEST = 3

---@param name string
---@return boolean
local function is_clutter(name)
  local lower = name:lower()
  return names.is_hidden(name)
    or lower == "thumbs.db"
    or lower == "desktop.ini"
    or lower:find("^readme") ~= nil
    or lower:find("^licen[cs]e") ~= nil
end

---The one folder among these entries, if the rest is clutter.
---@param files table<string, true>
---@param folders table<string, boolean>
---@return string?
local function only_folder(files, folders)
  for name in pairs(files) do
    if not is_clutter(name) then
      return nil
    end
  end
  local found
  for name in pairs(folders) do
    if not is_clutter(name) then
      if found then
        return nil
      end
      found = name
    end
  end
  return found
end

---@param set table<string, any>
---@param other table<string, any>
---@return boolean
local function overlap(set, other)
  for name in pairs(set) do
    if other[name] ~= nil and not is_clutter(name) then
      return true
    end
  end
  return false
end

---The folder of an opened mount that its names should start from: "" if it has no wrapper.
---A lone folder with a mod.json in it is always one. With `guess`, so is one with another of a
---mod's own files; and one that the game lacks, if it is named like the source or holds one of
---the game's top-level names.
---@param core resman.Core
---@param mount integer
---@param source string
---@param guess boolean?
---@return string? root
---@return string? message
---@return string? code
function wrapper.find(core, mount, source, guess)
  local game_files, game_folders = {}, {}
  if guess then
    local files, folders, code = core.entries("")
    if not files then
      return nil, folders, code
    end
    game_files, game_folders = files, folders
  end
  local stem = names.with_slashes(source):gsub("/+$", ""):match("[^/]*$"):gsub("%.[^.]*$", "")
  local path, best, is_games = "", "", false
  for depth = 0, DEEPEST do
    local files, folders, why = core.entries(path, mount)
    if not files then
      return nil, folders, why
    end
    for _, name in ipairs(guess and MOD_FILES or { "mod.json" }) do
      if files[name] then
        return path
      end
    end
    local fits = overlap(files, game_files) or overlap(folders, game_folders)
    if guess and not is_games and depth > 0 and (fits or path == stem) then
      best = path
    end
    local folder = only_folder(files, folders)
    if not folder then
      break
    end
    is_games = is_games or game_folders[folder] ~= nil
    path = depth == 0 and folder or path .. "/" .. folder
  end
  return best
end

return wrapper
