-- The back end for LÖVE 11. Its parts are in the folder love/.
local backend = require("resman.gfx")
local check = require("resman.support.check")
local mount_game = require("resman.love.game_files")
local new_device = require("resman.love.device")
local save_folder = require("resman.love.save_folder")
local shaders = require("resman.love.shaders")
local textures = require("resman.gfx.textures")

---@class resman.LoveOptions
---@field root? string the folder of the game that holds its assets
---@field filter? "linear"|"nearest" by default, LÖVE's own default

local love = rawget(_G, "love")

local OPTIONS = { root = check.string, filter = textures.check_filter }

---Mounts the game's files and its save folder, and adds LÖVE's objects as types.
---@param rm resman.Manager
---@param options? resman.LoveOptions
---@return resman.Gfx
local function attach(rm, options)
  if not love then
    check.misuse("resman.love works only inside LÖVE; plain Lua has resman.sdl")
  end
  backend.check_manager(rm)
  options = options == nil and {} or options --[[@as resman.LoveOptions]]
  check.options(options, OPTIONS, "attach options")
  mount_game(rm, { root = options.root or "" })
  save_folder.mount(rm, options.root or "", false)
  local filter = options.filter or love.graphics and love.graphics.getDefaultFilter() or "linear"
  local gfx = backend.attach(rm, new_device(filter), filter)
  rm:register("shader", shaders)
  return gfx
end

return { attach = attach }
