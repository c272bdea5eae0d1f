-- Audio devices have no fake clock, so the files are far longer than a spec takes.
local rig = require("spec.backends.rig")
local support = require("spec.support")

rig.skip_rest_without_back_end()

local LONG = rig.wav(20)
local FILES = { ["hit.wav"] = LONG, ["music/theme.wav"] = LONG, ["a/Music/boss.wav"] = LONG }

describe("sound and music #back_end", function()
  support.skip.without_audio(support.skip.rest)
  local gfx, rm, world
  before_each(function()
    gfx, rm, world = rig.attach(FILES, { orphan_ttl = 30 })
    support.defer(function()
      rm:close()
    end)
  end)

  it("are told apart by a folder called music", function()
    assert.equal("sound", rm:create("hit.wav").type)
    assert.equal("music", rm:create("a/Music/boss.wav").type)
    local music = rm:get("music/theme.wav")
    assert.same({ "music", #LONG }, { music.type, music.bytes })
    assert.near(20, music.value:getDuration(), 0.01)
  end)

  it("overlap as sounds, each voice holding a reference until it is stopped", function()
    local hit = rm:get("hit.wav")
    local first, second = gfx.play("hit.wav"), gfx.play(hit, { volume = 0.5, loop = true })
    gfx.play(rm.assets.hit)
    support.collect()
    rm:update()
    assert.equal(4, hit.refcount)
    assert.matches("a voice", rm:why(hit))
    first:stop()
    first:stop()
    rm:update()
    assert.equal(3, hit.refcount)
    second:stop()
    assert.equal(2, hit.refcount)
  end)

  it("cannot be played with a value that a script made up", function()
    local theme = rm:get("music/theme.wav")
    gfx.play(theme)
    rm:put("music", "music/theme.wav", print):release()
    rm:update()
    assert.truthy(world:logged("a function, cannot be played"))
    local voice, message, code = gfx.play(theme)
    assert.same({ nil, "invalid", 1 }, { voice, code, theme.refcount })
    assert.matches("music:music/theme.wav: its value", message, 1, true)
  end)

  it("say why a value refused to start", function()
    local broken = rm:put("sound", "broken", {
      clone = function()
        error("no source is free")
      end,
    })
    local _, message = gfx.play(broken)
    assert.equal("sound:broken: its value, a table, cannot be played: no source is free", message)
  end)

  it("give the reference back at the update after they end", function()
    local theme = rm:get("music/theme.wav")
    gfx.play(theme)
    theme.value:stop()
    assert.equal(2, theme.refcount)
    rm:update()
    assert.equal(1, theme.refcount)
  end)

  it("pause and resume, and keep their reference meanwhile", function()
    for _, name in ipairs { "hit.wav", "music/theme.wav" } do
      local handle = rm:get(name)
      local voice = gfx.play(handle)
      voice:pause()
      voice:pause()
      rm:update()
      assert.same({ 2, false }, { handle.refcount, voice._source:isPlaying() })
      voice:resume()
      rm:update()
      assert.same({ 2, true }, { handle.refcount, voice._source:isPlaying() })
      voice:pause()
      voice:stop()
      voice:resume()
      assert.same({ 1, false }, { handle.refcount, handle.value:isPlaying() })
    end
  end)

  it("do not start again when they are resumed after their end", function()
    local theme = rm:get("music/theme.wav")
    local voice = gfx.play(theme)
    theme.value:stop()
    voice:pause()
    voice:resume()
    assert.is_false(theme.value:isPlaying())
  end)

  it("change their own volume and pitch, and keep those and a pause through a reload", function()
    local theme, hit = rm:get("music/theme.wav"), rm:get("hit.wav")
    local voice = gfx.play(theme)
    voice:set_volume(0.25)
    voice:set_pitch(2)
    gfx.play(hit):set_volume(0)
    assert.same(
      { 0.25, 2, 1 },
      { theme.value:getVolume(), theme.value:getPitch(), hit.value:getVolume() }
    )
    voice:pause()
    world:write("music/theme.wav", rig.wav(21))
    assert(theme:reload())
    rm:update()
    assert.same({ 0.25, false }, { theme.value:getVolume(), theme.value:isPlaying() })
    voice:resume()
    assert.is_true(theme.value:isPlaying())
    for message, wrong in pairs {
      ["the volume must be at least 0"] = { voice.set_volume, voice, -1 },
      ["the pitch must be at most 16"] = { voice.set_pitch, voice, 17 },
      ["as in voice:set_volume"] = { voice.set_volume, 1 },
    } do
      assert.matches(message, select(2, pcall(wrong[1], wrong[2], wrong[3])), 1, true)
    end
  end)

  it("end sooner at a higher pitch", function()
    world:write("blip.wav", rig.wav(2))
    local blip, start = rm:get("blip.wav"), os.time()
    gfx.play(blip, { pitch = 0.5 })
    gfx.play(blip, { pitch = 16 })
    while blip.refcount == 3 and os.time() < start + 10 do
      rm:update()
    end
    assert.equal(2, blip.refcount)
  end)

  it("end by themselves as music too", function()
    world:write("music/blip.wav", rig.wav(0.05))
    local blip, start = rm:get("music/blip.wav"), os.time()
    gfx.play(blip)
    while blip.refcount == 2 and os.time() < start + 10 do
      rm:update()
    end
    blip:release("now")
    assert.equal(0, rm:stats().bytes)
  end)

  it("replace each other as music, and an old voice cannot stop a new one", function()
    local theme, boss = rm:get("music/theme.wav"), rm:get("a/Music/boss.wav")
    local first = gfx.play(theme)
    gfx.play(boss)
    assert.same({ false, true }, { theme.value:isPlaying(), boss.value:isPlaying() })
    gfx.play(theme)
    first:stop()
    assert.same({ true, false }, { theme.value:isPlaying(), boss.value:isPlaying() })
    assert.same({ 2, 1 }, { theme.refcount, boss.refcount })
  end)

  it("stay while they play, untouched for minutes, so that stop reaches them", function()
    local source = rm.assets.music.theme
    source:play()
    world:advance(600)
    rm:update()
    rm:collect()
    assert.equal(1, rm:stats().orphans)
    rm.assets.music.theme:stop()
    assert.is_false(source:isPlaying())
    rm:update()
    world:advance(31)
    rm:update()
    assert.equal(0, rm:stats().orphans)
  end)

  it("go over to a reloaded file, and play on after a bad reload", function()
    local theme = rm:get("music/theme.wav")
    local voice, old = gfx.play(theme, { loop = true }), theme.value
    world:write("music/theme.wav", "damaged")
    assert.is_nil((theme:reload()))
    rm:update()
    assert.is_true(old:isPlaying())
    world:write("music/theme.wav", rig.wav(21))
    assert(theme:reload())
    rm:update()
    assert.same({ false, true }, { old:isPlaying(), theme.value:isPlaying() })
    voice:stop()
    assert.is_false(theme.value:isPlaying())
  end)

  it("fall silent when unloaded, destroyed or closed", function()
    for _, ending in ipairs { rm.unload, rm.destroy, rm.close } do
      local theme = rm:get("music/theme.wav")
      local voice, source = gfx.play(theme), theme.value
      ending(rm, theme)
      pcall(rm.update, rm)
      assert.is_false(source:isPlaying())
      voice:stop()
    end
  end)

  it("fail as usual when missing or damaged", function()
    assert.equal("not_found", select(3, gfx.play("none.wav")))
    for i, bytes in ipairs { "", "no sound", LONG:sub(1, 30), "OggS" .. ("\0"):rep(200) } do
      for _, name in ipairs { i .. ".wav", i .. ".ogg", "music/" .. i .. ".ogg" } do
        world:write(name, bytes)
        local voice, message, code = gfx.play(name)
        assert.same({ nil, "invalid" }, { voice, code })
        assert.equal(name .. ": ", message:sub(1, #name + 2))
      end
    end
    assert.equal(0, rm:stats().live)
  end)

  it("refuse wrong arguments", function()
    world:write("a.txt", "words")
    for message, arguments in pairs {
      ["got text:a.txt"] = { "a.txt" },
      ["got nil"] = {},
      ["did you mean 'volume'"] = { "hit.wav", { volum = 1 } },
      ["pitch must be at least"] = { "hit.wav", { pitch = 0 } },
    } do
      assert.error_matches(function()
        gfx.play(arguments[1], arguments[2])
      end, message, 1, true)
    end
    assert.equal(0, rm:stats().live)
  end)

  it("play on, as many as can be heard, when hundreds start at once", function()
    local hit = rm:get("hit.wav")
    for _ = 1, 300 do
      assert(gfx.play(hit))
    end
    rm:update()
    assert.is_true(hit.refcount > 32 and hit.refcount <= 257)
  end)
end)

describe("a sound #back_end", function()
  it("that would decode past the limit is refused, but streams as music", function()
    local _, rm = rig.attach(FILES, { limits = { file_bytes = 200000 } })
    local _, message, code = rm:get("hit.wav")
    assert.equal("limit", code)
    assert.matches("20 seconds of sound are over limits.file_bytes", message, 1, true)
    assert(rm:get("music", "hit.wav"))
  end)

  -- Once for each back end is enough.
  if rig.love or os.getenv("RESMAN_ON_DISPLAY") then
    support.corpus.it("loads from each file of a real game", function()
      support.skip.without_audio()
      local _, rm = rig.attach({}, { support.corpus.path("tmw.zip") })
      local names = rm:list("**/*.ogg")
      assert.equal(355, #names)
      for _, name in ipairs(names) do
        local sound = assert(rm:get(name))
        assert.is_true(sound.value:getDuration() > 0, name)
        sound:release("now")
      end
    end)
  end
end)
