-- What can happen in the mix. Each step gets a game and the dice. It throws them the same way
-- whatever the game's state, so that a seed names one list of steps; only the timing differs.
local native = require("spec.native")
local types = require("spec.mix.types")
local world = require("spec.mix.world")

local SLOTS = 8

--- A step is there once for each share that it has of the run.
local steps = {}

local function add(shares, name, run)
  for _ = 1, shares do
    steps[#steps + 1] = { name = name, run = run }
  end
end

add(24, "update", function(game)
  game.rm:update()
end)

add(4, "let the workers run", function(_, dice)
  native.sleep(dice.roll(4) / 4000)
end)

add(12, "request", function(game, dice)
  game:hold(dice.roll(SLOTS), game:request(dice.pick(world.NAMES), dice.roll(3)))
end)

add(3, "get", function(game, dice)
  game:hold(dice.roll(SLOTS), (game.rm:get(dice.pick(world.NAMES))))
end)

add(5, "release", function(game, dice)
  game:hold(dice.roll(SLOTS), nil)
end)

add(2, "stream a level", function(game, dice)
  local level = game.rm:group("level")
  level:release()
  game.rm:group("level"):add(dice.pick({ "*.room", "*.xml", "*.mesh", "1.*" }))
end)

add(3, "use", function(game, dice)
  local handle = game.slots[dice.roll(SLOTS)]
  if handle then
    pcall(types.digest, handle) -- its file may be broken
  end
end)

add(2, "go through a door", function(game, dice)
  local room, slot = game.slots[dice.roll(SLOTS)], dice.roll(SLOTS)
  if room and room.type == "room" and room.state == "loaded" then
    local ok, door = pcall(function()
      return room.value.door:retain()
    end)
    game:hold(slot, ok and door:request() or nil)
  end
end)

add(1, "borrow", function(game, dice)
  local name = dice.roll(2) .. dice.pick({ ".png", ".json", ".room" })
  pcall(function()
    return game.rm.assets[name]
  end)
end)

add(1, "unload or reload", function(game, dice)
  local handle, unloads = game.slots[dice.roll(SLOTS)], dice.roll(2) == 1
  if handle and unloads then
    game.rm:unload(handle)
  elseif handle then
    handle:reload()
  end
end)

add(1, "cancel endless work", function(game, dice)
  local handle = game:request("endless.spin", 0)
  for _ = 1, dice.roll(3) do
    game.rm:update()
  end
  if not game.is_closed then
    handle:release()
  end
end)

add(8, "edit", function(game, dice)
  game.world:save(dice.pick(world.FILES))
end)

add(2, "break a file", function(game, dice)
  game.world:save(dice.pick(world.FILES), true)
end)

add(1, "repair", function(game)
  game.world:repair()
end)

add(2, "add or remove a note", function(game, dice)
  game.world:set_note(dice.roll(3), dice.roll(2) == 1)
end)

add(4, "set mods", function(game, dice)
  local list = {}
  for _, id in ipairs(world.MODS) do
    if dice.roll(4) > 1 then
      table.insert(list, dice.roll(#list + 1), game.world.folder:file(id))
    end
  end
  game.rm:set_mods(list, { watch = true })
end)

add(2, "configure", function(game, dice)
  game.rm:configure({
    budget = dice.pick({ 0, 50000, 500000, math.huge }),
    orphan_ttl = dice.pick({ 0, 0.005, 0.05, 30 }),
    frame_time = dice.pick({ 0, 0.0005, 0.004 }),
    reload = dice.pick({ "background", "background", "background", "blocking" }),
    bad_patch = dice.pick({ "fail", "skip" }),
  })
end)

add(1, "wait a little", function(game)
  game.rm:wait(0.002)
end)

add(1, "collect", function(game)
  collectgarbage("step", 1000)
  game.rm:collect()
end)

return steps
