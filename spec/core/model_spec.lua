local World = require("spec.core.model.world")
local rules = require("spec.core.model.rules")
local steps = require("spec.core.model.steps")
local support = require("spec.support")

-- For a longer hunt, raise this through the environment.
local SEEDS = tonumber(os.getenv("RESMAN_SEEDS")) or (support.is_slow and 8 or 30)
local STEPS = 300

local WEIGHTS = {
  { "get", 10 },
  { "create", 3 },
  { "request", 8 },
  { "retain", 3 },
  { "use", 5 },
  { "borrow", 3 },
  { "release", 16 },
  { "release_now", 8 },
  { "release_again", 2 },
  { "drop", 1 },
  { "tick", 8 },
  { "update", 12 },
  { "wait", 7 },
  { "budget", 2 },
  { "collect", 3 },
  { "unload", 3 },
  { "destroy", 2 },
  { "join_group", 3 },
  { "release_group", 2 },
  { "edit", 4 },
  { "reload", 6 },
}

local deck = {}
for _, weight in ipairs(WEIGHTS) do
  for _ = 1, weight[2] do
    deck[#deck + 1] = weight[1]
  end
end

local function play(seed, threads)
  local world, history = World.new(support.folder(), seed, threads), {}
  local function take(name)
    history[#history + 1] = name
    rules.check(world, steps[name])
  end
  local ok, problem = pcall(function()
    for _ = 1, STEPS do
      take(world:pick(deck))
    end
    while #world.handles + #world.groups > 0 do
      take(#world.handles > 0 and "release" or "release_group")
    end
    take("wait")
    take("collect")
    rules.expect(next(world.rows) == nil and next(world.alive) == nil, "something is left")
  end)
  world.rm:close()
  if not ok then
    local last = table.concat(history, " ", math.max(1, #history - 11))
    error(("seed %d, step %d (... %s): %s"):format(seed, #history, last, problem), 0)
  end
end

describe("a manager under random steps", function()
  for title, threads in pairs { ["without workers"] = 0, ["with workers #threads"] = 3 } do
    it("keeps the rules " .. title, function()
      for seed = 1, SEEDS do
        play(seed, threads)
      end
    end)
  end
end)
