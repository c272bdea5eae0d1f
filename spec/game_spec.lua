-- The examples that open a window. LuaJIT runs those for LÖVE, and Lua 5.4 those for SDL.
local examples = require("spec.support.examples")
local support = require("spec.support")

local shell = support.shell

local NEEDS = { "xvfb-run", jit and "love" or nil }

local function run(copy, ...)
  local env =
    { XDG_DATA_HOME = copy:file("saves"), SDL_AUDIODRIVER = "dummy", ALSOFT_DRIVERS = "null" }
  return shell.check { cwd = copy.path, env = env, shell.on_display, ... }
end

--- Plays the game by `script`, the body of a function for spec/support/director.lua.
local function play(copy, script)
  local main = jit and "main.lua" or "play.lua"
  local director = "require('spec.support.director')(function(player) %s end)\n"
  copy:write("conf.lua", copy:read("conf.lua") .. examples.ERRORS_END_LOVE)
  copy:write(main, director:format(script) .. copy:read(main))
  return run(copy, jit and "love" or shell.lua, jit and "." or main)
end

--- Returns `count(picture, color [, left, top, right, bottom])`, for pictures in `copy`.
local function counter(copy)
  local rm = support.manager({}, { copy.path })
  return function(name, color, left, top, right, bottom)
    local image = assert(rm:image(name))
    local pixels, width, height = image:pixels(), image:size()
    local bytes = color:gsub("%x%x", function(hex)
      return string.char(tonumber(hex, 16))
    end)
    local count = 0
    for y = top or 0, (bottom or height) - 1, 2 do
      for x = left or 0, (right or width) - 1, 2 do
        local at = (y * width + x) * 4
        count = count + (pixels:sub(at + 1, at + 3) == bytes and 1 or 0)
      end
    end
    return count
  end
end

-- The lightest shade of each dye, and colours of the ground and the text.
local GREEN_SLIME, RED_SLIME, BLUE_SHIRT, GOLD_SHIRT = "b6f27a", "ffb08a", "6cb0f0", "f0c050"
local WATER = "4a8cc4"
local GRASS, SNOW, NIGHT, GREY_TEXT = "79b35e", "dce8f4", "18162c", "a8b5cc"
local ICE, DRY_GRASS = "96c4ec", "d6b35e"

describe("the example game #plain", function()
  examples.it_with(NEEDS, "loads, plays, frees what has left, and takes a mod and edits", function()
    local copy = examples.copy()
    local output = play(
      copy,
      [[
      local function report(when, name)
        local state = "gone"
        for _, resource in ipairs(player.rm:resources()) do
          if resource.id:find(name) and resource.state == "loaded" then
            state = resource.refcount > 0 and "held by " .. resource.refcount or "orphaned"
          end
        end
        print(when .. ": " .. state)
      end
      local GREEN = "slime.xml.*b6f27a"

      player.screenshot("loading.png")
      player.wait(0.1)
      player.press("return")
      report("music", "meadow.wav")
      player.wait(4)
      player.screenshot("start.png")
      report("first wave", GREEN)

      player.wait(1.6)
      for turn = 1, 14 do
        player.press(turn % 2 == 0 and "left" or "right")
        player.hold("space", 0.25)
      end
      player.wait(2)
      report("after the fight", GREEN)

      player.press("2")
      player.press("tab")
      player.hold("left", 1)
      player.screenshot("moved.png")

      player.press("m")
      player.wait(0.3)
      player.screenshot("winter.png")
      player.press("m")
      player.wait(0.3)
      player.screenshot("summer.png")
      player.press("l")
      player.screenshot("island.png")
      player.press("l")

      local file = assert(io.open("assets/waves.json", "w"))
      file:write('[{ "name": "Edited", "sprite": "slime.xml|#0000ff", "count": 6, "speed": 0 }]')
      file:close()
      player.wait(8)
      player.screenshot("edited.png")
      report("later", GREEN)
    ]]
    )
    -- The LÖVE that is built for wine has no audio, so there no voice holds the music.
    local expected = ("music: held by %d\n"):format(support.skip.ON_WINDOWS and 1 or 2)
      .. "first wave: held by 4\nafter the fight: orphaned\nlater: gone\n"
    assert.matches(expected, output, 1, true)
    assert.not_matches("resman", output)

    local count = counter(copy)
    assert.is_true(count("loading.png", NIGHT) > 100000)
    assert.is_true(count("start.png", GRASS) > 30000)
    assert.equal(0, count("start.png", WATER, 0, 200, 16, 300))
    assert.is_true(count("island.png", WATER, 0, 200, 16, 300) > 200)
    assert.is_true(count("start.png", GREEN_SLIME) > 20)
    assert.is_true(count("start.png", BLUE_SHIRT, 448, 210, 512, 300) > 0)
    assert.is_true(count("start.png", GREY_TEXT, 640, 0, 960, 150) > 200)

    assert.is_true(count("moved.png", GOLD_SHIRT, 280, 210, 344, 300) > 0)
    assert.equal(0, count("moved.png", BLUE_SHIRT) + count("moved.png", GREEN_SLIME))
    assert.is_true(count("moved.png", RED_SLIME) > 20)
    assert.equal(0, count("moved.png", GREY_TEXT, 640, 0, 960, 150))

    assert.is_true(count("winter.png", SNOW) > 30000)
    assert.equal(0, count("winter.png", GRASS))
    assert.equal(0, count("summer.png", SNOW))
    assert.is_true(count("summer.png", GRASS) > 30000)

    assert.equal(0, count("edited.png", RED_SLIME))
    assert.is_true(count("edited.png", "0000ff") > 20)
  end)

  examples.it_with(NEEDS, "has a menu of mods that need and shut out each other", function()
    local copy = examples.copy()
    local output = play(
      copy,
      [[
      local function press(keys, picture)
        for key in keys:gmatch("%S+") do
          player.press(key)
        end
        player.wait(0.3)
        player.screenshot(picture)
        io.write(picture, ":")
        for _, mod in ipairs(player.rm:mods()) do
          io.write(" ", mod.id)
        end
        print()
      end
      player.wait(0.1)
      press("return return space", "alone.png")
      press("down space down space", "ice.png")
      press("up space return", "dry.png")
    ]]
    )
    assert.matches("alone.png:\n", output, 1, true)
    assert.matches("ice.png: frost blizzard\n", output, 1, true)
    assert.matches("dry.png: heatwave\n", output, 1, true)
    local count = counter(copy)
    assert.is_true(count("ice.png", ICE) > 500)
    assert.is_true(count("dry.png", DRY_GRASS) > 30000)
    assert.same({ 0, 0 }, { count("alone.png", ICE), count("dry.png", ICE) })
  end)
end)

if jit then
  describe("the smallest LÖVE game #plain #love", function()
    examples.it_with(NEEDS, "draws its words, its picture and its sprite", function()
      local copy = examples.copy()
      copy:write("hello/main.lua", copy:read("hello/main.lua") .. examples.ERRORS_END_LOVE .. [[
        love.graphics.captureScreenshot(function(image)
          assert(io.open("hello.png", "wb")):write(image:encode("png"):getString())
          love.event.quit()
        end)
      ]])
      run(copy, "love", "hello")
      local count = counter(copy)
      assert.is_true(count("hello.png", "ffffff", 112, 70, 600, 130) > 300)
      assert.is_true(count("hello.png", "4c9450", 112, 150, 688, 406) > 300)
      assert.is_true(count("hello.png", "b0f0ff", 336, 412, 464, 540) > 20)
    end)
  end)

  describe("the adopted game #plain #love", function()
    examples.it_with(
      NEEDS,
      "draws as it does without its first line, and follows an edit",
      function()
        local copy = examples.copy()
        local first_line, rest = copy:read("adopted/main.lua"):match("^(.-\n)(.*)$")
        assert.not_matches("resman", rest)
        local SHOOT = [[
        local update, frame = love.update, 0
        function love.update()
          frame = frame + 1
          update(frame <= 5 and 0.1 or 0)
          if frame == 10 and NAME == "edited" then
            local file = assert(io.open("adopted/art/slime.png", "wb"))
            file:write(assert(io.open("assets/slime.png", "rb")):read("*a")) file:close()
          elseif frame == 30 then
            love.graphics.captureScreenshot(function(image)
              assert(io.open(NAME .. ".png", "wb")):write(image:encode("png"):getString())
              love.event.quit()
            end)
          end
          love.timer.sleep(NAME == "edited" and 0.02 or 0)
        end
      ]]
        local crcs, rm = {}, support.manager({}, { copy.path })
        for _, name in ipairs { "plain", "adopted", "edited" } do
          local main = (name == "plain" and "" or first_line) .. rest .. examples.ERRORS_END_LOVE
          copy:write("adopted/main.lua", ("%s NAME = %q %s"):format(main, name, SHOOT))
          run(copy, "love", "adopted")
          crcs[name] = support.image_crc(assert(rm:image(name .. ".png")))
        end
        assert.is_true(counter(copy)("adopted.png", "ffffff", 16, 16, 300, 48) > 300)
        assert.equal(crcs.plain, crcs.adopted)
        assert.are_not.equal(crcs.plain, crcs.edited)
      end
    )
  end)
else
  describe("the C host #plain", function()
    examples.it_with(NEEDS, "shows the script's sprites and text over its own drawing", function()
      local copy = examples.copy()
      run(copy, shell.build .. "/host", "host.bmp")
      local count = counter(copy)
      assert.equal(320 * 10, count("host.bmp", GRASS, 0, 220, 640, 240))
      assert.is_true(count("host.bmp", GREEN_SLIME, 50, 110, 150, 210) > 10)
      assert.is_true(count("host.bmp", RED_SLIME, 200, 110, 300, 210) > 10)
      assert.is_true(count("host.bmp", "9ccbe8", 0, 24, 640, 54) < 320 * 15 - 300)
    end)
  end)
end
