local command = require("spec.support.command")
local support = require("spec.support")

describe("the example mod", function()
  it("is switched on and off under a running animator", function()
    local examples = support.shell.root .. "/examples/"
    local rm, world = support.manager({}, { examples .. "assets", strict = true })
    local waves, image = rm:get("waves.json"), rm:image("slime.png")
    local animator, said, banners = rm:sprite("@green_slime"):animator(), nil, {}
    animator:on("say", function(words)
      said = words
    end)
    local function look()
      rm:update()
      said = nil
      animator:play("attack")
      animator:update(1)
      return { waves.value[1].name, support.image_crc(image), said }
    end
    local function announce(text)
      banners[#banners + 1] = text
    end

    local summer = look()
    for _ = 1, 2 do
      local mod =
        rm:load_mod(examples .. "mods/frost", { env = { game = { announce = announce } } })
      local winter = look()
      assert.same({ "Frozen green slimes", "Freeze!" }, { winter[1], winter[3] })
      assert.not_equal(summer[2], winter[2])
      mod:unload()
      assert.same(summer, look())
    end
    assert.same({ "Winter has come", "Winter has come" }, banners)
    assert.same({}, world.log)
  end)
end)

describe("a script in the page for modders", function()
  local page = {}
  for line in io.lines("docs/mods.md") do
    page[#page + 1] = line
  end
  for script in table.concat(page, "\n"):gmatch("```text\n(local mod = %.%.%..-)```") do
    it("passes a check, from " .. script:match("mod:[^,]*"), function()
      local mod = support.folder({ ["mod.lua"] = script })
      local assets = support.shell.root .. "/examples/assets"
      local output, status = command.run(mod, "check", assets, "--mod", ".", "--strict")
      assert.equal(0, status, output)
    end)
  end
end)
