local ase = require("spec.support.aseprite")
local rig = require("spec.aseprite.rig")
local support = require("spec.support")

local cel, drawn, layer, RGBA = rig.cel, rig.drawn, ase.layer, rig.RGBA

describe("an Aseprite frame", function()
  it("is the whole canvas, with cels in their places and cut at its edges", function()
    local file = {
      w = 3,
      h = 2,
      { layer("a"), cel(0, "RG/BK", { x = -1, y = -1 }) },
      { cel(0, "RG/BK", { x = 2, raw = true }) },
      { ase.cel(0, { link = 1, x = 1, y = 1 }) },
      { cel(0, "R", { x = 3 }) },
      {},
    }
    assert.equal("K../...", drawn(file))
    for frame, picture in ipairs { "K../...", "..R/..B", ".../.RG", ".../...", ".../..." } do
      assert.equal(picture, drawn(file, { frame = frame }))
    end
    rig.fails("invalid", "has no frame 6; they go from 1 to 5", rig.image(file, { frame = 6 }))
    rig.fails("invalid", "has no frame 0", rig.image(file, { frame = 0 }))
  end)

  it("is one resource with or without frame 1, and other images have no frames", function()
    local rm = rig.manager { { layer("a") } }
    assert.equal(rm:image("a.aseprite"), rm:image("a.aseprite", { frame = 1 }))
    rig.fails("not_found", "gone.aseprite", rm:image("gone.aseprite", { frame = 2 }))
    rig.fails("not_found", "gone.ase", rm:sprite("gone.ase", { layers = "body" }))
    rig.fails("not_found", "gone.ldtk", rm:get("map", "gone.ldtk", { level = "first" }))
    assert.error_matches(function()
      rm:image("a.png", { frame = 1 })
    end, "frame")
  end)

  it(
    "multiplies the opacities of cel and layer, if the header says that layers have one",
    function()
      local frame = { layer("a", { opacity = 128 }), cel(0, "R", { opacity = 128 }) }
      assert.equal("(255,0,0,64)", drawn { frame })
      assert.equal("(255,0,0,128)", drawn { flags = 0, frame })
      frame[1] = layer("a", { opacity = 128, background = true })
      assert.equal("(255,0,0,128)", drawn { frame })
    end
  )

  it("moves a cel by its z-index, past hidden layers too, but not behind the background", function()
    local function top(z, bottom)
      local frame = { layer("a", bottom), layer("b", { hidden = true }), layer("c") }
      frame[4], frame[5] = cel(0, "R", { z = z[1] }), cel(2, "G", { z = z[2] })
      return drawn { frame }
    end
    assert.same({ "G", "G", "R" }, { top { 0, 0 }, top { 1, 0 }, top { 2, 0 } })
    assert.same({ "G", "R", "R" }, { top { 0, -1 }, top { 0, -2 }, top { 1, -1 } })
    assert.equal("G", top({ 0, -9 }, { background = true }))
  end)

  it("blends a group as one layer only if the header says so", function()
    local frame = {
      layer("under"),
      layer("group", { group = true, opacity = 128 }),
      layer("a", { level = 1, mode = 16 }),
      layer("b", { level = 1 }),
      cel(0, "RR"),
      cel(2, "GG"),
      cel(3, ".B"),
    }
    assert.equal("(255,255,0,255)B", drawn { w = 2, frame })
    assert.equal("(127,128,0,255)(127,0,128,255)", drawn { w = 2, flags = 3, frame })
    frame[7] = cel(3, ".B", { z = -9 })
    assert.equal("(127,128,0,255)(127,128,128,255)", drawn { w = 2, flags = 3, frame })
  end)

  it("leaves out reference layers, and layers and chunks of unknown types", function()
    local layers = { layer("a", { reference = true }), layer("b", { type = 7 }) }
    local frame = { layers[1], layers[2], ase.chunk(0x7777, "new"), cel(0, "R"), cel(1, "G") }
    assert.equal(".", drawn { frame })
  end)
end)

describe("the param layers", function()
  local FILE = {
    w = 5,
    {
      layer("body"),
      layer("gear", { group = true, hidden = true }),
      layer("hat", { level = 1 }),
      layer('a "b", {c}', { level = 1, hidden = true }),
      layer("spare", { group = true }),
      layer("hat", { level = 1 }),
      cel(0, "R"),
      cel(2, "G", { x = 1 }),
      cel(3, "B", { x = 2 }),
      cel(5, "K", { x = 3 }),
    },
  }

  it("names layers, groups or paths, and shows them even if they are hidden", function()
    local rm = rig.manager(FILE)
    for _, case in ipairs {
      { "R..K." },
      { "R....", "body" },
      { ".G...", { "gear" } },
      { ".G.K.", { "hat" } },
      { "R..K.", { "spare/hat", "body" } },
      { ".GB..", { "gear", 'a "b", {c}' } },
      { ".....", {} },
    } do
      assert.equal(case[1], rig.spell(assert(rm:image("a.aseprite", { layers = case[2] }))))
    end
    assert.equal("G.K", rig.film(assert(rm:sprite("a.aseprite", { layers = "hat" }))))
  end)

  it("fails for a name that the file lacks, and lists those that it has", function()
    rig.fails(
      "invalid",
      'no layer "at"; it has "body", "gear"',
      rig.sprite(FILE, { layers = "at" })
    )
    rig.fails("invalid", "layers[1] must be a string", rig.sprite(FILE, { layers = { 1 } }))
    rig.fails("invalid", 'unknown key "layer"', rig.sprite(FILE, { layer = "hat" }))
  end)
end)

describe("Aseprite's colours", function()
  local function indexed(options, ...)
    return { w = 4, depth = 8, transparent = 1, { layer("a", options), ... } }
  end
  local PIXELS = ase.cel(0, { w = 4, pixels = "\0\1\2\3" })

  it("may be grey", function()
    local grey = ase.cel(0, { w = 2, pixels = "\9\200\0\255" })
    assert.equal("(9,9,9,200)K", drawn { w = 2, depth = 16, { layer("a"), grey } })
  end)

  it("may be indexed, with one index that is transparent but in the background", function()
    local palette = ase.palette { RGBA.R, RGBA.G, "\1\2\3\4" }
    assert.equal("R.(1,2,3,4).", drawn(indexed(nil, palette, PIXELS)))
    palette = ase.palette { RGBA.R, RGBA.G, RGBA.B, RGBA.K }
    assert.equal("RGBK", drawn(indexed({ background = true }, palette, PIXELS)))
    assert.equal("....", drawn(indexed({ background = true, hidden = true }, palette, PIXELS)))
  end)

  it("come from an old palette, unless there is a new one", function()
    local old = ase.old_palette { { 0, "\255\0\0" }, { 1, "\0\255\0\0\0\255" } }
    assert.equal("R.GB", drawn(indexed(nil, old, PIXELS)))
    local six_bits = ase.old_palette({ { 0, "\63\0\0\0\0\0\32\1\0" } }, true)
    assert.equal("R.(130,4,0,255)K", drawn(indexed(nil, six_bits, PIXELS)))
    assert.equal("B...", drawn(indexed(nil, ase.palette { RGBA.B }, old, PIXELS)))
  end)

  it("change from frame to frame, in linked cels too", function()
    local file = indexed(nil, ase.palette { RGBA.R, RGBA.R, RGBA.R }, PIXELS)
    file[2] = { ase.palette({ RGBA.G }, 2), ase.cel(0, { link = 0 }) }
    assert.equal("R.G.", drawn(file, { frame = 2 }))
    assert.equal("R.R R.G", rig.film(assert(rig.sprite(file))))
  end)
end)

describe("a tilemap layer", function()
  local function tilemap(tiles, options, tileset)
    options = options or {}
    options.tiles, options.w = tiles, #tiles
    tileset = tileset or ase.tileset(5, 2, 2, 2, rig.rgba("../../RG/BK"))
    return { w = 4, h = 2, { tileset, layer("a", { tileset = 5 }), ase.cel(0, options) } }
  end

  it("flips its tiles, whatever their width in bits", function()
    for _, bytes in ipairs { 1, 2, 4 } do
      local diagonal = 2 ^ (8 * bytes - 3)
      for flips, tile in pairs {
        [0] = "RG../BK..",
        "RB../GK..",
        "BK../RG..",
        "GK../RB..",
        "GR../KB..",
        "BR../KG..",
        "KB../GR..",
        "KG../BR..",
      } do
        assert.equal(tile, drawn(tilemap({ 1 + flips * diagonal, 0 }, { bytes = bytes })))
      end
    end
  end)

  it("is cut at the canvas, and draws nothing for a tile that its set lacks", function()
    assert.equal("K..B/....", drawn(tilemap({ 1, 2, 1 }, { x = -1, y = -1 })))
  end)

  it("may have a tile 0, in the first form that tilesets had", function()
    local old = ase.tileset(5, 1, 2, 2, rig.rgba("RG/BK"), 2)
    assert.equal("..RG/..BK", drawn(tilemap({ 0xFFFFFFFF, 0 }, nil, old)))
  end)

  it("fails if its tiles are only in another file", function()
    local linked = ase.tileset(5, 2, 2, 2, nil, 5)
    rig.fails("invalid", "only in another file", rig.image(tilemap({ 1 }, nil, linked)))
  end)
end)

describe("a blend mode", function()
  local function blend(mode, below, above, ...)
    local cels = { ase.cel(0, { pixels = below }), ase.cel(1, { pixels = above }) }
    return drawn { { layer("a"), layer("b", { mode = mode }), cels[1], cels[2], ... } }
  end

  it("follows its formula", function()
    for mode, rgb in pairs {
      [0] = "51,153,255",
      "41,61,0",
      "214,194,255",
      "173,122,0",
      "51,102,0",
      "204,153,255",
      "255,255,0",
      "0,0,0",
      "82,133,255",
      "180,114,0",
      "153,51,255",
      "173,133,255",
      "34,136,238",
      "204,101,0",
      "34,136,238",
      "216,114,12",
      "255,255,255",
      "153,0,0",
      "255,170,0",
    } do
      local got = { blend(mode, "\204\102\0\255", "\51\153\255\255"):gsub("K", "(0,0,0,255)") }
      local want = { rgb:match("(%d+),(%d+),(%d+)") }
      for i, channel in ipairs { got[1]:match("(%d+),(%d+),(%d+),255") } do
        assert.near(
          tonumber(want[i]),
          tonumber(channel),
          mode >= 12 and mode <= 15 and 5 or 0,
          mode
        )
      end
    end
  end)

  it("counts only where there is something below", function()
    assert.equal("G", blend(1, RGBA["."], RGBA.G))
    assert.equal("(0,63,0,255)", blend(1, "\255\0\0\128", RGBA.G))
  end)

  it("tints grey, for saturation, only in a file of the versions that did", function()
    local grey, new, old =
      "\128\128\128\255", ase.palette { RGBA.K }, ase.old_palette { { 0, "abc" } }
    assert.matches("^%((12[78]),%1,%1,255%)$", blend(13, grey, RGBA.R, new))
    assert.equal("(217,89,89,255)", blend(13, grey, RGBA.R, new, old))
  end)
end)

describe("Aseprite's own exports", function()
  support.corpus.it("are equal in every visible pixel and every alpha", function()
    local rm, count = support.manager({}, { support.corpus.path("aseprite.zip") }), 0
    for file, frame, picture in rm:read("expected.tsv"):gmatch("([^\t\n]+)\t(%d+)\t(%S+)") do
      local ours = assert(rm:image(file, { frame = tonumber(frame) }))
      local theirs = assert(rm:image(picture))
      assert.same({ theirs:size() }, { ours:size() }, picture)
      assert.equal(support.image_crc(theirs), support.image_crc(ours), picture)
      count = count + 1
    end
    assert.equal(31, count)
  end)

  support.corpus.it("of a real game have sprites whose frames are their canvases", function()
    local rm = support.manager({}, { support.corpus.path("love-games.zip"), strict = true })
    local names = rm:list("**/*.ase*")
    for _, name in ipairs(names) do
      local sprite = assert(rm:get(name))
      local first = sprite.meta.frameTags[1] or { from = 0 }
      local image = assert(rm:image(name, { frame = first.from + 1 }))
      local w, h = image:size()
      local canvas = { image = image, x = 0, y = 0, w = w, h = h, ox = -math.floor(w / 2), oy = -h }
      assert.equal(support.frame_crc(canvas), support.frame_crc(sprite:steps("stand")[1]), name)
    end
    assert.equal(34, #names)
  end)
end)
