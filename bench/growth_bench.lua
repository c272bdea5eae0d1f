local folder = require("spec.support.folder")
local measure = require("bench.measure")
local native = require("spec.native")
local zip = require("spec.support.zip")

local FEW, MANY = 6000, 60000
local PHASES = { "mount", "list", "add", "load", "collect" }

local workloads = {}

--- Mounts a source, lists it, adds each file to a group, loads them in Lua, and frees them all.
function workloads.level(source, total)
  local rm, results, names = require("resman").new { threads = 0 }, {}, nil
  rm:register("thing", {
    extensions = { "thing" },
    load = function(ctx, name)
      return ctx:text(name)
    end,
  })
  local group, before = rm:group(), native.rss()
  results.mount = measure.time(function()
    assert(rm:mount(source) and rm:exists("0/1.thing"))
  end)
  results.list = measure.time(function()
    names = rm:list("**/*.thing")
  end)
  results.add = measure.time(function()
    assert(#group:add("**/*.thing") == #names)
  end)
  results.load = measure.time(function()
    assert(group:wait())
  end)
  results.memory = native.peak_rss() - before
  assert(#names == tonumber(total) and rm:stats().live == #names)
  results.collect = measure.time(function()
    group:release()
    assert(rm:collect() == #names)
  end)
  return results
end

local function make_sources(total)
  local files, scratch = {}, folder {}
  for i = 1, total do
    files[("%d/%d.thing"):format(math.floor(i / 100), i)] = "text " .. i
  end
  local loose, pack = folder(files).path, scratch:file("all.pack")
  assert(require("resman.pack").write { sources = { loose }, output = pack })
  return { folder = loose, zip = scratch:write("all.zip", zip(files)), pack = pack }
end

local function run()
  local small, large, figures = make_sources(FEW), make_sources(MANY), {}
  for _, kind in ipairs { "folder", "zip", "pack" } do
    local few = measure.process("growth", "level", small[kind], FEW)
    local many = measure.process("growth", "level", large[kind], MANY)
    for _, phase in ipairs(PHASES) do
      figures[#figures + 1] = { kind .. ": " .. phase, many[phase], few[phase], at_most = 12 }
    end
    figures[#figures + 1] =
      { kind .. ": peak memory", many.memory, few.memory, unit = "bytes", at_most = 12 }
  end
  require("spec.support.cleanup").leave()
  return figures
end

return { title = "60,000 files beside 6,000", workloads = workloads, run = run }
