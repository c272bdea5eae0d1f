-- Zipping a folder puts its files inside a folder of that name. This tells such a wrapper from a
-- folder that belongs to the names, as `graphics` does in a mod that only replaces pictures.
local names = require("resman.support.names")
local sorted_keys = require("resman.support.sorted_keys")

---@class resman.Entries
---@field files table<string, true>
---@field folders table<string, boolean>

---A source's top, or a folder that is alone in the level above it.
---@class resman.Level: resman.Entries
---@field path string
---@field marks table<string, true> the files there which show that the names start here

local wrapper = {}

local MOD_FILES = { ["mod.json"] = true, ["mod.lua"] = true, ["resources.json"] = true }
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
---@param level resman.Level
---@return string?
local function only_folder(level)
  for name in pairs(level.files) do
    if not is_clutter(name) then
      return nil
    end
  end
  local found
  for name in pairs(level.folders) do
    if not is_clutter(name) then
      if found then
        return nil
      end
      found = name
    end
  end
  return found
end

---@param files table<string, true>
---@return table<string, true> those of MOD_FILES that are among them, in any letter case
local function find_mod_files(files)
  local found = {}
  for name in pairs(files) do
    local lower = name:lower()
    found[lower] = MOD_FILES[lower]
  end
  return found
end

---The folders of an opened mount that its names could start from, outermost first. Only the last
---can have marks: a mod.json or, in a mod, another of its own files.
---@param core resman.Core
---@param mount integer
---@param is_mod boolean?
---@return resman.Level[]? levels
---@return string? message
---@return string? code
function wrapper.survey(core, mount, is_mod)
  local levels, path = {}, ""
  for depth = 0, DEEPEST do
    local files, folders, code = core.entries(path, mount)
    if not files then
      return nil, folders, code
    end
    local marks = is_mod and find_mod_files(files) or { ["mod.json"] = files["mod.json"] }
    local level = { path = path, files = files, folders = folders, marks = marks }
    levels[#levels + 1] = level
    local folder = not next(marks) and only_folder(level)
    if not folder then
      break
    end
    path = depth == 0 and folder or path .. "/" .. folder
  end
  return levels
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

---The level that the names start from: one with a mark, or else the top. Given what the game has at
---its top, it also guesses: a lone folder that the game lacks is a wrapper if it is named like the
---source, or holds one of the game's names.
---@param levels resman.Level[]
---@param source string
---@param game? resman.Entries
---@return resman.Level
function wrapper.choose(levels, source, game)
  local best = next(levels[#levels].marks) and levels[#levels]
  if best or not game then
    return best or levels[1]
  end
  local stem = names.with_slashes(source):gsub("/+$", ""):match("[^/]*$"):gsub("%.[^.]*$", "")
  for i = 2, #levels do
    local level = levels[i]
    if game.folders[level.path:match("[^/]*$")] ~= nil then
      break
    elseif
      level.path == stem
      or overlap(level.files, game.files)
      or overlap(level.folders, game.folders)
    then
      best = level
    end
  end
  return best or levels[1]
end

---What the author should be told if the names start from `chosen`.
---@param levels resman.Level[]
---@param chosen resman.Level
---@return string[] warnings
function wrapper.remarks(levels, chosen)
  local remarks = {}
  if chosen.path ~= "" and not (chosen.marks["mod.json"] or chosen.marks["mod.lua"]) then
    local format = "%s/ is taken for a wrapper, so the names start inside it;"
      .. " put a mod.json where they should start"
    remarks[1] = format:format(chosen.path)
  end
  for i = 1, #levels - 1 do
    if levels[i] == chosen then
      break
    end
    for _, name in ipairs(sorted_keys(levels[i].folders)) do
      local path = i == 1 and name or levels[i].path .. "/" .. name
      if path ~= levels[i + 1].path and not names.is_hidden(name) then
        local format = "%s/ is left out, since it lies outside the wrapper folder %s/"
        remarks[#remarks + 1] = format:format(path, chosen.path)
      end
    end
  end
  return remarks
end

return wrapper
