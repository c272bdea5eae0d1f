local measure = require("bench.measure")
local shell = require("spec.support.shell")
local tmw = require("bench.tmw")

local workloads = {}

function workloads.blocking()
  local rm, held = tmw.manager(), {}
  for i, request in ipairs(tmw.world()) do
    held[i] = assert(rm:sprite(request.name, request.params))
  end
  return { sprites = #held }
end

local function request_all(rm)
  local level = rm:group("world")
  for _, request in ipairs(tmw.world()) do
    level:request("sprite", request.name, request.params)
  end
  assert(level:wait())
end

function workloads.requested()
  request_all(tmw.manager())
end

--- Stands where a back end would, which is handed each atlas as its sprite finishes loading.
function workloads.expanded()
  local rm, expand, bytes = tmw.manager(), require("bench.pixels").expand, 0
  rm._core.set_uploader(function(record, _, source, width, height)
    if not record.is_uploaded then
      expand(source)
      record.is_uploaded, bytes = true, bytes + width * height * 4
    end
    return 0
  end, {})
  request_all(rm)
  return { bytes = bytes }
end

local function love_loader()
  local words = { "love", shell.root .. "/bench/love_loader", cwd = tmw.folder() }
  for _, file in ipairs(tmw.world_images()) do
    words[#words + 1] = file
  end
  return measure.program(words)
end

local function run()
  local plain = tmw.plain_loader()
  local get, request = measure.process("world", "blocking"), measure.process("world", "requested")
  local figures = {}
  local function add(how, measured, speed, memory)
    table.insert(
      figures,
      { "speed with " .. how, measured.seconds, plain.seconds, speed = true, at_least = speed }
    )
    table.insert(figures, {
      "peak memory with " .. how,
      measured.peak_rss,
      plain.peak_rss,
      unit = "bytes",
      at_most = memory,
    })
  end
  add("get", get, 4.5, 0.2)
  add("request", request, 6.5, 0.2)
  local expanded = measure.process("world", "expanded")
  assert(expanded.bytes > 150e6, "not every atlas was expanded")
  add("request, all expanded to RGBA", expanded, 5.12, 0.5)
  if select(2, shell.run { "love", "--version" }) == 0 then
    add("newImageData in LÖVE", love_loader())
  end
  return figures
end

return {
  title = "load and hold a game's characters, beside the plain loader",
  needs_corpus = true,
  workloads = workloads,
  run = run,
}
