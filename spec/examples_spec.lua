local examples = require("spec.support.examples")
local support = require("spec.support")

local shell = support.shell

describe("the examples", function()
  it("demo: shares, orphans, revives and frees a sprite, and draws it in its dyes", function()
    local copy = examples.copy()
    local output = shell.check { shell.lua, "demo.lua", "out.png", cwd = copy.path }
    assert.matches("shared, by 2 handles +3 +0 ", output)
    assert.matches("orphaned, but kept +2 +1 ", output)
    assert.matches("revived, with no file read +3 +0 ", output)
    assert.matches("freed +0 +0 +0\n", output)
    assert.matches("Short sword, 7 damage", output)

    local picture = assert(support.manager({}, { copy.path }):image("out.png"))
    local r, g, b = picture:pixel(48, 81)
    assert.is_true(g > r + 40 and g > b + 40, "a green slime")
    r, g, b = picture:pixel(48, 183)
    assert.is_true(r > g + 40 and r > b + 40, "a red slime")
  end)

  it("streaming: fills its bar, and leaves nothing #threads", function()
    local output = shell.check { shell.lua, "streaming.lua", 40, cwd = examples.copy().path }
    assert.matches("%[#+%] 100%%  43 of 43\n", output)
    assert.matches("Left the level: 0 bytes remain", output)
  end)

  it("have assets that load without a warning", function()
    local rm = support.manager({}, { "examples/assets", "examples/mods/winter.zip", strict = true })
    assert(rm:sprite("@green_slime"))
    for _, layer in ipairs { "body", "hair", "shirt" } do
      local sprite = assert(rm:sprite("hero/" .. layer .. ".xml|#808080"))
      assert.equal(4, #sprite:directions("walk"))
    end
  end)

  it("have the pictures, sounds, font and map that their script makes #plain", function()
    local copy, committed, names = examples.copy(), support.manager({}, { "examples" }), {}
    for _, extension in ipairs { "aseprite", "png", "wav", "ttf", "tmx" } do
      local found = committed:list("*/**/*." .. extension)
      assert.is_true(#found > 0)
      for _, name in ipairs(found) do
        names[#names + 1] = name
        copy:remove(name)
      end
    end

    -- The bytes of a picture depend on the version of zlib.
    local function content(rm, name)
      if name:find("%.aseprite$") then
        return support.image_crc(assert(rm:sprite(name)):steps("stand")[1].image)
      end
      return name:find("%.png$") and support.image_crc(assert(rm:image(name)))
        or assert(rm:read(name))
    end
    shell.check { shell.lua, "examples/art/make.lua", copy.path }
    local made = support.manager({}, { copy.path })
    for _, name in ipairs(names) do
      assert.is_true(content(made, name) == content(committed, name), name)
    end
  end)
end)
