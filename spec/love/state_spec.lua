-- What a game does to LÖVE before and after `attach`.
local game = require("spec.love.game")
local rig = require("spec.backends.rig")
local support = require("spec.support")

local ATTACH = [[
  local rm = require("resman").new { threads = 2 }
  local gfx = require("resman.love").attach(rm)
]]

local function run(main, conf)
  local files = { ["a.png"] = rig.square("R"), ["a.wav"] = rig.wav(1), ["ui.ttf"] = rig.FONT }
  files["main.lua"] = ATTACH .. main
  return game.run(files, { conf = conf })
end

describe("resman.love", function()
  game.it("attaches before there is a window, and draws through a change of mode", function()
    local output = run(
      [[
      local image = assert(rm:image("a.png"))
      for _, type_name in ipairs { "texture", "font" } do
        print(select(2, rm:get(type_name, type_name == "font" and "ui.ttf" or "a.png")))
      end
      love.window.setMode(8, 8)
      local texture = rm.assets["a.png"]
      love.window.setMode(9, 9, { msaa = 2 })
      local canvas = love.graphics.newCanvas(2, 1)
      canvas:renderTo(function()
        gfx.draw(image, -79, 0)
        gfx.draw(texture, 1, 0)
      end)
      print(canvas:newImageData():getString():byte(1, 8))
      love.event.quit()
    ]],
      "t.window = nil"
    )
    assert.matches("a.png: a texture needs a window", output, 1, true)
    assert.matches("ui.ttf: a font needs a window", output, 1, true)
    assert.matches("255\t0\t0\t255\t255\t0\t0\t255", output, 1, true)
  end)

  game.it("loads with love.thread off, and with a module that starts late", function()
    support.skip.without_audio()
    local output = run(
      [[
      print(select(2, rm:get("a.wav")))
      require("love.audio")
      print(rm:get("a.wav").value:getDuration(), rm.assets["a.png"]:getWidth(), love.thread)
      love.event.quit()
    ]],
      "t.modules.thread, t.modules.audio = false, false"
    )
    assert.matches("a.wav: love.audio is turned off", output, 1, true)
    assert.matches("1\t80\tnil", output, 1, true)
  end)

  game.it("restarts and quits while its workers decode", function()
    support.skip.without_audio()
    local output = run([[
      local runs, level = (love.filesystem.read("runs") or "") .. "x", rm:group()
      love.filesystem.write("runs", runs)
      print(rm:get("a.wav").value:getDuration(), runs)
      for i = 1, 100 do
        level:request("texture", ("a.png|R:#%06x"):format(i))
        level:request("sound", "a.wav", { copy = i })
      end
      for _ = 1, 3 do
        rm:update()
      end
      love.event.quit(#runs < 3 and "restart" or 0)
    ]])
    assert.matches("1\tx\n1\txx\n1\txxx\n", output, 1, true)
  end)
end)
