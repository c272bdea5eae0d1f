-- Image files as some editors write them.
local helpers = require("spec.types.image_support")
local support = require("spec.support")

local bytes = require("spec.support.image_files").bytes

local function load(name, file)
  return support.manager({ [name] = file }):image(name)
end

describe("a GIF's frame", function()
  local function gif(screen, corner)
    return "GIF89a"
      .. bytes(screen .. "800000 ff0000 000000 2c" .. corner .. "0100 0100 00 0202440100 3b")
  end

  it("lies in its place on a transparent screen", function()
    local image = assert(load("a.gif", gif("0300 0200", "0100 0100")))
    assert.equal(("\0"):rep(16) .. "\255\0\0\255\0\0\0\0", image:pixels())
    assert.same({ 3, 2 }, { image:size() })
  end)

  it("widens a screen that is too small for it, within the limit", function()
    assert.same({ 3, 1 }, { assert(load("a.gif", gif("0000 0000", "0200 0000"))):size() })
    helpers.fails("limit", "image_pixels", load("a.gif", gif("ffff ffff", "0000 0000")))
    helpers.fails("limit", "image_pixels", load("a.gif", gif("0100 0100", "ffff ffff")))
  end)
end)

describe("a TGA's palette", function()
  local function alphas(kind, palette, pixels)
    local header = bytes("02 01" .. kind .. "0000 0400 20 00000000 0400 0100 08 28") .. "id"
    local row =
      helpers.first_row(assert(load("a.tga", header .. palette:gsub(".", "bgr%0") .. pixels)))
    assert.equal("rgb", string.char(row[1][1], row[1][2], row[1][3]))
    return { row[1][4], row[2][4], row[3][4], row[4][4] }
  end

  it("keeps its alpha", function()
    assert.same({ 255, 0, 10, 200 }, alphas("01", "\255\0\10\200", "\0\1\2\3"))
    assert.same({ 10, 10, 10, 10 }, alphas("09", "\255\0\10\200", "\131\2"))
  end)

  it("has one bit of alpha in 16, if the header says so", function()
    local function pixels(descriptor)
      local file =
        bytes("00 01 01 0000 0200 10 00000000 0200 0100 08" .. descriptor .. "0000 0080 0001")
      return assert(load("a.tga", file)):pixels()
    end
    assert.equal(bytes("00000000 000000ff"), pixels("21"))
    assert.equal(bytes("000000ff 000000ff"), pixels("20"))
  end)

  it("starts at the index that the header gives", function()
    local file = bytes("00 01 01 fe00 0200 20 00000000 0200 0100 08 28 01020304 05060708 fffe")
    assert.equal(bytes("07060508 03020104"), assert(load("a.tga", file)):pixels())
  end)

  it("is opaque if every alpha was left at zero", function()
    assert.same({ 255, 255, 255, 255 }, alphas("01", "\0\0\0\0", "\0\1\2\3"))
  end)
end)

describe("a PNG's wrong checksum", function()
  local png = support.png(1, 1, { 0 }, { color = "palette", palette = { { 1, 2, 3, 4 } } })

  it("does no harm in a chunk that has no part in the pixels", function()
    local file = png:sub(1, 33) .. "\0\0\0\3iCCPabc\0\0\0\0" .. png:sub(34)
    assert.equal("\1\2\3\4", assert(load("a.png", file)):pixels())
  end)

  it("fails in the transparency, also if its type is what was damaged", function()
    helpers.fails("invalid", "wrong checksum", load("a.png", (png:gsub("tRNS\4", "tRNS\5"))))
    helpers.fails("invalid", "wrong checksum", load("a.png", (png:gsub("tRNS", "tRNT"))))
  end)
end)
