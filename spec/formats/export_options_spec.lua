-- What the options of Aseprite's export and of the atlas packers do to a file.
local exports = require("spec.support.exports")
local sprites = require("spec.support.sprites")
local support = require("spec.support")

local fails = require("spec.types.image_support").fails

--- Frames are named by `names`, and each tag is { name, from, to, direction }.
local function load(names, tags, form)
  local frames, entries = exports.cells(#names), {}
  for i, name in ipairs(names) do
    frames[i].name = name:find("^%d+$") and name or name .. ".aseprite"
  end
  for i, tag in ipairs(tags or {}) do
    local format = '{ "name": "%s", "from": %d, "to": %d, "direction": "%s" }'
    entries[i] = format:format(tag[1], tag[2], tag[3], tag[4] or "forward")
  end
  local meta = ('"image": "sheet.png", "frameTags": [%s]'):format(table.concat(entries, ","))
  local rm, world = sprites.manager { ["a.json"] = exports.json(form or "hash", frames, meta) }
  local sprite, message, code = rm:sprite("a.json")
  return sprite, message or world, code
end

local function assert_plays(expected, sprite, world)
  assert(sprite, world)
  for action, cells in pairs(expected) do
    assert.equal(cells, sprites.spell(sprite:steps(action)), action)
  end
  assert.same({}, world.log)
end

describe("an Aseprite export with an Item Filename of its own", function()
  local function load_named(names, last_of_tag, app)
    local frames = exports.cells(#names)
    for i, name in ipairs(names) do
      frames[i].name = name
    end
    local meta = ([["app": "%s", "image": "sheet.png",
      "layers": [{ "name": "Layer 1" }, { "name": "Layer 12" }, { "name": "a" }, { "name": "b" }],
      "frameTags": [{ "name": "a", "from": 0, "to": %d }] ]]):format(
      app or "https://www.aseprite.org/",
      last_of_tag
    )
    local rm, world = sprites.manager { ["a.json"] = exports.json("array", frames, meta) }
    local sprite, message, code = rm:sprite("a.json")
    return sprite, message or world, code
  end

  it("fails if its names are of several layers", function()
    local names = { "Layer 1_0", "Layer 1_1", "Layer 12_0", "Layer 12_1" }
    fails("invalid", '"Layer 1" and "Layer 12"; export it without "Split', load_named(names, 1))
    assert_plays({ a = "0 1" }, load_named({ "a0", "a1", "b0", "b1" }, 1))
    assert_plays({ a = "0 1" }, load_named(names, 1, "another"))
  end)

  it("fails if they skip a frame that a tag needs", function()
    local names = { "h_01.png", "h_02.png", "h_04.png", "h_05.png" }
    fails("invalid", "Ignore Empty", load_named(names, 2))
    assert_plays({ a = "0 1" }, load_named(names, 1))
    assert_plays({ a = "0 1 2" }, load_named(names, 2, "another"))
  end)

  it("warns if a tool has sorted them", function()
    local sprite, world = load_named({ "h_1", "h_10", "h_2" }, 2)
    assert.truthy(sprite and world:logged('"h_2" plays after "h_10"'))
  end)
end)

describe("an Aseprite export", function()
  it("made with Split Tags has each tag's own frames", function()
    local names = { "h #all 0", "h #all 1", "h #all 2", "h #a #b 0", "h #a #b 1", "h #hit 2" }
    local tags = { { "all", 1, 3 }, { "a #b", 2, 3, "reverse" }, { "hit 2", 9, 9 } }
    assert_plays({ all = "0 1 2", ["a #b"] = "4 3", ["hit 2"] = "5" }, load(names, tags))
    assert_plays({ stand = "1" }, load({ "h #b", "h #a" }, { { "a", 0, 0 }, { "b", 1, 1 } }))
    assert_plays({ a = "0 1", b = "2" }, load { "h #a 0", "h #a 1", "h #b" })
    fails("invalid", "Ignore Empty", load({ "h #a 0", "h #b 0" }, { { "a", 0, 1 }, { "b", 2, 2 } }))
  end)

  it("that only has tags in its frames' names loads as it comes", function()
    local tags, plays = { { "all", 1, 3 }, { "a", 2, 2 } }, { all = "1 2 3", a = "2" }
    assert_plays(plays, load({ "h # 0", "h #all 1", "h #a 2", "h #all 3" }, tags))
    assert_plays(plays, load({ "h # 0", "h #all 0", "h #a 0", "h #all 2" }, tags))
    assert_plays(plays, load({ "h 0", "h all 1", "h a 2", "h all 3" }, tags))
    assert_plays(
      { all = "0 1 2", a = "3" },
      load({ "h #all 1", "h #all 2", "h #all 3", "h #a 2" }, tags)
    )
  end)

  it("made of one tag warns of the others", function()
    local sprite, world = load({ "h #b 0", "h #b 1" }, { { "a", 0, 3 }, { "b", 4, 5 } })
    assert.equal("0 1", sprites.spell(sprite:steps("b")))
    assert.truthy(world:logged('the tag "a" has no frames here'))
  end)

  it("made with Split Layers fails, unless it has one layer", function()
    local tags = { { "a", 0, 1 } }
    fails("invalid", "Split Layers", load({ "h (x) 0", "h (x) 1", "h (y) 0", "h (y) 1" }, tags))
    fails("invalid", "Split Layers", load { "h (x) #a 0", "h (y) #a 0" })
    fails("invalid", "Split Layers", load { "h (x)", "h (y)" })
    assert_plays({ a = "0 1" }, load({ "h (x) 0", "h (x) 1" }, tags))
  end)

  it("made with Ignore Empty loads if no action lost a frame", function()
    local tags = { { "a", 1, 2 }, { "b", 4, 4 } }
    assert_plays({ a = "0 1", b = "2" }, load({ "h 1", "h 2", "h 4" }, tags))
    assert_plays({ a = "0 1", b = "2" }, load({ "1", "2", "4", "5", "6" }, tags))
    assert_plays({ a = "0 1" }, load({ "h 1", "h 2", "h 3" }, { tags[1] }))
    fails("invalid", "Ignore Empty", load({ "h 0", "h 2", "h 3", "h 4", "h 5" }, tags))
    fails("invalid", "Ignore Empty", load({ "h 0", "h 1", "h 2", "h 3" }, tags))
    fails("invalid", "Ignore Empty", load { "h 0", "h 2" })
  end)

  it("whose names count from 1 loads as it comes", function()
    assert_plays({ a = "0 1 2" }, load({ "h 1", "h 2", "h 3" }, { { "a", 0, 2 } }))
  end)

  it("of several files counts each one's tags from its own first frame", function()
    local names = { "cat 0", "cat 1", "cat 2", "dog 0", "dog 1" }
    local tags = { { "sit", 0, 0 }, { "purr", 1, 2 }, { "bark", 0, 1 } }
    assert_plays({ sit = "0", purr = "1 2", bark = "3 4" }, load(names, tags))
    assert_plays({ bark = "3 4" }, load(names, { tags[1], { "bark", 3, 4 } }))
    assert.truthy(select(2, load(names, { tags[3] })):logged("which tags are whose"))
  end)

  it("fails if its hash has lost frames of one name", function()
    fails("invalid", 'several named "h ".aseprite"', load { 'h \\"', 'h \\"' })
    assert_plays({ stand = "0 1" }, load({ "h", "h" }, nil, "array"))
  end)

  it("keeps a tag named attack beside attack_stab, as a grid does", function()
    local tags = { { "attack", 0, 1 }, { "attack_stab", 2, 2 } }
    assert_plays({ attack = "0 1", attack_stab = "2" }, load({ "h 0", "h 1", "h 2" }, tags))
    local actions = { attack = { cells = 1 }, attack_stab = { cells = 3 } }
    local params = { width = 8, height = 8, trim = false, actions = actions }
    assert.equal(
      "0",
      sprites.spell(sprites.manager({}):sprite("sheet.png", params):steps("attack"))
    )
  end)

  it("draws frames in their places with Inner Padding and Split Grid", function()
    local function frame(rectangle, kept)
      local json = [[{ "frames": { "f": { "frame": { "x": %d, "y": %d, "w": %d, "h": %d },
        "spriteSourceSize": { "x": %d, "y": 0, "w": 4, "h": 4 }, "sourceSize": { "w": 4, "h": 4 },
        "duration": 1 } }, "meta": { "image": "sheet.png" } }]]
      json = json:format(rectangle[1], rectangle[2], rectangle[3], rectangle[3], kept)
      local rm = sprites.manager { ["a.json"] = json }
      local step, named =
        rm:sprite("a.json"):steps("stand")[1], rm:get("atlas", "a.json"):frame("f")
      return { step.x, step.y, step.w, step.h, step.ox, step.oy, named.x, named.ox }
    end
    assert.same({ 10, 2, 4, 4, -2, -4, 10, 0 }, frame({ 8, 0, 8 }, 0))
    assert.same({ 10, 2, 4, 4, -2, -4, 10, 0 }, frame({ 10, 2, 4 }, 12))
  end)
end)

describe("an atlas", function()
  local function sheet(red)
    return support.png(4, 4, function(x, y)
      return red, x, y, 255
    end)
  end
  local function entry(name, rest)
    local format = '{ "filename": "%s", "frame": { "x": 1, "y": 0, "w": 3, "h": 2 }, %s }'
    return format:format(name, rest or '"rotated": false')
  end
  local function single(image, entries, meta)
    return ('{ "frames": [%s], "meta": { "image": "%s"%s } }'):format(entries, image, meta or "")
  end
  local function manager(files)
    files["ui/1.png"], files["ui/2.png"] = sheet(1), sheet(2)
    return support.manager(files)
  end
  local function corner(atlas, name)
    local frame = assert(atlas:frame(name))
    return { frame.image:pixel(frame.x, frame.y) }
  end

  it("applies a pivot when it is asked to", function()
    local trimmed = [["trimmed": true, "spriteSourceSize": { "x": 1, "y": 2 },
      "sourceSize": { "w": 5, "h": 8 }, "%s": { "x": 0.5, "y": 1 }]]
    local entries =
      { entry("a", trimmed:format("pivot")), entry("b", trimmed:format("anchor")), entry("c") }
    local atlas =
      manager({ ["ui/a.json"] = single("1.png", table.concat(entries, ",")) }):get("ui/a.json")
    local function offset(...)
      return { atlas:frame(...).ox, atlas:frame(...).oy }
    end
    assert.same({ -1.5, -6 }, offset("a", { pivot = true }))
    assert.same({ -1.5, -6 }, offset("b", { pivot = true }))
    assert.same({ { 1, 2 }, { 1, 2 } }, { offset("a"), offset("a", { pivot = false }) })
    assert.same({ 0, 0 }, offset("c", { pivot = true }))
    assert.error_matches(function()
      atlas:frame("a", { pivto = true })
    end, "pivto")
  end)

  it("warns of a pivot that is no point", function()
    local rm, world = manager { ["ui/a.json"] = single("1.png", entry("a", '"pivot": [0.5, 1]')) }
    assert.equal(0, rm:get("ui/a.json"):frame("a", { pivot = true }).ox)
    assert.truthy(world:logged('the pivot of "a" is ignored'))
  end)

  local PHASER = ([[{ "textures": [
    { "image": "1.png", "size": { "w": 4, "h": 4 }, "frames": [%s] },
    { "image": "2.png", "frames": [%s, %s] }], "meta": { "app": "x" } }]]):format(
    entry("a"),
    entry("b"),
    entry("c", '"rotated": true')
  )

  it("has all the textures of Phaser's form", function()
    local rm, world =
      manager { ["ui/a.json"] = PHASER, ["b.json"] = '{ "textures": [{ "frames": 1 }] }' }
    local atlas = assert(rm:get("ui/a.json"))
    assert.same({ "a", "b", "c" }, atlas:names())
    assert.same({ 1, 1, 0, 255 }, corner(atlas, "a"))
    assert.same({ 2, 1, 0, 255 }, corner(atlas, "b"))
    assert.same({ 2, 2, 0, 255 }, corner(atlas, "c"))
    assert.same({ "json", {} }, { rm:get("b.json").type, world.log })
  end)

  it("in Phaser's form still serves a game that read it as JSON", function()
    local rm = manager { ["ui/a.json"] = PHASER, ["lost.json"] = PHASER, ["ui/a.aseprite"] = "" }
    assert.equal("2.png", rm.assets.ui.a.textures[2].image)
    local group = rm:group()
    assert.equal("json", group:add("*.json")[1].type)
    assert.is_true(group:wait())
  end)

  it("has all the files that related_multi_packs lead to, and follows them", function()
    local related = ', "related_multi_packs": [%s]'
    local rm, world = manager {
      ["ui/a.json"] = single("1.png", entry("a"), related:format('"more/b.json"')),
      ["ui/more/b.json"] = single(
        "../2.png",
        entry("b", '"rotated": true'),
        related:format('"../a.json", "c.json"')
      ),
    }
    local atlas = assert(rm:get("ui/a.json"))
    assert.same({ { "a", "b" }, { 2, 2, 0, 255 } }, { atlas:names(), corner(atlas, "b") })
    assert.truthy(world:logged("ui/more/b.json: its multipack has ui/more/c.json too"))
    world:write("ui/more/c.json", single("../1.png", entry("c")))
    assert(atlas:reload())
    assert.same({ "a", "b", "c" }, atlas:names())
  end)

  it("that was scaled has its edges on the nearest pixels", function()
    local scaled = [[{ "filename": "a", "frame": { "x": 0.5, "y": 1.5, "w": 2.25, "h": 3 },
      "spriteSourceSize": { "x": 0.5, "y": 1 }, "sourceSize": { "w": 20.5, "h": 3.5 } }]]
    local json = single("1.png", scaled, ', "size": { "w": 4, "h": 4.5 }')
    local rm, world = manager { ["ui/a.json"] = json }
    local frame = assert(rm:get("ui/a.json")):frame("a")
    assert.same(
      { 1, 1, 2, 3, 0.5, {} },
      { frame.x, frame.y, frame.w, frame.h, frame.ox, world.log }
    )
  end)

  it("warns if its hash has lost frames of one name", function()
    local frames =
      { { name = "a", x = 0, y = 0, w = 1, h = 1 }, { name = "a", x = 1, y = 0, w = 1, h = 1 } }
    local rm, world = sprites.manager { ["a.json"] = exports.json("hash", frames) }
    assert.equal(1, rm:get("a.json"):frame("a").x)
    assert.truthy(world:logged('two frames are named "a"'))
  end)
end)
