local rig = require("spec.backends.rig")

rig.skip_rest_without_back_end()

local FNT = [[
info face="Two letters" size=2 unicode=1
common lineHeight=3 base=2 pages=2
page id=0 file="page 0.png"
page id=1 file="more/page1.png"
char id=97 x=0 y=0 width=1 height=2 xoffset=0 yoffset=0 xadvance=2 page=0
char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=1 page=0
char id=233 x=1 y=0 width=1 height=1 xoffset=0 yoffset=1 xadvance=1 page=1
kerning first=97 second=233 amount=-1
]]

local XML = '<?xml version="1.0"?><font>'
  .. FNT:gsub("=(%-?%d+)", '="%1"'):gsub("[^\n]+", "<%0/>")
  .. "</font>"

local FILES = {
  ["ui.ttf"] = rig.FONT,
  ["fonts/two.fnt"] = FNT,
  ["fonts/page 0.png"] = rig.png("R R"),
  ["fonts/more/page1.png"] = rig.png("BG"),
  ["strip.png"] = rig.png("YRYYGGY YRYYBBY"),
}

describe("a font of outlines #back_end", function()
  it("takes a fractional size as LÖVE does, and keeps its hinting when called", function()
    local _, rm = rig.attach(FILES)
    assert.equal(rm.assets.ui(13):getWidth("Hello"), rm.assets.ui(13.5):getWidth("Hello"))
    local mono = assert(rm:get("ui.ttf", { hinting = "mono" })).value
    assert.equal(rm:get("ui.ttf", { hinting = "mono", size = 9 }).value, mono(9))
    assert.matches("hinting must be normal or", select(2, rm:get("ui.ttf", { hinting = "full" })))
  end)

  it("makes a tab four spaces, and a carriage return nothing", function()
    local gfx, rm, world = rig.attach(FILES)
    local font = rm.assets.ui(8)
    local function seen(text)
      return world:seen(16, 16, function()
        gfx.text(font, text, -font:getWidth("   "), 0)
      end)
    end
    assert.equal(font:getWidth("ab"), font:getWidth("a\rb\r\n"))
    assert.equal(font:getWidth("a    b"), font:getWidth("a\tb"))
    assert.matches("W", seen("\tI"))
    assert.equal(seen("    I\n    H"), seen("\tI\r\n\tH\r"))
  end)
end)

describe("a BMFont file #back_end", function()
  local function seen(gfx, world, font)
    return world:seen(4, 5, function()
      gfx.text(font, "aé\r\n a", 0, 0)
    end)
  end

  for form, bytes in pairs {
    text = FNT,
    ["text from Windows"] = "\239\187\191" .. FNT:gsub("\n", "\r\n"):gsub("more/", "more\\"),
    XML = XML,
  } do
    it("is drawn from its pages, as " .. form, function()
      local gfx, rm, world = rig.attach(FILES)
      world:write("fonts/two.fnt", bytes)
      local font = rm.assets.fonts.two
      assert.same({ 3, 6 }, { font:getHeight(), font:getWidth("\ta") })
      assert.equal("R... RG.. .... .R.. .R..", seen(gfx, world, font))
      assert.equal(font, font(30))
    end)
  end

  it("depends on its pages", function()
    local gfx, rm, world = rig.attach(FILES, { watch = true })
    local font = assert(rm:get("fonts/two.fnt"))
    assert.equal(2, #font:dependencies())
    world:write("fonts/more/page1.png", rig.png("BY"))
    world:advance(5)
    rm:update()
    assert.matches("^R... RY", seen(gfx, world, font))
  end)

  it("fails with the cause", function()
    local _, rm, world = rig.attach(FILES)
    for cause, bytes in pairs {
      ["two.fnt:5: character 97 lies outside"] = FNT:gsub("width=1", "width=-1"),
      ["two.fnt:7: character 233 lies outside"] = FNT:gsub("x=1", "x=2"),
      ["two.fnt:7: there is no page 1"] = FNT:gsub("page id=1", "page id=2"),
      ["two.fnt:2: base must be a number"] = FNT:gsub("base=2", "base=x"),
      ["fonts/gone.png"] = FNT:gsub("page 0", "gone"),
      ["binary form"] = "BMF\3\1",
      ["defines no character"] = "",
    } do
      world:write("fonts/two.fnt", bytes)
      assert.matches(cause, select(2, rm:get("font", "fonts/two.fnt")), 1, true)
    end
  end)

  it("changes no stem and no glob", function()
    local _, rm, world = rig.attach(FILES)
    world:write("fonts/two.png", rig.png("RRR"))
    assert.equal(3, rm.assets.fonts.two:getWidth())
    assert.equal(2, rm.assets.fonts["two.fnt"]:getWidth("a"))
    assert.equal(1, #rm:group():add("fonts/two.*"))
  end)
end)

describe("an image font #back_end", function()
  it("is cut at the colour of its first pixel", function()
    local gfx, rm, world = rig.attach(FILES)
    local font = assert(rm:get("font", "strip.png", { glyphs = "aé", spacing = 1 }))
    assert.same({ 2, 5 }, { font.value:getHeight(), font.value:getWidth("aé") })
    local seen = world:seen(5, 2, function()
      gfx.text(font, "éxa", 0, 0)
    end)
    assert.equal("GG.R. BB.R.", seen)
    assert.matches("glyphs must name", select(2, rm:get("font", "strip.png", { glyphs = "" })))
  end)
end)
