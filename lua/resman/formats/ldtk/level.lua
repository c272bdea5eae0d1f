-- Makes a map of a level of an LDtk project. What a game may change is made anew for each map, and
-- the rest is shared with the project.
local Source = require("resman.formats.map.source")
local fields = require("resman.formats.ldtk.fields")
local layers = require("resman.formats.ldtk.layers")
local read_contents = require("resman.formats.ldtk.contents")
local value = require("resman.formats.map.value")

---One level while it is read.
---@class resman.LevelReading
---@field project resman.LdtkProject
---@field home resman.MapSource in the project's file, which all paths start from
---@field map resman.Map
---@field use fun(tileset: resman.LdtkTileset, is_needed: boolean): resman.Tileset

local ITEM_BYTES = 800 -- roughly what Lua takes for a layer or an object

---Returns the function that adds a tileset to the map, and requests its image. One that only
---entities or empty layers have may be for the editor alone, so its image need not be there.
---@param home resman.MapSource
---@param map resman.Map
---@return fun(tileset: resman.LdtkTileset, is_needed: boolean): resman.Tileset
local function tileset_adder(home, map)
  local ctx, added, is_missing = home.ctx, {}, {}
  return function(given, is_needed)
    local tileset = added[given]
    if not tileset then
      tileset = {}
      for key, field in pairs(given.shared) do
        tileset[key] = field
      end
      added[given] = tileset
      table.insert(map.tilesets, { first_gid = given.first_gid, tileset = tileset })
    end
    if given.path and not tileset.image and (is_needed or not is_missing[given]) then
      local node = { relPath = given.path }
      if is_needed or home:leads_to_file(node, "relPath") then
        tileset.image = ctx:request("image", home:path(node, "relPath"))
      else
        is_missing[given] = true
        home:within("tileset", tileset.name):warn({}, "there is no " .. given.path)
      end
    end
    return tileset
  end
end

---Each layer has a grid of its own. The map has the project's if a layer does, or else the
---backmost layer's.
---@param project resman.LdtkProject
---@param map resman.Map
---@return integer
local function choose_grid(project, map)
  local grid
  for _, layer in ipairs(map.layers) do
    grid = layer.tile_width == project.grid and project.grid or grid or layer.tile_width
  end
  return grid or project.grid
end

---@param source resman.MapSource
---@param node table
---@param project resman.LdtkProject
---@param level resman.Level
---@return resman.Map without its layers and its grid
local function new_map(source, node, project, level)
  return setmetatable({
    level = level,
    orientation = "orthogonal",
    render_order = "right-down",
    infinite = false,
    stagger_axis = "y",
    stagger_index = "odd",
    hex_side = 0,
    skew_x = 0,
    skew_y = 0,
    parallax_x = level.width / 2,
    parallax_y = level.height / 2,
    background = source:color(node, "__bgColor", false) or nil,
    class = "",
    properties = fields.read(source, node, project),
    layers = {},
    tilesets = {},
    _tiles = {},
  }, value.map_meta)
end

---@param home resman.MapSource
---@param project resman.LdtkProject
---@param level resman.Level
---@return resman.MapSource source
---@return table node
---@return resman.LdtkContent[] contents
---@return number bytes that are not the project's
local function open_level(home, project, level)
  local node = project.nodes[level]
  if project.contents[level] then
    return home, node, project.contents[level], 0
  end
  local file = home:path(node, "externalRelPath") or home:reject(node, "externalRelPath", "a path")
  local source = Source.new(home.ctx, file)
  node = home.ctx:json(file)
  if type(node) ~= "table" then
    source:fail({}, "this is no LDtk level")
  end
  return source, node, read_contents(source, node, project.definitions)
end

---@param ctx resman.Context
---@param project resman.LdtkProject
---@param level resman.Level
---@return resman.Map
return function(ctx, project, level)
  local home = Source.new(ctx, project.file):within("level", level.name)
  local source, node, contents, bytes = open_level(home, project, level)
  local count = 0.0
  for _, content in ipairs(contents) do
    count = count + (content.placed and content.width * content.height or 0)
  end
  source:check_size({}, count * 4, ("%.0f tiles"):format(count))

  local map = new_map(source, node, project, level)
  local reading = { project = project, home = home, map = map, use = tileset_adder(home, map) }
  map.layers[1] = layers.background(source, node, reading)
  for _, content in ipairs(contents) do
    local layer = layers.read(source:within("layer", content.name), content, reading)
    map.layers[#map.layers + 1], bytes = layer, bytes + (1 + #layer.objects) * ITEM_BYTES
  end
  local grid = choose_grid(project, map)
  map.tile_width, map.width = grid, math.ceil(level.width / grid)
  map.tile_height, map.height = grid, math.ceil(level.height / grid)
  table.sort(map.tilesets, function(a, b)
    return a.first_gid < b.first_gid
  end)
  for _, content in ipairs(contents) do
    layers.check_tiles(source:within("layer", content.name), content, reading)
  end
  ctx:size(bytes + count * 4 + ITEM_BYTES)
  return map
end
