local rig = require("spec.backends.rig")
local sdl = require("resman.sdl")
local support = require("spec.support")

rig.skip_rest_without_back_end()

local FILES = {
  ["tile.png"] = rig.png("RG BW"),
  ["hit.wav"] = rig.wav(5),
  ["music/theme.wav"] = rig.wav(5),
  ["ui.ttf"] = rig.FONT,
}

local function values_of(rm)
  return { rm.assets.tile, rm.assets.hit, rm.assets.music.theme, rm.assets.ui }
end

describe("resman.sdl", function()
  it("clears to a colour, and presents with the time that the frame took", function()
    local gfx, _, world = rig.attach(FILES)
    local seen = world:seen(2, 1, function()
      gfx.clear(1, 1, 0)
    end)
    assert.equal("YY", seen)
    local dt = gfx.present()
    assert.is_true(dt > 0 and dt < 60)
  end)

  it("zooms all that it draws by its scale", function()
    local rm, world = support.manager(FILES)
    local gfx = rig.open_window(rm, { width = 6, height = 4, scale = 2, filter = "nearest" })
    gfx.clear()
    gfx.draw(rm.assets.tile, 1, 0)
    assert(gfx.screenshot(world:file("shot.png")))
    assert.equal("..RRGG ..RRGG ..BBWW ..BBWW", rig.letters(rm:image("shot.png"), 6, 4))
  end)

  it("fails a screenshot that cannot be written", function()
    local gfx, _, world = rig.attach(FILES)
    local ok, message, code = gfx.screenshot(world:file("none/shot.png"))
    assert.same({ nil, "io" }, { ok, code })
    assert.matches("none/shot.png", message, 1, true)
  end)

  it("refuses wrong options, and a second back end", function()
    local rm = support.manager(FILES)
    for message, options in pairs {
      ["did you mean 'width'"] = { widht = 3 },
      ["height must be an integer from 1"] = { height = 0 },
      ["as a light userdata"] = { renderer = require("resman").null },
      ["must be an SDL_Renderer"] = { renderer = io.stdout },
    } do
      assert.error_matches(function()
        sdl.attach(rm, options)
      end, message, 1, true)
    end
    assert.error_matches(sdl.attach, "attach takes a manager")
    assert.error_matches(function()
      sdl.attach((select(2, rig.attach({}))))
    end, "has a back end already")
  end)

  it("leaves the manager as it was when it closes, ready for another window", function()
    local rm, world = support.manager(FILES)
    local image = rm:image("tile.png")
    local bytes = rm:stats().bytes
    for _ = 1, 2 do
      local gfx = rig.open_window(rm, { width = 2, height = 2 })
      local texture = rm:get("texture", "tile.png")
      gfx.draw(texture)
      gfx.draw(image)
      gfx.play("hit.wav")
      assert(gfx.screenshot(world:file("shot.png")))
      gfx.close()
      rm:update()
      assert.equal(bytes, rm:stats().bytes)
      assert.equal("image", rm.assets.tile.type)
      assert.equal("RG BW", rig.letters(rm:image("shot.png"), 2, 2))
      support.collect()
      rm:collect()
    end
    assert.same({}, world.log)
  end)

  it("raises for whatever is used after close", function()
    local gfx, rm = rig.attach(FILES)
    local values, voice, events = values_of(rm), gfx.play("hit.wav"), gfx.poll()
    gfx.close()
    for name, action in pairs(gfx) do
      if name ~= "close" then
        assert.error_matches(function()
          action("hit.wav")
        end, "the window is closed")
      end
    end
    for i, method in ipairs { "getWidth", "clone", "play", "getHeight" } do
      assert.error_matches(function()
        values[i][method](values[i])
      end, "its window closed")
    end
    voice:stop()
    assert.is_nil((events()))
  end)

  it("may be closed by a loader, and after its manager", function()
    local gfx, rm = rig.attach(FILES)
    rm:register("closer", {
      load = function(ctx)
        local texture = ctx:get("texture", "tile.png")
        ctx:get("image", "tile.png")
        gfx.close()
        return texture
      end,
    })
    pcall(rm.get, rm, "closer", "a")
    assert.equal("image", rm.assets.tile.type)

    gfx, rm = rig.attach(FILES)
    local texture = rm.assets.tile
    rm:close()
    gfx.draw(texture)
    gfx.close()
    assert.has_error(function()
      texture:getWidth()
    end)
  end)

  it("keeps two windows apart", function()
    local first, first_rm, world = rig.attach(FILES)
    local second, second_rm = rig.attach(FILES)
    assert.error_matches(function()
      first.draw(second_rm.assets.tile)
    end, "belongs to another window")
    local hit = first_rm.assets.hit
    hit:play()
    second.play("hit.wav")
    second.close()
    assert.is_true(hit:isPlaying())
    assert.equal("RG BW", world:drawn(2, 2, first_rm.assets.tile))
  end)

  it("survives any argument in any place, open or closed", function()
    local gfx, rm = rig.attach(FILES)
    local odd = values_of(rm)
    for _, value in ipairs {
      false,
      -1,
      0 / 0,
      1e300,
      "\255\192\n\n\0",
      ("wide"):rep(2000),
      io.stdout,
      (rm:image("tile.png"):pointer()),
      { image = rm:image("tile.png"), x = -5, y = 1e9, w = 1e9, h = 0 / 0, ox = 0, oy = 0 },
    } do
      odd[#odd + 1] = value
    end
    local actions = { gfx.draw, gfx.text, gfx.clear, gfx.play, gfx.draw_map }
    for i = 1, 4 do
      for name, method in pairs(debug.getmetatable(odd[i]).__index) do
        actions[#actions + 1] = name ~= "release" and method or nil
      end
    end
    local function count_successes()
      local count = 0
      for _, action in ipairs(actions) do
        for _, a in ipairs(odd) do
          for _, b in ipairs(odd) do
            count = count + (pcall(action, a, b, 0, 0) and 1 or 0)
          end
        end
      end
      return count
    end
    assert.is_true(count_successes() > 0)
    gfx.close()
    assert.equal(0, count_successes())
  end)
end)
