-- A game's loaders may ask for the types of a back end, which need a display or a sound device.
-- These read the same files without one.
local unpadded = require("resman.sdl.unpadded")

local SOUNDS = { "ogg", "oga", "wav", "mp3", "flac", "mod", "xm", "it", "s3m" }
local FONTS = { "ttf", "otf", "ttc" }

local ONLY_READ = {
  { "music" },
  { "sounddata" },
  { "video" },
  { "sound", SOUNDS },
  { "font", FONTS },
  { "shader", { "glsl", "frag", "vert" } },
}

---@type table<string, "sound"|"font"> by extension
local KINDS = {}
for kind, extensions in pairs({ sound = SOUNDS, font = FONTS }) do
  for _, extension in ipairs(extensions) do
    KINDS[extension] = kind
  end
end

---@param name string
---@param bytes string
---@return string? problem if the file is named as a sound or a font, and is none
local function find_junk(name, bytes)
  local kind = KINDS[name:lower():match("%.(%w+)$")]
  if not kind or bytes == "" then -- an empty file holds the place of one to come
    return nil
  end
  local has_decoders, native = pcall(require, "resman.sdl.native")
  local cause = has_decoders and native["probe_" .. kind](unpadded(bytes))
  if not cause then
    return nil
  end
  -- SDL_mixer takes whatever it does not know for tracker music.
  local reason = cause:find("^ModPlug") and "it is in no known format" or cause
  return ("%s: not a %s that can be read (%s)"):format(name, kind, reason)
end

---@param ctx resman.Context
---@param name string
---@return integer bytes
local function check_bitmap_font(ctx, name)
  local bytes = ctx:read(name)
  if bytes ~= "" then
    require("resman.gfx.bitmap_font")(ctx, name, bytes)
  end
  return #bytes
end

---@param rm resman.Manager
---@param refuses_junk? boolean open sounds and fonts too, and fail if that cannot be done
return function(rm, refuses_junk)
  for _, type_name in ipairs({ "texture", "imagedata", "cursor" }) do
    rm:register(type_name, {
      load = function(ctx, name)
        return ctx:get("image", name)
      end,
    })
  end
  for _, entry in ipairs(ONLY_READ) do
    rm:register(entry[1], {
      extensions = entry[2],
      load = function(ctx, name)
        local bytes = ctx:read(name)
        local problem = refuses_junk and find_junk(name, bytes)
        if problem then
          return nil, problem, "invalid"
        end
        return #bytes
      end,
    })
  end
  if refuses_junk then
    rm:register("font", { extensions = { "fnt" }, load = check_bitmap_font })
  end
end
