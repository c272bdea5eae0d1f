local rig = require("spec.backends.rig")
local support = require("spec.support")

rig.skip_rest_without_back_end()

local FILES = {
  ["hero.png"] = rig.square("R"),
  ["tile.png"] = rig.png("R"),
  ["hit.wav"] = rig.wav(1),
  ["music/theme.wav"] = rig.wav(1),
  ["ui.ttf"] = rig.FONT,
}

local SHADER = [[
  uniform vec3 tint; uniform float gains[2]; %s
  vec4 effect(vec4 c, Image t, vec2 uv, vec2 at) { return vec4(tint * gains[1] %s, 1.0); }
]]

for _, mode in ipairs { "blocking", "background" } do
  describe("a kept value, with reloads " .. mode .. ", #back_end", function()
    local rm, world

    local function pass(seconds)
      world:advance(seconds)
      rm:update()
      assert(rm:wait())
      rm:update()
    end

    local function edit(name, bytes)
      world:write(name, bytes)
      pass(5)
    end

    local function idle()
      pass(1)
      pass(60)
      assert.equal(0, rm:stats().bytes)
    end

    before_each(function()
      _, rm, world = rig.attach(FILES, { watch = true, orphan_ttl = 30, reload = mode })
    end)

    for _, name in ipairs { "hero", "tile" } do
      local function picture(letter)
        return name == "hero" and rig.square(letter) or rig.png(letter)
      end

      it("follows " .. name .. ".png, idle or not, and stays what rm.assets gives", function()
        local kept = rm.assets[name]
        for letter, wait in pairs { G = idle, B = rm.collect, Y = rm.update, W = idle } do
          wait(rm)
          edit(name .. ".png", picture(letter))
          assert.equal(letter, world:drawn(1, 1, kept))
        end
        assert.equal(kept, rm.assets[name])
        assert.same({}, world.log)
      end)
    end

    it("changes with its whole batch or not at all, and keeps no image after", function()
      local refuses = false
      rm:register("pair", {
        load = function(ctx)
          local pair =
            { ctx:get("texture", "hero.png").value, ctx:get("texture", "tile.png").value }
          return assert(not refuses, "refused") and pair
        end,
      })
      rm:configure { frame_time = 0 }
      local pair = rm:get("pair", "both")
      local hero, tile, count = pair.value[1], pair.value[2], #rm:resources()
      local function seen()
        return world:drawn(1, 1, hero) .. world:drawn(1, 1, tile)
      end
      local function change(letter)
        world:write("hero.png", rig.square(letter))
        world:write("tile.png", rig.png(letter))
        world:advance(5)
        for _ = 1, 30 do
          rm:update()
          assert.matches("^(.)%1$", seen())
        end
      end
      change("G")
      assert.same({ "GG", count, { hero, tile } }, { seen(), #rm:resources(), pair.value })
      refuses = true
      change("B")
      assert.equal("GG", seen())
    end)

    it("follows again once the file is back to its size", function()
      local kept = rm.assets.hero
      edit("hero.png", rig.square("G", 90))
      assert.same({ "R", 90 }, { world:drawn(1, 1, kept), rm.assets.hero:getWidth() })
      idle()
      support.collect()
      edit("hero.png", rig.square("B"))
      assert.equal("B", world:drawn(1, 1, kept))
      assert.same({ kept, 80 * 80 * 4 }, { rm.assets.hero, rm:stats().bytes })
    end)

    it("follows a mount and an unmount", function()
      local kept, mod = rm.assets.hero, support.folder { ["hero.png"] = rig.square("G") }
      idle()
      assert(rm:mount(mod.path))
      pass(1)
      assert.equal("G", world:drawn(1, 1, kept))
      idle()
      assert(rm:unmount(mod.path))
      pass(1)
      assert.equal("R", world:drawn(1, 1, kept))
    end)

    it("sits out a bad edit, and a deletion", function()
      local kept = rm.assets.hero
      idle()
      edit("hero.png", "damaged")
      assert.truthy(world:logged("keeping the old data"))
      assert.equal(kept, rm.assets.hero)
      assert.equal("R", world:drawn(1, 1, kept))
      idle()
      edit("hero.png", rig.square("G"))
      assert.equal("G", world:drawn(1, 1, kept))
      idle()
      assert(os.remove(world:file("hero.png")))
      pass(5)
      edit("hero.png", rig.square("B"))
      assert.equal("B", world:drawn(1, 1, kept))
    end)

    it("hides no bad edit once the game has dropped it", function()
      assert(rm:get("texture", "hero.png")):release()
      edit("hero.png", "damaged")
      assert.equal("invalid", select(3, rm:get("texture", "hero.png")))
    end)

    it("is collected when the game drops it, and then follows nothing", function()
      local weak = setmetatable({}, { __mode = "v" })
      for i, name in ipairs { "hero", "hit", "ui" } do
        weak[i] = rm.assets[name]
      end
      idle()
      support.collect()
      assert.same({}, weak)
      edit("hero.png", rig.square("G"))
      assert.same({}, rm:resources())
    end)

    it("is the same sound, music or font after an eviction", function()
      local function values()
        return { rm.assets.hit, rm.assets.music.theme, rm.assets.ui, rm.assets.ui(20) }
      end
      local kept, bytes = values(), rm:stats().bytes
      idle()
      for i, value in ipairs(values()) do
        assert.is_true(rawequal(kept[i], value))
      end
      assert.equal(bytes, rm:stats().bytes)
    end)

    it("passes a sound's settings on, through edits and evictions", function()
      support.skip.without_audio()
      local function assert_settings(seconds)
        local hit = rm.assets.hit
        assert.same({ 0.25, 2, true }, { hit:getVolume(), hit:getPitch(), hit:isLooping() })
        assert.near(seconds, hit:getDuration(), 0.01)
      end
      rm.assets.hit:setVolume(0.25)
      rm.assets.hit:setPitch(2)
      rm.assets.hit:setLooping(true)
      edit("hit.wav", rig.wav(2))
      assert_settings(2)
      idle()
      support.collect()
      assert_settings(2)
      local handle = rm:get("hit.wav")
      edit("hit.wav", rig.wav(3))
      assert_settings(3)
      handle:release()
    end)

    it("does not take what a loader in front set for the game's own", function()
      support.skip.without_audio()
      local undo = rm:register("sound", {
        load = function(ctx)
          local sound = ctx:next()
          sound:setVolume(sound:getVolume() / 2)
          return sound
        end,
      })
      rm.assets.hit:setPitch(2)
      idle()
      assert.equal(0.5, rm.assets.hit:getVolume())
      edit("hit.wav", rig.wav(2))
      assert.equal(0.5, rm.assets.hit:getVolume())
      undo()
      pass(1)
      assert.same({ 1, 2 }, { rm.assets.hit:getVolume(), rm.assets.hit:getPitch() })
    end)

    if rig.love then
      local graphics = rig.love.graphics

      it("passes a texture's and a font's settings on to a new object", function()
        local hero, font, fallback = rm.assets.hero, rm.assets.ui, graphics.newFont(12)
        hero:setWrap("repeat", "clampzero")
        hero:setFilter("linear", "nearest", 2)
        font:setLineHeight(1.5)
        assert.is_false(font:hasGlyphs("ß"))
        font:setFallbacks(fallback)
        idle()
        edit("hero.png", rig.square("G", 90))
        edit("ui.ttf", rig.FONT .. "\0")
        assert.equal(90, rm.assets.hero:getWidth())
        assert.same({ "repeat", "clampzero", "repeat" }, { rm.assets.hero:getWrap() })
        assert.same({ hero:getFilter() }, { rm.assets.hero:getFilter() })
        assert.not_equal(font, rm.assets.ui)
        assert.same({ 1.5, true }, { rm.assets.ui:getLineHeight(), rm.assets.ui:hasGlyphs("ß") })
      end)

      it("keeps a filter through an edit, and then an eviction with nothing held", function()
        local function values()
          return { rm.assets.hero, rm.assets.ui }
        end
        local function set_and_edit()
          local kept = values()
          for _, value in ipairs(kept) do
            value:setFilter("linear", "nearest")
          end
          edit("hero.png", rig.square("G", 90))
          edit("ui.ttf", rig.FONT .. "\0")
          assert.not_equal(kept[2], values()[2])
        end
        set_and_edit()
        idle()
        support.collect()
        for _, value in ipairs(values()) do
          assert.same({ "linear", "nearest", 1 }, { value:getFilter() })
        end
      end)

      it("brings a texture's settings up to date when its size comes back", function()
        local first = rm.assets.hero
        first:setWrap("repeat")
        edit("hero.png", rig.square("G", 90))
        rm.assets.hero:setWrap("clamp")
        rm.assets.hero:setFilter("linear")
        local second = rm.assets.hero
        edit("hero.png", rig.square("B"))
        assert.equal(first, rm.assets.hero)
        assert.same({ "clamp", "linear" }, { first:getWrap(), (first:getFilter()) })
        edit("hero.png", rig.square("B", 100))
        assert.not_equal(second, rm.assets.hero)
        assert.equal("linear", (rm.assets.hero:getFilter()))
      end)

      it("ends a loop that an edit has replaced, once the game cannot reach it", function()
        support.skip.without_audio()
        local audio = rig.love.audio
        audio.stop()
        local kept = { rm.assets.music.theme }
        kept[1]:setLooping(true)
        kept[1]:play()
        edit("music/theme.wav", rig.wav(2))
        support.collect()
        assert.is_true(kept[1]:isPlaying())
        kept[1] = nil
        support.collect()
        assert.equal(0, audio.getActiveSourceCount())
      end)

      it("is image data that takes an edit, after what is made from it has seen that", function()
        rm:register("red", {
          load = function(ctx, name)
            return (ctx:get("imagedata", name).value:getPixel(0, 0))
          end,
        })
        local red = rm:get("red", "hero.png")
        local data = rm:get("imagedata", "hero.png")
        local kept = data.value
        edit("hero.png", rig.square("G"))
        assert.same(
          { 0, 0, 1 },
          { red.value, kept:getPixel(0, 0), (select(2, kept:getPixel(0, 0))) }
        )
        assert.equal(kept, data.value)
        red:release()
        data:release()
        kept:setPixel(0, 0, 1, 1, 1, 1)
        idle()
        assert(rm:get("imagedata", "hero.png")):release()
        assert.same({ 1, 1, 1, 1 }, { kept:getPixel(0, 0) })
        edit("hero.png", rig.square("B"))
        assert.same({ 0, 0, 1, 1 }, { kept:getPixel(0, 0) })
      end)

      it("passes a shader's uniforms on, as they were when sent", function()
        world:write("flat.glsl", SHADER:format("uniform float gone;", "* gone"))
        local handle, scratch = assert(rm:get("flat.glsl")), { 1, 1, 0 }
        local function painted()
          return world:seen(1, 1, function()
            graphics.setShader(rm.assets.flat)
            graphics.rectangle("fill", 0, 0, 1, 1)
          end)
        end
        local function send()
          handle.value:send("tint", scratch)
          handle.value:send("gains", 0, 1)
          handle.value:send("gone", 1)
        end
        send()
        assert.equal(0, support.garbage(send))
        scratch[1] = 0
        assert.is_false(pcall(handle.value.send, handle.value, "tint", "no colour"))
        edit("flat.glsl", SHADER:format("", "+ vec3(0.0, 0.0, 1.0)"))
        assert.equal("W", painted())
        assert.matches("kept_spec.lua:%d+: Shader uniform 'gone'", select(2, pcall(send)))
        scratch[1] = 1
        handle.value:send("tint", scratch)
        handle:release()
        idle()
        support.collect()
        assert.equal("W", painted())
      end)
    end
  end)
end
