-- What the specs of packs share.
local pack = require("resman.pack")
local native = require("spec.native")
local support = require("spec.support")

local rig = {}

rig.KEY = ("0123456789abcdef"):rep(2)

--- A sheet of 8 x 8 cells with a blob in each, and a colour under its transparent pixels.
function rig.sheet(seed, width, height)
  return support.png(width or 32, height or 16, function(x, y)
    local is_inside = x % 8 > math.floor(x / 8) % 4 and x % 8 < 7 and y % 8 > 1 and y % 8 < 6
    local grey = 40 * ((x + y + seed) % 5) + 20
    if is_inside then
      return grey, grey, x % 3 == 0 and seed or grey, 255
    end
    return 255, 0, 255, 0
  end)
end

function rig.sprite_xml(image, side)
  local xml = [[<sprite><imageset name="base" src="%s" width="%d" height="%d"/>
    <action name="stand" imageset="base"><animation><sequence start="0" end="1" delay="50"/>
    </animation></action></sprite>]]
  return xml:format(image, side or 8, side or 8)
end

function rig.game()
  return {
    ["hero.png"] = rig.sheet(1),
    ["hero.xml"] = rig.sprite_xml("hero.png|W"),
    ["art/logo.png"] = rig.sheet(2),
    ["text/a0.txt"] = ("nought "):rep(20),
    ["text/a1.txt"] = "one",
    ["resources.json"] = '{ "red": { "type": "sprite", "name": "hero.xml|#ff0000" } }',
  }
end

--- Packs a folder of these files. Returns the pack's path, the result, and the folder.
function rig.pack(files, options)
  local folder = support.folder(files)
  options = options or {}
  options.sources, options.output = { folder.path }, support.folder({}):file("game.pack")
  return options.output, assert(pack.write(options)), folder
end

--- A manager with these packs mounted, and its world.
function rig.mount(...)
  local rm, world = support.manager({})
  for _, path in ipairs({ ... }) do
    assert(rm:mount(path, { key = rig.KEY }))
  end
  return rm, world
end

rig.read = support.read

local function number_at(bytes, at, width)
  return width == 0 and 0 or bytes:byte(at) + 256 * number_at(bytes, at + 1, width - 1)
end

--- The entries of a zip, by name, as its local headers give them. `unzip` checks it too, if it can.
function rig.entries(path)
  if not support.skip.ON_WINDOWS then
    support.shell.check { "unzip", "-tq", path }
  end
  local zip, entries, at = rig.read(path), {}, 1
  while zip:sub(at, at + 3) == "PK\3\4" do
    local name = zip:sub(at + 30, at + 29 + number_at(zip, at + 26, 2))
    local start = at + 30 + #name + number_at(zip, at + 28, 2)
    local stored = zip:sub(start, start + number_at(zip, at + 18, 4) - 1)
    local is_deflated = number_at(zip, at + 8, 2) == 8
    entries[name] = is_deflated and native.inflate(stored, number_at(zip, at + 22, 4)) or stored
    at = start + #stored
  end
  return entries
end

--- The path of a new zip of these entries.
function rig.zip(entries)
  return support.folder({}):write("other.pack", support.zip(entries))
end

--- What a resource shows or holds, as a string; or the failure.
function rig.look(rm, ...)
  local handle, message, code = rm:get(...)
  if not handle then
    return nil, message, code
  end
  local words = {}
  if handle.type == "image" then
    words = { handle:pixels(), handle:size() }
  elseif handle.type == "imageset" then
    for i = 1, #handle do
      words[i] = support.frame_crc(handle:frame(i))
    end
  elseif handle.type == "sprite" then
    for i, step in ipairs(handle:steps("stand")) do
      words[i] = support.frame_crc(step)
    end
  else
    words = { handle.value }
  end
  handle:release("now")
  return table.concat(words, " ")
end

--- One way each of reaching the entries of `rig.game()`.
rig.REQUESTS = {
  { "sprite", "@red" },
  { "image", "hero.png" },
  { "image", "art/logo.png" },
  { "text", "text/a0.txt" },
  { "text", "text/a1.txt" },
}

--- What each of those gives.
function rig.looks(rm)
  local looks = {}
  for i, request in ipairs(rig.REQUESTS) do
    looks[i] = assert(rig.look(rm, request[1], request[2]))
  end
  return looks
end

return rig
