-- Reads a .world file, which says where maps lie. None of them is loaded.
local compile = require("resman.formats.tiled.regexp")
local failure = require("resman.support.failure")
local each_touching_pair = require("resman.formats.tiled.touching")
local names = require("resman.support.names")
local properties = require("resman.formats.tiled.properties")
local worlds = require("resman.formats.map.world")

-- Roughly what Lua takes for each.
local LEVEL_BYTES, NEIGHBOUR_BYTES = 600, 200

---@class resman.WorldReading
---@field source resman.MapSource
---@field levels resman.Level[]
---@field is_listed table<string, true> by name
---@field bytes number

---@param reading resman.WorldReading
---@param bytes integer
local function account_for(reading, bytes)
  reading.bytes = reading.bytes + bytes
  reading.source:check_size({}, reading.bytes, "the maps and their neighbours")
end

---As in Tiled, the first mention of a map says where it is.
---@param reading resman.WorldReading
---@param name string
---@param level table its place and size
local function add_level(reading, name, level)
  if not reading.is_listed[name] then
    level.name, level.id, level.depth, level.neighbours, level.fields = name, name, 0, {}, {}
    reading.is_listed[name], reading.levels[#reading.levels + 1] = true, level
    account_for(reading, LEVEL_BYTES)
  end
  reading.source.ctx:yield()
end

---@param reading resman.WorldReading
---@param source resman.MapSource
---@param node table
local function add_map(reading, source, node)
  local path = source:string(node, "fileName")
  if path == "" or path:find("\0", 1, true) then
    source:reject(node, "fileName", "a path")
  end
  add_level(reading, source:mention(path), {
    x = source:integer(node, "x", 0),
    y = source:integer(node, "y", 0),
    width = source:count(node, "width", 0),
    height = source:count(node, "height", 0),
  })
end

---@param capture string
---@return integer 0 if it is no such number, as in Tiled
local function to_integer(capture)
  local number = tonumber(capture:match("^[+-]?%d+$") or "") or 0
  return math.abs(number + 0.0) < 2 ^ 31 and number or 0
end

---@param reading resman.WorldReading
---@param source resman.MapSource
---@param node table
---@param files string[] beside the world's
local function add_matches(reading, source, node, files)
  local text = source:string(node, "regexp")
  local is_sound, match, captures = pcall(compile, text)
  if not is_sound or captures ~= 2 then
    local reason = is_sound and "it needs two captures, for x and y" or match
    source:fail(node, "the regexp %s cannot be used: %s", source.quote(text), reason)
  end
  local step_x, step_y =
    source:integer(node, "multiplierX", 1), source:integer(node, "multiplierY", 1)
  local left, top = source:integer(node, "offsetX", 0), source:integer(node, "offsetY", 0)
  local width = source:size(node, "mapWidth", math.abs(step_x))
  local height = source:size(node, "mapHeight", math.abs(step_y))
  for _, file in ipairs(files) do
    local found = match(file:match("[^/]*$"))
    if found then
      local x, y = left + to_integer(found[1]) * step_x, top + to_integer(found[2]) * step_y
      add_level(reading, names.literal(file), { x = x, y = y, width = width, height = height })
    end
    source.ctx:yield()
  end
end

---In which direction `to` touches `from`, in LDtk's words.
---@param from resman.Level
---@param to resman.Level
---@return string
local function direction(from, to)
  local down = to.y + to.height == from.y and "n" or to.y == from.y + from.height and "s" or ""
  local across = to.x + to.width == from.x and "w" or to.x == from.x + from.width and "e" or ""
  return down .. across ~= "" and down .. across or "o"
end

---Each level lists its neighbours in the world's order.
---@param reading resman.WorldReading
local function find_neighbours(reading)
  local ctx, levels, touched = reading.source.ctx, reading.levels, {}
  for i in ipairs(levels) do
    touched[i] = {}
  end
  each_touching_pair(ctx, levels, function(i, j)
    table.insert(touched[i], j)
    table.insert(touched[j], i)
    account_for(reading, 2 * NEIGHBOUR_BYTES)
  end)
  for i, level in ipairs(levels) do
    table.sort(touched[i])
    for n, j in ipairs(touched[i]) do
      local other = levels[j]
      level.neighbours[n] =
        { name = other.name, id = other.id, direction = direction(level, other) }
    end
    ctx:yield()
  end
end

---@param source resman.MapSource
---@param root table
---@param rm resman.Manager
---@return resman.World
return function(source, root, rm)
  if source:string(root, "type", "") ~= "world" and not (root.maps or root.patterns) then
    source:fail({}, "this is no Tiled world: it has neither maps nor patterns")
  end
  local reading, files = { source = source, levels = {}, is_listed = {}, bytes = LEVEL_BYTES }, nil
  for i, node in ipairs(source:list(root, "maps")) do
    add_map(reading, source:within("map", i), node)
  end
  for i, node in ipairs(source:list(root, "patterns")) do
    files = files or failure.unwrap(rm:list(source.file:gsub("[^/]*$", "", 1) .. "*"))
    add_matches(reading, source:within("pattern", i), node, files)
  end
  find_neighbours(reading)
  source.ctx:size(reading.bytes)
  return worlds.new(reading.levels, properties.read(source --[[@as resman.TiledSource]], root))
end
