-- The back ends in the programs that games run in, on a display.
local examples = require("spec.support.examples")
local game = require("spec.love.game")
local rig = require("spec.backends.rig")
local support = require("spec.support")

local shell = support.shell

local CONF = examples.ERRORS_END_LOVE
  .. [[
function love.conf(settings)
  settings.identity = "game"
  settings.window.width, settings.window.height = 16, 16
end
]]

--- `words` under a display of their own, with the real video driver.
local function on_display(words)
  words.env = words.env or {}
  words.env.RESMAN_ON_DISPLAY = "1"
  words.env.SDL_VIDEODRIVER = support.skip.ON_WINDOWS and "windows" or "x11"
  words.env.SDL_AUDIODRIVER, words.env.ALSOFT_DRIVERS = words.env.SDL_AUDIODRIVER or "dummy", "null"
  table.insert(words, 1, shell.on_display)
  return shell.check(words)
end

local function with_specs(words)
  for _, word in ipairs { "--tags=back_end", "--exclude-tags=faults", "spec/backends" } do
    words[#words + 1] = word
  end
  words.cwd = shell.root
  return words
end

local function assert_all_passed(output)
  assert.matches("%d%d successes / 0 failures / 0 errors", output)
end

if jit then
  describe("resman.love #plain #love", function()
    examples.it_with(
      { "love", "xvfb-run" },
      "passes the specs that both back ends share",
      function()
        support.skip.on_windows("`make test-in-love` runs them")
        local env = { XDG_DATA_HOME = support.folder().path }
        assert_all_passed(on_display(with_specs { "love", "spec/backends/in_love", env = env }))
      end
    )

    local GAME = {
      ["conf.lua"] = CONF,
      ["assets/logo.png"] = rig.png("RG"),
      ["assets/skin.png"] = rig.png("BB"),
      ["main.lua"] = [[
        local rm = require("resman").new()
        local gfx = require("resman.love").attach(rm, { root = "assets", filter = "nearest" })
        assert(not rm:exists("main.lua"))
        local skin = love.image.newImageData(2, 1)
        skin:setPixel(1, 0, 1, 1, 0, 1)
        skin:encode("png", "assets/skin.png")

        function love.draw()
          love.graphics.draw(rm.assets.logo, 0, 0)
          gfx.draw(rm.assets.skin, 0, 1)
          love.graphics.captureScreenshot("shot.png")
          love.event.quit()
        end
      ]],
    }

    for _, form in ipairs(game.FORMS) do
      examples.it_with(
        { "love", "xvfb-run" },
        "draws from the save folder and a " .. form,
        function()
          local rm, saved = support.manager({})
          local words = game.words(form, GAME)
          words.env = { XDG_DATA_HOME = saved.path }
          on_display(words)
          assert.equal("RG .Y", rig.letters(rm:image(rm:list("**/shot.png")[1]), 2, 2))
        end
      )
    end

    examples.it_with({ "love" }, "attaches without a window, and says what is off", function()
      local output = examples.run_love([[
        local rm = require("resman").new()
        local gfx = require("resman.love").attach(rm, { root = "assets" })
        assert(rm:sprite("slime.xml"))
        print(select(3, rm:get("texture", "slime.png")), gfx.play("sounds/hit.wav"))
        print(pcall(require("resman.sdl").attach, require("resman").new()))
      ]])
      assert.matches("io\tnil\tsounds/hit.wav: love.audio is turned off", output, 1, true)
      assert.matches("cannot share a process with LÖVE", output, 1, true)
    end)
  end)
  return
end

describe("the specs' display #plain", function()
  examples.it_with({ "xvfb-run", "xdotool" }, "does not restart between two clients", function()
    local output = on_display { "sh", "-c", "xdotool mousemove 3 4 && xdotool getmouselocation" }
    assert.matches("x:3 y:4 ", output, 1, true) -- a restart would centre the pointer
  end)
end)

describe("resman.sdl #plain", function()
  local ATTACH = 'rm = require("resman").new { "examples/assets" } sdl = require("resman.sdl") '

  examples.it_with({ "xvfb-run" }, "passes the shared specs in a real window", function()
    assert_all_passed(on_display(with_specs { shell.lua, "spec/support/run.lua" }))
  end)

  examples.it_with({ "xvfb-run", "xdotool" }, "reports input under LÖVE's names", function()
    local script = [[
      local gfx = sdl.attach(rm, { title = "input", width = 64, height = 64, scale = 2 })
      assert(os.execute("xdotool search --sync --name input windowfocus --sync"))
      assert(os.execute("xdotool search --name input mousemove --window %1 20 10"))
      for _ in gfx.poll() do end
      assert(os.execute("xdotool key a Left Shift_L click 3 click 4 mousemove_relative 4 0"))
      assert(os.execute("xdotool search --name input windowsize 100 80"))
      repeat
        local is_done = false
        for event, a, b, c, d in gfx.poll() do
          print(event, a, b, c, d)
          is_done = is_done or event == "resize"
        end
        gfx.present()
      until is_done
    ]]
    local output = on_display { shell.lua, "-e", ATTACH .. script, cwd = shell.root, timeout = 30 }
    for _, line in ipairs {
      "keypressed a false",
      "keyreleased left nil",
      "keypressed lshift",
      "mousepressed 10 5 2",
      "mousereleased 10 5 2",
      "wheelmoved 0 1",
      "mousemoved 12 5 2 0",
      "resize 50 40",
    } do
      assert.matches(line:gsub(" ", "\t"), output, nil, true)
    end
  end)

  it("says that there is no display", function()
    local unset = { "env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "SDL_VIDEODRIVER" }
    for _, word in ipairs { shell.lua, "-e", ATTACH .. "sdl.attach(rm)" } do
      unset[#unset + 1] = word
    end
    unset.cwd, unset.env = shell.root, { XDG_RUNTIME_DIR = support.folder().path }
    local output, status = shell.run(unset)
    assert.equal(1, status)
    assert.matches("cannot open a window: there is no display", output, 1, true)
  end)

  it("warns once without an audio device, and goes on", function()
    local script = [[
      rm = require("resman").new { "examples/assets", log = print }
      local gfx = sdl.attach(rm)
      assert(gfx.play("sounds/hit.wav")):stop()
      assert(gfx.play("music/meadow.wav"))
    ]]
    local env = { SDL_AUDIODRIVER = "none", SDL_VIDEODRIVER = "dummy" }
    local output = shell.check { shell.lua, "-e", ATTACH .. script, cwd = shell.root, env = env }
    assert.equal(1, select(2, output:gsub("warning\tthere is no audio device", "")))
  end)

  it("is not needed by the core, and names its packages when it is missing", function()
    local script = [[
      assert(rm:sprite("slime.xml") and not package.loaded["resman.sdl.native"])
      package.cpath = ""
      print(pcall(sdl.attach, rm))
    ]]
    local output = shell.check { shell.lua, "-e", ATTACH .. script, cwd = shell.root }
    assert.matches("libsdl2-mixer-dev, libsdl2-ttf-dev", output, 1, true)
    local needed = shell.check { "readelf", "--dynamic", shell.build .. "/resman/core.so" }
    assert.matches("libexpat", needed)
    assert.is_nil(needed:find("SDL2_mixer") or needed:find("SDL2_ttf"))
  end)
end)
