-- `adopt`: puts a manager under a LÖVE game that knows nothing of it.
--
--   origin        where a path leads: to LÖVE's own file, or to a mod's or a pack's
--   filesystem    love.filesystem's reading and listing
--   constructors  newImage and the like, with `decoding` for what the workers do
--   following     what happens to the game's objects when a file changes, by their `kinds`
--   holders       keeps the objects that the game has only handed to LÖVE
--   frame         when to update
local Decoding = require("resman.adopt.decoding")
local Following = require("resman.adopt.following")
local Origin = require("resman.adopt.origin")
local check = require("resman.support.check")
local find_frames = require("resman.adopt.frame")
local intercept = require("resman.love.intercept")
local keep_held_objects = require("resman.adopt.holders")
local manager_options = require("resman.manager.options")
local mount_game = require("resman.love.game_files")
local replace_constructors = require("resman.adopt.constructors")
local replace_filesystem = require("resman.adopt.filesystem")
local resman = require("resman")
local save_folder = require("resman.love.save_folder")

---@class resman.AdoptOptions: resman.Options, resman.LoveOptions
---@field preload? string|string[] globs of the images and sounds to decode ahead of their calls

local love = rawget(_G, "love")

---@param globs any
---@param what string
local function check_preload(globs, what)
  if type(globs) ~= "table" then
    return check.string(globs, what)
  end
  for key, glob in pairs(globs) do
    check.integer(key, "a key of " .. what, 1, #globs)
    check.string(glob, "a glob in " .. what)
  end
end

---@param given resman.AdoptOptions
---@param attach_checks table<string, function>
---@return resman.Options options for the manager, without mounts
local function read_options(given, attach_checks)
  check.table(given, "the options")
  local checks, named, for_manager = { preload = check_preload }, {}, {}
  for _, more in ipairs({ attach_checks, manager_options.checks }) do
    for key, check_value in pairs(more) do
      checks[key] = check_value
    end
  end
  for key, value in pairs(given) do
    named[key], for_manager[key] = value, manager_options.checks[key] and value
  end
  for i, source in ipairs(given) do
    check.string(source, "a mount")
    named[i] = nil
  end
  check.options(named, checks, "adopt options")
  for_manager.reload = for_manager.reload or "background"
  return for_manager
end

---The game lies at the bottom and the save folder on top, with all else between them.
---@param rm resman.Manager
---@param given resman.AdoptOptions
---@return resman.Origin
local function mount_all(rm, given)
  local root, problem = rm._core.normalise(given.root or "")
  root = root or check.misuse("root: %s", problem)
  local game = mount_game(rm, { root = root, foreign = true }, given[1] ~= nil)
  save_folder.mount(rm, root, true)
  if root ~= "" then
    rm:_prefer_root(root)
  end
  for _, source in ipairs(given) do
    -- The game's own file comes first, since a player may start the game from any folder.
    local is_in_game = love.filesystem.getInfo(source, "file") ~= nil
    local ok, message = rm:mount(source, { nested = is_in_game })
    if not ok then
      check.misuse("%s", message)
    end
  end
  return Origin.new(rm, root, game)
end

---@param adopted resman.Adopted
local function take_over(adopted)
  local rm, following = adopted.rm, adopted.following
  replace_filesystem(rm, adopted.origin)
  replace_constructors(adopted)
  intercept.when_loaded("graphics", keep_held_objects)

  -- Map libraries load a tileset by way of its ImageData.
  intercept.when_loaded("graphics", function(graphics)
    intercept.after(graphics, "newImage", function(image, pixels)
      following:add_image_of(image, pixels)
    end, function(first)
      return following:has_pixels(first)
    end)
  end)

  -- The game is now the author of these pixels. What it saves must not come back over later edits.
  intercept.when_loaded("image", function()
    intercept.after(debug.getregistry().ImageData, "encode", function(_, pixels)
      following:remove_pixels(pixels)
      save_folder.refresh(rm)
    end)
  end)

  local update_backend = rm._backend.update
  function rm._backend.update()
    update_backend()
    following:sweep()
  end
  local function now()
    return rm._is_closed and 0 or rm._core.now()
  end
  find_frames(now, function()
    if not (rm._is_closed or rm:_is_busy()) then
      save_folder.refresh(rm)
      rm:update()
    end
  end)
end

---@param given resman.AdoptOptions
---@param attach_checks table<string, function> for the options that `attach` takes
---@param add_backend fun(rm: resman.Manager, options: resman.LoveOptions): resman.Gfx
---@return resman.Manager
---@return resman.Gfx
return function(given, attach_checks, add_backend)
  local rm = resman.new(read_options(given, attach_checks))
  local ok, origin = pcall(mount_all, rm, given)
  if not ok then
    rm:close()
    error(origin, 0)
  end
  local gfx = add_backend(rm, given)
  local decoding = Decoding.new(rm, origin)
  take_over({
    rm = rm,
    origin = origin,
    decoding = decoding,
    following = Following.new(rm, origin, decoding),
    filter = given.filter,
  })
  local globs = given.preload --[[@as any]]
  for _, glob in ipairs(type(globs) == "table" and globs or { globs }) do
    decoding:preload(glob)
  end
  return rm, gfx
end
