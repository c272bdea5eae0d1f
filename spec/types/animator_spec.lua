local sprites = require("spec.support.sprites")
local support = require("spec.support")

local action, frames, load = sprites.action, sprites.frames, sprites.load

local STAND = action("stand", frames(0, 1))

local function shown(animator)
  return sprites.cell(animator:frame())
end

--- What shows now and after each of `count` updates of 100 ms, with "-" for nothing.
local function film(animator, count)
  local cells = { shown(animator) or "-" }
  for i = 1, count do
    animator:update(0.1)
    cells[i + 1] = shown(animator) or "-"
  end
  return table.concat(cells, " ")
end

--- An animator that has started on `walk`, which has those steps.
local function walking(steps, ...)
  local animator = load(STAND, action("walk", steps), ...):animator { seed = 1 }
  assert.is_true(animator:play("walk"))
  return animator
end

local function record(animator, ...)
  local events = {}
  for _, event in ipairs { ... } do
    animator:on(event, function(data, name)
      events[#events + 1] = name .. ":" .. data
    end)
  end
  return events
end

describe("an animator", function()
  it("starts on stand, facing down, and loops", function()
    local animator = load(action("stand", { up = frames(7), down = frames(0, 1, 2) })):animator()
    assert.same({ "stand", "down" }, { animator.action, animator.direction })
    local events = record(animator, "loop", "end")
    assert.equal("0 1 2 0 1 2 0", film(animator, 6))
    assert.same({ "loop:stand", "loop:stand" }, events)
    assert.is_false(animator.finished)
  end)

  it("carries time over, and is not delayed by rounding", function()
    local animator = walking(frames(2, 3, 4))
    animator:update(0.25)
    assert.equal(4, shown(animator))
    animator:update(0.049)
    assert.equal(4, shown(animator))
    animator:update(0.001)
    for tick = 0, 599 do
      assert.equal(2 + math.floor(tick / 6) % 3, shown(animator))
      animator:update(1 / 60)
    end
  end)

  it("shows nothing in a pause, and holds a step without delay", function()
    local animator = walking(frames(2) .. '<pause delay="100"/><frame index="3"/>' .. frames(4))
    assert.equal("2 - 3 3", film(animator, 3))
    animator:update(math.huge)
    assert.equal(3, shown(animator))
    assert.is_true(animator.finished)
  end)

  it("plays stand after an end, with the time left over", function()
    local animator = walking(frames(2) .. "<end/>" .. frames(3))
    local events = record(animator, "loop", "end")
    animator:update(0.25)
    assert.same({ "stand", 1, true }, { animator.action, shown(animator), animator.finished })
    assert.same({ "end:walk" }, events)
    animator:play("stand")
    assert.same({ 1, false }, { shown(animator), animator.finished })
  end)

  it("starts a stand that ends again", function()
    local animator = load(action("stand", frames(0, 1) .. "<end/>" .. frames(2))):animator()
    local events = record(animator, "end")
    assert.equal("0 1 0 1 0", film(animator, 4))
    assert.equal(2, #events)
    assert.is_false(animator.finished)
  end)

  it("follows jumps and gotos, and skips those that lead nowhere", function()
    local lost = '<jump action="dance"/><goto label="none"/>'
    local animator = walking(
      lost .. frames(2) .. '<jump action="sit"/>',
      action("sit", frames(3) .. '<label name="a"/>' .. frames(4, 5) .. '<goto label="a"/>')
    )
    assert.equal("2 3 4 5 4 5", film(animator, 5))
    assert.equal("sit", animator.action)
  end)

  for _, steps in ipairs {
    frames(2, 3),
    frames(2, 3) .. '<end/><jump action="stand"/>',
    frames(2) .. '<frame index="3"/><end/>',
  } do
    it("holds the last frame of dead, given " .. steps, function()
      local animator = load(STAND, action("dead", steps)):animator()
      local events = record(animator, "loop", "end")
      animator:play("dead")
      assert.is_false(animator.finished)
      assert.equal("2 3 3 3", film(animator, 3))
      animator:play("dead", "left")
      assert.same({ "dead", 3, true }, { animator.action, shown(animator), animator.finished })
      assert.same({ "end:dead" }, events)
      animator:reset()
      assert.same({ 2, false }, { shown(animator), animator.finished })
    end)
  end

  it("loops what only stands in for dead, and a dead that stands in for stand", function()
    local animator = load(STAND):animator()
    animator:play("dead")
    assert.equal("0 1 0", film(animator, 2))
    assert.equal("dead", animator.action)
    assert.equal("2 3 2", film(load(action("dead", frames(2, 3))):animator(), 2))
  end)

  it("goes on with what is playing, and ignores an unknown action", function()
    local animator = walking(frames(2, 3))
    animator:update(0.15)
    assert.is_true(animator:play("walk"))
    assert.is_false(animator:play("dance", "left"))
    assert.same({ "walk", "down", 3 }, { animator.action, animator.direction, shown(animator) })
    animator:reset()
    assert.equal(2, shown(animator))
  end)

  it("keeps its place on turning to as many steps, and restarts otherwise", function()
    local animator = walking { down = frames(2, 3), left = frames(4, 5), up = frames(6, 7, 0) }
    animator:update(0.15)
    animator:face("left")
    assert.same({ "left", 5 }, { animator.direction, shown(animator) })
    animator:update(0.05)
    assert.equal("4 5", film(animator, 1))
    animator:play("walk", "upleft")
    assert.same({ "upleft", 6 }, { animator.direction, shown(animator) })
  end)

  it("follows its hp", function()
    local animator =
      load(STAND, action("stand", frames(2, 3), 50), action("limp", frames(4), 50)):animator()
    animator:update(0.1)
    animator:set_hp(50)
    assert.equal(3, shown(animator))
    assert.is_true(animator:play("limp"))
    animator:set_hp(80)
    assert.same({ "stand", 0 }, { animator.action, shown(animator) })
  end)

  it("takes a step with its chance, the same way for the same seed", function()
    local sprite = load(action("stand", frames(0) .. '<frame index="1" delay="100" rand="25"/>'))
    local long = film(sprite:animator { seed = 7 }, 5000)
    assert.near(1000, select(2, long:gsub("1", "")), 100)
    assert.equal(long, film(sprite:animator { seed = 7.0 }, 5000))
    assert.not_equal(long, film(sprite:animator { seed = 8 }, 5000))
    assert.not_equal(film(sprite:animator(), 200), film(sprite:animator(), 200))
    -- Both interpreters run this line.
    assert.equal("0 0 0 1 0 0 0 0 1 0 0 0 1 0 0 1 0 0 0 1", long:sub(1, 39))
  end)

  describe("does bounded work", function()
    for name, steps in pairs {
      ["a loop"] = frames(2, 3, 4),
      ["a goto"] = '<label name="a"/>' .. frames(2, 3, 4) .. '<goto label="a"/>',
      ["a jump"] = frames(2, 3, 4) .. '<jump action="walk"/>',
    } do
      it("and keeps the phase of " .. name, function()
        local animator = walking(steps)
        animator:update(3e8 + 0.15)
        assert.equal(3, shown(animator))
        animator:update(3600.1)
        assert.equal(4, shown(animator))
        animator:update(1e300)
        animator:update(math.huge)
        assert.truthy(("2 3 4 2 3 4"):find(film(animator, 3), 1, true))
      end)
    end

    it("with chances", function()
      local animator = walking('<frame index="2" delay="1" rand="50"/>')
      animator:update(math.huge)
      assert.equal("2 2", film(animator, 1))
    end)

    for _, steps in ipairs {
      "",
      '<label name="a"/><goto label="a"/>',
      '<label name="a"/><goto label="a" rand="50"/>',
      '<jump action="walk"/>',
      '<frame index="2" delay="100" rand="0"/>',
    } do
      it("when no step takes time: " .. steps, function()
        local animator = walking(steps)
        assert.equal("- - -", film(animator, 2))
        animator:play("stand")
        assert.equal("0 1", film(animator, 1))
      end)
    end

    it("when stand only ends", function()
      local animator = load(action("stand", "<end/>")):animator()
      local events = record(animator, "end")
      assert.equal("- - -", film(animator, 2))
      assert.is_true(#events < 5)
    end)

    it("yet tells of every loop in an ordinary update", function()
      local animator = walking(frames(2, 3))
      local events = record(animator, "loop")
      animator:update(60)
      assert.equal(300, #events)
    end)
  end)

  it("allocates nothing to update and show, even a frame's first time", function()
    local animator = walking(
      frames(2, 3) .. '<jump action="sit"/>',
      action("sit", frames(4) .. '<pause delay="50"/><end/>')
    )
    local heard = 0
    animator:on("end", function()
      heard = heard + 1
    end)
    local garbage = support.garbage(function()
      for _ = 1, 100 do
        animator:update(1 / 60)
        animator:frame()
      end
    end)
    assert.same({ 0, 1, "stand" }, { garbage, heard, animator.action })
  end)

  it("shares its frames with the sprite", function()
    local sprite = load(STAND)
    assert.equal(sprite:steps("stand")[1], sprite:animator():frame())
  end)

  it("raises on misuse", function()
    local sprite = load(STAND)
    local animator = sprite:animator()
    for _, case in ipairs {
      { "dt", animator.update, animator },
      { "dt", animator.update, animator, 0 / 0 },
      { "negative", animator.update, animator, -1 },
      { "an animator", animator.update, 0.1 },
      { "an animator", animator.frame, sprite },
      { "the action", animator.play, animator },
      { "north", animator.face, animator, "north" },
      { "hp", animator.set_hp, animator, "full" },
      { "the listener", animator.on, animator, "end" },
      { "'sed'", sprite.animator, sprite, { sed = 1 } },
      { "the seed", sprite.animator, sprite, { seed = "x" } },
    } do
      assert.error_matches(function()
        case[2](case[3], case[4])
      end, case[1])
    end
    assert.error_matches(function()
      return animator.finshed
    end, "no field 'finshed'")
    assert.error_matches(function()
      return sprite.play
    end, "no field 'play'; a sprite is played by its :animator()", 1, true)
  end)
end)
