local rig = require("spec.backends.rig")
local support = require("spec.support")

rig.skip_rest_without_back_end()

local little_endian = rig.little_endian

--- A WAV whose `smpl` chunk asks for its samples to be repeated for ever.
local function looping_wav(seconds)
  local loop = ("\0"):rep(28) .. little_endian(1, 8) .. ("\0"):rep(12)
  loop = loop .. little_endian(math.floor(seconds * 8000) - 1, 12)
  local body = rig.wav(seconds):sub(9) .. "smpl" .. little_endian(#loop, 4) .. loop
  return "RIFF" .. little_endian(#body, 4) .. body
end

--- A ProTracker module of one silent pattern, at the highest speed: 1.28 seconds.
local MOD = ("\0"):rep(43)
  .. "\16\0\64"
  .. ("\0"):rep(904)
  .. "\1\0"
  .. ("\0"):rep(128)
  .. "M.K.\0\0\15\1"
  .. ("\0"):rep(1020 + 32)

local function ends(rm, source)
  local start = os.time()
  while source:isPlaying() and os.time() < start + 10 do
    rm:update()
  end
  return not source:isPlaying()
end

describe("a sound file #back_end", function()
  it("is known by its content, whatever its extension", function()
    support.skip.without_audio()
    local _, rm, world = rig.attach {}
    for _, extension in ipairs { "ogg", "mp3", "flac", "mod", "dat" } do
      world:write("a." .. extension, rig.wav(1))
      for _, type_name in ipairs { "sound", "music" } do
        assert.near(1, assert(rm:get(type_name, "a." .. extension)).value:getDuration(), 0.01)
      end
    end
    world:write("song.wav", MOD)
    assert.near(1.28, assert(rm:get("sound", "song.wav")).value:getDuration(), 0.3)
  end)

  it("is known as MP3 behind a tag or padding", function()
    support.skip.without_audio()
    local _, rm, world = rig.attach {}
    local silence = ("\255\251\144\0" .. ("\0"):rep(413)):rep(39)
    for i, start in ipairs { "", ("\0"):rep(300), "ID3\3\0\0\0\0\0\20" .. ("\0"):rep(20) } do
      for _, name in ipairs { i .. ".mp3", i .. ".ogg" } do
        world:write(name, start .. silence)
        for _, type_name in ipairs { "sound", "music" } do
          assert.near(1, assert(rm:get(type_name, name)).value:getDuration(), 0.1)
        end
      end
    end
  end)

  it("that is damaged fails without naming resman's source", function()
    local _, rm = rig.attach { ["a.ogg"] = "OggS" .. ("\0"):rep(200), ["b.wav"] = "RIFF" }
    for _, name in ipairs { "a.ogg", "b.wav" } do
      assert.not_matches(":%d+: ", (select(2, rm:get(name))))
      assert.is_nil(select(2, rm:get(name)):find("%.lua"))
    end
  end)

  for name, bytes in pairs { ["loop.wav"] = looping_wav(0.05), ["song.mod"] = MOD } do
    it("that is played once ends, as " .. name .. " does", function()
      support.skip.without_audio()
      local gfx, rm = rig.attach { [name] = bytes }
      local music = assert(rm:get("music", name))
      assert(gfx.play(music, { loop = true }))
      assert.is_true(music.value:isPlaying())
      assert(gfx.play(music))
      assert.is_true(ends(rm, music.value))
    end)
  end
end)
