-- Runs a file that Tiled exported as Lua, and gives its table the shape of Tiled's JSON.
local failure = require("resman.support.failure")
local names = require("resman.support.names")
local run_data = require("resman.mods.data")

local VALUES_BETWEEN_PAUSES = 2048
local BYTES_PER_VALUE = 4 -- as for a cell, which most of them are

local PLAIN = { string = true, number = true, boolean = true }
local MARKED_SHAPES = { ellipse = true, capsule = true, point = true }

---Runs on a worker. Tiled writes one table of constants, which can neither loop nor call, and so
---needs no meter. Anything else gives nil.
---@param text string
---@param most_bytes number
---@return table?
local function read_constants(text, most_bytes)
  local code = text:gsub("\\.", ""):gsub('"[^"\n]*"', "0")
  local is_constant = code:find("^%s*return%s*{") and not code:find("[^%w%s_{}%[%]=,.+-]")
  for _, sign in ipairs({ "..", "--", "[[", "[=" }) do
    is_constant = is_constant and not code:find(sign, 1, true)
  end
  local before = collectgarbage("count")
  local is_sound, root = pcall(is_constant and load(text, "=", "t", {}) or error)
  local fits = (collectgarbage("count") - before) * 1024 <= most_bytes
  return is_sound and fits and type(root) == "table" and root or nil
end

---The type `lua` runs a file in one go, so it gets only those that a worker could not read, and
---those whose text is patched.
---@param rm resman.Manager
---@param ctx resman.Context
---@param file string
---@return table
local function run(rm, ctx, file)
  local text, normal = ctx:read(file), failure.unwrap(rm._core.normalise(names.path(file)))
  local root = not rm:_watch_patches("text", normal)[1]
    and #text <= ctx:limit("mod_instructions")
    and ctx:work(read_constants, text, ctx:limit("mod_bytes"))
  return root or failure.unwrap(run_data(rm, ctx, file))
end

---Tiled writes only a tree of plain values, but a script can also put in a function, or one table
---any number of times, even inside itself.
---@param source resman.MapSource
---@param root table
local function check_tree(source, root)
  local count, deepest = 0, source.ctx:limit("nesting")
  local function visit(node, depth)
    if depth > deepest then
      local format = "%s: the data holds itself, or is nested deeper than limits.nesting (%d)"
      failure.raise(format:format(source.file, deepest), "limit")
    end
    for key, item in next, node do
      count = count + 1
      if count % VALUES_BETWEEN_PAUSES == 0 then
        source:check_size(node, count * BYTES_PER_VALUE, "the values")
        source.ctx:yield()
      end
      if not PLAIN[type(key)] or not (PLAIN[type(item)] or type(item) == "table") then
        source:fail(node, "only plain data can be in a map, not a %s", type(item))
      elseif type(item) == "table" then
        visit(item, depth + 1)
      end
    end
  end
  visit(root, 1)
end

---@param source resman.MapSource
---@param node table
---@param key string of a colour, which is written as { r, g, b } or { r, g, b, a }
local function spell_color(source, node, key)
  local color = node[key]
  if type(color) == "table" then
    node[key] = "#"
    for _, channel in ipairs({ color[4] or 255, color[1] or -1, color[2] or -1, color[3] or -1 }) do
      if type(channel) ~= "number" or channel % 1 ~= 0 or channel < 0 or channel > 255 then
        source:fail(node, "%s must be three or four whole numbers from 0 to 255", key)
      end
      node[key] = node[key] .. ("%02x"):format(channel)
    end
  end
end

---A property that refers to an object is written as { id = n }.
---@param source resman.MapSource
---@param node table
local function convert_properties(source, node)
  local values = source:table(node, "properties", {})
  for name, value in pairs(values) do
    if type(value) == "table" and next(value) == "id" and next(value, "id") == nil then
      values[name] = type(value.id) == "number" and value.id or value
    end
  end
  source.ctx:yield()
end

---@param source resman.MapSource
---@param object table
local function convert_object(source, object)
  convert_properties(source, object)
  if MARKED_SHAPES[object.shape] then
    object[object.shape] = true
  elseif type(object.text) == "string" then
    spell_color(source, object, "color")
    local text = {}
    for key, value in pairs(object) do
      text[key] = value
    end
    object.text = text
  end
end

---@param source resman.MapSource
---@param layer table
---@param root table
local function convert_layer(source, layer, root)
  convert_properties(source, layer)
  spell_color(source, layer, "tintcolor")
  root.infinite = root.infinite or layer.chunks ~= nil
  for _, object in ipairs(source:list(layer, "objects")) do
    convert_object(source, object)
  end
  for _, member in ipairs(source:list(layer, "layers")) do
    convert_layer(source, member, root)
  end
end

---@param source resman.MapSource
---@param tileset table
local function convert_tiles(source, tileset)
  for _, tile in ipairs(source:list(tileset, "tiles")) do
    convert_properties(source, tile)
    tile.objectgroup = source:table(tile, "objectGroup", {})
    convert_layer(source, tile.objectgroup, {})
  end
end

---@param rm resman.Manager
---@param source resman.MapSource
---@return table root of a map or a tileset
return function(rm, source)
  local root = run(rm, source.ctx, source.file)
  check_tree(source, root)
  convert_layer(source, root, root)
  convert_tiles(source, root)
  for _, tileset in ipairs(source:list(root, "tilesets")) do
    convert_properties(source, tileset)
    convert_tiles(source, tileset)
  end
  spell_color(source, root, "backgroundcolor")
  local origin = source:table(root, "parallaxorigin", {})
  root.parallaxoriginx, root.parallaxoriginy = origin.x, origin.y
  return root
end
