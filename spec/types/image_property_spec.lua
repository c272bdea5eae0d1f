-- The vector code of decoding, trimming and indexing, held against the same work done one byte at a
-- time, on seeded images of odd widths. Their rows and cells so start at every alignment.
local helpers = require("spec.types.image_support")
local native = require("spec.native")
local support = require("spec.support")

local function generator(seed)
  return function(count)
    seed = seed * 48271 % 2147483647
    return seed % count
  end
end

local function big_endian(number)
  local bytes = ""
  for _ = 1, 4 do
    bytes, number = string.char(number % 256) .. bytes, math.floor(number / 256)
  end
  return bytes
end

local function chunk(kind, data)
  return big_endian(#data) .. kind .. data .. big_endian(native.crc32(kind .. data))
end

describe("a PNG of any kind, with any filters,", function()
  -- The colour type, the depth, and the bits of a pixel.
  for _, kind in ipairs {
    { 0, 1, 1 },
    { 0, 4, 4 },
    { 0, 8, 8 },
    { 0, 16, 16 },
    { 2, 8, 24 },
    { 2, 16, 48 },
    { 3, 2, 2 },
    { 3, 8, 8 },
    { 4, 8, 16 },
    { 4, 16, 32 },
    { 6, 8, 32 },
    { 6, 16, 64 },
  } do
    it(("has the pixels that libpng finds: type %d, depth %d"):format(kind[1], kind[2]), function()
      local random, rm, world = generator(kind[3]), support.manager()
      for round = 1, 12 do
        local width, height = 1 + random(150), round % 4 == 0 and 70 or 1 + random(9)
        local rarity, bytes = round % 3 == 0 and 1 or 90, {}
        for _ = 1, height do
          bytes[#bytes + 1] = string.char(random(5))
          for _ = 1, math.ceil(width * kind[3] / 8) do
            bytes[#bytes + 1] =
              string.char(random(rarity) == 0 and random(2 + 254 * random(2)) or 0)
          end
        end
        local head = "\137PNG\r\n\26\n"
          .. chunk(
            "IHDR",
            big_endian(width) .. big_endian(height) .. string.char(kind[2], kind[1], 0, 0, 0)
          )
          .. (kind[1] == 3 and chunk("PLTE", "abcdefghi") .. chunk("tRNS", "\0\9") or "")
        local function load(name, surplus)
          local data = chunk("IDAT", native.compress(table.concat(bytes) .. surplus))
          world:write(name, head .. data .. chunk("IEND", ""))
          return assert(rm:image(name)):pixels()
        end
        -- Only libpng takes a file with more data than its rows need.
        assert.is_true(load(round .. "-odd.png", "\0") == load(round .. ".png", ""))
      end
    end)
  end
end)

describe("a PNG larger than the inflater's window", function()
  local WIDTH, HEIGHT = 301, 400
  local random, rows = generator(5), {}
  for y = 1, HEIGHT do
    local pattern = helpers.rgba(5, 1, function()
      return random(256), random(256), random(256), random(256)
    end)
    local far = y > 26 and y % 2 == 0 and rows[y - 25] -- nearly as far as a match reaches
    rows[y] = far or pattern:sub(1, 1 + y % 20):rep(WIDTH * 4):sub(1, WIDTH * 4)
  end
  local stream = native.compress("\0" .. table.concat(rows, "\0"))

  local function load(data, ...)
    local head = support.png(1, 1, { 0, 0, 0, 0 }, { claim = { WIDTH, HEIGHT } }):sub(1, 33)
    local rm = support.manager { ["a.png"] = head .. chunk("IDAT", data) .. chunk("IEND", "") }
    return rm:get(... or "image", "a.png", ... and { width = 64, height = 64, trim = true })
  end

  it("is exact with matches at every distance", function()
    assert.is_true(table.concat(rows) == assert(load(stream)):pixels())
  end)

  it("is refused for a wrong checksum at its very end, below its last cell too", function()
    local damaged = stream:sub(1, -2) .. string.char((stream:byte(-1) + 1) % 256)
    helpers.fails("invalid", "damaged", load(damaged))
    helpers.fails("invalid", "damaged", load(damaged, "imageset"))
  end)
end)

describe("a trimmed imageset", function()
  local function visible_box(paint, left, top, grid)
    local x1, y1, x2, y2 = math.huge, math.huge, -1, -1
    for y = 0, grid.height - 1 do
      for x = 0, grid.width - 1 do
        if select(4, paint(left + x, top + y)) > 0 then
          x1, y1, x2, y2 = math.min(x1, x), math.min(y1, y), math.max(x2, x), math.max(y2, y)
        end
      end
    end
    return x2 < 0 and { 0, 0, 0, 0 } or { x1, y1, x2 - x1 + 1, y2 - y1 + 1 }
  end

  it("has each cell's visible box, with its pixels, in any form", function()
    local random, bytes_seen = generator(11), {}
    for round = 1, 12 do
      local grid = { width = 1 + random(70), height = 8 + random(30), trim = true }
      grid.margin, grid.spacing = random(4), random(3)
      local width, height = 150 + random(60), 90 + random(30)
      local colors, rarity = ({ 3, 300, 2 ^ 16 })[round % 3 + 1], round % 4 == 0 and 300 or 2
      local values = {}
      local function paint(x, y)
        local value = values[x + width * y]
        if not value then
          local is_shown = x % 50 < 30 and y > round % 2 * 40 or round % 8 == 1
          value = is_shown and random(rarity) == 0 and 1 + random(colors - 1) or 0
          values[x + width * y] = value
        end
        return value % 256, math.floor(value / 256), y % 2, value > 0 and 1 + value % 255 or 0
      end
      local rm = support.manager { ["a.png"] = support.png(width, height, paint) }
      local set = assert(rm:get("imageset", "a.png", grid))
      local across, down = grid.width + grid.spacing, grid.height + grid.spacing
      local columns = math.floor((width - grid.margin + grid.spacing) / across)
      for i = 1, #set do
        local frame = set:frame(i)
        local left = grid.margin + (i - 1) % columns * across
        local top = grid.margin + math.floor((i - 1) / columns) * down
        assert.same(visible_box(paint, left, top, grid), { frame.ox, frame.oy, frame.w, frame.h })
        local wanted = helpers.rgba(frame.w, frame.h, function(x, y)
          return paint(left + frame.ox + x, top + frame.oy + y)
        end)
        assert.is_true(wanted == frame.image:pixels(frame.x, frame.y, frame.w, frame.h))
      end
      local atlas = set:frame(1).image
      bytes_seen[math.floor(atlas.bytes * 4 / #atlas:pixels())] = true
    end
    assert.is_true(bytes_seen[1] and bytes_seen[2] and bytes_seen[4])
  end)
end)
