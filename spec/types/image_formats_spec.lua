local helpers = require("spec.types.image_support")
local samples = require("spec.support.image_files")
local skip = require("spec.support.skip")
local support = require("spec.support")

local fails = helpers.fails
local bytes, FILES, RGB = samples.bytes, samples.FILES, samples.RGB

local function assert_right(image)
  assert.same({ 2, 2 }, { image:size() })
  assert.equal((RGB .. "\255"):rep(4), image:pixels())
end

for name, whole in pairs(FILES) do
  describe(name, function()
    it("has its pixels", function()
      if name:find("%.tif$") then
        skip.if_self_contained("it has no TIFF")
      end
      local rm = support.manager({ [name] = whole }, { limits = { image_pixels = 4 } })
      assert_right(assert(rm:image(name)))
    end)

    it("obeys the limit", function()
      local rm = support.manager({ [name] = whole }, { limits = { image_pixels = 3 } })
      fails("limit", "2 x 2 is more than limits.image_pixels", rm:image(name))
    end)

    it("is refused when cut off, unless all its pixels are there", function()
      local rm, world = support.manager()
      for length = 1, #whole - 1, math.ceil(#whole / 200) do
        world:write(name, whole:sub(1, length))
        local image, message, code = rm:image(name)
        if image then
          assert_right(image)
          image:release("now")
        else
          fails("invalid", name, image, message, code)
        end
      end
    end)
  end)
end

describe("an image's format", function()
  it("is told by its content, not its name", function()
    local rm = support.manager { ["a.png"] = FILES["a.jpg"], ["a.tga"] = FILES["a.gif"] }
    assert_right(rm:image("a.png"))
    assert_right(rm:image("a.tga"))
  end)

  it("is refused if it is CMYK", function()
    local cmyk = FILES["a.jpg"]:gsub("\2\3\1\17", "\2\4\1\17")
    fails("invalid", "CMYK", support.manager({ ["a.jpg"] = cmyk }):image("a.jpg"))
  end)

  it("may name one colour as transparent", function()
    local gif = FILES["a.gif"]:gsub(",", bytes("21f904 01 0000 00 00") .. ",")
    -- With more than 256 colours, an XPM has no palette.
    local xpm = { '/* XPM */\nchar *a[] = {\n"2 1 257 3",\n"... c None",\n' }
    for i = 1, 256 do
      xpm[i + 1] = ('"%03d c #c86432",\n'):format(i)
    end
    local rm, world =
      support.manager { ["a.gif"] = gif, ["a.xpm"] = table.concat(xpm) .. '"...001"};\n' }
    world:write("b.xpm", (FILES["a.xpm"]:gsub("#c86432", "None")))
    assert.equal(0, select(4, rm:image("a.gif"):pixel(1, 1)))
    assert.equal(0, select(4, rm:image("b.xpm"):pixel(1, 1)))
    assert.equal(0, select(4, rm:image("a.xpm"):pixel(0, 0)))
    assert.same({ 200, 100, 50, 255 }, { rm:image("a.xpm"):pixel(1, 0) })
  end)

  it("may be an interlaced GIF with a palette of its own", function()
    -- One column of three rows, stored as rows 0, 2 and 1, with a clear code before each.
    local gif = "GIF87a"
      .. bytes("0100 0300 000000 2c 00000000 0100 0300 c1 000000 010101 020202 030303")
      .. bytes("02 03 04c514 00 3b")
    local image = support.manager({ ["a.gif"] = gif }):image("a.gif")
    assert.equal(bytes("000000ff 010101ff 020202ff"), image:pixels())
  end)

  it("may have padding between the parts of a JPEG", function()
    local padded = FILES["a.jpg"]:gsub("\255\192", "\255\255%0")
    assert_right(support.manager({ ["a.jpg"] = padded }):image("a.jpg"))
  end)

  it("gives straight alpha from a TIFF", function()
    skip.if_self_contained("it has no TIFF")
    local tiff = bytes([[49492a00 08000000 0800
      0001 0300 01000000 01000000  0101 0300 01000000 01000000  0201 0300 01000000 08000000
      0601 0300 01000000 02000000  1101 0400 01000000 6e000000  1501 0300 01000000 04000000
      1701 0400 01000000 04000000  5201 0300 01000000 02000000  00000000 c86432cc]])
    assert.equal(RGB .. "\204", support.manager({ ["a.tif"] = tiff }):image("a.tif"):pixels())
  end)

  -- Each is little more than a header, so only a check before decoding can answer `limit`.
  for name, header in pairs {
    ["a.bmp"] = bytes("424d 00000000 00000000 36000000 28000000 00800000 0080ffff"),
    ["a.gif"] = "GIF89a" .. bytes("0100 0100 000000 21f9 0400000000 00 2c 00000000 0080 0080"),
    ["a.jpg"] = bytes("ffd8 ffe0 0004 0000 ffc2 0011 08 8000 8000 03"),
    ["a.lbm"] = "FORM\0\0\0\0ILBMBMHD" .. bytes("00000014 8000 8000"),
    ["a.ppm"] = "P6 32768 32768 255\n",
    ["a.svg"] = '<svg width="2048pc" height="32768"/>',
    ["a.tga"] = bytes("000002 0000000000 00000000 0080 0080 1820"),
    ["a.tif"] = bytes(
      "4d4d002a 00000008 0002 0100 0003 00000001 80000000 0101 0004 00000001 00008000"
    ),
    ["a.webp"] = "RIFF\22\0\0\0WEBPVP8X" .. bytes("0a000000 00000000 ff7f00 ff7f00"),
    ["a.xcf"] = "gimp xcf file\0" .. bytes("00008000 00008000"),
    ["a.xv"] = "P7 332\n#END_OF_COMMENTS\n32768 32768 255\n",
  } do
    it("has its size read from the header of " .. name, function()
      fails("limit", "32768 x 32768", support.manager({ [name] = header }):image(name))
    end)
  end
end)

describe("a file that would crash SDL_image", function()
  local lbm, PALETTE = samples.lbm, samples.PALETTE
  local xpm = FILES["a.xpm"]
  local RING_OF_CODES = "2c 00000000 4200 fe00 00 02 6f e210ddb85500"

  for _, case in ipairs {
    { "a colour that it does not define", (xpm:gsub('"oo"}', '"o?"}')) },
    { "a colour that it does not define", (xpm:gsub('"oo",\n', '"oo",') .. '"??",\n') },
    { "a line of its colours is too short", (xpm:gsub("2 2 1 1", "2 2 1 40")) },
    { "its first line does not fit", (xpm:gsub("2 2 1 1", "2 2 2000000000 1")) },
    { "1 to 8 planes", lbm(30, PALETTE) },
    { "1 to 8 planes", lbm(24, PALETTE) },
    { "1 to 8 planes", lbm(24, "CAMG" .. bytes("00000004 00000800")) },
    { "display mode", lbm(1, "CAMG" .. bytes("00000006 00000000 0000")) },
    { "one header", lbm(1, lbm(1, ""):sub(13, 40)) },
    {
      "the GIF is damaged",
      FILES["a.gif"]:sub(1, 19) .. bytes(RING_OF_CODES) .. ("\179"):rep(106),
    },
    { "export it as PNG", "gimp xcf file\0" .. bytes("00000002 00000002") },
  } do
    it("is refused: " .. case[1], function()
      fails("invalid", case[1], support.manager({ ["a.png"] = case[2] }):image("a.png"))
    end)
  end

  it("is not mistaken for a sound LBM, whose padding counts against the limit", function()
    local files = { indexed = lbm(1, PALETTE), direct = lbm(24, "") }
    local rm = support.manager(files, { limits = { image_pixels = 32 } })
    assert.equal((RGB .. "\255"):rep(32), rm:image("indexed"):pixels())
    assert.equal(("\0\0\0\255"):rep(32), rm:image("direct"):pixels())
    rm = support.manager({ a = lbm(1, ""):sub(1, 24) }, { limits = { image_pixels = 31 } })
    fails("limit", "16 x 2", rm:image("a"))
  end)
end)
