local command = require("spec.support.command")
local support = require("spec.support")

local TYPES = [[
return function(rm)
  rm:register("room", { extensions = { "room" }, load = function(ctx, name)
    local doors = {}
    for target in ctx:text(name):gmatch("%S+") do
      doors[#doors + 1] = ctx:link(target)
    end
    return { doors = doors, floor = ctx:decode("image", ctx:read("floor.bin")) }
  end })
end]]

describe("the command", function()
  it("follows links, and reports one that leads nowhere", function()
    local folder = support.folder {
      ["types.lua"] = TYPES,
      ["game/floor.bin"] = support.png(1, 1, { 1, 2, 3, 255 }),
      ["game/a.room"] = "b.room",
      ["game/b.room"] = "a.room",
    }
    local function run(name, ...)
      return command.run(folder, name, "--require", "types.lua", ...)
    end
    local output, status = run("check", "game", "--unused")
    assert.equal(0, status)
    assert.not_matches("%.room", output)
    assert.matches("b.room", (run("deps", "game", "a.room")), 1, true)

    folder:write("game/b.room", "a.room gone.room")
    output, status = run("check", "game")
    assert.equal(1, status)
    assert.matches("b%.room[^\n]*gone%.room", output)
  end)
end)
