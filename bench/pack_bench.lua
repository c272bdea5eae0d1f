local corpus = require("spec.support.corpus")
local lfs = require("lfs")
local measure = require("bench.measure")
local shell = require("spec.support.shell")
local tmw = require("bench.tmw")

local KEY = ("k"):rep(32)
local PLAIN, ENCRYPTED = shell.build .. "/bench/tmw.pack", shell.build .. "/bench/tmw-locked.pack"

local function manager(path)
  local rm = require("resman").new { log = function() end }
  assert(rm:mount(path, { key = KEY }))
  return rm
end

local workloads = {}

function workloads.write(path)
  local options =
    { sources = { tmw.folder() }, output = path, key = path == ENCRYPTED and KEY or nil }
  assert(require("resman.pack").write(options))
end

function workloads.decode()
  local rm = tmw.manager { threads = 0 }
  for _, name in ipairs(rm:list("**/*.png")) do
    assert(rm:image(name)):release("now")
  end
end

function workloads.blocking(path)
  local rm, held = manager(path), {}
  for i, request in ipairs(tmw.world()) do
    held[i] = assert(rm:sprite(request.name, request.params))
  end
  return { sprites = #held }
end

function workloads.requested(path)
  local level = manager(path):group("world")
  for _, request in ipairs(tmw.world()) do
    level:request("sprite", request.name, request.params)
  end
  assert(level:wait())
end

function workloads.first(path)
  local request = tmw.world()[1]
  return {
    inside = measure.time(function()
      assert(manager(path):sprite(request.name, request.params))
    end),
  }
end

local function run()
  local function process(...)
    return measure.process("pack", ...)
  end
  local decode, write = process("decode"), process("write", PLAIN)
  process("write", ENCRYPTED)
  local plain, first = tmw.plain_loader(), process("first", PLAIN)
  local get, request = process("blocking", PLAIN), process("requested", PLAIN)
  local encrypted = process("requested", ENCRYPTED)
  local size, zip = lfs.attributes(PLAIN, "size"), lfs.attributes(corpus.path("tmw.zip"), "size")
  return {
    { "size, beside the zip", size, zip, unit = "bytes", at_most = 1 },
    { "packing, beside decoding every image", write.seconds, decode.seconds, at_most = 20 },
    { "speed with get", get.seconds, plain.seconds, speed = true, at_least = 6 },
    { "speed with request", request.seconds, plain.seconds, speed = true, at_least = 20 },
    {
      "peak memory with request",
      request.peak_rss,
      plain.peak_rss,
      unit = "bytes",
      at_most = 0.2,
    },
    { "encrypted, beside not", encrypted.seconds, request.seconds, at_most = 1.25 },
    { "mounting and one sprite", first.inside, plain.seconds, at_most = 0.02 },
    { "the same as a whole process", first.seconds, plain.seconds },
  }
end

return {
  title = "the same characters from a pack, beside the plain loader",
  needs_corpus = true,
  workloads = workloads,
  run = run,
}
