local folder = require("spec.support.folder")
local measure = require("bench.measure")
local native = require("spec.native")
local zip = require("spec.support.zip")

local MODS, FILES, FOLDERS, REPLACED = 200, 50, 5, 10
local FRAME, FRAME_TIME = 1 / 60, 0.004

local SCRIPT = [[
local mod = ...
mod:patch("list.json", function(list) list[#list + 1] = mod.id end)]]

local workloads = {}

local function name_of(owner, i)
  return ("graphics/%d/%s-%d.txt"):format(i % FOLDERS, owner, i)
end

local function sources(path, kind)
  local list = {}
  for i = 1, MODS do
    list[i] = ("%s/%s/mod%d%s"):format(path, kind, i, kind == "zips" and ".zip" or "")
  end
  return list
end

function workloads.mount(path, kind)
  local rm = require("resman").new { path .. "/game" }
  local list = sources(path, kind)
  local time = measure.time(function()
    for _, source in ipairs(list) do
      assert(rm:mount(source))
    end
  end)
  return { time = time }
end

function workloads.set(path, kind)
  local rm = require("resman").new { path .. "/game" }
  local time = measure.time(rm.set_mods, rm, sources(path, kind))
  assert(#rm:mods() == MODS)
  return { time = time }
end

--- Holds every file, and switches the second mod off and on again, twice.
function workloads.toggle(path)
  local options = { path .. "/game", watch = true, reload = "background", frame_time = FRAME_TIME }
  local rm, all, fewer =
    require("resman").new(options), sources(path, "scripts"), sources(path, "scripts")
  table.remove(fewer, 2)
  rm:set_mods(all)
  local group, list = rm:group("all"), rm:get("list.json")
  group:add("graphics/**/game-*")
  assert(group:wait())
  local text, results = rm:get(name_of("game", 2 * REPLACED)), { longest = 0, call = 0 }
  for turn = 1, 4 do
    local wanted = turn % 2 == 0 and all or fewer
    results.call = math.max(results.call, measure.time(rm.set_mods, rm, wanted))
    for _ = 1, 30 do
      local took = measure.time(rm.update, rm)
      results.longest = math.max(results.longest, took)
      native.sleep(FRAME - took)
    end
    assert(#list.value == #wanted and text.value == (wanted == all and "mod2" or "game"))
  end
  return results
end

--- Each mod has a manifest and needs the first. It replaces some of the game's files, and the rest
--- are its own.
local function make_files()
  local files = { ["game/list.json"] = "[]" }
  for i = 1, MODS * REPLACED do
    files["game/" .. name_of("game", i)] = "game"
  end
  for mod = 1, MODS do
    local id, requires = "mod" .. mod, mod > 1 and '"mod1": ">=1.0 <2"' or ""
    local own = { ["mod.json"] = ('{ "version": "1.0", "requires": { %s } }'):format(requires) }
    for i = 1, FILES do
      own[i <= REPLACED and name_of("game", (mod - 1) * REPLACED + i) or name_of(id, i)] = id
    end
    files[("zips/%s.zip"):format(id)] = zip(own)
    for name, bytes in pairs(own) do
      files[("folders/%s/%s"):format(id, name)] = bytes
      files[("scripts/%s/%s"):format(id, name)] = bytes
    end
    files[("scripts/%s/mod.lua"):format(id)] = SCRIPT
  end
  return folder(files).path
end

local function run()
  local path, figures = make_files(), {}
  for _, kind in ipairs { "folders", "zips", "scripts" } do
    figures[#figures + 1] = {
      "setting 200 " .. (kind == "scripts" and "folders with scripts" or kind),
      measure.process("mods", "set", path, kind).time,
      measure.process("mods", "mount", path, kind).time,
      at_most = kind ~= "scripts" and 3 or nil,
    }
  end
  local toggle = measure.process("mods", "toggle", path)
  figures[#figures + 1] =
    { "toggling one: longest update", toggle.longest, FRAME_TIME, at_most = 2 }
  figures[#figures + 1] = { "toggling one: the call", toggle.call, FRAME_TIME }
  require("spec.support.cleanup").leave()
  return figures
end

return { title = "200 mods of 50 files, set beside mounted", workloads = workloads, run = run }
