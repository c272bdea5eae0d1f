-- LÖVE as a `resman.Device`. It asks LÖVE for its modules, its window and its defaults only when it
-- needs them, since a game may change any of those after `attach`.
local add_drawing = require("resman.love.drawing")
local add_fonts = require("resman.love.fonts")
local add_pixels = require("resman.love.pixels")
local add_textures = require("resman.love.textures")
local attempt = require("resman.gfx.attempt")
local name_for_decoder = require("resman.love.sound_format")
local settings = require("resman.gfx.settings")
local threads = require("resman.love.threads")
local video = require("resman.love.video")

---LÖVE plays a source on after its Lua object has gone. Once a reload has replaced a loop, nobody
---could then stop it.
---@param source any
local function end_loop_with_object(source)
  local is_whole, is_looping = pcall(source.isLooping, source)
  if is_whole and is_looping and source:isPlaying() and not getmetatable(source).is_own then
    local meta = settings.own_metatable(source)
    local collect = meta.__gc
    function meta.__gc(self)
      pcall(self.stop, self) -- the game may have released it
      collect(self)
    end
  end
end

---@param rm resman.Manager
---@param filter? string|string[]
---@return resman.LoveDevice
return function(rm, filter)
  local device = { start = threads.starter(rm._core), drop_source = end_loop_with_object }
  add_pixels(rm, device)
  add_textures(device)
  add_fonts(device, filter)
  add_drawing(device)

  function device.update()
    threads.receive()
    video.update()
  end

  local function run(decoder, ...)
    return (device.start(decoder, ...) or threads.decoders[decoder])(...)
  end

  function device.decode(_, decoder, bytes, file, ...)
    local name = decoder == "image" and file or name_for_decoder(bytes, file)
    return attempt(file, "invalid", run, decoder, bytes, name, ...)
  end

  function device.new_sound(ctx, bytes, file, most_seconds)
    return device.decode(ctx, "sound", bytes, file, most_seconds)
  end

  function device.new_music(ctx, bytes, file)
    return (device.decode(ctx, "music", bytes, file))
  end

  return device --[[@as resman.LoveDevice]]
end
