local examples = require("spec.support.examples")

describe("outside LÖVE", function()
  it("resman.love loads, and its calls name the back end for plain Lua", function()
    local backend = require("resman.love")
    for _, call in ipairs { backend.attach, backend.adopt } do
      assert.error_matches(call, "works only inside LÖVE; plain Lua has resman.sdl", 1, true)
    end
  end)
end)

-- LÖVE loads the module that was built for LuaJIT.
if not jit then
  return
end

describe("inside LÖVE, without a window #plain #love", function()
  examples.it_with({ "love" }, "loads a dyed sprite, blocking and in the background", function()
    local output = examples.run_love([[
      local rm = require("resman").new { "assets" }

      local function body_color(sprite)
        local frame = sprite:animator():frame()
        return frame.image:pixel(frame.x + math.floor(frame.w / 2), frame.y + 4)
      end

      local r, g, b, a = body_color(assert(rm:sprite("slime.xml|#ff0000")))
      print("red", r > 128, g, b, a)

      local blue = rm:request("sprite", "slime.xml|#0000ff")
      assert(rm:wait())
      r, g, b, a = body_color(blue)
      print("blue", r, g, b > 128, a)

      function love.update() rm:update() end
    ]])
    assert.matches("red\ttrue\t0\t0\t255\nblue\t0\t0\ttrue\t255\n", output, 1, true)
  end)

  examples.it_with({ "love" }, "survives a restart with loads under way", function()
    local output = examples.run_love([[
      local rm = require("resman").new { "assets" }
      local level = rm:group("level")
      for i = 1, 50 do
        level:request("sprite", ("slime.xml|#%06x"):format(i))
      end
      if love.filesystem.getInfo("restarted") then
        assert(level:wait())
        print("second run", select(2, level:progress()))
      else
        assert(love.filesystem.write("restarted", "yes"))
        rm:update()
        love.event.quit("restart")
      end
    ]])
    assert.matches("second run\t50\t50\n", output, 1, true)
  end)
end)
