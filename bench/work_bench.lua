local folder = require("spec.support.folder")
local measure = require("bench.measure")
local native = require("spec.native")
local resman = require("resman")

local FRAME, FRAME_TIME = 1 / 60, 0.004
local MESHES, VERTICES = 12, 20000

--- A mesh in Wavefront's text format, with two triangles for each vertex.
local function mesh_text(seed)
  local random, lines = measure.random(seed), {}
  local function coordinate()
    return random(2000000) / 1000 - 1000
  end
  for i = 1, VERTICES do
    lines[i] = ("v %.3f %.3f %.3f"):format(coordinate(), coordinate(), coordinate())
  end
  for i = VERTICES + 1, 3 * VERTICES do
    lines[i] = ("f %d %d %d"):format(random(VERTICES), random(VERTICES), random(VERTICES))
  end
  return table.concat(lines, "\n")
end

local function parse(text)
  local lists = { v = {}, f = {} }
  for line in text:gmatch("[^\r\n]+") do
    local kind, rest = line:match("^(%a+)%s+(.*)")
    local list = lists[kind]
    for word in rest:gmatch("%S+") do
      list[#list + 1] = tonumber(word)
    end
  end
  return { positions = lists.v, indices = lists.f }
end

local function start(path, threads, is_in_loader)
  local rm = resman.new { path, threads = threads, frame_time = FRAME_TIME }
  rm:register("mesh", {
    extensions = { "obj" },
    load = function(ctx, name)
      local text = ctx:text(name)
      return is_in_loader and parse(text) or ctx:work(parse, text)
    end,
  })
  local level = rm:group()
  return rm, level, level:add("*.obj")
end

local function check(meshes)
  assert(#meshes == MESHES)
  for _, mesh in ipairs(meshes) do
    assert(#mesh.value.positions == 3 * VERTICES and #mesh.value.indices == 6 * VERTICES)
  end
end

local workloads = {}

--- A loading screen. With `threads = 0` all is done by one thread, and so on one core.
function workloads.wait(path, threads, where)
  local rm, _, meshes = start(path, tonumber(threads), where == "loader")
  local loading = measure.time(rm.wait, rm)
  check(meshes)
  return { loading = loading }
end

--- A game that goes on, and asks for a small file once the meshes are under way.
function workloads.stream(path)
  local rm, level, meshes = start(path, 2)
  local frames, longest, small, waited = 0, 0, nil, 0
  while level:progress() < 1 do
    frames = frames + 1
    small = small or frames == 5 and rm:request("small.json")
    waited = waited + (small and small.state == "loading" and 1 or 0)
    local took = measure.time(rm.update, rm)
    longest = math.max(longest, took)
    native.sleep(FRAME - took)
  end
  check(meshes)
  assert(small.value[1] == 1)
  return { longest = longest, waited = waited * FRAME }
end

local function run()
  local files = { ["small.json"] = "[1]" }
  for i = 1, MESHES do
    files[i .. ".obj"] = mesh_text(i)
  end
  local game = folder(files)
  local one = measure.process("work", "wait", game.path, "0").loading
  local two = measure.process("work", "wait", game.path, "2").loading
  local plain = measure.process("work", "wait", game.path, "0", "loader").loading
  local streamed = measure.process("work", "stream", game.path)
  game:remove()
  return {
    { "two workers, speed to one thread", two, one, speed = true, at_least = 1.7 },
    { "one thread, to parsing in the loader", one, plain },
    { "longest update, to frame_time", streamed.longest, FRAME_TIME, at_most = 2 },
    { "a small JSON's wait, to a frame", streamed.waited, FRAME },
  }
end

return { title = "parse text meshes with ctx:work", workloads = workloads, run = run }
