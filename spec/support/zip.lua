-- Writes zip files, with names and fields that no archiver would allow.
local native = require("spec.native")

local STORED, DEFLATED = 0, 8
local VERSION = 20
local MADE_ON_UNIX = 0x300
local FIRST_OF_JANUARY_2020 = 0x5021

local function u16(n)
  return string.char(n % 256, math.floor(n / 256) % 256)
end

local function u32(n)
  return u16(n % 65536) .. u16(math.floor(n / 65536))
end

local function as_list(entries)
  if entries[1] then
    return entries
  end
  local list = {}
  for name, bytes in pairs(entries) do
    list[#list + 1] = { name, bytes }
  end
  table.sort(list, function(a, b)
    return a[1] < b[1]
  end)
  return list
end

--- The bytes of a zip file. `entries` maps names to contents, or is a list of { name, content },
--- each with optional `deflate = true`, and `crc`, `size`, `method`, `flags`, `stored` (its bytes
--- in the file), and the directory's `extras` and Unix `mode` to write as given.
return function(entries)
  local files, directory, offset = {}, {}, 0
  for i, entry in ipairs(as_list(entries)) do
    local name, bytes = entry[1], entry[2] or ""
    -- A zlib stream is a deflate stream between a header and a checksum.
    local data = entry.stored or entry.deflate and native.compress(bytes):sub(3, -5) or bytes
    local fields = table.concat {
      u16(VERSION),
      u16(entry.flags or 0),
      u16(entry.method or entry.deflate and DEFLATED or STORED),
      u16(0),
      u16(FIRST_OF_JANUARY_2020),
      u32(entry.crc or native.crc32(bytes)),
      u32(#data),
      u32(entry.size or #bytes),
      u16(#name),
    }
    local extras = entry.extras or ""
    files[i] = "PK\3\4" .. fields .. u16(0) .. name .. data
    directory[i] = table.concat {
      "PK\1\2",
      u16(VERSION + (entry.mode and MADE_ON_UNIX or 0)),
      fields,
      u16(#extras),
      ("\0"):rep(8),
      u16(entry.mode or 0),
      u32(offset),
      name,
      extras,
    }
    offset = offset + #files[i]
  end
  local listing = table.concat(directory)
  local ending = "PK\5\6" .. u32(0) .. u16(#files):rep(2) .. u32(#listing) .. u32(offset) .. u16(0)
  return table.concat(files) .. listing .. ending
end
