local fails = require("spec.types.image_support").fails
local sprites = require("spec.support.sprites")
local support = require("spec.support")

local function grid(actions, params)
  params = params or {}
  params.width, params.height, params.actions = params.width or 8, params.height or 8, actions
  return params
end

local function load(actions, params, options)
  return sprites.manager({}, options):sprite("sheet.png", grid(actions, params))
end

local function untrimmed(actions, params)
  params = params or {}
  params.trim = false
  return assert(load(actions, params))
end

describe("a grid sprite", function()
  it("takes cells from 1, as numbers, ranges and lists", function()
    for expected, cells in pairs {
      ["1 2 3 4"] = "2-5",
      ["7"] = 8,
      ["0 4 3 2"] = " 1 , 5 - 3",
      ["3 0 1"] = { 4, "1-2" },
    } do
      local steps = untrimmed({ walk = { cells = cells, duration = 0.25 } }):steps("walk")
      assert.equal(expected, sprites.spell(steps))
      assert.equal(0.25, steps[#steps].duration)
    end
  end)

  it("takes cells by place, row by row", function()
    for expected, cells in pairs {
      ["5 6 7"] = { columns = "2-4", rows = 2 },
      ["7 4 3 0"] = { columns = { 4, "1" }, rows = "2-1" },
      ["4 5 6 7"] = { rows = 2 },
      ["2 6"] = { columns = 3 },
      ["0 1 5 7"] = { { columns = "1-2", rows = 1 }, { cells = { columns = 2, rows = 2 } }, 8 },
    } do
      local steps = untrimmed({ walk = { cells = cells, duration = 0.25 } }):steps("walk")
      assert.equal(expected, sprites.spell(steps))
    end
  end)

  it("finds a place in a trimmed sheet too: loose, dyed again, and from a pack", function()
    local packs = require("spec.packs.rig")
    local files = { ["sheet.png"] = sprites.SHEET, ["a.xml"] = packs.sprite_xml("sheet.png") }
    local params = grid { a = { cells = { columns = 3, rows = 2 } } }
    for _, rm in ipairs { support.manager(files), (packs.mount((packs.pack(files)))) } do
      for _, dye in ipairs { "|R:#00ff00", "|R:#0000ff", "" } do
        assert.equal(6 - 4, assert(rm:sprite("sheet.png" .. dye, params)):steps("a")[1].ox)
      end
    end
  end)

  it("names the place that is wrong", function()
    for text, cells in pairs {
      ['cells.columns has "2-5", but the image has 4 columns'] = { columns = "2-5", rows = 1 },
      ['cells[1].rows has "3", but the image has 2 rows'] = { { rows = 3 } },
      ['"x", which is neither a column'] = { columns = "x" },
      ["cells.rows is empty"] = { rows = {} },
      ["did you mean 'rows'?"] = { columns = 1, row = 1 },
      ["has both cells and columns or rows"] = { cells = 1, rows = 1 },
    } do
      fails("invalid", text, load { a = { cells = cells, duration = 1 } })
    end
  end)

  it("takes an origin between pixels, and mirrors about it", function()
    local walk = { right = { cells = 1 }, left = { mirror = "right" } }
    local sprite = assert(load({ walk = walk }, { origin = { 2.5, -0.3 } }))
    local right, left = sprite:steps("walk", "right")[1], sprite:steps("walk", "left")[1]
    assert.same({ -2.5, 2.3, 1.5, 2.3 }, { right.ox, right.oy, left.ox, left.oy })
    local rm = sprites.manager {}
    local canvas = rm:image("canvas", { width = 8, height = 8 })
    canvas:paste(
      rm:sprite("sheet.png", grid(nil, { origin = { 2.4, 0.6 } })):steps("stand")[1],
      4,
      4
    )
    assert.same({ 255, 0, 0, 255 }, { canvas:pixel(2, 5) })
    fails("invalid", 'origin[1] must be a number, not "1"', load(nil, { origin = { "1", 1 } }))
  end)

  it("takes a duration and an offset for each cell", function()
    local cells = { 1, { cells = 2, duration = 3, ox = 1, oy = -2 }, 3 }
    local steps = untrimmed({ a = { cells = cells, duration = { 1, 2, 4 } } }):steps("a")
    assert.same({ 1, 3, 4 }, { steps[1].duration, steps[2].duration, steps[3].duration })
    assert.same({ -3, -10 }, { steps[2].ox, steps[2].oy })
  end)

  it("stands on its origin, by default the bottom centre", function()
    local frame = untrimmed(nil):steps("stand")[1]
    assert.same({ -4, -8, 0 }, { frame.ox, frame.oy, frame.duration })
    frame = untrimmed(nil, { origin = { 1, 3 } }):steps("stand")[1]
    assert.same({ -1, -3 }, { frame.ox, frame.oy })
  end)

  it("leaves out margin and spacing", function()
    local frame = untrimmed({ a = { cells = 2 } }, { margin = 1, spacing = 2 }):steps("a")[1]
    assert.same({ 11, 1 }, { frame.x, frame.y })
  end)

  it("is trimmed by default, and mirrors about the origin", function()
    local sprite = assert(load({
      walk = { right = { cells = "2-3", duration = 0.1 }, left = { mirror = "right" } },
      back = { mirror = "forth", duration = 2 },
      forth = { cells = 7, duration = 1 },
    }, { origin = { 3, 8 } }))
    local right, left = sprite:steps("walk", "right")[1], sprite:steps("walk", "left")[1]
    assert.same({ 1, -2, -6, false }, { right.w, right.ox, right.oy, right.flip_x })
    assert.same({ 1, 1, -6, true, 0.1 }, { left.w, left.ox, left.oy, left.flip_x, left.duration })
    local back = sprite:steps("back")[1]
    assert.same({ -4, true, 2 }, { back.ox, back.flip_x, back.duration })
  end)

  it("loops, holds or goes on, and tells of its end once", function()
    for after, expected in pairs {
      loop = { "once", 0, 0, false },
      hold = { "once", 1, 1, true },
      stand = { "stand", 5, 1, true },
      other = { "other", 6, 1, false },
    } do
      local animator = untrimmed({
        once = { cells = "1-2", duration = 1, after = after },
        stand = { cells = 6, duration = 9 },
        other = { cells = 7, duration = 9 },
      }):animator()
      local ends = 0
      animator:on("end", function(action)
        assert.equal("once", action)
        ends = ends + 1
      end)
      animator:play("once")
      animator:update(1.5)
      assert.same({ 0, false }, { ends, animator.finished })
      animator:update(1)
      animator:update(0.1)
      local cell = sprites.cell(animator:frame())
      assert.same(expected, { animator.action, cell, ends, animator.finished })
    end
  end)

  it("rests in an action that loops when it has no stand", function()
    local die, run = { cells = 1, after = "hold" }, { cells = 2 }
    assert.equal("1", sprites.spell(untrimmed({ die = die, run = run }):steps("stand")))
    assert.equal("2", sprites.spell(untrimmed({ a = run, idle = { cells = 3 } }):steps("stand")))
  end)

  it("is dyed like its image, and warns of a bare palette", function()
    local rm, world = sprites.manager {}
    local frame = assert(rm:sprite("sheet.png|R:#00ff00", grid())):steps("stand")[1]
    assert.same({ 0, 255, 0, 255 }, { frame.image:pixel(frame.x, frame.y) })
    assert.same({}, world.log)
    assert(rm:sprite("sheet.png|#00ff00", grid()))
    assert.truthy(world:logged("#00ff00"))
  end)

  it("names the param that is wrong", function()
    for text, actions in pairs {
      ['actions.a.cells has "0-2", but the image has 8 cells, counted from 1'] = { cells = "0-2" },
      ['actions.a.cells[2] has "9"'] = { cells = { 1, 9 } },
      ['"1..3", which is neither'] = { cells = "1..3" },
      ['"1.5", which is neither'] = { cells = 1.5 },
      ["actions.a.cells is missing"] = {},
      ["actions.a.duration is missing"] = { cells = "1-2" },
      ["duration must be a number, 0 or more, not -1"] = { cells = 1, duration = -1 },
      ["duration has 1 values for 2 cells"] = { cells = "1-2", duration = { 1 } },
      ["unknown key \"cell\"; did you mean 'cells'?"] = { cell = 1 },
      ["did you mean 'left'?"] = { up = { cells = 1 }, lfet = { cells = 1 } },
      ["its duration belongs inside"] = { up = { cells = 1 }, duration = 1 },
      ['after must be "loop", "hold" or one of the actions, not "b"'] = { cells = 1, after = "b" },
      ["actions.a.left.mirror must be"] = { left = { mirror = "left" } },
      ["actions.a.right.cells"] = { left = { mirror = "right" }, right = { cells = 99 } },
      ["both cells and a mirror"] = { cells = 1, mirror = "a" },
      ['actions.a must be a table, not "1-2"'] = "1-2",
    } do
      fails("invalid", text, load { a = actions })
    end
    fails(
      "invalid",
      "sheet.png: the param width is missing",
      sprites.manager({}):sprite("sheet.png")
    )
    fails("invalid", "width must be at least 1, not 0", load(nil, { width = 0 }))
    fails("invalid", "64 x 8 does not fit", load(nil, { width = 64 }))
    fails("invalid", "origin must be two numbers", load(nil, { origin = { x = 1, y = 1 } }))
    local lowest = rawget(math, "mininteger") or -2 ^ 63
    fails("invalid", "origin[1]", load(nil, { origin = { lowest, 1 } }))
    fails("invalid", "did you mean 'origin'?", load(nil, { orgin = {} }))
    fails("not_found", "none.png", sprites.manager({}):sprite("none.png", grid()))
  end)

  it("keeps to limits.steps", function()
    local long = { a = { cells = "1-8,1-8", duration = 1 } }
    fails("limit", "limits.steps", load(long, nil, { limits = { steps = 15 } }))
    assert(load(long, nil, { limits = { steps = 16 } }))
  end)

  it("leaves an image file an image, and sprite XML to C", function()
    local rm = sprites.manager { ["a.xml"] = sprites.xml(sprites.action("a", sprites.frames(0))) }
    assert.equal("image", rm:get("sheet.png").type)
    assert.equal("image", rm.assets.sheet.type)
    assert.is_nil(rm._core.peek_record(assert(rm:sprite("a.xml"))))
  end)

  it("cuts an image format that a script added", function()
    local rm = support.manager { ["a.raw"] = ("\255"):rep(8 * 8 * 4) }
    rm:register("image", {
      extensions = { "raw" },
      load = function(ctx, name)
        return ctx:image(8, 8, ctx:read(name))
      end,
    })
    assert.equal(8, assert(rm:sprite("a.raw", grid())):steps("stand")[1].w)
    assert.equal("image", rm:get("a.raw").type)
  end)

  it("loads in the background, and follows its image", function()
    local rm, world = sprites.manager {}
    local sprite = rm:request("sprite", "sheet.png", grid())
    assert.equal("loading", sprite.state)
    rm:wait()
    assert.equal(1, sprite:steps("stand")[1].w)
    world:write("sheet.png", support.png(8, 8, { 1, 2, 3, 255 }))
    assert(sprite:dependencies()[1]:dependencies()[1]:reload())
    assert.equal(8, sprite:steps("stand")[1].w)
  end)
end)
