local game = require("spec.love.game")

local MOD = [[
local mod = ...
mod:register("modded", { load = function(ctx, name)
  return ctx:work(function(text) return utf8.len(text) .. " " .. type(io) end, name)
end })
]]

local MAIN = [[
local rm = require("resman").new()
rm:register("own", { load = function(ctx, name)
  return ctx:work(function(text)
    while text == "endless" do end
    return text:upper() .. " " .. type(love)
  end, name)
end })
assert(rm:load_mod("mod"))
local endless = rm:request("own", "endless")
local own, modded = rm:request("own", "word"), rm:request("modded", "\195\169a")

function love.update()
  rm:update()
  if own.state ~= "loading" and modded.state ~= "loading" then
    print(own.value, modded.value, endless.state)
    love.event.quit()
  end
end
]]

describe("ctx:work in LÖVE", function()
  game.it("runs the functions of a .love file and a mod, and lets the game quit", function()
    local options =
      { form = ".love file", conf = game.HEADLESS, beside = { ["mod/mod.lua"] = MOD } }
    assert.matches(
      "WORD nil\t2 nil\tloading\n",
      game.run({ ["main.lua"] = MAIN }, options),
      1,
      true
    )
  end)
end)
