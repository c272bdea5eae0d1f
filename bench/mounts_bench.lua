local folder = require("spec.support.folder")
local measure = require("bench.measure")
local zip = require("spec.support.zip")

local MODS, FILES, FOLDERS = 200, 5000, 5

local function name_of(i, stem)
  return ("graphics/%d/%s%d.txt"):format(i % FOLDERS, stem, i)
end

local workloads = {}

--- Loads and holds the game's files, through `count` mods that lie above it.
function workloads.load(path, count, suffix, watch)
  local rm, held = require("resman").new { path .. "/game", threads = 0, watch = watch == "on" }, {}
  for i = 1, tonumber(count) do
    assert(rm:mount(("%s/mods/%d%s"):format(path, i, suffix)))
  end
  local load = measure.time(function()
    for i = 1, FILES do
      held[i] = assert(rm:get("text", name_of(i, "game")))
    end
  end)
  assert(rm:stats().live == #held)
  return { load = load }
end

function workloads.list(source, total)
  local rm, names = require("resman").new { source }, nil
  local list = measure.time(function()
    names = rm:list("**/*.txt")
  end)
  assert(#names == tonumber(total))
  return { list = list }
end

local function list_one_folder(total)
  local files = {}
  for i = 1, total do
    files[i .. ".txt"] = ""
  end
  return measure.process("mounts", "list", folder(files).path, total).list
end

--- Each mod has a file of its own in every one of the game's folders.
local function make_files()
  local files = {}
  for i = 1, FILES do
    files["game/" .. name_of(i, "game")] = "text"
  end
  for mod = 1, MODS do
    local own = {}
    for i = 1, FOLDERS do
      own[name_of(i, "mod" .. mod)] = "text"
      files[("mods/%d/%s"):format(mod, name_of(i, "mod" .. mod))] = "text"
    end
    files[("mods/%d.zip"):format(mod)] = zip(own)
  end
  return folder(files).path
end

local function run()
  local path, figures = make_files(), {}
  for _, watch in ipairs { "off", "on" } do
    local alone = measure.process("mounts", "load", path, 0, "", watch).load
    for _, kind in ipairs { { "folders", "" }, { "zips", ".zip" } } do
      local under = measure.process("mounts", "load", path, MODS, kind[2], watch).load
      figures[#figures + 1] = { ("%s, watch %s"):format(kind[1], watch), under, alone, at_most = 3 }
    end
  end
  figures[#figures + 1] = {
    "list: 60,000 files in a folder, to 6,000",
    list_one_folder(60000),
    list_one_folder(6000),
    at_most = 12,
  }
  require("spec.support.cleanup").leave()
  return figures
end

return {
  title = "loading under 200 mounts beside one, and a long list",
  workloads = workloads,
  run = run,
}
