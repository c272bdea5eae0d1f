-- A whole process that loads one PNG, against one that does nothing.
local measure = require("bench.measure")
local shell = require("spec.support.shell")

local ROUNDS, PROCESSES = 5, 20

local ONE_PNG = 'assert(require("resman").new({ "examples/assets" }):image("slime.png"))'

-- One shell starts many, so that its own time hardly counts.
local LOOP = 'for i in $(seq "$1"); do "$2" -e "$3" || exit; done'

--- The interpreter itself: the build's launcher is a shell script, which would count on both sides.
local function interpreter()
  local first = 0
  while arg[first - 1] do
    first = first - 1
  end
  return arg[first]
end

local function seconds_of(code, count)
  local words = { "sh", "-c", LOOP, "sh", count, interpreter(), code, cwd = shell.root }
  return measure.program(words).seconds
end

return {
  title = "require, new and one PNG, against a bare interpreter",
  run = function()
    local shell_alone, bare, ours = math.huge, math.huge, math.huge
    for _ = 1, ROUNDS do
      shell_alone = math.min(shell_alone, seconds_of("", 0))
      bare = math.min(bare, seconds_of("", PROCESSES))
      ours = math.min(ours, seconds_of(ONE_PNG, PROCESSES))
    end
    local function each(seconds)
      return (seconds - shell_alone) / PROCESSES
    end
    return { { "the whole process", each(ours), each(bare), at_most = 10 } }
  end,
}
