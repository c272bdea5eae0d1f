-- The back end for LÖVE 11. Its parts are in the folder love/.
local required_as = ... or "resman.love"
require(required_as:gsub("[./]love$", "") .. ".support.home")
if required_as ~= "resman.love" then
  return require("resman.love")
end

-- These come first, since they have a say in how the other files are loaded.
require("resman.support.interpret")
require("resman.support.globals")()

local backend = require("resman.gfx")
local check = require("resman.support.check")
local mount_game = require("resman.love.game_files")
local checks = require("resman.gfx.params")
local save_folder = require("resman.love.save_folder")

---@class resman.LoveOptions
---@field root? string the folder of the game that holds its assets
---@field filter? string|string[] "linear", "nearest", or one of each for min and mag

local love = rawget(_G, "love")

local OPTIONS = { root = check.string, filter = checks.filter }

---@type resman.Manager?, resman.Gfx?
local adopted, adopted_gfx

local function check_love()
  if not love then
    check.misuse("resman.love works only inside LÖVE; plain Lua has resman.sdl")
  end
end

---@param rm resman.Manager
---@param options resman.LoveOptions
---@return resman.Gfx
local function add_backend(rm, options)
  -- These need LuaJIT's FFI. Required here, they cannot hide the message of `check_love`.
  local add_types, new_device = require("resman.love.types"), require("resman.love.device")
  local device = new_device(rm, options.filter)
  local gfx, kept = backend.attach(rm, device, options.filter)
  add_types(rm, kept, device, options.filter)
  return gfx
end

---Mounts the game's files and its save folder, and adds LÖVE's objects as types.
---@param rm resman.Manager
---@param options? resman.LoveOptions
---@return resman.Gfx
local function attach(rm, options)
  check_love()
  backend.check_manager(rm)
  options = options == nil and {} or options --[[@as resman.LoveOptions]]
  check.options(options, OPTIONS, "attach options")
  mount_game(rm, { root = options.root or "" })
  save_folder.mount(rm, options.root or "", false)
  return add_backend(rm, options)
end

---Makes a manager, and has LÖVE's own calls read through it. A game has one such manager, so a
---second call, as when main.lua is run again, gives the same.
---@param options? resman.AdoptOptions
---@return resman.Manager
---@return resman.Gfx
local function adopt(options)
  check_love()
  if not adopted or adopted._is_closed then
    options = options == nil and {} or options
    adopted, adopted_gfx = require("resman.adopt")(options, OPTIONS, add_backend)
  end
  return adopted, adopted_gfx --[[@as resman.Gfx]]
end

return { attach = attach, adopt = adopt }
