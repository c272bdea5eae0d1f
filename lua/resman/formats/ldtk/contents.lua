-- The layers of an LDtk level, in the form in which they wait for a map to be made of them. As
-- JSON, the tiles of a project would take several times the memory.
local cells = require("resman.formats.map.cells")
local tiles = require("resman.formats.ldtk.tiles")

---@class resman.LdtkContent
---@field name string
---@field node table without its tiles and values
---@field definition resman.LdtkLayer
---@field width integer in cells
---@field height integer
---@field tileset? resman.LdtkTileset
---@field placed? resman.PlacedTiles unless it is a layer of entities
---@field values? string of an IntGrid, as a chunk's data

local TYPES = { "Tiles", "AutoLayer", "IntGrid", "Entities" }

-- Roughly what Lua takes for each.
local LAYER_BYTES, ENTITY_BYTES, NUMBER_BYTES = 1500, 2000, 20

---@param source resman.MapSource
---@param node table
---@param key string
---@param by_uid table<integer, any>
---@return any
local function look_up(source, node, key, by_uid)
  return by_uid[source:integer(node, key)] or source:reject(node, key, "a uid that is defined")
end

---@param source resman.MapSource
---@param content resman.LdtkContent
---@return string
local function pack_values(source, content)
  local list, w, h = source:table(content.node, "intGridCsv"), content.width, content.height
  if #list ~= w * h then
    source:fail({}, "intGridCsv has %d values, where %d x %d need %.0f", #list, w, h, w * h)
  end
  return cells.pack(source.ctx, list, #list, function(given)
    return source:count({ intGridCsv = given }, "intGridCsv")
  end)
end

---@param source resman.MapSource
---@param node table
---@param definitions resman.LdtkDefinitions
---@return resman.LdtkContent
local function read_layer(source, node, definitions)
  local content = {
    name = source:string(node, "__identifier"),
    node = node,
    definition = look_up(source, node, "layerDefUid", definitions.layers),
    width = source:count(node, "__cWid"),
    height = source:count(node, "__cHei"),
  }
  source:string(node, "__type") -- it must be there, though `choice` has a default
  if source:choice(node, "__type", TYPES) ~= "Entities" then
    local count = 1.0 * content.width * content.height
    source:check_size({}, count * 4, ("%.0f tiles"):format(count))
    content.tileset = source.has(node, "__tilesetDefUid")
        and look_up(source, node, "__tilesetDefUid", definitions.tilesets)
      or nil
    content.placed = tiles.read(source, node, content.definition, content.tileset)
    content.values = node.__type == "IntGrid" and pack_values(source, content) or nil
  end
  node.gridTiles, node.autoLayerTiles, node.intGridCsv, node.intGrid = nil, nil, nil, nil
  return content
end

---@param source resman.MapSource
---@param level table whose `layerInstances` are used up
---@param definitions resman.LdtkDefinitions
---@return resman.LdtkContent[] contents from back to front
---@return number bytes
return function(source, level, definitions)
  source:table(level, "layerInstances") -- it must be there, though `list` has a default
  local nodes, contents, bytes = source:list(level, "layerInstances"), {}, 0
  for i = #nodes, 1, -1 do
    local inner = source:within("layer", source:string(nodes[i], "__identifier", i))
    local content = read_layer(inner, nodes[i], definitions)
    contents[#contents + 1] = content
    bytes = bytes + LAYER_BYTES + #inner:table(content.node, "entityInstances", {}) * ENTITY_BYTES
    bytes = bytes + #(content.values or "")
    bytes = bytes + (content.placed and #content.placed.list * NUMBER_BYTES or 0)
    source.ctx:yield()
  end
  level.layerInstances = nil
  return contents, bytes
end
