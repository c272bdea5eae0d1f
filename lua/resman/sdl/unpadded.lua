-- Some encoders start an MP3 file with zeros, behind which SDL_mixer does not find its format.

---@param bytes string of any sound
---@return string
return function(bytes)
  local start = bytes:byte() == 0 and bytes:find("[^%z]")
  local is_mp3 = start and (bytes:find("^\255[\226-\251]", start) or bytes:find("^ID3", start))
  return is_mp3 and bytes:sub(start --[[@as integer]]) or bytes
end
