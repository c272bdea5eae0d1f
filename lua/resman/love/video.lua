-- The `video` type.
--
-- LÖVE streams a video only from its own file system, which sees neither mods nor packs. So the
-- file is put in a zip in memory, and that is mounted there for as long as the video lives.
local attempt = require("resman.gfx.attempt")
local failure = require("resman.support.failure")
local module = require("resman.love.module")

local FOLDER = ".resman"

---The video of each mounted zip, until it is collected.
local videos = setmetatable({}, { __mode = "v" })
local mounted, count = {}, 0

---A zip with one stored file. LÖVE checks no CRC, and the sizes are small enough for 32 bits.
---@param name string
---@param bytes string
---@return string
local function zip_of(name, bytes)
  local function pack(...)
    return module("data").pack("string", ...)
  end
  local entry = pack("<I2I2I2I4I4I4I4I2I2", 10, 0, 0, 0, 0, #bytes, #bytes, #name, 0)
  local header = "PK\3\4" .. entry .. name
  local directory = "PK\1\2\10\0" .. entry .. ("\0"):rep(14) .. name
  local ending = pack("<I4I2I2I4I4I2", 0, 1, 1, #directory, #header + #bytes, 0)
  return header .. bytes .. directory .. "PK\5\6" .. ending
end

---Unmounting fails until LÖVE's own thread has closed the file, and is then tried again.
local function unmount_unused()
  for name in pairs(mounted) do
    local video = videos[name]
    if not (video and pcall(video.getWidth, video)) and module("filesystem").unmount(name) then
      mounted[name] = nil
    end
  end
end

---@param bytes string
---@return any video
local function new_video(bytes)
  local graphics, filesystem = module("graphics"), module("filesystem")
  module("video")
  count = count + 1
  local name = ("%s-%d.ogv"):format(tostring(videos):match("%x+$"), count)
  local zip = filesystem.newFileData(zip_of(name, bytes), name)
  mounted[name] = filesystem.mount(zip, name, FOLDER, true) or nil
  zip:release()
  local video = graphics.newVideo(FOLDER .. "/" .. name)
  videos[name] = video
  return video
end

---@param video any
---@return boolean
local function is_playing(video)
  local is_whole, answer = pcall(video.isPlaying, video)
  return is_whole and answer
end

local video_type = { update = unmount_unused }

---@param rm resman.Manager
---@param device resman.LoveDevice
---@param filter? string|string[]
---@return resman.Definition
---@return resman.Kind
function video_type.new(rm, device, filter)
  local kind = {
    params = {},
    has_default_filter = true,
    probe = "getWidth",
    setters = { getFilter = "setFilter" },
  }

  function kind.read(ctx, name)
    local bytes = ctx:read(name)
    if not bytes:find("^OggS") then
      failure.raise(name .. ": a video must be Ogg Theora, and this is no Ogg file", "invalid")
    elseif not device.can_draw() then
      failure.raise(name .. ": a video needs a window, and there is none", "io")
    end
    return bytes, rm._core.checksum(bytes)
  end

  function kind.make(_, name, _, bytes)
    local video = attempt(name, "invalid", new_video, bytes)
    if filter then
      device.set_filter(video, filter)
    end
    return video
  end

  return { in_use = is_playing }, kind --[[@as resman.Kind]]
end

return video_type
