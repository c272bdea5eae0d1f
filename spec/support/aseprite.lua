-- Writes Aseprite files, without the code under test. Frames and layers count from 0, as in a file.
local native = require("spec.native")

local unpack = table.unpack or unpack

local aseprite = {}

--- Little-endian numbers: each digit of `widths` is the bytes of one. Those left out are 0.
function aseprite.numbers(widths, ...)
  local bytes = {}
  for i = 1, #widths do
    local value = select(i, ...) or 0
    for _ = 1, tonumber(widths:sub(i, i)) do
      bytes[#bytes + 1], value = string.char(math.floor(value % 256)), math.floor(value / 256)
    end
  end
  return table.concat(bytes)
end

local numbers = aseprite.numbers

function aseprite.string(text)
  return numbers("2", #text) .. text
end

function aseprite.chunk(kind, ...)
  local data = table.concat { ... }
  return numbers("42", #data + 6, kind) .. data
end

local chunk, text = aseprite.chunk, aseprite.string

--- Options: `hidden`, `background`, `reference`, `group`, `tileset`, `level`, `mode`, `opacity`.
function aseprite.layer(name, o)
  o = o or {}
  local flags = (o.hidden and 0 or 1) + (o.background and 8 or 0) + (o.reference and 64 or 0)
  local kind = o.type or o.group and 1 or o.tileset and 2 or 0
  local head = numbers("2224", flags, kind, o.level)
  local rest = numbers("213", o.mode, o.opacity or 255)
  return chunk(0x2004, head, rest, text(name), o.tileset and numbers("4", o.tileset) or "")
end

--- Options: `x`, `y`, `opacity`, `z`, and one of `link` (a frame), `pixels` (their bytes; with `w`,
--- `h` and perhaps `raw`) and `tiles` (a list; with `w`, `h` and perhaps `bytes` for each).
function aseprite.cel(layer, o)
  local kind = o.type or o.link and 1 or o.tiles and 3 or o.raw and 0 or 2
  local head = numbers("2221225", layer, o.x, o.y, o.opacity or 255, kind, o.z)
  local size = numbers("22", o.w or 1, o.h or 1)
  if o.link then
    return chunk(0x2005, head, numbers("2", o.link))
  elseif o.tiles then
    local bytes = o.bytes or 4
    local top = 2 ^ (8 * bytes - 1)
    local masks = numbers("2444455", 8 * bytes, top / 4 - 1, top, top / 2, top / 4)
    local tiles = numbers(tostring(bytes):rep(#o.tiles), unpack(o.tiles))
    return chunk(0x2005, head, size, masks, native.compress(tiles))
  end
  return chunk(0x2005, head, size, o.raw and o.pixels or native.compress(o.pixels))
end

--- `flags` is by default that of embedded tiles, of which the first is empty.
function aseprite.tileset(id, count, width, height, pixels, flags)
  local head = numbers("44422277", id, flags or 6, count, width, height, 1) .. text("tiles")
  local data = pixels and native.compress(pixels)
  return chunk(0x2023, head, data and numbers("4", #data) .. data or numbers("44"))
end

--- `colors` is a list of RGBA strings, for the entries from `first` on.
function aseprite.palette(colors, first, size)
  first = first or 0
  local head = numbers("4448", size or first + #colors, first, first + #colors - 1)
  return chunk(0x2019, head, "\0\0", table.concat(colors, "\0\0"))
end

--- Each packet is { skip, RGB bytes }.
function aseprite.old_palette(packets, has_six_bits)
  local parts = { numbers("2", #packets) }
  for i, packet in ipairs(packets) do
    parts[i + 1] = numbers("11", packet[1], #packet[2] / 3) .. packet[2]
  end
  return chunk(has_six_bits and 0x11 or 0x04, unpack(parts))
end

--- Each tag is { name, from, to, direction, repeats }.
function aseprite.tags(tags)
  local parts = { numbers("28", #tags) }
  for i, tag in ipairs(tags) do
    parts[i + 1] = numbers("221264", tag[2], tag[3], tag[4], tag[5]) .. text(tag[1])
  end
  return chunk(0x2018, unpack(parts))
end

--- Each key is { frame, x, y, w, h }, and then the numbers of a centre and a pivot.
function aseprite.slice(name, flags, keys)
  local parts = { numbers("444", #keys, flags), text(name) }
  for _, key in ipairs(keys) do
    parts[#parts + 1] = numbers(("4"):rep(#key), unpack(key))
  end
  return chunk(0x2022, unpack(parts))
end

--- Each of `maps` is { key, property... }, and a property is its name, type and value as bytes.
function aseprite.user_data(data, color, maps)
  local parts = {}
  for i, map in ipairs(maps or {}) do
    parts[i] = numbers("44", map[1], #map - 1) .. table.concat(map, "", 2)
  end
  local properties = table.concat(parts)
  local flags = (data and 1 or 0) + (color and 2 or 0) + (maps and 4 or 0)
  properties = maps and numbers("44", #properties + 8, #maps) .. properties or ""
  return chunk(0x2020, numbers("4", flags), data and text(data) or "", color or "", properties)
end

--- `file` is a list of frames, with `w`, `h`, and perhaps `depth`, `flags`, `speed` and
--- `transparent`. A frame is a list of chunks, perhaps with `ms`.
function aseprite.file(file)
  local frames = {}
  for i, frame in ipairs(file) do
    local chunks = table.concat(frame)
    local head = numbers("422224", #chunks + 16, 0xF1FA, #frame, frame.ms or 100, 0, #frame)
    frames[i] = head .. chunks
  end
  local body = table.concat(frames)
  local header = numbers("42222", #body + 128, 0xA5E0, #file, file.w or 1, file.h or 1)
    .. numbers("24281", file.depth or 32, file.flags or 1, file.speed or 100, 0, file.transparent)
  return header .. ("\0"):rep(128 - #header) .. body
end

--- A file with a little of everything that the format has.
function aseprite.sample(depth)
  local function pixels(count)
    return ("\1\200\3\255"):rep(count):sub(1, count * depth / 8)
  end
  local list = text("list") .. numbers("242", 0x11, 2, 0) .. numbers("2124", 1, 1, 6, -5)
  return aseprite.file {
    w = 4,
    h = 3,
    depth = depth,
    flags = 3,
    {
      chunk(0x2008, numbers("48417", 1, 0, 9, 2), text("a/b")),
      aseprite.palette { "\0\0\0\0", "\9\9\9\255", "\1\2\3\4", "\200\0\0\99" },
      aseprite.old_palette { { 1, "abc" } },
      aseprite.user_data("text", "rgba", { { 0, list }, { 9, text("m") .. numbers("24", 0x12) } }),
      aseprite.tileset(0, 2, 2, 2, pixels(8)),
      aseprite.tags { { "idle", 0, 1, 2, 3 } },
      aseprite.user_data("tag"),
      aseprite.layer("back", { background = true }),
      aseprite.layer("group", { group = true, mode = 1, opacity = 200 }),
      aseprite.layer("map", { tileset = 0, level = 1 }),
      aseprite.layer("top", { level = 1, mode = 12 }),
      aseprite.slice("box", 3, { { 0, 0, 0, 2, 2, 1, 1, 1, 1, 0, 1 } }),
      aseprite.cel(0, { w = 4, h = 3, pixels = pixels(12), raw = true }),
      aseprite.cel(2, { w = 2, tiles = { 1, 0xA0000001 } }),
      aseprite.cel(3, { x = -1, w = 3, h = 2, z = -1, pixels = pixels(6) }),
      aseprite.user_data("cel"),
    },
    { aseprite.cel(2, { link = 0, y = 1 }), aseprite.cel(3, { link = 0, opacity = 9 }) },
  }
end

return aseprite
