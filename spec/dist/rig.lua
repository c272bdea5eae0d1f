-- Games that carry the folder of `make dist`, run in a LÖVE that has no other resman.
local examples = require("spec.support.examples")
local lfs = require("lfs")
local support = require("spec.support")

local shell = support.shell

local rig = {}

rig.FOLDER = assert(os.getenv("RESMAN_DIST"), "run this with 'make test-dist'")

--- How each platform's LÖVE is started. `home` is a scratch folder for what it saves.
local LOVES = {
  ["linux-x64"] = {
    program = shell.check({ "sh", "-c", "command -v love" }):match("[^\n]+"),
    module = "resman_core.so",
    prepare = function(words, home)
      words.env.XDG_DATA_HOME, words.env.XDG_RUNTIME_DIR = home.path, home.path
      words.env.ALSOFT_DRIVERS = "null"
    end,
  },
  ["windows-x64"] = {
    program = (os.getenv("RESMAN_WINDOWS_LOVE") or "") .. "/love.exe",
    beside = { "lua51.dll" },
    module = "resman_core.dll",
    prepare = function(words, home)
      -- wine replaces the APPDATA that it is given, so the program is started from within.
      local start =
        { shell.root .. "/dist/on-wine", "cmd", "/c", "set", "APPDATA=Z:" .. home.path .. "&&" }
      words[1] = ("Z:" .. words[1]):gsub("/", "\\")
      for i, word in ipairs(start) do
        table.insert(words, i, word)
      end
    end,
  },
}

local read = support.read

--- Every file below a folder, added to `files` under `prefix`.
function rig.files_of(folder, prefix, files)
  files = files or {}
  for name in lfs.dir(folder) do
    local path = folder .. "/" .. name
    if lfs.attributes(path, "mode") == "file" then
      files[prefix .. name] = read(path)
    elseif name ~= "." and name ~= ".." then
      rig.files_of(path, prefix .. name .. "/", files)
    end
  end
  return files
end

rig.CONF = examples.ERRORS_END_LOVE
  .. [[
io.stdout:setvbuf("no")

function love.conf(t)
  t.identity = "game"
  for name in pairs(t.modules) do
    t.modules[name] = name == "image" or name == "thread" or name == "timer"
  end
end
]]

local Game = {}
Game.__index = Game

--- Writes a game of `files` into a folder whose name is not ASCII. `form` is "folder", ".love file"
--- or "fused game". Its `disk` has it as `place`, and `home` is above its save folder.
function rig.game(platform, form, files)
  local love, disk, place = LOVES[platform], support.folder(), "jeu é 游戏/"
  local game = setmetatable({ love = love, disk = disk, place = place }, Game)
  game.home = { path = disk:mkdir("joueur-é-玩家") }
  if form == "folder" then
    for name, bytes in pairs(files) do
      disk:write(place .. "game/" .. name, bytes)
    end
    game.words = { love.program, "game" }
  elseif form == ".love file" then
    disk:write(place .. "game.love", support.zip(files))
    game.words = { love.program, "game.love" }
  else
    game.words = { disk:write(place .. "game.exe", read(love.program) .. support.zip(files)) }
    shell.check { "chmod", "+x", game.words[1] }
    for _, name in ipairs(love.beside or {}) do
      disk:write(place .. name, read(love.program:gsub("[^/]*$", name, 1)))
    end
  end
  return game
end

--- Starts it. Returns a pipe as `shell.start` does.
function Game:start(options)
  options = options or {}
  local words =
    { cwd = self.disk:file(self.place), env = options.env or { LUA_PATH = "", LUA_CPATH = "" } }
  for _, list in ipairs { self.words, options } do
    for _, word in ipairs(list) do
      words[#words + 1] = word
    end
  end
  self.love.prepare(words, self.home)
  if options.has_window then
    table.insert(words, 1, shell.on_display)
  end
  return shell.start(words)
end

--- Returns the rest of what a started game prints, and its exit status.
function rig.finish(pipe)
  local output, status = pipe:read("*a"):gsub("\r\n", "\n"):match("^(.*) (%d+)\n$")
  pipe:close()
  return output, tonumber(status)
end

function Game:run(options)
  return rig.finish(self:start(options))
end

--- What it has saved, by path.
function Game:saved()
  return rig.files_of(self.home.path, "")
end

--- Calls `describe_platform` with each platform of the folder whose LÖVE can run here, and the name
--- of its module in the folder.
function rig.each_platform(describe_platform)
  for platform, love in pairs(LOVES) do
    if lfs.attributes(rig.FOLDER .. "/native/" .. platform) then
      require("busted").describe(platform, function()
        describe_platform(platform, ("native/%s/%s"):format(platform, love.module))
      end)
    end
  end
end

return rig
