-- The back end for plain Lua: a window, drawing and sound on SDL2. Its native half is in src/sdl.
local required_as = ... or "resman.sdl"
require(required_as:gsub("[./]sdl$", "") .. ".support.home")
if required_as ~= "resman.sdl" then
  return require("resman.sdl")
end

local backend = require("resman.gfx")
local check = require("resman.support.check")
local checks = require("resman.gfx.params")
local new_device = require("resman.sdl.device")

---@class resman.SdlOptions
---@field title? string
---@field width? integer
---@field height? integer
---@field filter? string|string[] "linear" or "nearest"
---@field scale? number window pixels for each unit that is drawn
---@field resizable? boolean
---@field vsync? boolean false: `present` never waits
---@field renderer? lightuserdata a host's `SDL_Renderer *`, in place of a window

local function check_side(value, what)
  check.integer(value, what, 1, 16384)
end

local OPTIONS = {
  title = check.string,
  width = check_side,
  height = check_side,
  filter = checks.filter,
  scale = function(scale, what)
    check.number(scale, what, 1 / 64)
    if scale > 64 then
      check.misuse("%s must be at most 64, got %s", what, scale)
    end
  end,
  resizable = check.boolean,
  vsync = check.boolean,
  renderer = true,
}

local NEED_THE_WINDOW = { "draw", "quad", "draw_map", "draw_layer", "draw_objects", "play", "text" }

local NO_MODULE = [[
resman.sdl needs its native module, which is built only where SDL2_mixer and SDL2_ttf are installed
(Debian: libsdl2-mixer-dev, libsdl2-ttf-dev). Install them and build resman again.
%s]]

---@param options resman.SdlOptions
---@return any screen
local function open_screen(options)
  if rawget(_G, "love") then
    check.misuse("resman.sdl cannot share a process with LÖVE; use resman.love")
  end
  local has_module, native = pcall(require, "resman.sdl.native")
  if not has_module then
    check.misuse(NO_MODULE, tostring(native):match("error loading.*") or "")
  end
  local screen, message
  if options.renderer ~= nil then
    screen, message = native.borrow(options.renderer)
  else
    local title, width, height =
      options.title or "resman", options.width or 800, options.height or 600
    screen, message = native.open(title, width, height, options.resizable, options.vsync ~= false)
  end
  if not screen then
    check.misuse("resman.sdl: %s", message)
  elseif options.scale then
    screen:set_scale(options.scale)
  end
  return screen
end

---From SDL's name for a key to LÖVE's.
---@param name string
---@return string
local function key_name(name)
  name = name:lower():gsub("^([lr])%l+ (%l+)$", "%1%2"):gsub("^keypad ", "kp")
  return name == "" and "unknown" or name
end

---@param event string?
local function translate(event, ...)
  if event == "keypressed" or event == "keyreleased" then
    return event, key_name((...)), select(2, ...)
  end
  return event, ...
end

---@param gfx table
---@param screen any
local function add_window(gfx, screen)
  local function next_event()
    return translate(screen:next_event())
  end

  function gfx.poll()
    screen:pump()
    return next_event
  end

  for _, name in ipairs({ "clear", "present", "screenshot" }) do
    gfx[name] = function(...)
      return screen[name](screen, ...)
    end
  end
end

---Opens a window, or takes a host's renderer, and adds SDL's objects as types.
---@param rm resman.Manager
---@param options? resman.SdlOptions
---@return resman.Window
local function attach(rm, options)
  backend.check_manager(rm)
  options = options == nil and {} or options --[[@as resman.SdlOptions]]
  check.options(options, OPTIONS, "attach options")
  local screen = open_screen(options)
  local filter = options.filter or "linear"
  local gfx, _, detach = backend.attach(rm, new_device(rm, screen, filter), filter)
  ---@cast gfx resman.Window
  add_window(gfx, screen)

  local is_open = true
  for _, name in ipairs(NEED_THE_WINDOW) do
    local action = gfx[name]
    gfx[name] = function(...)
      if not is_open then
        check.misuse("the window is closed")
      end
      return action(...)
    end
  end

  function gfx.close()
    if is_open then
      is_open = false
      detach()
      screen:release()
    end
  end

  return gfx
end

return { attach = attach }
