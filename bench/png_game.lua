-- The workload of png_bench.lua, in a LÖVE game whose numbered folders each have one kind of PNG.
-- luacheck: std +love
local now = require("spec.native").now

local ROUNDS = 3

--- The best time in which `decode` makes an image of each file. Freeing them is not timed.
local function best_time(names, decode, free)
  local best = math.huge
  for _ = 1, ROUNDS do
    local start, held = now(), {}
    for i, name in ipairs(names) do
      held[i] = decode(name)
    end
    best = math.min(best, now() - start)
    for _, image in ipairs(held) do
      free(image)
    end
  end
  return best
end

return function()
  local rm = require("resman").new { love.filesystem.getSource(), threads = 0 }
  local number = 1
  while love.filesystem.getInfo(tostring(number)) do
    local names = rm:list(number .. "/*.png")
    local ours = best_time(names, function(name)
      return assert(rm:image(name))
    end, function(image)
      image:release("now")
    end)
    local theirs = best_time(names, love.image.newImageData, function(data)
      data:release()
    end)
    print(("ours%d=%.9g\nlove%d=%.9g"):format(number, ours, number, theirs))
    number = number + 1
  end
end
