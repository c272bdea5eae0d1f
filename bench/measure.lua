-- Timing, and work done in a process of its own.
local folder = require("spec.support.folder")
local native = require("spec.native")
local shell = require("spec.support.shell")

local measure = { now = native.now }

local TIMEOUT = 1800

--- The smallest of `values` that `fraction` of them do not exceed.
function measure.percentile(values, fraction)
  local sorted = {}
  for i, value in ipairs(values) do
    sorted[i] = value
  end
  table.sort(sorted)
  return sorted[math.max(1, math.ceil(#sorted * fraction))]
end

--- The seconds that `action(...)` takes.
function measure.time(action, ...)
  local start = native.now()
  action(...)
  return native.now() - start
end

--- Runs a program, and returns its `name=number` lines as a table, with the `seconds` that it took.
function measure.program(words)
  words.timeout = TIMEOUT
  local start = native.now()
  local output = shell.check(words)
  local results = { seconds = native.now() - start }
  for name, value in ("\n" .. output):gmatch("\n([%w_]+)=(%S+)") do
    results[name] = tonumber(value)
  end
  return results
end

--- Calls `workloads[workload](...)` of a benchmark in a new process; the arguments arrive as
--- strings. Returns the numbers that it returned, with the process's `seconds` and `peak_rss`.
function measure.process(benchmark, workload, ...)
  return measure.program { shell.lua, "bench/workload.lua", benchmark, workload, ... }
end

--- Starts a workload in another process, and returns a function that stops it. The workload gets a
--- path before the other arguments. It prints a line once it is under way, and works for as long as
--- that path exists.
function measure.beside(benchmark, workload, ...)
  local flag = folder {}
  local pipe = shell.start { shell.lua, "bench/workload.lua", benchmark, workload, flag.path, ... }
  assert(pipe:read("*l") == "started", "the other process did not start")
  return function()
    flag:remove()
    local output = pipe:read("*a")
    pipe:close()
    assert(output:match(" 0\n$"), output)
  end
end

local LOVE_MAIN = [[
function love.errorhandler(message)
  print(debug.traceback(tostring(message)))
  os.exit(1)
end

function love.load()
  require(%q)(%q)
  love.event.quit()
end
]]

--- Makes a LÖVE game of the scratch folder `game`, which calls what the module `name` of this
--- folder returns, with `argument`. Runs it on a display, and returns as `measure.program` does.
function measure.love(game, name, argument)
  -- LÖVE loads the module that was built for LuaJIT, whichever interpreter runs the benchmarks.
  local builds = shell.build:match("^(.*)/")
  local make = { "make", "BUILD=" .. builds, "LUA=luajit", "test-modules" }
  make.cwd, make.timeout = shell.root, 600
  shell.check(make)
  game:write("main.lua", LOVE_MAIN:format("bench." .. name, argument or ""))
  return measure.program {
    shell.on_display,
    builds .. "/luajit/lua",
    "-e",
    'os.exit(os.execute("love .") == 0)',
    cwd = game.path,
    env = { XDG_DATA_HOME = game:file("saved"), ALSOFT_DRIVERS = "null" },
  }
end

--- Returns a function that draws integers from 1 to its argument, the same on both interpreters.
function measure.random(seed)
  return function(highest)
    seed = seed * 48271 % 2147483647
    return seed % highest + 1
  end
end

return measure
