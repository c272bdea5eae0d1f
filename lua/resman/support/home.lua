-- Lets resman's folder lie anywhere in a game, under any name.
--
-- resman's files require each other as `resman.*`. Each one that a game may require first loads
-- this file, under the game's name for it. This adds a searcher that finds those names beside it.
local OWN_NAME = "resman.support.home"

local required_as = ... or OWN_NAME
local searchers = rawget(package, "searchers") or rawget(package, "loaders")
local love = rawget(_G, "love")
local filesystem = love and love.filesystem

-- The first copy of resman that a Lua state loads is the one that it uses.
if type(package.loaded[OWN_NAME]) == "table" then
  return package.loaded[OWN_NAME]
elseif required_as ~= OWN_NAME and package.loaded.resman then
  error("resman needs the module name 'resman', which the game has given to something else", 0)
end

---@class resman.Home
---@field folder? string ends with a slash, or is empty; nil where a bundler has supplied the files
---@field filesystem? table LÖVE's functions from before `adopt`, if the folder is in the game
local home = {}

local as_path = required_as:gsub("%.", "/")
for template in (filesystem and filesystem.getRequirePath() or ""):gmatch("[^;]+") do
  local file = template:gsub("%?", function()
    return as_path
  end)
  if not home.folder and filesystem.getInfo(file) then
    home.folder, home.filesystem = file:match("^(.-)support/home%.lua$"), {}
    for name, action in pairs(filesystem) do
      home.filesystem[name] = action
    end
  end
end
if not home.folder then
  local file = package.searchpath(required_as, package.path) or ""
  home.folder, home.filesystem = file:match("^(.-)support[/\\]home%.lua$"), nil
end

local assert, load, searchpath = assert, load, package.searchpath
local load_file = loadfile -- allowed: the folder is named as `require` names it

---@param stem string a file's path in the folder, without ".lua"
---@return function? chunk
local function compile(stem)
  local path, game = home.folder .. stem .. ".lua", home.filesystem
  if not game then
    return searchpath(path, "?", "") and assert(load_file(path))
  elseif game.getInfo(path) then
    -- Messages tell resman's lines from the game's by their folder, so there must be one.
    local shown = home.folder == "" and "resman/" .. path or path
    return assert(load(assert(game.read(path)), "@" .. shown))
  end
end

---@param name string
---@return function? chunk
local function search(name)
  local stem = name == "resman" and "init" or name:match("^resman%.(.+)")
  stem = stem and stem:gsub("%.", "/")
  return stem and (compile(stem) or compile(stem .. "/init"))
end

-- In LÖVE, it also keeps resman whole after a game has changed its search paths.
if home.folder and (love or required_as ~= OWN_NAME) then
  table.insert(searchers, 2, search)
end

package.loaded[OWN_NAME] = home
return home
