-- The example game, fused with the folder of `make dist`, against the same game on this machine's
-- build. Both draw with the same software OpenGL, so their screenshots must be equal.
local rig = require("spec.dist.rig")
local support = require("spec.support")

local EXAMPLES = support.shell.root .. "/examples"
local SCENES = { "plain", "modded", "edited" }

local CONF = [[
%s
local configure_example = love.conf
function love.conf(t)
  configure_example(t)
  t.window.vsync = 0
end
]]

-- Follows the example's main.lua, whose `rm` and `game` it uses. Time passes only in `play`.
local SCRIPT = [[

local function play(seconds)
  for _ = 1, seconds * 20 do
    assert(rm:wait())
    game.update(1 / 20)
  end
end

local function shoot(scene)
  local is_taken
  love.graphics.captureScreenshot(function(picture)
    is_taken = picture:encode("png", scene .. ".png")
  end)
  repeat
    coroutine.yield()
  until is_taken
end

love.update = coroutine.wrap(function()
  assert(rm:wait())
  game.keypressed("return")
  game.keypressed("tab") -- hides the overlay, which shows times
  play(3)
  shoot("plain")

  game.keypressed("m")
  play(1)
  shoot("modded")

  local tiles = assert(rm:image("meadow/tiles.png"))
  local version = tiles.version
  print("ready for the edit")
  while tiles.version == version do
    love.timer.sleep(0.02)
    rm:update()
  end
  play(0.5)
  shoot("edited")
  love.event.quit() -- os.exit would tear OpenAL down under LÖVE's audio thread
  coroutine.yield()
end)
]]

--- Plays the game, and returns a checksum of each scene. The pictures stay in the build's folder.
local function play(game, label, env)
  local mod = game.place .. "mods/frost"
  game.disk:mkdir(mod)
  game.disk:copy(EXAMPLES .. "/mods/frost", mod)
  local pipe = game:start { has_window = true, env = env }
  local output, line = {}, ""
  while line and not line:find("^ready for the edit") do
    line = pipe:read("*l")
    output[#output + 1] = line
  end
  assert(line, table.concat(output, "\n"))
  local width, height = support
    .manager({}, { game.disk:file(mod) })
    :image("meadow/tiles.png")
    :size()
  game.disk:write(mod .. "/meadow/tiles.new", support.png(width, height, { 200, 40, 160, 255 }))
  game.disk:rename(mod .. "/meadow/tiles.new", mod .. "/meadow/tiles.png")
  local rest, status = rig.finish(pipe)
  assert.equal(0, status, rest)

  local sums = {}
  for name, bytes in pairs(game:saved()) do
    local scene = name:match("(%a+)%.png$")
    if scene then
      local picture = assert(support.manager({ ["a.png"] = bytes }):image("a.png"))
      assert.same({ 960, 540 }, { picture:size() })
      sums[scene] = support.image_crc(picture)
      assert(picture:save(("%s/%s-%s.png"):format(support.shell.build, label, scene)))
    end
  end
  return sums
end

local function example(prefix)
  local files =
    rig.files_of(EXAMPLES .. "/game", "game/", rig.files_of(EXAMPLES .. "/assets", "assets/"))
  local own = rig.files_of(EXAMPLES, "")
  files["main.lua"] = own["main.lua"]:gsub('require%("resman', 'require("' .. prefix .. "resman")
    .. SCRIPT
  files["conf.lua"] = rig.CONF .. CONF:format(own["conf.lua"])
  return files
end

rig.each_platform(function(platform)
  it("plays the example game, with a mod that loads and an edit that reloads", function()
    local expected = play(rig.game("linux-x64", "folder", example("")), "system", {})
    for i = 2, #SCENES do
      assert.are_not.equal(assert(expected[SCENES[i - 1]]), expected[SCENES[i]])
    end
    local files = rig.files_of(rig.FOLDER, "lib/resman/", example("lib."))
    assert.same(expected, play(rig.game(platform, "fused game", files), platform))
  end)
end)
