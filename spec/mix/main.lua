-- A long random mix on real threads and the real clock. Usage: main.lua SEED ROUNDS [--verbose]
--
-- Two games play on the same files. The veteran lives for the whole run, so that whatever it piles
-- up shows. The other is ended at a random moment of each round, whatever it is doing.
-- After each round the files are repaired, and the veteran must come to equal a fresh load.
local Game = require("spec.mix.game")
local cleanup = require("spec.support.cleanup")
local native = require("spec.native")
local steps = require("spec.mix.steps")
local support = require("spec.support")
local world = require("spec.mix.world")

local STEPS_IN_A_ROUND, SECONDS_FOR_A_ROUND = 200, 120
-- The allocator takes some 100 rounds to give each thread its arena, so short runs are not judged.
local ROUNDS_BETWEEN_WEIGHINGS, FEWEST_WEIGHINGS = 4, 100

local seed, rounds, is_verbose = tonumber(arg[1]), tonumber(arg[2]), arg[3] == "--verbose"

-- The same numbers on every interpreter.
local dice, state = {}, seed * 7919 % 2147483646 + 1

function dice.roll(sides)
  state = state * 48271 % 2147483647
  return math.floor(state / 64) % sides + 1
end

function dice.pick(list)
  return list[dice.roll(#list)]
end

-- A place in resman's source is how a slip of its own shows, so here it stays in the message.
require("resman.support.own_source").hide = tostring

local slip

local function report(level, message)
  if is_verbose then
    print(("  %s: %s"):format(level, message))
  end
  slip = slip or message:gsub("stack traceback:.*", ""):find("lua/resman/") and message
end

local function take_step(game, who)
  local step = dice.pick(steps)
  if is_verbose then
    print(who .. ": " .. step.name)
  end
  step.run(game, dice)
end

local ENDINGS = {
  Game.close,
  function(game) -- from a callback
    game:hold(
      0,
      game:request("1.room", 5, function()
        game:close()
      end)
    )
    while not game.is_closed do
      game.rm:update()
    end
  end,
  function(game) -- with work that would never end
    game:hold(0, game:request("endless.spin", 5))
    game.rm:update()
    game:close()
  end,
  function(game) -- by the collector, at some later step
    game.rm, game.slots, game.calls_due = nil, nil, 0
  end,
}

local function play_round(files, veteran)
  local other = Game.new(files, dice.roll(4) - 1, report)
  local last_step, ending = dice.roll(STEPS_IN_A_ROUND), dice.pick(ENDINGS)
  for step = 1, STEPS_IN_A_ROUND do
    take_step(veteran, "the veteran")
    if step < last_step then
      take_step(other, "the other")
    elseif step == last_step then
      ending(other)
      other:check_callbacks()
    end
  end
  files:repair()
  veteran:come_to_rest(world.NAMES, report)
  assert(not slip, slip)
end

--- Compares the last quarter of the samples with the second; the first is for warming up.
local function check_flat(title, samples, slack)
  local quarter, means = math.floor(#samples / 4), { 0, 0, 0, 0 }
  for i = 1, 4 * quarter do
    means[math.ceil(i / quarter)] = means[math.ceil(i / quarter)] + samples[i] / quarter / 1024
  end
  print(
    ("%s by quarter: %.0f, %.0f, %.0f, %.0f KiB"):format(
      title,
      means[1],
      means[2],
      means[3],
      means[4]
    )
  )
  assert(means[4] <= means[2] * slack, title .. " grows")
end

local function play()
  local files, heap, resident = world.new(), {}, {}
  local veteran = Game.new(files, 3, report)
  for round = 1, rounds do
    local title = ("seed %d, round %d"):format(seed, round)
    native.deadline(SECONDS_FOR_A_ROUND, title .. " never finished")
    local ok, problem = xpcall(play_round, debug.traceback, files, veteran)
    assert(ok, ("%s: %s"):format(title, problem))
    if round % ROUNDS_BETWEEN_WEIGHINGS == 0 then
      veteran:empty()
      if jit then
        jit.flush() -- traces keep old managers alive
      end
      support.collect()
      heap[#heap + 1], resident[#heap + 1] = collectgarbage("count") * 1024, native.rss()
    end
  end
  veteran:close()
  if #heap >= FEWEST_WEIGHINGS then
    check_flat("Lua's heap", heap, 1.1)
    -- A sanitizer holds on to what is freed, and finds leaks itself.
    check_flat("resident memory", resident, support.sanitizer and math.huge or 1.2)
  end
  print(("%d rounds came to rest"):format(rounds))
end

io.stdout:setvbuf("line")
cleanup.enter()
local ok, problem = pcall(play)
support.collect()
cleanup.leave()
if not ok then
  print(problem)
end
os.exit(ok, true)
