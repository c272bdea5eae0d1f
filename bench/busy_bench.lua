local lfs = require("lfs")
local measure = require("bench.measure")
local native = require("spec.native")
local shell = require("spec.support.shell")
local tmw = require("bench.tmw")

local workloads = {}

--- Keeps one core busy.
function workloads.spin(flag)
  print("started")
  io.stdout:flush()
  while lfs.attributes(flag) do
    local stop = measure.now() + 0.01
    repeat
    until measure.now() >= stop
  end
end

function workloads.get()
  local rm, held, start = tmw.manager(), {}, measure.now()
  for i, request in ipairs(tmw.world()) do
    held[i] = assert(rm:sprite(request.name, request.params))
  end
  assert(#held == 602)
  return { loading = measure.now() - start }
end

--- The game needs the sprites after three frames, by when workers have begun on them.
function workloads.wait()
  local rm, start = tmw.manager(), measure.now()
  local level = rm:group("world")
  for _, request in ipairs(tmw.world()) do
    level:request("sprite", request.name, request.params)
  end
  for _ = 1, 3 do
    rm:update()
    native.sleep(0.012)
  end
  assert(level:wait() and level:progress() == 1)
  return { loading = measure.now() - start }
end

local function run()
  local idle_get, idle_wait = measure.process("busy", "get"), measure.process("busy", "wait")
  local stops = {}
  for core = 1, tonumber(shell.check { "nproc" }) do
    stops[core] = measure.beside("busy", "spin")
  end
  local busy_get, busy_wait = measure.process("busy", "get"), measure.process("busy", "wait")
  for _, stop in ipairs(stops) do
    stop()
  end
  return {
    { "blocking get", busy_get.loading, idle_get.loading, at_most = 3 },
    { "request, then wait", busy_wait.loading, idle_wait.loading, at_most = 3 },
  }
end

return {
  title = "load a game's characters with every core busy, beside idle",
  needs_corpus = true,
  workloads = workloads,
  run = run,
}
