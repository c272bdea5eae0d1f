local rig = require("spec.backends.rig")
local support = require("spec.support")

rig.skip_rest_without_back_end()

local FILES = {
  ["tile.png"] = rig.png("RG BW"),
  ["hero.xml"] = [[<sprite><imageset name="s" src="tile.png" width="2" height="2"/>
    <action name="stand" imageset="s"><animation><frame index="0"/></animation></action></sprite>]],
}

local function pixel_bytes(image)
  local width, height = image:size()
  return width * height * 4
end

--- What the image costs beyond its cost without a back end.
local function texture_bytes(image, world)
  local plain = support.manager({}, { world.path })
  return image.bytes - assert(plain:get("image", image.name, image.params)).bytes
end

describe("a texture #back_end", function()
  it("is what rm.assets and g:add make of an image file, but not rm:get", function()
    local _, rm = rig.attach(FILES)
    assert.same({ 2, 2 }, { rm.assets.tile:getDimensions() })
    assert.equal("texture", rm:group():add("*.png")[1].type)
    assert.equal("image", rm:get("tile.png").type)
    assert.equal("sprite", rm.assets.hero.type)
  end)

  it("is shared by its params, dyed by its name, and refuses unknown params", function()
    local _, rm, world = rig.attach(FILES)
    local plain = rm:get("texture", "tile.png")
    assert.equal(plain, rm:get("texture", "tile.png", { filter = "nearest", wrap = "clamp" }))
    local smooth = rm:get("texture", "tile.png", { filter = "linear" })
    assert.matches("?", world:drawn(8, 1, smooth, 0, 0, 0, 4), 1, true)
    assert.equal("RRRRGGGG", world:drawn(8, 1, plain, 0, 0, 0, 4))
    assert.equal("YG", world:drawn(2, 1, rm:get("texture", "tile.png|R:#ffff00")))
    local _, message, code = rm:get("texture", "tile.png", { filter = "smooth" })
    assert.equal("invalid", code)
    assert.matches("filter must be linear or nearest, got 'smooth'", message, 1, true)
  end)

  it("counts once, leaves under its budget, and still works for whoever took it", function()
    local _, rm, world = rig.attach(FILES)
    local handle = rm:get("texture", "tile.png")
    local value = handle.value
    assert.equal(16, handle.bytes)
    assert.equal(0, texture_bytes(handle:dependencies()[1], world))
    rm:configure { types = { texture = { budget = 0 } } }
    handle:release()
    rm:update()
    assert.equal(0, rm:stats().bytes)
    assert.equal("RG BW", world:drawn(2, 2, value))
  end)

  it("follows a reload in place if the size is the same", function()
    local _, rm, world = rig.attach(FILES, { watch = true })
    local handle = rm:get("texture", "tile.png")
    local value = handle.value
    world:write("tile.png", rig.png("YY BB"))
    world:advance(5)
    rm:update()
    assert.equal("YY BB", world:drawn(2, 2, value))
    assert.equal(value, handle.value)

    world:write("tile.png", rig.png("WWW"))
    assert(handle:dependencies()[1]:reload())
    assert.equal("WWW ...", world:drawn(3, 2, handle))
    assert.equal("YY BB", world:drawn(2, 2, value))
  end)

  it("fills the object that a script kept, when it loads again", function()
    local _, rm, world = rig.attach(FILES)
    local kept = rm.assets.tile
    rm:collect()
    world:write("tile.png", rig.png("YY BB"))
    assert.equal(kept, rm.assets.tile)
    assert.equal("YY BB", world:drawn(2, 2, kept))
    rm:collect()
    kept:release()
    assert.equal("YY BB", world:drawn(2, 2, rm.assets.tile))
  end)

  it("keeps its pixels when a reload is undone", function()
    local _, rm, world = rig.attach(FILES)
    local refuses = false
    rm:register("picky", {
      load = function(ctx)
        local texture = ctx:get("texture", "tile.png")
        return assert(not refuses, "refused") and texture
      end,
    })
    local picky, image = rm:get("picky", "a"), rm:image("tile.png")
    world:write("tile.png", rig.png("YY BB"))
    refuses = true
    assert.is_nil((image:reload()))
    assert.equal("RG BW", world:drawn(2, 2, picky.value))
    world:write("tile.png", "damaged")
    refuses = false
    assert.is_nil((image:reload()))
    assert.equal("RG BW", world:drawn(2, 2, picky.value))
  end)

  it("fails with limit where the graphics card cannot hold it", function()
    local gfx, rm = rig.attach { ["wide.png"] = support.png(70000, 1, { 0, 0, 0, 255 }) }
    local image = assert(rm:image("wide.png"))
    local texture, message, code = rm:get("texture", "wide.png")
    if texture then -- the software renderer has no limit
      return assert.equal(pixel_bytes(image), texture.bytes)
    end
    assert.same({ "wide.png: ", "limit" }, { message:sub(1, 10), code })
    assert.error_matches(function()
      gfx.draw(image)
    end, "wide.png")
  end)
end)

describe("the texture behind an image #back_end", function()
  it("is there when a sprite has loaded, counts, and leaves with the image", function()
    local gfx, rm, world = rig.attach(FILES)
    local level = rm:group()
    local sprite = level:request("hero.xml")
    while level:progress() < 1 do
      rm:update()
    end
    local image, bytes = sprite:steps("stand")[1].image, rm:stats().bytes
    assert.equal(pixel_bytes(image), texture_bytes(image, world))
    gfx.draw(sprite:steps("stand")[1])
    assert.equal(bytes, rm:stats().bytes)
    level:release("now")
    assert.equal(0, rm:stats().bytes)
  end)

  it(
    "is made for an image that was loaded only for a texture, once something may draw it",
    function()
      local _, rm, world = rig.attach(FILES)
      local image = rm:get("texture", "tile.png"):dependencies()[1]
      assert(rm:imageset("tile.png", 1, 1))
      assert.equal(16, texture_bytes(image, world))
    end
  )

  it("takes several frames if it is large, as a texture does", function()
    local _, rm, world = rig.attach({}, { frame_time = 0 })
    local function frames_for(side, color)
      local image = rm:request("image", "blank", { width = side, height = side, color = color })
      for frames = 1, 100 do
        rm:update()
        if image.state == "loaded" then
          return frames, image
        end
      end
    end
    local frames, large = frames_for(1024, { 0, 255, 0 })
    assert.equal(frames_for(512, { 0, 0, 0 }) + 3, frames)
    assert.equal("G. ..", world:drawn(2, 2, large, -1023, -1023))

    assert(large:save(world:file("large.png")))
    local image = rm:image("large.png")
    local texture = rm:request("texture", image.name)
    for _ = 1, 4 do
      assert.equal("loading", texture.state)
      rm:update()
    end
    assert.equal("G. ..", world:drawn(2, 2, assert(texture:wait()), -1023, -1023))
  end)

  it("follows writes, also between two draws and in a sprite", function()
    local gfx, rm, world = rig.attach(FILES)
    local canvas = rm:image("canvas", { width = 1, height = 1, color = { 255, 0, 0 } })
    local bytes = canvas.bytes
    rm:register("sprite", {
      extensions = { "painted" },
      load = function(ctx)
        local b = ctx:sprite()
        b:animation(
          "stand",
          "default",
          { { image = canvas, x = 0, y = 0, w = 1, h = 1, ox = 0, oy = 0 } }
        )
        return b:build()
      end,
    })
    local animator = assert(rm:sprite("a.painted")):animator()
    local seen = world:seen(4, 1, function()
      gfx.draw(canvas, 0, 0)
      gfx.draw(animator, 1, 0)
      canvas:set_pixel(0, 0, 0, 255, 0)
      gfx.draw(animator, 2, 0)
      canvas:paste(rm:image("tile.png"), -1, -1)
      gfx.draw(canvas, 3, 0)
    end)
    assert.equal("RRGW", seen)
    assert.equal(bytes, canvas.bytes)
  end)

  it("follows a reload and an unload under a running animator", function()
    local _, rm, world = rig.attach(FILES)
    local animator = rm:sprite("hero.xml"):animator()
    assert.equal("RG BW", world:drawn(2, 2, animator, 1, 2))
    world:write("tile.png", rig.png("YY BB"))
    assert(animator:frame().image:reload())
    assert.equal("YY BB", world:drawn(2, 2, animator, 1, 2))
    rm:unload(animator:frame().image)
    assert.equal("YY BB", world:drawn(2, 2, animator, 1, 2))
  end)

  it("keeps a borrowed image from going idle, and loads it again if it did", function()
    local gfx, rm, world = rig.attach(FILES)
    local frame = rm:imageset("tile.png", 2, 2):frame(1)
    support.collect()
    for _ = 1, 4 do
      gfx.draw(frame)
      world:advance(20)
      rm:update()
      assert.equal("loaded", frame.image.state)
    end
    rm:configure { orphan_ttl = 0 }
    rm:collect()
    assert.equal("RG BW", world:drawn(2, 2, frame))
  end)
end)

describe("an upload that runs out of memory #faults #back_end", function()
  it("is made up for at the first draw", function()
    local _, rm, world = rig.attach(FILES)
    local count = support.faults.each("lua", function(attempt)
      attempt(rm.image, rm, "tile.png")
      assert.equal("RG BW", world:drawn(2, 2, assert(rm:image("tile.png"))))
      support.collect()
      rm:collect()
      assert.equal(0, rm:stats().bytes)
    end)
    assert.is_true(count > 10)
  end)
end)

if rig.love then
  local graphics = rig.love.graphics

  describe("in LÖVE #back_end", function()
    it("a texture is an Image, with its filter and wrap", function()
      local _, rm = rig.attach(FILES)
      local value = rm:get("texture", "tile.png", { filter = "linear", wrap = "repeat" }).value
      assert.same(
        { "Image", "linear", "repeat" },
        { value:type(), value:getFilter(), (value:getWrap()) }
      )
    end)

    it("an image's texture is freed with it, without the collector", function()
      local _, rm = rig.attach(FILES)
      support.collect()
      local before = graphics.getStats().images
      local sprite = rm:sprite("hero.xml")
      assert.equal(before + 1, graphics.getStats().images)
      sprite:release("now")
      assert.equal(before, graphics.getStats().images)
    end)

    it("passing a handle or an animator to LÖVE is a Lua error", function()
      local _, rm = rig.attach(FILES)
      for _, thing in ipairs { rm:get("texture", "tile.png"), rm:sprite("hero.xml"):animator() } do
        assert.error_matches(function()
          graphics.draw(thing, 0, 0)
        end, "Drawable expected")
      end
    end)

    it("a shader works, fails when damaged, and stays after a bad reload", function()
      local code = "vec4 effect(vec4 c, Image t, vec2 uv, vec2 at) { return vec4(%s, 1.0); }"
      local gfx, rm, world = rig.attach(FILES)
      world:write("flat.glsl", code:format("1.0, 1.0, 0.0"))
      local shader = assert(rm:get("flat.glsl"))
      local function paint()
        graphics.setShader(rm.assets.flat)
        gfx.draw(rm.assets.tile)
      end
      for _, bad in ipairs { "", "words", code:format("unknown") } do
        world:write("flat.glsl", bad)
        local _, message, failure_code = shader:reload()
        assert.same({ "flat.glsl: ", "invalid" }, { message:sub(1, 11), failure_code })
        assert.equal("YY.", world:seen(3, 1, paint))
      end
      world:write("flat.glsl", code:format("0.0, 0.0, 1.0"))
      assert(shader:reload())
      assert.equal("BB.", world:seen(3, 1, paint))
    end)
  end)
end
