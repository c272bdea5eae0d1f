-- Small maps for the specs.
local drawing_for = require("resman.gfx.map")
local native = require("spec.native")
local support = require("spec.support")

local fixtures = { H = 0x80000000, V = 0x40000000, D = 0x20000000, TURN = 0x10000000 }

local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

function fixtures.base64(bytes)
  return (
    bytes:gsub("..?.?", function(group)
      local a, b, c = group:byte(1, 3)
      local bits, text = a * 0x10000 + (b or 0) * 0x100 + (c or 0), ""
      for i = 0, #group do
        local digit = math.floor(bits / 64 ^ (3 - i)) % 64 + 1
        text = text .. DIGITS:sub(digit, digit)
      end
      return text .. ("="):rep(3 - #group)
    end)
  )
end

function fixtures.zlib(bytes)
  return fixtures.base64(native.compress(bytes))
end

--- Every pixel differs: red tells its x, and green its y.
function fixtures.sheet(width, height)
  return support.png(width, height, function(x, y)
    return x * 8, y * 8, 100, 255
  end)
end

--- Eight tiles of 4 x 4, with the gids 1 to 8.
fixtures.TILESET = '<tileset firstgid="1" name="set" tilewidth="4" tileheight="4">'
  .. '<image source="set.png"/></tileset>'

--- A map of 2 x 2 cells of 4 x 4, unless `attributes` say otherwise. `body` starts on line 2.
function fixtures.map(body, attributes)
  local all = { orientation = "orthogonal", width = 2, height = 2, tilewidth = 4, tileheight = 4 }
  for name, value in pairs(attributes or {}) do
    all[name] = value
  end
  local spelled = {}
  for name, value in pairs(all) do
    spelled[#spelled + 1] = ('%s="%s"'):format(name, value)
  end
  return ("<map %s>\n%s</map>"):format(table.concat(spelled, " "), body)
end

function fixtures.layer(cells, attributes)
  local numbers = {}
  for i, cell in ipairs(cells) do
    numbers[i] = ("%.0f"):format(cell)
  end
  local format = '<layer %s><data encoding="csv">%s</data></layer>'
  return format:format(attributes or 'name="ground"', table.concat(numbers, ","))
end

--- A manager over `files`, which gain `set.png`.
function fixtures.manager(files, options)
  files["set.png"] = files["set.png"] or fixtures.sheet(16, 8)
  return support.manager(files, options)
end

--- Loads a map with the usual tileset and this body. Also returns the manager.
function fixtures.load(body, attributes, files)
  files = files or {}
  files["a.tmx"] = fixtures.map(fixtures.TILESET .. body, attributes)
  local rm = fixtures.manager(files)
  return assert(rm:get("a.tmx")), rm
end

--- Drawing functions over a view, and the list of what they draw.
function fixtures.recorder(left, top, right, bottom)
  local quads, tint = {}, nil
  local gfx = drawing_for {
    visible = function()
      return left or 0, top or 0, right or 100, bottom or 100
    end,
    texture = function(image)
      return image
    end,
    tint = function(...)
      tint = { ... }
    end,
    is_loading = function(thing)
      return thing == nil or type(thing) == "userdata" and thing.state == "loading"
    end,
    quad = function(_, u, v, _, _, x, y, w, h)
      quads[#quads + 1] = { gid = 1 + u / 4 + v, x = x, y = y, w = w, h = h, tint = tint }
    end,
  }
  return gfx, quads
end

--- A copy of a map's value with only its public data, and each handle as its id.
function fixtures.plain(value)
  if type(value) ~= "table" then
    return type(value) == "userdata" and value.id or value
  end
  local copy = {}
  for key, item in pairs(value) do
    if tostring(key):sub(1, 1) ~= "_" then
      copy[key] = fixtures.plain(item)
    end
  end
  return copy
end

return fixtures
