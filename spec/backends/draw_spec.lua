local rig = require("spec.backends.rig")
local support = require("spec.support")

rig.skip_rest_without_back_end()

local function sprite_of(image)
  return ([[<sprite><imageset name="s" src="%s" width="4" height="2"/>
    <action name="stand" imageset="s"><animation>
      <frame index="0" delay="100"/><frame index="1" delay="100"/>
      <frame index="2" delay="100"/><pause delay="100"/>
    </animation></action></sprite>]]):format(image)
end

local FILES = {
  ["tile.png"] = rig.png("RG BW"),
  ["hero.png"] = rig.png(".RG.Y....... .B.......... "),
  ["hero.xml"] = sprite_of("hero.png"),
  ["hat.png"] = rig.png("..W......... ............"),
  ["hat.xml"] = sprite_of("hat.png"),
  ["ui.ttf"] = rig.FONT,
}

describe("gfx.draw #back_end", function()
  local gfx, rm, world
  before_each(function()
    gfx, rm, world = rig.attach(FILES)
  end)

  it("draws an image, a texture and its handle from the top left corner", function()
    local things = { rm:image("tile.png"), rm:get("texture", "tile.png"), rm.assets.tile }
    for _, thing in ipairs(things) do
      assert.equal(".... .RG. .BW. ....", world:drawn(4, 4, thing, 1, 1))
    end
    assert.equal("RG. BW.", world:drawn(3, 2, things[1]))
  end)

  it("scales, mirrors and turns about the position", function()
    local tile = rm:image("tile.png")
    assert.equal("RRGG RRGG BBWW BBWW", world:drawn(4, 4, tile, 0, 0, 0, 2))
    assert.equal("RRGG BBWW ....", world:drawn(4, 3, tile, 0, 0, 0, 2, 1))
    assert.equal("GR.. WB..", world:drawn(4, 2, tile, 2, 0, 0, -1, 1))
    assert.equal("BR.. WG..", world:drawn(4, 2, tile, 2, 0, math.pi / 2))
  end)

  it("only mirrors for a negative sx without sy", function()
    assert.equal("GR.. WB..", world:drawn(4, 2, rm:image("tile.png"), 2, 0, 0, -1))
    assert.equal(".GR. ..B.", world:drawn(4, 2, rm:sprite("hero.xml"):animator(), 2, 2, 0, -1))
  end)

  local function mirrored_hero()
    local actions = { stand = { right = { cells = 1 }, left = { mirror = "right" } } }
    local animator =
      assert(rm:sprite("hero.png", { width = 4, height = 2, actions = actions })):animator()
    animator:face("left")
    return animator
  end

  it("puts the point ox, oy at the position, and scales and turns about it", function()
    local tile, hero = rm:image("tile.png"), mirrored_hero()
    assert.equal("RG.. BW..", world:drawn(4, 2, tile, 1, 1, nil, nil, nil, 1, 1))
    assert.equal("RRGG BBWW", world:drawn(4, 2, rm.assets.tile, 2, 0, 0, 2, 1, 1))
    assert.equal("BR.. WG..", world:drawn(4, 2, tile, 1, 1, math.pi / 2, 1, 1, 1, 1))
    for _, thing in ipairs { hero, hero, hero:frame() } do
      assert.equal("GR.. .B..", world:drawn(4, 2, thing, 2, 0, nil, nil, nil, 1, -2))
      assert.equal("..RG ..B.", world:drawn(4, 2, thing, 2, 0, 0, -1, 1, 1, -2))
    end
    assert.error_matches(function()
      gfx.draw(hero, 0, 0, 0, 1, 1, {})
    end, "ox must be a number")
  end)

  it("shears before it scales, a mirrored frame the same way as any other", function()
    --- The colours at those points, which lie well inside the picture's pixels.
    local function sampled(points, ...)
      local words, letters = { ... }, {}
      local shot = world:shot(function()
        gfx.draw((table.unpack or unpack)(words))
      end)
      for i = 1, #points, 2 do
        letters[#letters + 1] = rig.letters(shot, 1, 1, points[i], points[i + 1])
      end
      return table.concat(letters)
    end
    local top, bottom = ("R"):rep(16) .. ("G"):rep(16) .. " ", ("B"):rep(16) .. ("W"):rep(16) .. " "
    world:write("large.png", rig.png(top:rep(16) .. bottom:rep(16)))
    local tile = assert(rm:image("large.png"))
    local mirrored = { image = tile, x = 0, y = 0, w = 32, h = 32, ox = -32, oy = 0, flip_x = true }
    local ACROSS, DOWN = { 3, 1, 7, 1, 7, 5, 11, 5, 1, 6 }, { 1, 3, 5, 7, 1, 7, 5, 11, 6, 1 }
    assert.equal("RGBW.", sampled(ACROSS, tile, 0, 0, 0, 0.25, 0.25, 0, 0, 1, 0))
    assert.equal("RGBW.", sampled(DOWN, tile, 0, 0, 0, 0.25, 0.25, 0, 0, 0, 1))
    assert.equal("GRWB.", sampled(ACROSS, mirrored, 8, 0, 0, 0.25, 0.25, 0, 0, 1, 0))
    for _, far in ipairs { 0 / 0, math.huge, 1e30, 4e5, 3e3 } do
      sampled({}, tile, 0, 0, 0, 1, 1, 0, 0, far, 0)
      sampled({}, tile, 0, 0, 0, far, far, 1, 1, 0.5, 0)
    end
  end)

  it("shares with gfx.quad the texture, the quad and the offsets of what shows", function()
    local animator = rm:sprite("hero.xml"):animator()
    local texture, quad, ox, oy = gfx.quad(animator)
    assert.same({ -1, -2, animator:frame().image:size() }, { ox, oy, texture:getDimensions() })
    local same_texture, same_quad = gfx.quad(animator:frame())
    assert.is_true(same_texture == texture and same_quad == quad)
    for _, index in ipairs { 3, 4 } do -- an empty frame, and a pause
      animator:seek(index)
      assert.is_nil(gfx.quad(animator))
      assert.is_nil(gfx.quad(animator:frame()))
    end
    assert.error_matches(function()
      gfx.quad(rm:image("tile.png"))
    end, "gfx.quad takes a frame or an animator, got image:tile.png")
    rm:close()
    assert.is_true(texture:getWidth() > 0)
  end)

  if rig.love then
    it("draws what a SpriteBatch of gfx.quad does, mirrored or not", function()
      local frame = { image = rm:image("tile.png"), x = 0, y = 0, w = 2, h = 1, ox = -1, oy = -1 }
      for _, thing in ipairs { mirrored_hero(), rm:sprite("hero.xml"):animator(), frame } do
        local texture, quad, ox, oy = gfx.quad(thing)
        local batch = rig.love.graphics.newSpriteBatch(texture)
        batch:add(quad, 2 + ox, 2 + oy)
        local seen = world:seen(4, 2, function()
          rig.love.graphics.draw(batch)
        end)
        assert.equal(world:drawn(4, 2, thing, 2, 2), seen)
        assert.matches("R", seen)
      end
    end)
  end

  it("blends by straight alpha", function()
    local veil = rm:image("veil", { width = 1, height = 1, color = { 0, 0, 255, 128 } })
    local r, g, b = world
      :shot(function()
        gfx.draw(rm.assets.tile)
        gfx.draw(veil)
      end)
      :pixel(0, 0)
    assert.near(127, r, 2)
    assert.equal(0, g)
    assert.near(128, b, 2)
  end)

  it("stands a sprite on its position, trimmed or not, through empty frames and pauses", function()
    for _, trim in ipairs { true, false } do
      local animator = rm:sprite("hero.xml", { trim = trim }):animator()
      for _, picture in ipairs { ".RG. .B..", "Y... ....", ".... ....", ".... ...." } do
        assert.equal(picture, world:drawn(4, 2, animator, 2, 2))
        assert.equal(picture, world:drawn(4, 2, animator:frame(), 2, 2))
        animator:update(0.101)
      end
    end
  end)

  it("draws frames of an imageset, mirrored ones, and ones that a script changes", function()
    assert.equal("Y.", world:drawn(2, 1, rm:imageset("hero.png", 4, 2):frame(2)))
    local frame = { image = rm:image("tile.png"), x = 0, y = 0, w = 2, h = 1, ox = 1, oy = 0 }
    assert.equal(".RG.", world:drawn(4, 1, frame))
    frame.y, frame.flip_x = 1, true
    assert.equal(".WB.", world:drawn(4, 1, frame))
    assert.equal(".BW.", world:drawn(4, 1, frame, 4, 0, 0, -1, 1))
  end)

  it("draws an animator's mirrored frames", function()
    local actions = { stand = { right = { cells = "1" }, left = { mirror = "right" } } }
    local params = { width = 4, height = 2, origin = { 2, 2 }, actions = actions }
    local animator = assert(rm:sprite("hero.png", params)):animator()
    animator:face("left")
    assert.equal(".GR. ..B.", world:drawn(4, 2, animator, 2, 2))
  end)

  it("draws a compound back to front", function()
    local compound = require("resman").compound()
    compound:set("body", rm:sprite("hero.xml"))
    compound:set("hat", rm:sprite("hat.xml"))
    assert.equal(".RW. .B..", world:drawn(4, 2, compound, 2, 2))
    compound:order { "hat", "body" }
    assert.equal(".RG. .B..", world:drawn(4, 2, compound, 2, 2))
  end)

  it("draws nothing for nil and for what is loading, and does not wait", function()
    assert.equal("..", world:drawn(2, 1, nil))
    local sprite = rm:sprite("hero.xml")
    local animator = sprite:animator()
    rm:unload(sprite)
    sprite:request()
    local image, texture = rm:request("image", "tile.png"), rm:request("texture", "tile.png")
    local frame = { image = image, x = 0, y = 0, w = 2, h = 2, ox = 0, oy = 0 }
    for _, thing in ipairs { image, texture, sprite, animator, frame } do
      assert.equal(".... ....", world:drawn(4, 2, thing, 2, 1))
    end
    assert.same({ "loading", "loading", "loading" }, { image.state, texture.state, sprite.state })
  end)

  it("loads what is unloaded, and raises for what has failed", function()
    assert.equal("RG", world:drawn(2, 1, rm:create("image", "tile.png")))
    assert.error_matches(function()
      gfx.draw(rm:create("image", "none.png"))
    end, "none.png")
  end)

  it("says what it cannot draw", function()
    local released, other = rm:image("tile.png"), support.manager(FILES)
    released:release()
    for thing, message in pairs {
      [rm:sprite("hero.xml")] = "draw its :animator()",
      [rm:put("map", "made", {})] = "use gfx.draw_map",
      [rm:put("texture", "made", print)] = "is a function, not a texture",
      ["tile.png"] = "got string",
      [{}] = "got table",
      [io.stdout] = "got userdata",
      [released] = "released",
      [other:image("tile.png")] = "another manager",
      [other:sprite("hero.xml"):animator()] = "another manager",
    } do
      assert.error_matches(function()
        gfx.draw(thing, 0, 0)
      end, message, 1, true)
    end
  end)

  it("tells the animators of two managers apart, and checks their arguments", function()
    local other_gfx, other, other_world = rig.attach(FILES)
    local hero, hat = rm:sprite("hero.xml"):animator(), other:sprite("hat.xml"):animator()
    assert.equal(".RG.", world:drawn(4, 1, hero, 2, 2))
    assert.equal("..W.", other_world:drawn(4, 1, hat, 2, 2))
    assert.is_false(pcall(other_gfx.draw, hero))
    for _, wrong in ipairs { -1, 0 / 0, "1", {} } do
      assert.is_false(pcall(hero.update, hero, wrong))
      assert.is_false(pcall(hero.update, wrong, 1))
    end
    assert.is_false(pcall(hero.update, io.stdout, 1))
    hero:release()
    assert.is_false(pcall(hero.update, hero, 1))
    assert.is_false(pcall(gfx.draw, hero))
  end)

  it("leaves an animator's fields and events as they are without a back end", function()
    local animator, loops = rm:sprite("hero.xml"):animator(), 0
    animator:update(0.45)
    animator:on("loop", function()
      loops = loops + 1
    end)
    for _ = 1, 100 do
      animator:update(0.04)
    end
    assert.same({ 10, "stand", "down" }, { loops, animator.action, animator.direction })
    assert.error_matches(function()
      return animator.speed
    end, "no field 'speed'")
  end)

  it("survives positions that are not on any screen", function()
    for _, far in ipairs { 0 / 0, math.huge, -1e30, 1e9, 9e5 } do
      local seen = world:seen(2, 1, function()
        gfx.draw(rm.assets.tile, far, far, far, far, far)
        gfx.draw(rm.assets.tile, 0, 0, 1, far / 100)
        gfx.draw(rm.assets.tile)
      end)
      assert.equal("RG", seen)
    end
  end)

  it("makes no garbage #plain", function()
    local sprite, compound = rm:sprite("hero.xml"), require("resman").compound()
    compound:set("body", sprite)
    local animator, image = sprite:animator(), rm:image("tile.png")
    local frame = rm:imageset("hero.png", 4, 2):frame(1)
    local things = { animator, compound, image, frame, rm:get("texture", "tile.png") }
    local function draw()
      for _ = 1, 20 do
        animator:update(0.03)
        for i = 1, #things do
          gfx.draw(things[i], 1, 2)
        end
        gfx.draw(rm.assets.tile, 1, 2, 0.5, 2)
      end
    end
    draw() -- prepares the frames
    assert.equal(0, support.garbage(draw))
  end)
end)

describe("the painter for maps #back_end", function()
  local function map_of(gid, attributes)
    return ([[<map orientation="orthogonal" width="1" height="1" tilewidth="2" tileheight="2">
      <tileset firstgid="1" tilewidth="2" tileheight="2"><image source="tile.png"/></tileset>
      <layer name="a" width="1" height="1" %s><data encoding="csv">%.0f</data></layer>
    </map>]]):format(attributes or "", gid)
  end

  it("flips tiles in all eight ways", function()
    local gfx, rm, world = rig.attach(FILES)
    local pictures = { "RG BW", "RB GW", "BW RG", "GW RB", "GR WB", "BR WG", "WB GR", "WG BR" }
    for flips = 0, 7 do
      world:write(flips .. ".tmx", map_of(1 + flips * 2 ^ 29))
      assert.equal(
        pictures[flips + 1],
        world:seen(2, 2, function()
          gfx.draw_map(assert(rm:get(flips .. ".tmx")), 0, 0)
        end)
      )
    end
  end)

  it("tints a layer, and nothing after it", function()
    local gfx, rm, world = rig.attach(FILES)
    world:write("a.tmx", map_of(1, 'tintcolor="#ffff00"'))
    local seen = world:seen(4, 2, function()
      gfx.draw_map(assert(rm:get("a.tmx")), 0, 0)
      gfx.draw(rm.assets.tile, 2, 0)
    end)
    assert.equal("RGRG .YBW", seen)
  end)

  if rig.love then
    it("culls under LÖVE's transform", function()
      local gfx, rm, world = rig.attach(FILES)
      world:write("a.tmx", map_of(1))
      local seen = world:seen(2, 2, function()
        rig.love.graphics.translate(2, -5000)
        rig.love.graphics.rotate(math.pi / 2)
        gfx.draw_map(assert(rm:get("a.tmx")), 5000, 0)
      end)
      assert.equal("BR WG", seen)
    end)
  end
end)

describe("a font #back_end", function()
  it("comes in any size, by params or by calling it", function()
    local _, rm = rig.attach(FILES)
    assert.equal(rm:get("ui.ttf", { size = 12 }).value, rm.assets.ui)
    assert.equal(rm:get("ui.ttf", { size = 16 }).value, rm.assets.ui(16))
    assert.equal(2 * rm.assets.ui(8):getWidth("Hi"), rm.assets.ui(16):getWidth("Hi"))
    assert.error_matches(function()
      rm.assets.ui(0)
    end, "size must be an integer from 1")
    assert.equal("invalid", select(3, rm:get("ui.ttf", { size = "big" })))
  end)

  it("draws text in a colour, and outlives its resource", function()
    local gfx, rm, world = rig.attach(FILES)
    local font = rm.assets.ui(8)
    assert.equal(2, (rm:collect()))
    local seen = world:seen(16, 16, function()
      gfx.text(font, "I", 8, 0, 1, 1, 0)
      gfx.text(font, "", 0, 0)
      gfx.text(rm:request("ui.ttf"), "loading", 0, 0)
    end)
    assert.matches("^[Y. ]*YYY[Y. ]*$", seen)
    for row in seen:gmatch("%S+") do
      assert.equal("........", row:sub(1, 8))
    end
  end)

  it("fails when damaged, and stays after a bad reload", function()
    local _, rm, world = rig.attach(FILES)
    local font = rm:get("ui.ttf")
    local value = font.value
    for _, bytes in ipairs { "", "not a font", rig.FONT:sub(1, 100) } do
      world:write("ui.ttf", bytes)
      local ok, message, code = font:reload()
      assert.same({ nil, "invalid" }, { ok, code })
      assert.matches("^ui.ttf: ", message)
    end
    assert.equal(value, font.value)
    assert.is_true(value:getWidth("Hi") > 0)
  end)
end)
