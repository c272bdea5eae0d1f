-- Mounts a LÖVE game's own files.
local check = require("resman.support.check")
local names = require("resman.support.names")

local love = rawget(_G, "love")

---Whether the game carries something that it could go on to mount.
---@param core resman.Core
---@param game integer
---@param folder string
---@return boolean
local function carries_archive(core, game, folder)
  local files, folders = core.entries(folder, game)
  for name in pairs(files or {}) do
    if names.is_archive(name) then
      return true
    end
  end
  for name, leads_on in pairs(files and folders or {}) do
    if leads_on and carries_archive(core, game, folder .. name .. "/") then
      return true
    end
  end
  return false
end

---A root that nothing could supply is a slip, and must not pass for an empty folder.
---@param rm resman.Manager
---@return boolean
local function may_come_from_pack(rm)
  if next(rm._mounts or {}) then
    return true
  end
  local game = rm._core.open_mount(love.filesystem.getSource())
  if not game then
    return false
  end
  local is_possible = carries_archive(rm._core, game, "")
  rm._core.close_mount(game)
  return is_possible
end

---Mounts the folder `root` of the game. If the game lacks it, it is looked for in other mounts.
---@param rm resman.Manager
---@param options resman.InnerMountOptions with a `root`
---@param expects_pack? boolean the caller has more to mount
---@return integer? key nil if the game lacks the folder
return function(rm, options, expects_pack)
  local source = love.filesystem.getSource()
  local key, message, code = rm:_mount(source, options)
  if not key and not (code == "not_found" and (expects_pack or may_come_from_pack(rm))) then
    check.misuse("%s", message)
  end
  rm._game_source = options.root ~= "" and source or nil
  if not key then
    rm:_prefer_root(options.root)
  end
  return key
end
