-- `resman.core` in the folder that `make dist` writes: loads this platform's module from native/.
local home = require("resman.support.home")

local jit, love = rawget(_G, "jit"), rawget(_G, "love")
if not jit then
  local advice = ("For %s, build resman with luarocks or make"):format(_VERSION)
  error(("the modules in %snative are for LÖVE and LuaJIT. %s"):format(home.folder, advice), 0)
end

local FILES = { windows = "resman_core.dll", macos = "resman_core.dylib" }

-- LÖVE can tell Android from Linux, and iOS from macOS.
local system = (love and love._os or jit.os):lower():gsub("^os ?x$", "macos")
local platform = system .. "-" .. jit.arch
local folder = (home.folder or "resman/") .. "native/" .. platform
local name = FILES[system] or "resman_core.so"
local file = folder .. "/" .. name

local game = home.filesystem
if not (game and game.getInfo(file) or not game and package.searchpath(file, "?", "")) then
  error(("resman has no module for %s: looked in %s for %s"):format(platform, folder, name), 0)
end

local open, problem
if game then
  open, problem = require("resman.loader.in_game")(game, file)
else
  open, problem = package.loadlib(file, "luaopen_resman_core")
end
if not open then
  error(("resman cannot load its module for %s from %s: %s"):format(platform, folder, problem), 0)
end
return open()
