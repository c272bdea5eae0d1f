-- `index`, `seek` and `set_speed`, which animators and compounds share.
local resman = require("resman")
local sprites = require("spec.support.sprites")

local action, frames, xml = sprites.action, sprites.frames, sprites.xml

local WHOLE = { trim = false }

local FILES = {
  ["body.xml"] = xml(
    action("stand", frames(0))
      .. action("walk", frames(1, 2, 3))
      .. action(
        "wave",
        frames(4) .. '<label name="a"/><pause delay="100"/>' .. frames(5) .. "<end/>"
      )
      .. action("dead", frames(6, 7) .. '<pause delay="100"/>')
  ),
  ["hair.xml"] = xml(action("walk", '<frame index="4" delay="10"/>' .. frames(5, 6))),
  ["cape.xml"] = xml(action("walk", '<sequence start="0" end="5" delay="50"/>')),
}

local function compound_of(sprite)
  local compound = resman.compound()
  compound:set("body", sprite)
  return compound
end

local function shown(player)
  return sprites.spell(type(player) == "table" and player:frames() or { player:frame() })
end

for kind, new in pairs {
  ["an animator"] = function(sprite)
    return sprite:animator()
  end,
  ["a compound"] = compound_of,
} do
  describe(kind, function()
    local rm, world, body, player, heard

    before_each(function()
      rm, world = sprites.manager(FILES)
      body = rm:sprite("body.xml", WHOLE)
      player, heard = new(body), {}
      player:play("walk")
      for _, event in ipairs { "loop", "end" } do
        player:on(event, function()
          heard[#heard + 1] = event
        end)
      end
    end)

    it("tells which of the sprite's steps shows, pauses too", function()
      player:play("wave")
      for _, index in ipairs { 1, 3, 4, 1 } do
        assert.equal(index, player.index)
        player:update(0.1)
      end
    end)

    it("seeks the start of a step, unheard", function()
      player:update(0.05)
      player:seek(3)
      player:update(0.09)
      assert.same({ 3, "3", {} }, { player.index, shown(player), heard })
      player:update(0.01)
      assert.same({ 1, "1", { "loop" } }, { player.index, shown(player), heard })
    end)

    it("plays on from a step that takes no time", function()
      player:play("wave")
      player:seek(2)
      assert.same({ 3, "" }, { player.index, shown(player) })
      player:seek(5)
      player:update(0)
      assert.same({ "stand", { "end" } }, { player.action, heard })
    end)

    it("seeks back into an action that has finished, and past its last frame", function()
      player:play("dead")
      player:update(1)
      assert.same({ 2, true }, { player.index, player.finished })
      player:seek(1)
      assert.same({ "6", false }, { shown(player), player.finished })
      player:seek(3)
      player:update(0)
      assert.same({ "7", true, { "end", "end" } }, { shown(player), player.finished, heard })
    end)

    it("refuses a step that is not there, and changes nothing", function()
      player:seek(2)
      for _, index in ipairs { 0, 4, 1.5, "1", 0 / 0 } do
        assert.error_matches(function()
          player:seek(index)
        end, "the index must be")
      end
      assert.equal(2, player.index)
    end)

    it("keeps a speed through actions, and stands still at 0", function()
      player:set_speed(2)
      player:play("dead")
      player:play("walk")
      player:update(0.1)
      assert.equal(3, player.index)
      player:set_speed(0)
      player:update(math.huge)
      assert.same({ 3, {} }, { player.index, heard })
      player:seek(1)
      player:set_speed(0.5)
      player:update(0.3)
      assert.equal(2, player.index)
      for _, speed in ipairs { -1, math.huge, 0 / 0, "1" } do
        assert.error_matches(function()
          player:set_speed(speed)
        end, "the speed must be")
      end
    end)

    it("can be paused on its last step by a listener", function()
      player:on("loop", function()
        player:seek(3)
        player:set_speed(0)
      end)
      player:update(0.55)
      assert.same({ 3, { "loop" } }, { player.index, heard })
    end)

    it("follows a reload, and has no index once released", function()
      player:seek(3)
      world:write("body.xml", xml(action("walk", frames(1, 2))))
      assert(body:reload())
      assert.equal(1, player.index)
      player:release()
      assert.is_nil(player.index)
    end)
  end)
end

describe("a compound's layers", function()
  it("seek the same step or, with another number of them, the same time", function()
    local rm = sprites.manager(FILES)
    local compound = compound_of(rm:sprite("body.xml", WHOLE))
    compound:set("hair", rm:sprite("hair.xml", WHOLE))
    compound:set("cape", rm:sprite("cape.xml", WHOLE))
    compound:play("walk")
    compound:seek(2)
    assert.equal("2 5 2", shown(compound))
  end)

  it("catch up with a seek and a speed when they join", function()
    local rm = sprites.manager(FILES)
    local compound = compound_of(rm:request("sprite", "body.xml", WHOLE))
    compound:play("walk")
    compound:seek(2)
    assert.is_nil(compound.index)
    rm:wait()
    assert.equal("2", shown(compound))
    compound:seek(2)
    compound:set_speed(0.5)
    compound:update(0.2)
    compound:set("cape", rm:sprite("cape.xml", WHOLE))
    assert.equal("3 4", shown(compound))
  end)
end)
