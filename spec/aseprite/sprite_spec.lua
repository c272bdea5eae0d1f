local ase = require("spec.support.aseprite")
local command = require("spec.support.command")
local packs = require("spec.packs.rig")
local rig = require("spec.aseprite.rig")
local support = require("spec.support")

local cel, film, layer, numbers = rig.cel, rig.film, ase.layer, ase.numbers

local function walker(last, ...)
  return ase.file {
    w = 8,
    h = 6,
    speed = 70,
    { ms = 50, layer("a"), cel(0, ".../.R.", { x = 2, y = 1 }), ... },
    { ms = 0, cel(0, "GG") },
    { cel(0, last or "B") },
  }
end

describe("a sprite from Aseprite's own file", function()
  it("has trimmed frames that stand on the bottom centre of the canvas", function()
    local sprite = assert(rig.sprite(walker()))
    assert.same(
      { "sprite", { "stand" }, "R GG B" },
      { sprite.type, sprite:actions(), film(sprite) }
    )
    local steps = sprite:steps("stand")
    assert.same(
      { -1, -4, 0.05, 0.07 },
      { steps[1].ox, steps[1].oy, steps[1].duration, steps[2].duration }
    )
    local whole = assert(rig.sprite(walker(), { trim = false })):steps("stand")[1]
    assert.same(
      { 8, 6, support.frame_crc(steps[1]) },
      { whole.w, whole.h, support.frame_crc(whole) }
    )
  end)

  it("warns of a patch of its image, unless that came by a glob", function()
    for name, warnings in pairs { ["a.aseprite"] = 1, ["*"] = 0 } do
      local rm, world = rig.manager(walker())
      rm:patch(name, function() end, { as = "image" })
      assert(rm:get("a.aseprite|W:#ff0000"))
      assert.equal(warnings, #world.log)
      for _, entry in ipairs(world.log) do
        assert.matches("^a.aseprite: its sprite has no sheet", entry.message)
      end
    end
  end)

  it("plays its tags as an export's", function()
    local tags = { { "a", 0, 2, 1 }, { "b", 0, 2, 2 }, { "c", 0, 2, 3, 2 }, { "d", 1, 2, 0, 2 } }
    local sprite = assert(rig.sprite(walker(nil, ase.tags(tags))))
    assert.same(
      { "B GG R", "B GG R", "R GG B GG", "B GG R GG B", "GG B GG B" },
      { film(sprite), film(sprite, "a"), film(sprite, "b"), film(sprite, "c"), film(sprite, "d") }
    )
    local animator = sprite:animator()
    animator:play("d")
    animator:update(9)
    assert.is_true(animator.finished)
  end)

  it("keeps empty frames, and the pixels of linked ones once", function()
    local link = { ase.cel(0, { link = 0 }) }
    local sprite =
      assert(rig.sprite { w = 2, { layer("a"), cel(0, "RG") }, {}, link, { cel(0, "..") } })
    assert.equal("RG - RG -", film(sprite))
    assert.same({ 2, 1 }, { sprite:steps("stand")[3].image:size() })
    assert.equal("-", film(assert(rig.sprite { {} })))
  end)

  it("packs many frames into a near square", function()
    local file = { w = 30, h = 1 }
    for i = 1, 400 do
      file[i] = { i == 1 and layer("a") or ase.chunk(0x2017), cel(0, ("R"):rep(30)) }
    end
    local width, height = assert(rig.sprite(file)):steps("stand")[1].image:size()
    assert.is_true(math.max(width, height) < 200)
  end)

  it("takes dyes, each with its own frame and layers", function()
    local rm = rig.manager(walker())
    assert.equal("B GG B", film(assert(rm:get("a.aseprite|R:#0000ff"))))
    assert.equal("R KK B", film(assert(rm:get("a.aseprite|G:#000000"))))
    assert.equal("- - -", film(assert(rm:get("a.aseprite|G:#000000", { layers = {} }))))
    assert.equal("K", rig.spell(rm:image("a.aseprite|G:#000000", { frame = 2 }), 0, 0, 1, 1))
    assert.equal("B", rig.spell(rm:image("a.aseprite|G:#000000", { frame = 3 }), 0, 0, 1, 1))
  end)

  it("is a grid over its first frame if it is given cells", function()
    local rm = rig.manager { w = 2, { layer("a"), cel(0, "RG") } }
    local params = { width = 1, height = 1, actions = { stand = { cells = 2 } } }
    assert.equal("G", film(assert(rm:sprite("a.aseprite", params))))
    assert.equal(2, #rm:imageset("a.aseprite", 1, 1))
  end)

  it("has its frames behind a loader that wraps every image", function()
    local rm = rig.manager(walker())
    rm:register("image", {
      load = function(ctx)
        return ctx:next()
      end,
    })
    assert.equal("R GG B", film(assert(rm:get("a.aseprite"))))
    assert.equal("B", rig.spell(rm:image("a.aseprite", { frame = 3 }), 0, 0, 1, 1))
  end)
end)

describe("the meta of Aseprite's own file", function()
  it("has layers, tags, slices and tilesets, each with its user data", function()
    local meta = assert(rig.sprite {
      w = 3,
      h = 2,
      {
        ase.palette { "rgba" },
        ase.user_data("sprite"),
        ase.tileset(0, 1, 1, 1, "rgba"),
        ase.user_data("set"),
        ase.user_data("tile"),
        ase.tags { { "a", 0, 0, 2, 3 }, { "b", 0, 0 } },
        ase.user_data(nil, "\1\2\3\4"),
        ase.user_data("second"),
        layer("g", { group = true, hidden = true }),
        layer("l", { level = 1, mode = 15, opacity = 9 }),
        ase.user_data("layer"),
        ase.slice("panel", 3, { { 0, -1, 2, 3, 4, 1, 1, 1, 2, 5, -6 } }),
        ase.user_data("slice"),
        cel(1, "R", { z = -2 }),
        ase.user_data("cel"),
      },
    }).meta
    local key = {
      frame = 0,
      bounds = { x = -1, y = 2, w = 3, h = 4 },
      center = { x = 1, y = 1, w = 1, h = 2 },
      pivot = { x = 5, y = -6 },
    }
    assert.same({
      data = "sprite",
      size = { w = 3, h = 2 },
      tilesets = { { name = "tiles", data = "set", tiles = { { data = "tile" } } } },
      slices = { { name = "panel", data = "slice", keys = { key } } },
      frameTags = {
        {
          name = "a",
          from = 0,
          to = 0,
          direction = "pingpong",
          ["repeat"] = "3",
          color = "#01020304",
        },
        {
          name = "b",
          from = 0,
          to = 0,
          direction = "forward",
          color = "#000000ff",
          data = "second",
        },
      },
      layers = {
        { name = "g", type = "group", visible = false, opacity = 255, blendMode = "normal" },
        {
          name = "l",
          type = "image",
          group = "g",
          visible = true,
          opacity = 9,
          blendMode = "hsl_luminosity",
          data = "layer",
          cels = { { frame = 0, zIndex = -2, data = "cel" } },
        },
      },
    }, meta)
  end)

  it("has properties of every type, and those of extensions under their names", function()
    local own, expected = { 0 }, { ["maker/tool"] = { on = true } }
    local flag = ase.string("on") .. numbers("21", 1, 1)
    for kind, case in ipairs {
      { false, "\0" },
      { -2, numbers("1", -2) },
      { 254, numbers("1", -2) },
      { -2, numbers("2", -2) },
      { 65534, numbers("2", -2) },
      { -2, numbers("4", -2) },
      { 4294967294, numbers("4", -2) },
      { -2, numbers("8", -2) },
      { 2 ^ 63, numbers("71", 0, 128) },
      { -1.5, numbers("4", -98304) },
      { 1.5, numbers("4", 0x3FC00000) },
      { -2.5, numbers("62", 0, 0xC004) },
      { "text", ase.string("text") },
      { { x = 1, y = -2 }, numbers("44", 1, -2) },
      { { w = 1, h = 2 }, numbers("44", 1, 2) },
      { { x = 1, y = 2, w = 3, h = 4 }, numbers("4444", 1, 2, 3, 4) },
      { { true, { 7, 8 } }, numbers("422124211", 2, 0, 1, 1, 0x11, 2, 3, 7, 8) },
      { { on = true }, numbers("4", 1) .. flag },
      { "30313233-3435-3637-3839-616263646566", "0123456789abcdef" },
    } do
      own[kind + 1] = ase.string("p" .. kind) .. numbers("2", kind) .. case[2]
      expected["p" .. kind] = case[1]
    end
    local names = ase.chunk(0x2008, numbers("48417", 1, 0, 7, 2), ase.string("maker/tool"))
    local file = { { names, ase.user_data(nil, nil, { own, { 7, flag } }) } }
    assert.same(expected, assert(rig.sprite(file)).meta.properties)
  end)
end)

describe("Aseprite's own file", function()
  it("loads in the background #threads", function()
    local rm = rig.manager(walker(), { threads = 2 })
    local sprite, image = rm:request("a.aseprite"), rm:request("image", "a.aseprite", { frame = 2 })
    assert.same({ "loading", "loading" }, { sprite.state, image.state })
    assert(rm:wait())
    assert.same({ "R GG B", "GG" }, { film(sprite), rig.spell(image, 0, 0, 2, 1) })
  end)

  it("reloads, keeps its frames after a cut save, and can be overridden", function()
    local rm, world = rig.manager(walker())
    local sprite = assert(rm:get("a.aseprite"))
    world:write("a.aseprite", walker("KK"))
    assert(sprite:reload())
    assert.equal("R GG KK", film(sprite))
    world:write("a.aseprite", walker():sub(1, -9))
    assert.is_nil(sprite:reload())
    assert.equal("R GG KK", film(sprite))
    assert(rm:mount(support.folder({ ["a.aseprite"] = walker("RB") }).path))
    rm:update()
    assert.equal("R GG RB", film(sprite))
  end)

  it("shows a save while it is watched", function()
    local rm, world = rig.manager(walker(), { watch = true })
    local sprite = assert(rm:get("a.aseprite"))
    world:write("a.aseprite", walker("KK", ase.tags { { "last", 2, 2 } }))
    local deadline = os.time() + 10
    repeat
      rm:update()
    until sprite:actions()[2] or os.time() > deadline
    assert.equal("KK", film(sprite, "last"))
  end)

  it("is packed, as a sprite and as the sheet of another", function()
    local files = { ["a.aseprite"] = walker(), ["b.xml"] = packs.sprite_xml("a.aseprite", 4) }
    local rm = packs.mount((packs.pack(files)))
    assert.equal("R GG B", film(assert(rm:get("a.aseprite"))))
    assert.equal("R -", film(assert(rm:get("b.xml"))))
  end)

  it("is checked by the command", function()
    local folder = support.folder { ["a.ase"] = walker(), ["b.aseprite"] = walker():sub(1, 140) }
    local output, status = command.run(folder, "check", ".")
    assert.matches("^b.aseprite: error: frame 1, byte 128: the file is cut off", output)
    assert.matches("2 resources checked, 1 error, 0 warnings", output)
    assert.equal(1, status)
  end)

  it("leaves its stem to an export beside it, and stays out of globs", function()
    local png = support.png(1, 1, { 0, 0, 0, 0 })
    local rm = support.manager { ["a.png"] = png, ["a.aseprite"] = "broken", ["b.ASE"] = walker() }
    assert.same({ "image", "sprite" }, { rm.assets.a.type, rm.assets.b.type })
    local group = rm:group()
    assert.equal(1, #group:add("*"))
    assert.is_true(group:wait())
  end)

  it("is not taken for another program's .ase", function()
    local rm, folder = support.manager { ["a.ase"] = "ASEF\0\1", ["b.ase"] = "*3DSMAX_ASCIIEXPORT" }
    assert.equal(0, #rm:group():add("*.ase"))
    assert.equal(0, command.json(folder, "check", ".").errors)
  end)

  it("is known by its content as an image, as other formats are under its name", function()
    local png = support.png(1, 1, { 0, 0, 255, 255 })
    local rm = support.manager { ["a.png"] = walker(), ["b.ase"] = png }
    assert.same({ 8, "B" }, { rm:image("a.png"):size(), (rig.spell(rm:image("b.ase"))) })
  end)

  it("is a texture, of any frame", function()
    local files = { ["a.aseprite"] = ase.file { { layer("a"), cel(0, "R") }, { cel(0, "G") } } }
    local _, rm, world = require("spec.backends.rig").attach(files)
    assert.equal("R", world:drawn(1, 1, rm:get("texture", "a.aseprite")))
    assert.equal("G", world:drawn(1, 1, rm:get("texture", "a.aseprite", { frame = 2 })))
  end)
end)
