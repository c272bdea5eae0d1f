-- Each workload does something that is hard on a game's frame, and checks that it was done. To run
-- one alone: make run SCRIPT='bench/workload.lua frame dependents'
local folder = require("spec.support.folder")
local lfs = require("lfs")
local measure = require("bench.measure")
local native = require("spec.native")
local png = require("spec.support.png")
local tmw = require("bench.tmw")

local FRAME, FRAME_TIME, MOST_FRAMES = 1 / 60, 0.004, 3600

local workloads = {}

local function options(mount)
  return { mount, watch = true, reload = "background", frame_time = FRAME_TIME }
end

local function manager(mount)
  return require("resman").new(options(mount))
end

--- Updates 60 times a second until `is_done`, whose time counts as part of the frame's. Adds the
--- `longest` frame and the number of `frames` to `results`, and returns that table.
local function play(rm, is_done, results)
  results = results or {}
  for _ = 1, MOST_FRAMES do
    local start = measure.now()
    rm:update()
    local done = is_done()
    local took = measure.now() - start
    results.longest = math.max(results.longest or 0, took)
    results.frames = (results.frames or 0) + 1
    native.sleep(FRAME - took)
    if done then
      return results
    end
  end
  error("the work never ended")
end

--- Plays until `count` resources have reloaded and no more are about to, and then for ten frames
--- more, in which the old data is freed.
local function play_reload(rm, count, results)
  local reloaded, frames_after = 0, 0
  local stop_listening = rm:on("reloaded", function()
    reloaded = reloaded + 1
  end)
  results = play(rm, function()
    local is_over = reloaded >= count and rm:stats().reloading == 0
    frames_after = is_over and frames_after + 1 or 0
    return frames_after > 10
  end, results)
  stop_listening()
  return results
end

local function play_load(rm, group)
  local results = play(rm, function()
    return group:progress() == 1
  end)
  assert(rm:stats().loading == 0 and #group:errors() == 0)
  return results
end

local function versions_of(handles)
  local versions = {}
  for i, handle in ipairs(handles) do
    versions[i] = handle.version
  end
  return versions
end

local function assert_reloaded(handles, versions)
  for i, handle in ipairs(handles) do
    assert(handle.state == "loaded" and handle.version ~= versions[i], handle.id)
  end
end

--- Loads the world into a named group, and returns its sprites.
local function hold_world(rm)
  local world, sprites = rm:group("world"), {}
  for i, request in ipairs(tmw.world()) do
    sprites[i] = world:request("sprite", request.name, request.params)
  end
  assert(world:wait())
  rm:update()
  return sprites
end

--- The images that `handle` is made of, added to `images`, a set by id.
local function add_images(handle, images)
  for _, dependency in ipairs(handle:dependencies()) do
    images[dependency.id] = dependency.type == "image" and dependency or nil
    add_images(dependency, images)
  end
  return images
end

--- For the file of each sheet, the sprites that show it. Also all those that show any.
local function sprites_by_sheet(sprites)
  local by_sheet, all = {}, {}
  for _, sprite in ipairs(sprites) do
    local images = add_images(sprite, {})
    all[#all + 1] = next(images) and sprite
    for _, image in pairs(images) do
      local sheet = image.name:match("^[^|]*")
      by_sheet[sheet] = by_sheet[sheet] or {}
      table.insert(by_sheet[sheet], sprite)
    end
  end
  return by_sheet, all
end

function workloads.mount()
  local rm, copies = tmw.manager(options()), folder {}
  local by_sheet, sprites = sprites_by_sheet(hold_world(rm))
  for sheet in pairs(by_sheet) do
    copies:write(sheet, rm:read(sheet))
  end
  local versions = versions_of(sprites)
  local call = measure.time(rm.mount, rm, copies.path)
  local results = play_reload(rm, #sprites, { call = call })
  assert_reloaded(sprites, versions)
  return results
end

--- The mod replaces the sheet that the most sprites show.
function workloads.mod()
  local rm, mods = tmw.manager(options()), folder {}
  for i = 1, 20 do
    mods:write(("others/mod%d/graphics/sprites/mod%d.txt"):format(i, i), "text")
  end
  assert(#rm:load_mods(mods:file("others")) == 20)
  local sheet, sprites = "", {}
  for name, showing in pairs((sprites_by_sheet(hold_world(rm)))) do
    if #showing > #sprites or #showing == #sprites and name < sheet then
      sheet, sprites = name, showing
    end
  end
  mods:write("toggled/" .. sheet, rm:read(sheet))

  local results, mod = { call = 0 }, nil
  local function toggle()
    if mod then
      mod:unload()
    end
    mod = not mod and assert(rm:load_mod(mods:file("toggled")))
  end
  for _ = 1, 4 do
    local versions = versions_of(sprites)
    results.call = math.max(results.call, measure.time(toggle))
    play_reload(rm, 1, results)
    assert_reloaded(sprites, versions)
  end
  return results
end

function workloads.dependents()
  local game = folder { ["shared.txt"] = "old" }
  local rm, things = manager(game.path), {}
  rm:register("thing", {
    load = function(ctx)
      return ctx:get("text", "shared.txt").value
    end,
  })
  for i = 1, 10000 do
    things[i] = assert(rm:get("thing", "thing" .. i))
  end
  rm:update()
  game:write("shared.txt", "new")
  local results = play_reload(rm, #things)
  for _, thing in ipairs(things) do
    assert(thing.value == "new")
  end
  return results
end

local function write_texts(game, count, text)
  for i = 1, count do
    game:write(i .. ".txt", text .. i)
  end
end

function workloads.rewritten()
  local game = folder {}
  write_texts(game, 2000, "old")
  local rm = manager(game.path)
  local group = rm:group("texts")
  local texts = group:add("*.txt")
  assert(#texts == 2000 and group:wait())
  rm:update()
  write_texts(game, #texts, "new")
  local results = play_reload(rm, #texts)
  for _, text in ipairs(texts) do
    assert(text.value == "new" .. text.name:match("%d+"))
  end
  return results
end

--- The images are noise, so that none can be kept in fewer bytes than its pixels have.
local function stream_beside_heap(megabytes)
  local game, random, world = folder {}, measure.random(1), {}
  local noise = png(512, 512, function()
    return random(255), random(255), random(255), 255
  end)
  for i = 1, megabytes do
    game:write(i .. ".png", noise)
  end
  collectgarbage()
  local rm = manager(game.path)
  while collectgarbage("count") * 1024 < 100e6 do
    world[#world + 1] = { x = #world, y = #world, name = "entity " .. #world }
  end
  local level = rm:group("level")
  local call = measure.time(level.add, level, "*.png")
  local results = play_load(rm, level)
  assert(rm:stats().bytes >= megabytes * 2 ^ 20 and #world > 0)
  results.call = call
  return results
end

function workloads.heap()
  return stream_beside_heap(68)
end

--- This is more than the heap, so resman takes the collector through a cycle.
function workloads.cycle()
  return stream_beside_heap(300)
end

--- The other program of `filling`: it makes a file every millisecond.
function workloads.fill(flag, path)
  local count = 0
  print("started")
  io.stdout:flush()
  while lfs.attributes(flag) do
    count = count + 1
    assert(io.open(("%s/new%d.dat"):format(path, count), "w")):close()
    native.sleep(0.001)
  end
end

function workloads.filling()
  local game, texts = folder {}, {}
  write_texts(game, 5000, "text")
  local rm = manager(game.path)
  local level = rm:group("level")
  local stop_filling = measure.beside("frame", "fill", game.path)
  for i = 1, 5000 do
    texts[i] = level:request("text", i .. ".txt")
  end
  local results = play_load(rm, level)
  stop_filling()
  assert(rm:exists("new20.dat"))
  for i, text in ipairs(texts) do
    assert(text.value == "text" .. i)
  end
  return results
end

--- Every tenth request has a callback.
function workloads.group()
  local rm, loads, callbacks = manager(), 0, 0
  rm:register("thing", {
    load = function(_, name)
      loads = loads + 1
      return { name = name }
    end,
  })
  local level = rm:group("level")
  local counting = {
    on_done = function()
      callbacks = callbacks + 1
    end,
  }
  for i = 1, 100000 do
    level:request("thing", "thing" .. i, nil, i % 10 == 0 and counting or nil)
  end
  local results = play_load(rm, level)
  rm:wait()
  assert(loads == 100000 and callbacks == 10000)
  return results
end

local ROWS = {
  { "mount", "a mount replaces every sheet of 602 sprites" },
  { "mod", "a one-file mod is toggled, among 20 mods" },
  { "dependents", "a file with 10,000 dependents is edited" },
  { "rewritten", "2,000 watched files are rewritten" },
  { "heap", "64 MB stream in beside a heap of 100 MB" },
  { "cycle", "  300 MB, with a cycle of the collector", has_no_target = true },
  { "filling", "files load from a folder that is filling" },
  { "group", "a group of 100,000 loads, with progress()" },
}

local function run()
  local figures = {}
  for _, row in ipairs(ROWS) do
    local results = measure.process("frame", row[1])
    local target = not row.has_no_target and 2 or nil
    figures[#figures + 1] = { row[2], results.longest, FRAME_TIME, at_most = target }
    if results.call then
      figures[#figures + 1] = { "  the call that starts it", results.call, FRAME_TIME }
    end
  end
  return figures
end

return {
  title = "the longest update, to frame_time",
  needs_corpus = true,
  runs = 3,
  workloads = workloads,
  run = run,
}
