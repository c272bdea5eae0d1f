-- The `sound` and `music` types.
local failure = require("resman.support.failure")

local sounds = {}

local EXTENSIONS = { "ogg", "oga", "wav", "mp3", "flac", "mod", "xm", "it", "s3m" }

-- Of 16-bit stereo at 48 kHz.
local BYTES_PER_SECOND = 192000

local SETTERS = {
  getAirAbsorption = "setAirAbsorption",
  getAttenuationDistances = "setAttenuationDistances",
  getCone = "setCone",
  getDirection = "setDirection",
  getFilter = "setFilter",
  getPitch = "setPitch",
  getPosition = "setPosition",
  getRolloff = "setRolloff",
  getVelocity = "setVelocity",
  getVolume = "setVolume",
  getVolumeLimits = "setVolumeLimits",
  isLooping = "setLooping",
  isRelative = "setRelative",
}

---A small file can decode to hours, so its length is read first, where the format tells it.
---@param ctx resman.Context
---@param name string
---@param decode fun(most_seconds: number): any, number as `device.new_sound`
---@return any sound
---@return number bytes
function sounds.within_limit(ctx, name, decode)
  local sound, size = decode(ctx:limit("file_bytes") / BYTES_PER_SECOND)
  if not sound then
    local message = "%s: %.0f seconds of sound are over limits.file_bytes; load it as music"
    failure.raise(message:format(name, size), "limit")
  end
  return sound, size
end

---@param rm resman.Manager
---@param device resman.Device
---@param make fun(ctx: resman.Context, name: string, params: table, bytes: string): any, number?
---@return resman.Kind
local function kind_of(rm, device, make)
  return {
    read = function(ctx, name)
      local bytes = ctx:read(name)
      return bytes, rm._core.checksum(bytes)
    end,
    make = make,
    on_drop = device.drop_source,
    probe = "isPlaying",
    setters = SETTERS,
  }
end

---@param rm resman.Manager
---@param device resman.Device
---@param player resman.Player
---@return resman.Definition
---@return resman.Kind
function sounds.sound(rm, device, player)
  local kind = kind_of(rm, device, function(ctx, name, _, bytes)
    local sound, size = sounds.within_limit(ctx, name, function(most_seconds)
      return device.new_sound(ctx, bytes, name, most_seconds)
    end)
    player.origins[sound] = { "sound", name }
    return sound, size
  end)
  return { extensions = EXTENSIONS, in_use = player.is_in_use }, kind
end

---@param name string
---@return integer?
local function is_in_music_folder(name)
  return (("/" .. name):lower():find("/music/", 1, true))
end

---@param rm resman.Manager
---@param device resman.Device
---@param player resman.Player
---@return resman.Definition
---@return resman.Kind
function sounds.music(rm, device, player)
  local kind = kind_of(rm, device, function(ctx, name, _, bytes)
    local music = device.new_music(ctx, bytes, name)
    player.origins[music] = { "music", name }
    return music
  end)
  return { extensions = EXTENSIONS, detect = is_in_music_folder, in_use = player.is_in_use }, kind
end

return sounds
