local helpers = require("spec.types.image_support")
local native = require("spec.native")
local support = require("spec.support")

local fails, png = helpers.fails, support.png
local WIDTH, HEIGHT = 11, 9

local function load(bytes, options)
  return support.manager({ ["a.png"] = bytes }, options):image("a.png")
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

describe("an ordinary PNG", function()
  local function file(width, height, rows, before_data)
    local data = native.compress(rows)
    return png(1, 1, { 0, 0, 0, 0 }, { claim = { width, height } }):sub(1, 33)
      .. (before_data or "")
      .. chunk("IDAT", data:sub(1, 7))
      .. chunk("IDAT", "")
      .. chunk("IDAT", data:sub(8))
      .. chunk("IEND", "")
  end

  it("has the pixels that libpng finds, whatever its filters", function()
    local seed = 1
    local function random(count)
      seed = seed * 48271 % 2147483647
      return seed % count
    end
    local leaves_it_to_libpng = chunk("PLTE", "abc") .. chunk("tRNS", "out of place")
    for round = 0, 59 do
      local width, height, rows = 1 + round % 6 * 7, 1 + round % 30, {}
      local rarity = round < 30 and 1 or 40 -- long runs of zeros take a short cut
      for y = 1, height do
        rows[y] = string.char(y == 1 and round % 5 or random(5))
          .. helpers.rgba(width, 1, function()
            if random(rarity) > 0 then
              return 0, 0, 0, 0
            end
            local range = ({ 1, 1, 3, 256 })[random(4) + 1] -- flat parts and near ties too
            return random(range), random(range), random(range), random(range)
          end)
      end
      local expected = assert(load(file(width, height, table.concat(rows), leaves_it_to_libpng)))
      assert.equal(expected:pixels(), load(file(width, height, table.concat(rows))):pixels())
    end
  end)

  it("is refused with an unknown filter or too few rows, and may have too many", function()
    fails("invalid", "damaged", load(file(1, 1, "\5abcd")))
    fails("invalid", "damaged", load(file(1, 2, "\0abcd")))
    assert.equal("abcd", load(file(1, 1, "\0abcd\0efgh")):pixels())
  end)

  it("prints nothing when it is damaged or odd", function()
    local folder = support.folder {
      ["damaged.png"] = file(1, 1, "\5abcd"),
      ["odd.png"] = file(1, 1, "\0abcd\0efgh"),
      ["main.lua"] = [[
        local rm = require("resman").new { ".", log = function() end }
        io.write(select(3, rm:image("damaged.png")), " ", rm:image("odd.png"):pixels())
      ]],
    }
    local shell = support.shell
    assert.equal("invalid abcd", shell.check { shell.lua, "main.lua", cwd = folder.path })
  end)
end)

describe("a PNG", function()
  --- A sample that varies over the image, and its value in 8 bits.
  local function sample(depth, x, y, channel)
    local value = (x * 4099 + y * 12289 + channel * 20011) % 2 ^ depth
    return value, math.floor(depth == 16 and value / 256 or value * 255 / (2 ^ depth - 1))
  end

  local KINDS = {
    grey = { channels = { 1, 1, 1 }, depths = { 1, 2, 4, 8, 16 }, can_have_key = true },
    grey_alpha = { channels = { 1, 1, 1, 2 }, depths = { 8, 16 } },
    rgb = { channels = { 1, 2, 3 }, depths = { 8, 16 }, can_have_key = true },
    rgba = { channels = { 1, 2, 3, 4 }, depths = { 8, 16 } },
  }

  local function check(color, depth, interlace, keyed)
    local channels = KINDS[color].channels
    local function samples(x, y)
      local values = {}
      for channel = 1, channels[#channels] do
        values[channel] = sample(depth, x, y, channel)
      end
      return values
    end
    local key = keyed and samples(3, 2) or nil
    local options = { color = color, depth = depth, interlace = interlace, key = key }
    local image = assert(load(png(WIDTH, HEIGHT, samples, options)))
    assert.same({ WIDTH, HEIGHT }, { image:size() })
    for y = 0, HEIGHT - 1 do
      for x = 0, WIDTH - 1 do
        local is_key = key and table.concat(key, " ") == table.concat(samples(x, y), " ")
        local expected = { 0, 0, 0, is_key and 0 or 255 }
        for i, channel in ipairs(channels) do
          expected[i] = select(2, sample(depth, x, y, channel))
        end
        assert.equal(table.concat(expected, " "), table.concat({ image:pixel(x, y) }, " "))
      end
    end
  end

  for color, kind in pairs(KINDS) do
    for _, depth in ipairs(kind.depths) do
      it(("in %s of %d bits has its pixels, interlaced or not"):format(color, depth), function()
        check(color, depth, false)
        check(color, depth, true)
      end)
      if kind.can_have_key then
        it(("in %s of %d bits keeps its colour key"):format(color, depth), function()
          check(color, depth, false, true)
        end)
      end
    end
  end

  it("compares all 16 bits of each channel with its colour key", function()
    local colors = { { 256, 512, 768 }, { 257, 512, 768 }, { 256, 513, 768 }, { 256, 512, 769 } }
    for _, interlace in ipairs { false, true } do
      local options = { color = "rgb", depth = 16, key = colors[1], interlace = interlace }
      local image = assert(load(png(4, 1, helpers.row_of(colors), options)))
      assert.equal("\1\2\3\0" .. ("\1\2\3\255"):rep(3), image:pixels())
    end
  end)

  local PALETTES = {
    ["no transparency"] = { { 9, 8, 7, 255 }, { 1, 2, 3, 255 } },
    ["a clear twin of an opaque colour"] = { { 9, 8, 7, 255 }, { 9, 8, 7, 0 } },
    ["nothing but clear colours"] = { { 9, 8, 7, 0 }, { 1, 2, 3, 0 } },
    ["partial transparency"] = { { 9, 8, 7, 100 }, { 1, 2, 3, 0 } },
  }
  for what, palette in pairs(PALETTES) do
    it("has the colours of a palette with " .. what, function()
      for _, depth in ipairs { 1, 2, 4, 8 } do
        local options = { color = "palette", depth = depth, palette = palette }
        local image = assert(load(png(3, 1, helpers.row_of { { 1 }, { 0 }, { 1 } }, options)))
        assert.same({ palette[2], palette[1], palette[2] }, helpers.first_row(image))
      end
    end)
  end

  local good = png(2, 1, helpers.row_of { { 1, 2, 3 }, { 4, 5, 6 } }, {
    color = "rgb",
    key = { 4, 5, 6 },
  })

  it("may have metadata, and bytes after its end", function()
    local image = load(good:sub(1, 33) .. chunk("tEXt", "a\0b") .. good:sub(34) .. "more")
    assert.equal("\1\2\3\255\4\5\6\0", image:pixels())
  end)

  it("is a limit when memory runs out #faults", function()
    local count = support.faults.each("allocation", function(attempt)
      local rm = support.manager { ["a.png"] = good }
      local ok, image, message, code = attempt(rm.image, rm, "a.png")
      assert(ok and (image or code == "limit"), message)
      assert.equal("\1\2\3\255\4\5\6\0", (image or rm:image("a.png")):pixels())
      rm:close()
    end)
    assert.is_true(count > 5)
  end)

  it("is refused wherever it is cut off", function()
    local rm, world = support.manager()
    for length = 8, #good - 1 do
      world:write("a.png", good:sub(1, length))
      fails("invalid", "a.png: the PNG is cut off", rm:image("a.png"))
    end
  end)

  it("is refused whichever byte is damaged", function()
    local rm, world = support.manager()
    for at = 1, #good do
      local damaged = string.char((good:byte(at) + 1) % 256)
      world:write("a.png", good:sub(1, at - 1) .. damaged .. good:sub(at + 1))
      fails("invalid", "a.png", rm:image("a.png"))
    end
  end)

  it("is refused, with the cause, after its line endings were converted", function()
    fails("invalid", "line endings", load((good:gsub("\r\n", "\n"))))
  end)

  it("is refused by the size in its header", function()
    local function claiming(width, height)
      return png(1, 1, { 0, 0, 0, 0 }, { claim = { width, height } })
    end
    fails("limit", "16385 x 16384 is more than limits.image_pixels", load(claiming(16385, 16384)))
    fails("limit", "limits.image_pixels", load(claiming(2 ^ 32 - 1, 2 ^ 32 - 1)))
    fails("invalid", "too little data", load(claiming(16384, 16384)))
    fails("invalid", "0 x 4", load(claiming(0, 4)))
  end)
end)
