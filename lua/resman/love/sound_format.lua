-- LÖVE chooses a sound's decoder by the file's extension alone, and files are often misnamed.

---An extension, how a file of that format begins, and where.
local FORMATS = {
  { "wav", "^RIFF....WAVE" },
  { "flac", "^fLaC" },
  { "flac", "^\127FLAC", 29 }, -- in an Ogg file
  { "ogg", "^OggS" },
  { "xm", "^Extended Module:" },
  { "it", "^IMPM" },
  { "s3m", "^SCRM", 45 },
  { "mod", "^M[.!]K[.!]", 1081 },
  { "mod", "^[1-9]CHN", 1081 },
  { "mp3", "^%z*\255[\226\227\242\243\250\251]" },
}

---@param bytes string
---@return integer where the sound starts, after an ID3 tag if there is one
local function skip_tag(bytes)
  if not bytes:find("^ID3.......") then
    return 1
  end
  local a, b, c, d = bytes:byte(7, 10)
  return 11 + ((a * 128 + b) * 128 + c) * 128 + d
end

---A name that makes LÖVE choose the right decoder.
---@param bytes string
---@param name string
---@return string
return function(bytes, name)
  local start = skip_tag(bytes)
  for _, format in ipairs(FORMATS) do
    if bytes:find(format[2], start - 1 + (format[3] or 1)) then
      return name .. "." .. format[1]
    end
  end
  return start > 1 and name .. ".mp3" or name
end
