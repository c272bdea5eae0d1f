-- LÖVE games that a spec writes, and runs as processes of their own.
local examples = require("spec.support.examples")
local support = require("spec.support")

local shell = support.shell

local game = {}

-- A game that raises must end, where LÖVE would show the error and wait.
local CONF = [[
local print, tostring, traceback, exit = print, tostring, debug.traceback, os.exit
function love.errorhandler(message)
  print(traceback(tostring(message)))
  exit(1)
end

function love.conf(t)
  t.identity = "game"
  t.window.width, t.window.height = 16, 16
  t.window.vsync = 0
  %s
end
]]

game.HEADLESS = "t.modules.window, t.modules.graphics, t.modules.audio = false, false, false"

local FORMS = {
  folder = function(files)
    return { "love", support.folder(files).path }
  end,
  [".love file"] = function(files)
    return { "love", support.folder():write("game.love", support.zip(files)) }
  end,
  ["fused game"] = function(files)
    if shell.windows_love then
      local fused = support.read(shell.windows_love) .. support.zip(files)
      local folder = support.folder { ["game.exe"] = fused }
      folder:copy(shell.build .. "/love/lua51.dll", "lua51.dll")
      return { folder:file("game.exe") }
    end
    local folder = support.folder { ["game.love"] = support.zip(files) }
    local fuse = 'cat "$(command -v love)" game.love >game && chmod +x game'
    shell.check { "sh", "-c", fuse, cwd = folder.path }
    return { folder:file("game") }
  end,
}

--- The words that start a game of these files, in one of FORMS.
function game.words(form, files)
  return FORMS[form](files)
end

game.FORMS = { "folder", ".love file", "fused game" }

--- Runs a game of these files, and returns what it printed and the folder above its save folder.
--- Options: `conf`, more lines for love.conf; `form`, one of FORMS; `beside`, the files of its
--- working directory; `saved`, those of its save folder.
function game.run(files, options)
  options = options or {}
  local all, saved = { ["conf.lua"] = CONF:format(options.conf or "") }, {}
  for name, bytes in pairs(files) do
    all[name] = bytes
  end
  for name, bytes in pairs(options.saved or {}) do
    saved[(options.form == "fused game" and "game/" or "love/game/") .. name] = bytes
  end
  local words, home = FORMS[options.form or "folder"](all), support.folder(saved)
  words.cwd = support.folder(options.beside).path
  words.env = { XDG_DATA_HOME = home.path, XDG_RUNTIME_DIR = words.cwd, ALSOFT_DRIVERS = "null" }
  if not (options.conf or ""):find(game.HEADLESS, 1, true) then
    table.insert(words, 1, shell.on_display)
  end
  return shell.check(words), home
end

--- The bytes of a pack of these files.
function game.pack(files)
  local rm, folder = support.manager({})
  local sources = { support.folder(files).path }
  assert(require("resman.pack").write { sources = sources, output = folder:file("game.pack") })
  return assert(rm:read("game.pack"))
end

--- Like busted's `it`. LÖVE loads the module that was built for LuaJIT, without a sanitizer.
function game.it(title, body)
  if jit then
    examples.it_with({ "love", "xvfb-run" }, title .. " #plain #love", body)
  end
end

return game
