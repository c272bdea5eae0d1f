-- Decodes an adopted game's files on the workers: for a call, or ahead of it for `preload`.
--
-- A resource of the type here lives only until a call takes its data, which is then the game's.
local failure = require("resman.support.failure")
local names = require("resman.support.names")

---@alias resman.Decoded "pixels"|"samples" an ImageData, or a SoundData

---@class resman.Decoding
---@field package rm resman.Manager
---@field package origin resman.Origin
---@field package preloaded table<string, resman.Handle> by name
local Decoding = {}
Decoding.__index = Decoding

local love = rawget(_G, "love")

local TYPE = "adopted.data"

-- A file of fewer bytes is seldom a large image, and is not opened to find out.
local LARGE_PIXELS, LARGE_BYTES = 128 * 1024, 4096

-- A longer sound is likely to be streamed, and would take much memory for nothing.
local LONGEST_PRELOADED_SOUND = 30

-- stylua: ignore
---@type table<string, resman.Decoded>
local BY_EXTENSION = {
  png = "pixels", jpg = "pixels", jpeg = "pixels", bmp = "pixels", tga = "pixels",
  hdr = "pixels", exr = "pixels", dds = "pixels", ktx = "pixels",
  ogg = "samples", oga = "samples", wav = "samples", mp3 = "samples", flac = "samples",
}

---Whether an image takes the manager's way of loading rather than LÖVE's decoder. That way gives
---the very same pixels only for a PNG of 8 bits a channel, and is quicker only for a large one in
---true colour, or one that a pack has compiled.
---@param rm resman.Manager
---@param file resman.AdoptedFile
---@return boolean
local function is_for_manager(rm, file)
  if file.has_loader or not file.is_loadable or (file.size or math.huge) < LARGE_BYTES then
    return file.has_loader == true
  end
  local head = rm._core.head(file.name, 26) or ""
  if not head:find("^\137PNG\r\n\26\n....IHDR........\8[\2\6]") then
    return false
  end
  local width, height = love.data.unpack(">I4I4", head, 17)
  return not file.size or width * height >= LARGE_PIXELS
end

---For a loader. It gives what LÖVE would make of the file.
---@param ctx resman.Context
---@param file resman.AdoptedFile
---@param as resman.Decoded
---@param most_seconds? number of a sound
---@return any data false for a sound that is longer
function Decoding:decode(ctx, file, as, most_seconds)
  local device = self.rm._backend.device --[[@as resman.LoveDevice]]
  if as == "pixels" and is_for_manager(self.rm, file) then
    return device.load_pixels(ctx, file.name)
  end
  local bytes, message
  if file.is_loadable then
    bytes = ctx:read(file.name)
  else
    bytes, message = self.origin:read(file)
  end
  bytes = failure.unwrap(bytes, message, "io")
  local decoder = as == "pixels" and "image" or "samples"
  return (device.decode(ctx, decoder, bytes, file.path, most_seconds))
end

---@param rm resman.Manager
---@param origin resman.Origin
---@return resman.Decoding
function Decoding.new(rm, origin)
  local decoding = setmetatable({ rm = rm, origin = origin, preloaded = {} }, Decoding)
  rm:register(TYPE, {
    load = function(ctx, name, params)
      local file = origin:find(origin:path_of(name))
      local data = file and decoding:decode(ctx, file, params.as, LONGEST_PRELOADED_SOUND)
      ctx:size(data and data:getSize() or 0)
      return { data = data or nil, stamp = file and file.stamp }
    end,
  })
  rm._backend.never_drawn[TYPE] = true
  return decoding
end

---Starts on the images and sounds that match.
---@param glob string
function Decoding:preload(glob)
  local rm = self.rm
  local matches, message = rm:list(glob)
  if matches and not matches[1] then
    matches = rm:list(self.origin:name_of(glob) or glob) -- it may begin with the root
  end
  if not (matches and matches[1]) then
    return rm:_log("warning", "preload: " .. (message or ("no file matches " .. glob)))
  end
  for _, match in ipairs(matches) do
    local name, as = names.literal(match), BY_EXTENSION[match:lower():match("%.(%w+)$")]
    if as and not self.preloaded[name] and rm:_infer_type(name) ~= "music" then
      self.preloaded[name] = rm:request(TYPE, name, { as = as })
    end
  end
end

---The file's data if it was preloaded, or if the manager decodes it sooner than LÖVE would.
---@param file resman.AdoptedFile
---@param as? resman.Decoded nil drops what was preloaded
---@return any? data which is now the caller's
function Decoding:take(file, as)
  local rm, handle = self.rm, self.preloaded[file.name]
  if rm._core.running() then
    return nil -- what a loader gets becomes its dependency, and could not be given away
  elseif not handle and as == "pixels" and is_for_manager(rm, file) then
    handle = rm:create(TYPE, file.name, { as = as }) --[[@as resman.Handle]]
  end
  if not handle then
    return nil
  end
  self.preloaded[file.name] = nil
  local box = handle.params.as == as and handle:load() and handle.value
  local data = box and box.stamp == file.stamp and box.data or nil
  if data then
    box.data = nil
  end
  handle:release("now")
  return data
end

return Decoding
