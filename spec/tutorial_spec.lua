-- Follows docs/tutorial.md as a reader would. Its steps are one shell script, in an empty folder.
-- The game carries the folder that RESMAN_DIST names, or else one put together from this build.
local examples = require("spec.support.examples")
local game = require("spec.love.game")
local support = require("spec.support")

local shell = support.shell

-- What is done with a block that is not `sh`, by the words before it. $block holds its text.
local STEPS = {
  ["Save this as `(%S+)`:$"] = 'cp "$block" "$file"',
  ["Add this to the end of `(%S+)`:$"] = 'cat "$block" >> "$file"',
  ["Replace the first line of `(%S+)` with:$"] = 'sed -i -e "1r $block" -e 1d "$file"',
}
local LIVE_EDIT = "Leave the game running, and change `(%S+)` to:$"

-- Stands in for the reader, from conf.lua. It stops time, saves a picture and quits. In the first
-- run it makes the live edit instead of quitting, and waits for the picture to change.
local READER = examples.ERRORS_END_LOVE
  .. [[
local run, home, shown = love.run, os.getenv("HOME"), nil

local function look(picture)
  if picture:getString() ~= shown then
    shown = picture:getString()
    local number = #love.filesystem.getDirectoryItems("pictures") + 1
    love.filesystem.createDirectory("pictures")
    picture:encode("png", "pictures/" .. number .. ".png")
    if not os.rename(home .. "/live-edit", os.getenv("LIVE_EDIT")) then
      love.event.quit()
    end
  end
end

function love.run()
  local frame, update = run(), love.update
  function love.update() update(0) end
  return function()
    love.graphics.captureScreenshot(look)
    return frame()
  end
end
]]

--- Writes the tutorial's blocks into `home`, and returns the script that uses them.
local function script_of_tutorial(home)
  local page = assert(io.open("docs/tutorial.md"))
  local lines, number = { "set -e" }, 0
  for words, language, block in page:read("*a"):gmatch("([^\n]*)\n\n```(%a+)\n(.-\n)```") do
    number = number + 1
    local step = language == "sh" and block
    if words:find(LIVE_EDIT) then
      home:write("live-edit", block)
      table.insert(lines, 2, "export LIVE_EDIT=" .. words:match(LIVE_EDIT))
      step = ""
    end
    for pattern, command in pairs(STEPS) do
      local file = words:match(pattern)
      if file then
        home:write("blocks/" .. number, block .. (file == "game/conf.lua" and READER or ""))
        step = ("block=~/blocks/%d file=%s; %s"):format(number, file, command)
      end
    end
    lines[#lines + 1] = assert(step, "the spec does not know what to do after: " .. words)
  end
  page:close()
  return table.concat(lines, "\n")
end

--- Puts what the tutorial needs of a checkout in ~/resman.
local function add_checkout(home)
  local folder, released = "resman/build/dist/resman", os.getenv("RESMAN_DIST")
  home:mkdir("resman/build/dist")
  home:link("resman/examples", shell.root .. "/examples")
  if released then
    return home:copy(released, folder)
  end
  home:copy(shell.root .. "/lua/resman", folder)
  home:copy(shell.root .. "/dist/folder", folder)
  home:copy(assert(package.searchpath("argparse", package.path)), folder .. "/cli/argparse.lua")
  local native = folder .. "/native/linux-" .. jit.arch
  home:mkdir(native)
  home:copy(shell.build .. "/resman/core.so", native .. "/resman_core.so")
end

--- The season and the fires in a picture, in words.
local function scene_in(picture)
  local _, _, blue = picture:pixel(240, 220)
  local words = { blue > 200 and "snow" or "grass" }
  for _, foot in ipairs { { 160, 190 }, { 240, 160 }, { 320, 190 } } do
    local red, _, flame_blue = picture:pixel(foot[1], foot[2] - 14)
    words[#words + 1] = red > 200 and flame_blue < 180 and "fire" or "-"
  end
  return table.concat(words, " ")
end

describe("the tutorial", function()
  game.it("leads from an empty folder to a fused game with a mod", function()
    local home = support.folder()
    add_checkout(home)
    local output = shell.check {
      shell.on_display,
      "bash",
      home:write("tutorial.sh", script_of_tutorial(home)),
      cwd = home:mkdir("camp"),
      env = {
        HOME = home.path,
        XDG_DATA_HOME = home:mkdir("saves"),
        XDG_RUNTIME_DIR = home.path,
        ALSOFT_DRIVERS = "null",
        LUA_PATH = "",
        LUA_CPATH = "",
      },
    }
    assert.matches(
      "^%d+ resources checked, 0 errors, 0 warnings\ngame.pack: 5 files[^\n]*\n$",
      output
    )

    -- A fused game has a save folder of its own, outside LÖVE's.
    local saves, scenes = support.manager({}, { home:file("saves") }), {}
    for _, name in ipairs(saves:list("**/pictures/*.png")) do
      scenes[name] = scene_in(assert(saves:image(name)))
    end
    assert.same({
      ["love/camp/pictures/1.png"] = "grass - fire -",
      ["love/camp/pictures/2.png"] = "grass - fire fire",
      ["love/camp/pictures/3.png"] = "snow fire fire fire",
      ["camp/pictures/1.png"] = "snow fire fire fire",
    }, scenes)
    assert.equal(
      support.image_crc(saves:image("love/camp/pictures/3.png")),
      support.image_crc(saves:image("camp/pictures/1.png"))
    )
    assert(saves:image("camp/pictures/1.png"):save(shell.build .. "/tutorial.png"))
  end)
end)
