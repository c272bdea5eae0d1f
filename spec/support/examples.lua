-- Programs that use the examples' assets, run as processes of their own.
local folder = require("spec.support.folder")
local lfs = require("lfs")
local shell = require("spec.support.shell")
local skip = require("spec.support.skip")

local examples = {}

--- A scratch copy of examples/, to work in.
function examples.copy()
  local copy = folder()
  copy:copy(shell.root .. "/examples")
  return copy
end

local function installed(program)
  if skip.ON_WINDOWS then
    return program == "love" and lfs.attributes(shell.windows_love)
      or program == "xvfb-run" and os.getenv("DISPLAY")
  elseif program == "love" and skip.UNDER_QEMU then
    return false -- this machine's LÖVE cannot load the module
  end
  for path in os.getenv("PATH"):gmatch("[^:]+") do
    if lfs.attributes(path .. "/" .. program) then
      return true
    end
  end
  return false
end

--- For a game's conf.lua. A game that raises must end, where LÖVE would show the error and wait.
examples.ERRORS_END_LOVE = [[
function love.errorhandler(message)
  print(debug.traceback(tostring(message)))
  os.exit(1)
end
]]

local LOVE_CONF = examples.ERRORS_END_LOVE
  .. [[
function love.conf(settings)
  for _, name in ipairs { "window", "graphics", "audio" } do
    settings.modules[name] = %s
  end
end
]]

local QUIT_SOON = [[

local update, frames = love.update, 0
function love.update(dt)
  if update then update(dt) end
  frames = frames + 1
  if frames == 5 then love.event.quit() end
end
]]

local function on_display(words)
  table.insert(words, 1, shell.on_display)
  return words
end

--- Runs `main` as a LÖVE game for a few frames, among the examples' assets, and returns what it
--- printed. It has a window only if asked. It may require "lib.resman" too.
function examples.run_love(main, window)
  local game = examples.copy()
  game:mkdir("lib")
  if not skip.ON_WINDOWS then
    game:link("lib/resman", shell.root .. "/lua/resman")
  elseif main:find("lib.resman", 1, true) then
    game:copy(shell.root .. "/lua/resman", "lib/resman")
  end
  game:write("conf.lua", LOVE_CONF:format(tostring(window == true)))
  game:write("main.lua", main .. QUIT_SOON)
  local env = { XDG_DATA_HOME = folder().path, ALSOFT_DRIVERS = "null" }
  local words = { "love", ".", cwd = game.path, env = env }
  return shell.check(window and on_display(words) or words)
end

--- Runs `code` with this interpreter among the examples' assets, and returns what it printed.
function examples.run_lua(code, window)
  if window then
    skip.without("resman.sdl.native")
  end
  local game = examples.copy()
  game:write("main.lua", code)
  local words = { shell.lua, "main.lua", cwd = game.path, env = { SDL_AUDIODRIVER = "dummy" } }
  return shell.check(window and on_display(words) or words)
end

--- Like busted's `it`, but reported as skipped unless all of `programs` are installed.
function examples.it_with(programs, title, body)
  local busted = require("busted")
  for _, program in ipairs(programs) do
    if not installed(program) then
      return busted.pending(("%s (skipped: %s is not installed)"):format(title, program))
    end
  end
  busted.it(title, body)
end

return examples
