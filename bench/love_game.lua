-- The workloads of love_bench.lua and aseprite_bench.lua. Each runs in a LÖVE of its own, whose
-- folder `assets` is a game's.
-- luacheck: std +love
local native = require("spec.native")

local FRAME, FRAME_TIME = 1 / 60, 0.004

local now = native.now

local function list(extensions, folder, paths)
  local items = love.filesystem.getDirectoryItems(folder)
  table.sort(items)
  for _, item in ipairs(items) do
    local path = folder .. "/" .. item
    if extensions[item:match("%.(%w+)$")] then
      paths[#paths + 1] = path
    elseif love.filesystem.getInfo(path, "directory") then
      list(extensions, path, paths)
    end
  end
  return paths
end

local IMAGES = list({ png = true }, "assets", {})
local SPRITES = list({ aseprite = true }, "assets", {})
local SOUNDS = list({ ogg = true, wav = true }, "assets", {})

local function attach()
  local rm = require("resman").new { frame_time = FRAME_TIME, log = function() end }
  return rm, require("resman.love").attach(rm)
end

local function request(rm, type_name, paths)
  local handles = {}
  for i, path in ipairs(paths) do
    handles[i] = assert(rm:request(type_name, path))
  end
  return handles
end

local function count_loaded(handles)
  local count = 0
  for _, handle in ipairs(handles) do
    count = count + (handle.state == "loaded" and 1 or 0)
  end
  return count
end

--- Requests the files, and updates at 60 Hz until they have loaded.
local function stream(type_name, paths)
  local rm = attach()
  local start = now()
  local handles = request(rm, type_name, paths)
  local busy, longest = now() - start, 0
  while rm:stats().loading > 0 do
    local before = now()
    rm:update()
    local took = now() - before
    busy, longest = busy + took, math.max(longest, took)
    native.sleep(FRAME - took)
  end
  return { busy = busy, longest = longest, frame_time = FRAME_TIME, count = count_loaded(handles) }
end

local workloads = {}

local function new_images()
  local held = {}
  for i, path in ipairs(IMAGES) do
    held[i] = love.graphics.newImage(path)
  end
  return held
end

function workloads.plain_textures()
  local start = now()
  local held = new_images()
  return { ready = now() - start, count = #held }
end

function workloads.textures()
  local rm = attach()
  local start = now()
  local handles = request(rm, "texture", IMAGES)
  assert(rm:wait())
  return { ready = now() - start, count = count_loaded(handles) }
end

--- Asking for a quad of each sprite makes sure that its texture is there.
local function ready_sprites(load)
  local rm, gfx = attach()
  local start = now()
  local handles = load(rm)
  for _, sprite in ipairs(handles) do
    assert(gfx.quad(sprite:steps("stand")[1]))
  end
  return { ready = now() - start, count = count_loaded(handles) }
end

function workloads.requested_sprites()
  return ready_sprites(function(rm)
    local handles = request(rm, "sprite", SPRITES)
    return assert(rm:wait()) and handles
  end)
end

function workloads.sprites()
  return ready_sprites(function(rm)
    local handles = {}
    for i, path in ipairs(SPRITES) do
      handles[i] = assert(rm:get(path))
    end
    return handles
  end)
end

--- The plain loop after the one line. The time includes that line, and watching every file.
local function adopted(options)
  local start = now()
  local rm = require("resman.love").adopt(options)
  local held = new_images()
  assert(rm:wait())
  return { ready = now() - start, count = #held }
end

function workloads.adopted_textures()
  return adopted { watch = true }
end

function workloads.preloaded_textures()
  return adopted { watch = true, preload = "**/*.png" }
end

function workloads.plain_uploads()
  local decoded, held = {}, {}
  for i, path in ipairs(IMAGES) do
    decoded[i] = love.image.newImageData(path)
  end
  local start = now()
  for i, data in ipairs(decoded) do
    held[i] = love.graphics.newImage(data)
  end
  return { busy = now() - start, count = #held }
end

function workloads.streamed_textures()
  return stream("texture", IMAGES)
end

function workloads.plain_sounds()
  local longest, held = 0, {}
  for _, path in ipairs(SOUNDS) do
    local start = now()
    local is_whole, source = pcall(love.audio.newSource, path, "static")
    longest = math.max(longest, now() - start)
    held[#held + 1] = is_whole and source or nil
  end
  return { longest = longest, count = #held }
end

function workloads.streamed_sounds()
  return stream("sound", SOUNDS)
end

return function(workload)
  local results = workloads[workload]()
  results.peak_rss = native.peak_rss()
  for name, value in pairs(results) do
    print(("%s=%.9g"):format(name, value))
  end
end
