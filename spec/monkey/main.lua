-- Calls the public interface at random. Usage: main.lua FIRST_SEED ROUNDS [--verbose]
--
-- Fails if a round crashes, hangs or leaves wrong counts, or if a message blames a line of resman's
-- own. `--verbose` prints each call before it is made, and in the end how often each succeeded.

-- LuaJIT can spin in a compiled `pairs` loop that a finalizer enters, as the monkey's would be.
if rawget(_G, "jit") then
  require("spec.support.interpret")
end

local cleanup = require("spec.support.cleanup")
local native = require("spec.native")
local round = require("spec.monkey.round")
local world = require("spec.monkey.world")

local SECONDS_FOR_A_ROUND = 60

local first, rounds, is_verbose = tonumber(arg[1]), tonumber(arg[2]), arg[3] == "--verbose"
local report, findings, successes, seed = {}, {}, {}, nil

io.stdout:setvbuf("line")
native.setenv("SDL_VIDEODRIVER", "dummy")
native.setenv("SDL_AUDIODRIVER", "dummy")
cleanup.enter()
local folder = require("spec.support.folder") {}
world.enter(folder)

function report.edit(is_broken)
  world.edit(folder, is_broken)
end

function report.starting(call, arguments, count)
  if is_verbose then
    local shown = {}
    for i = 1, count do
      shown[i] = select(2, pcall(tostring, arguments[i])):sub(1, 50)
    end
    print(("%s(%s)"):format(call, table.concat(shown, ", ")))
  end
end

function report.outcome(call, ok)
  successes[call] = (successes[call] or 0) + (ok and 1 or 0)
end

-- A place in resman's source is how a slip of its own shows, so here it stays in the message.
require("resman.support.own_source").hide = function(text)
  return text
end

function report.message(message, call)
  local text = type(message) == "string" and message:gsub("stack traceback:.*", "") or ""
  local place = text:match("lua/resman/[%w_/]+%.lua:%d+:")
  -- A C function blames its caller, and the monkey may pass `type` as the clock.
  local is_from_type = text:find("bad argument #1 to 'clock' (value expected)", 1, true)
  if place and not findings[place] and not is_from_type then
    findings[place] = true
    print(("seed %d, %s: %s"):format(seed, call, text:sub(1, 300)))
  end
end

--- The collector never rests in odd rounds. In some of them, the last steps have a whole collection
--- for each allocation, which is too slow for more.
function report.pace(steps_left)
  local is_full = seed % 8 == 5 and steps_left < 8
  if rawget(_G, "jit") then
    collectgarbage("setpause", seed % 2 == 1 and 0 or 200)
    collectgarbage("setstepmul", is_full and 0 or 400)
  elseif seed % 2 == 1 then
    collectgarbage("incremental", 100, is_full and 1000 or 100, is_full and 20 or 6)
  elseif seed % 4 == 2 then
    collectgarbage("generational")
  end
end

function report.rest()
  if rawget(_G, "jit") then
    rawget(_G, "jit").flush() -- traces keep old managers alive, and each round would get slower
  else
    collectgarbage("incremental", 200, 100, 13)
  end
  collectgarbage("setpause", 200)
  collectgarbage("setstepmul", 200)
end

for each = first, first + rounds - 1 do
  seed = each
  native.deadline(SECONDS_FOR_A_ROUND, ("seed %d never finished"):format(seed))
  if is_verbose then
    print("seed " .. seed)
  end
  local ok, problem = xpcall(round, debug.traceback, seed, report)
  if not ok then
    findings[seed] = true
    print(("seed %d: %s"):format(seed, tostring(problem)))
  end
end

local total = 0
for call, count in pairs(successes) do
  total = total + count
  if is_verbose then
    print(("%6d %s"):format(count, call))
  end
end
print(("%d calls succeeded"):format(total))
cleanup.leave()
os.exit(next(findings) == nil, true)
