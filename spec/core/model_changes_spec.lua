-- Random edits, mounts, mods, patches, ids and types under a game that keeps playing.
-- docs/building.md says how to run it for longer, and how to replay a failure.
local play = require("spec.core.model_changes.play")
local script = require("spec.core.model_changes.script")
local support = require("spec.support")

local FIRST_SEED = tonumber(os.getenv("RESMAN_FIRST_SEED")) or 1
local SEEDS = tonumber(os.getenv("RESMAN_SEEDS")) or (support.is_slow and 4 or 12)
local STEPS = tonumber(os.getenv("RESMAN_STEPS")) or 150
local REPLAY = os.getenv("RESMAN_REPLAY")

local function check(title, lines, tally)
  local problem = play.run(lines, tally)
  if problem then
    lines, problem = play.shrink(lines, problem)
    error(("%s: %s\n\n%s\n"):format(title, problem, table.concat(lines, "\n")), 0)
  end
end

local function check_seeds(mode)
  local tally = { compared = 0, in_a_batch = 0 }
  for seed = FIRST_SEED, FIRST_SEED + SEEDS - 1 do
    require("spec.native").deadline(300, ("Seed %d never finished: %s"):format(seed, mode))
    check("seed " .. seed, script(seed, STEPS, mode), tally)
  end
  assert.is_true(tally.compared > 0)
  return tally
end

describe("a manager under random changes", function()
  if REPLAY then
    return it("plays " .. REPLAY, function()
      local lines = {}
      for line in io.lines(REPLAY) do
        lines[#lines + 1] = line:match("%S.*")
      end
      check(REPLAY, lines)
    end)
  end

  for title, threads in pairs { ["without workers"] = 0, ["with workers #threads"] = 3 } do
    it("ends up like a fresh one, with blocking reloads, " .. title, function()
      check_seeds("threads=" .. threads)
    end)

    it("ends up like a fresh one, and shows no mix, in the background, " .. title, function()
      assert.is_true(check_seeds("reload=background threads=" .. threads).in_a_batch > 0)
    end)
  end
end)
