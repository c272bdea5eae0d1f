-- What resman must know of the image files that it leaves to LÖVE's decoders.
local module = require("resman.love.module")

local formats = {}

---The formats that only LÖVE decodes: how each begins, by its extension.
formats.BEGINNINGS = {
  astc = "^\19\171\161\92",
  dds = "^DDS ",
  exr = "^v/1\1",
  hdr = "^#%?R[AG]",
  ktx = "^\171KTX",
  pkm = "^PKM ",
  pvr = "^PVR\3",
}

local KTX_HEADER_BYTES = 64

---@param bytes string
---@return boolean
function formats.is_for_love(bytes)
  for _, beginning in pairs(formats.BEGINNINGS) do
    if bytes:find(beginning) then
      return true
    end
  end
  return false
end

---@param bytes string
---@return integer? width nil unless it is a PNG of 16 bits a channel
---@return integer? height
function formats.size_of_deep_png(bytes)
  if bytes:find("^\137PNG\r\n\26\n....IHDR........\16") then
    local width, height = module("data").unpack(">I4I4", bytes, 17)
    return width, height
  end
end

---LÖVE would read past the end of such a file, as it is while an editor saves it.
---@param bytes string
---@return boolean
function formats.is_short_ktx(bytes)
  if not bytes:find(formats.BEGINNINGS.ktx) or #bytes < KTX_HEADER_BYTES then
    return false
  end
  local word = bytes:byte(13) == 1 and "<I4" or ">I4"
  local function word_at(offset)
    return offset + 4 <= #bytes and module("data").unpack(word, bytes, offset + 1) or math.huge
  end
  local offset, levels = KTX_HEADER_BYTES + word_at(60), math.max(word_at(56), 1)
  while levels > 0 and offset <= #bytes do
    offset, levels = math.ceil(offset / 4) * 4, levels - 1
    offset = offset + 4 + word_at(offset)
  end
  return offset > #bytes
end

return formats
