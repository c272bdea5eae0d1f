-- The Tiled editor's own programs, as a reference.
local picture_of = require("resman.gfx.map_image")
local shell = require("spec.support.shell")
local support = require("spec.support")

local tiled = {}

--- With settings of its own, so that the user's neither count nor change.
local function run(words)
  local home = support.folder({}).path
  words.env = { QT_QPA_PLATFORM = "offscreen", HOME = home, XDG_CONFIG_HOME = home }
  shell.check(words)
end

--- `kind` is "map" or "tileset", and `format` one that `tiled --export-formats` lists.
function tiled.export(kind, format, from, to)
  run { "tiled", "--export-" .. kind, format, from, to }
end

local function hide_objects(layers, words)
  for _, layer in ipairs(layers) do
    if layer.kind == "object" then
      table.insert(words, "--hide-layer=" .. layer.name)
    end
    hide_objects(layer.layers or {}, words)
  end
end

--- The largest difference in a channel, with colours weighted by their alpha.
local function distance(ours, theirs, at)
  local r, g, b, a = ours:byte(at, at + 3)
  local r2, g2, b2, a2 = theirs:byte(at, at + 3)
  local abs = math.abs
  local color = math.max(abs(r * a - r2 * a2), abs(g * a - g2 * a2), abs(b * a - b2 * a2))
  return math.floor(math.max(abs(a - a2), color / 255) + 0.5)
end

--- Draws the map `name` of a manager over `folder`, and has tmxrasterizer do the same. Returns how
--- many pixels differ by more than `tolerance` of 255.
function tiled.differences(rm, folder, name, tolerance, with_objects)
  local map, reference = assert(rm:get(name)), name .. ".png"
  local words = { "tmxrasterizer", "--no-smoothing", folder:file(name), folder:file(reference) }
  hide_objects(with_objects and {} or map.value.layers, words)
  run(words)
  local picture, expected =
    assert(picture_of(rm, map, 0, with_objects)), assert(rm:image(reference))
  local size, expected_size =
    table.concat({ picture:size() }, "x"), table.concat({ expected:size() }, "x")
  assert(size == expected_size, ("%s is %s, not %s"):format(name, size, expected_size))
  local ours, theirs, count = picture:pixels(), expected:pixels(), 0
  picture:release("now")
  expected:release("now")
  for start = 1, #ours, 64 do
    if ours:sub(start, start + 63) ~= theirs:sub(start, start + 63) then
      for at = start, math.min(start + 63, #ours), 4 do
        count = count + (distance(ours, theirs, at) > tolerance and 1 or 0)
      end
    end
  end
  return count
end

return tiled
