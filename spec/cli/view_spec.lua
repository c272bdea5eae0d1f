local command = require("spec.support.command")
local support = require("spec.support")

local shell = support.shell

-- Runs the command with a user who does one step of `steps` in each frame, once all has loaded: a
-- key's name, an event, or a function. `look` prints the colour in the middle of the preview.
local USER = [[
local sdl, rm, gfx = require("resman.sdl"), nil, nil
local wants_look
local function look() wants_look = true end
local steps = { %s }
local attach, frame = sdl.attach, 0
function sdl.attach(manager, options)
  options.vsync = false
  rm, gfx = manager, attach(manager, options)
  local present = gfx.present
  function gfx.poll()
    frame = frame + 1
    local step = steps[frame] or "escape"
    return coroutine.wrap(function()
      if type(step) == "function" then
        step()
      else
        coroutine.yield((table.unpack or unpack)(step[1] and step or { "keypressed", step }))
      end
      rm:wait()
    end)
  end
  function gfx.present()
    if wants_look then
      wants_look = false
      assert(gfx.screenshot("../screen.png"))
      local reader = require("resman").new { "..", threads = 0 }
      print(table.concat({ reader:image("screen.png"):pixel(700, 350) }, " ", 1, 3))
      reader:close()
    end
    return present()
  end
  return gfx
end
os.exit(require("resman.cli")(arg), true)
]]

local RED, GREEN, BLUE, GROUND = "255 0 0\n", "0 255 0\n", "0 0 255\n", "105 112 128\n"

local function view(steps, ...)
  local folder = support.folder {
    ["user.lua"] = USER:format(steps),
    ["mod/a.png"] = support.png(4, 4, { 0, 0, 255, 255 }),
    ["game/a.png"] = support.png(8, 4, function(x)
      return x < 4 and { 255, 0, 0, 255 } or { 0, 255, 0, 255 }
    end),
    ["game/a.xml"] = command.sprite("a.png"):gsub(
      "</sprite>",
      '<action name="walk" imageset="base"><animation><frame index="1"/></animation></action>%0'
    ),
    ["game/b.xml"] = command.sprite("b.png"),
    ["game/c.tmx"] = [[<map orientation="orthogonal" width="1" height="1"
      tilewidth="4" tileheight="4">
      <tileset firstgid="1" tilewidth="4" tileheight="4"><image source="a.png"/></tileset>
      <layer name="a" width="1" height="1"><data encoding="csv">2</data></layer></map>]],
  }
  local env = { SDL_VIDEODRIVER = "dummy", SDL_AUDIODRIVER = "dummy" }
  return shell.run { shell.lua, "../user.lua", "view", cwd = folder:file("game"), env = env, ... }
end

describe("resman view #plain", function()
  support.skip.without("resman.sdl.native", support.skip.rest)

  it("opens on a name, and steps through its actions", function()
    local steps = 'look, "right", look, "right", "return", look'
    assert.same({ RED .. GREEN .. RED, 0 }, { view(steps, ".", "a.xml") })
  end)

  it("browses by keys, by a filter and by the mouse", function()
    local steps = [["down", look, "t", look, "q", "down", look, "backspace", "backspace",
      { "mousepressed", 10, 45, 1 }, look,
      { "mousepressed", 500, 9, 1 }, { "mousemoved", 520, 9, 20, 0 }, look,
      { "wheelmoved", 0, 1 }, { "wheelmoved", 0, 1 }, look]]
    assert.same({ RED .. GREEN .. GREEN .. RED .. GROUND .. RED, 0 }, { view(steps, ".") })
  end)

  it("shows a resource once it has been mended on disk", function()
    local steps = 'look, function() os.rename("../mod/a.png", "b.png") end, "f5", "f5", look'
    assert.same({ GROUND .. BLUE, 0 }, { view(steps, ".", "b.xml") })
  end)

  it("tells a last source from a name", function()
    assert.same({ BLUE, 0 }, { view("look", ".", "../mod") })
    assert.same({ "resman: z.xml: file not found in '.'\n", 1 }, { view("look", ".", "z.xml") })
  end)

  it("shows each of the examples' resources", function()
    local steps = ('"down", "return", '):rep(30)
    local output, status = view(steps, shell.root .. "/examples/assets")
    -- That file is made to be included.
    assert.same({ "", 0 }, { output:gsub("resman: warning: hero/moves.xml.-\n", ""), status })
  end)
end)
