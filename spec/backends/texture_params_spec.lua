local rig = require("spec.backends.rig")
local support = require("spec.support")

rig.skip_rest_without_back_end()

local FILES = { ["hero.png"] = rig.square("R"), ["hero@2x.png"] = rig.square("R") }

describe("a large texture #back_end", function()
  it("keeps no image that nobody asked for", function()
    local _, rm, world = rig.attach(FILES)
    local both = rm:group()
    both:request("texture", "hero.png")
    both:request("texture", "hero.png", { wrap = "repeat" })
    assert(both:wait())
    assert.same({ 2, 2 * 80 * 80 * 4 }, { #rm:resources(), rm:stats().bytes })
    assert.equal("R", world:drawn(1, 1, rm.assets.hero))
  end)

  it("shares an image that somebody did ask for", function()
    local _, rm = rig.attach(FILES)
    local image = rm:image("hero.png")
    assert.same({ image }, rm:get("texture", "hero.png"):dependencies())
  end)

  it("still follows its image: a reload of it, and a loader for it", function()
    local _, rm, world = rig.attach(FILES)
    local texture = rm:get("texture", "hero.png")
    world:write("hero.png", rig.square("G"))
    assert(rm:image("hero.png"):reload())
    rm:update()
    assert.equal("G", world:drawn(1, 1, texture))

    local other = rm:get("texture", "hero@2x.png")
    rm:register("image", {
      load = function(ctx)
        return ctx:image(1, 1, "\0\0\255\255")
      end,
    })
    rm:update()
    assert.equal("B", world:drawn(1, 1, other))
  end)

  it("loads on real workers, and leaves nothing when cancelled #threads", function()
    local _, rm, world = rig.attach(FILES, { threads = 2, frame_time = 0 })
    for updates = 0, 12 do
      local texture = rm:request("texture", ("hero.png|R:#0000%02x"):format(updates))
      for _ = 1, updates do
        rm:update()
      end
      texture:release("now")
    end
    assert.equal("B", world:drawn(1, 1, rm:request("texture", "hero.png|R:#0000ff"):wait()))
    support.collect()
    rm:collect()
    assert.equal(0, rm:stats().bytes)
  end)
end)

describe("a texture's params #back_end", function()
  it("are taken by both back ends", function()
    local _, rm, world = rig.attach(FILES)
    local texture = assert(rm:get("texture", "hero.png", {
      filter = { "linear", "nearest" },
      wrap = { "repeat", "clamp" },
      mipmaps = true,
      linear = true,
      dpiscale = "auto",
      depth = 16,
    }))
    assert.equal("R", world:drawn(1, 1, texture))
    assert.equal(rm:get("texture", "hero.png"), rm:get("texture", "hero.png", { mipmaps = false }))
  end)

  it("are refused with the cause", function()
    local _, rm = rig.attach(FILES)
    for cause, params in pairs {
      ["filter must be a string or a list of two"] = { filter = { "linear" } },
      ["wrap must be clamp or"] = { wrap = { "repeat", "tile" } },
      ["mipmaps must be a boolean"] = { mipmaps = 1 },
      ["dpiscale must be 'auto' or a number"] = { dpiscale = 0 },
      ["depth must be 8 or 16"] = { depth = 32 },
    } do
      local _, message, code = rm:get("texture", "hero.png", params)
      assert.equal("invalid", code)
      assert.matches("hero.png: params of texture: " .. cause, message, 1, true)
    end
  end)

  if rig.love then
    it("reach LÖVE", function()
      local _, rm = rig.attach(FILES)
      local function get(name, params)
        return assert(rm:get("texture", name, params)).value
      end
      local value = get("hero.png", {
        filter = { "linear", "nearest" },
        wrap = { "repeat", "mirroredrepeat" },
        mipmaps = true,
      })
      assert.same({ "linear", "nearest", 1 }, { value:getFilter() })
      assert.same({ "repeat", "mirroredrepeat", "repeat" }, { value:getWrap() })
      assert.equal(7, value:getMipmapCount())
      assert.equal(20, get("hero.png", { dpiscale = 4 }):getWidth())
      assert.equal(40, get("hero@2x.png|R:#00ff00", { dpiscale = "auto" }):getWidth())
      assert.equal(80, get("hero.png", { dpiscale = "auto" }):getWidth())
      assert.equal(80, get("hero@2x.png"):getWidth())
    end)
  end
end)

describe("a texture that runs out of memory #faults #back_end", function()
  for _, kind in ipairs { "allocation", "lua" } do
    it("in " .. kind .. " loads at the next try, and leaves nothing", function()
      local _, rm, world = rig.attach(FILES)
      local count = support.faults.each(kind, function(attempt)
        attempt(rm.get, rm, "texture", "hero.png")
        assert.equal("R", world:drawn(1, 1, assert(rm:get("texture", "hero.png"))))
        support.collect()
        rm:collect()
        assert.equal(0, rm:stats().bytes)
      end)
      assert.is_true(count > 10)
    end)
  end
end)
