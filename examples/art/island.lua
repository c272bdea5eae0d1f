-- The game's second level: an LDtk project on the meadow's sheets. Besides what resman reads, it
-- has all that LDtk's schema requires.
local meadow = require("examples.art.meadow")
local oval = require("examples.art.canvas").oval

local COLUMNS, ROWS, GRID = 30, 17, 16
local TILES, TREES, FIELD, TREE, LEVEL = 1, 2, 3, 4, 5 -- uids; those of the layers follow

local PROJECT = [[{
"jsonVersion": "1.5.3", "appBuildId": 473703, "iid": "%s", "dummyWorldIid": "%s", "nextUid": 20,
"identifierStyle": "Free", "toc": [], "flags": [], "customCommands": [], "worlds": [],
"worldLayout": "Free", "worldGridWidth": 256, "worldGridHeight": 256,
"defaultLevelWidth": 480, "defaultLevelHeight": 272, "defaultGridSize": 16,
"defaultPivotX": 0, "defaultPivotY": 0, "defaultEntityWidth": 16, "defaultEntityHeight": 16,
"bgColor": "#18162C", "defaultLevelBgColor": "#18162C", "levelNamePattern": "Level_%%idx",
"minifyJson": false, "externalLevels": false, "exportTiled": false, "simplifiedExport": false,
"imageExportMode": "None", "exportLevelBg": true, "backupOnSave": false, "backupLimit": 10,
"defs": { "enums": [], "externalEnums": [], "levelFields": [],
"tilesets": [%s],
"entities": [%s],
"layers": [%s] },
"levels": [{ "identifier": "Island", "iid": "%s", "uid": 5, "useAutoIdentifier": false,
"worldX": 0, "worldY": 0, "worldDepth": 0, "pxWid": 480, "pxHei": 272,
"__bgColor": "#18162C", "__smartColor": "#808080", "bgPivotX": 0.5, "bgPivotY": 0.5,
"fieldInstances": [], "__neighbours": [],
"layerInstances": [%s] }] }
]]

local TILESET = [[

{ "identifier": "%s", "uid": %d, "relPath": "%s.png", "pxWid": %d, "pxHei": 64, "__cWid": %d,
  "__cHei": 4, "tileGridSize": 16, "spacing": 0, "padding": 0, "tags": [], "enumTags": [],
  "customData": [], "savedSelections": [] }]]

local ENTITY_KIND = [[

{ "identifier": "%s", "uid": %d, "width": %d, "height": %d, "pivotX": %s, "pivotY": %s,
  "renderMode": "%s", "tilesetId": %s, "tileRect": %s, "hollow": %s,
  "resizableX": true, "resizableY": true, "keepAspectRatio": false, "color": "#F8D050",
  "tileRenderMode": "FitInside", "tileOpacity": 1, "fillOpacity": 0.08, "lineOpacity": 1,
  "showName": false, "nineSliceBorders": [], "maxCount": 0, "limitScope": "PerLevel",
  "limitBehavior": "MoveLastOne", "allowOutOfBounds": false, "exportToToc": false, "tags": [],
  "fieldDefs": [] }]]

local LAYER_KIND = [[

{ "identifier": "%s", "uid": %d, "__type": "%s", "type": "%s", "tilesetDefUid": %s, "gridSize": 16,
  "displayOpacity": 1, "inactiveOpacity": 1, "pxOffsetX": 0, "pxOffsetY": 0, "tilePivotX": 0,
  "tilePivotY": 0, "parallaxFactorX": 0, "parallaxFactorY": 0, "parallaxScaling": true,
  "guideGridWid": 0, "guideGridHei": 0, "hideInList": false, "hideFieldsWhenInactive": false,
  "canSelectWhenInactive": true, "renderInWorldView": true, "useAsyncRender": false,
  "requiredTags": [], "excludedTags": [], "uiFilterTags": [], "intGridValues": [],
  "intGridValuesGroups": [], "autoRuleGroups": [] }]]

local LAYER = [[

{ "__identifier": "%s", "layerDefUid": %d, "__type": "%s", "iid": "%s", "__tilesetDefUid": %s,
  "__cWid": 30, "__cHei": 17, "__gridSize": 16, "__opacity": 1, "visible": true, "levelId": 5,
  "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "pxOffsetX": 0, "pxOffsetY": 0, "seed": 1,
  "optionalRules": [], "intGridCsv": [], "autoLayerTiles": [],
  "gridTiles": [%s], "entityInstances": [%s] }]]

local ENTITY = [[

{ "__identifier": "%s", "defUid": %d, "iid": "%s", "px": [%d,%d], "__grid": [%d,%d], "width": %d,
  "height": %d, "__pivot": [%s], "__tile": %s,
  "__tags": [], "__smartColor": "#F8D050", "fieldInstances": [] }]]

local TREE_TILE = ('{ "tilesetUid": %d, "x": 0, "y": 0, "w": 48, "h": 64 }'):format(TREES)

local iids_made = 0

local function new_iid()
  iids_made = iids_made + 1
  return ("00000000-0000-4000-8000-%012d"):format(iids_made)
end

local function tiles(tile_at)
  local list = {}
  for cell = 0, COLUMNS * ROWS - 1 do
    local x, y = cell % COLUMNS, math.floor(cell / COLUMNS)
    local id = tile_at(x, y) - 1
    if id >= 0 then
      local format = '\n{"px":[%d,%d],"src":[%d,%d],"f":0,"t":%d,"d":[%d],"a":1}'
      local u, v = id % 16 * GRID, math.floor(id / 16) * GRID
      list[#list + 1] = format:format(x * GRID, y * GRID, u, v, id, cell)
    end
  end
  return table.concat(list, ",")
end

local function entity(name, uid, x, y, ...)
  return ENTITY:format(name, uid, new_iid(), x, y, math.floor(x / GRID), math.floor(y / GRID), ...)
end

local function places()
  local list = { entity("field", FIELD, 64, 96, 352, 128, "0,0", "null") }
  for i, x in ipairs { 80, 136, 216, 296, 352, 400 } do
    list[i + 1] = entity("tree", TREE, x, 76 + i % 2 * 8, 48, 64, "0.5,1", TREE_TILE)
  end
  return table.concat(list, ",")
end

local water_at = meadow.water_where(function(x, y)
  return not oval(15, 9, 13.2 + 0.5 * math.sin(y * 1.3), 6.9 + 0.5 * math.sin(x / 1.7), 4)(x, y)
end)

return function()
  local kinds, layers = {}, {}
  for i, layer in ipairs {
    { "places", entities = places() },
    { "water", tiles = tiles(water_at) },
    { "grass", tiles = tiles(meadow.grass_at) },
  } do
    local name, uid, kind = layer[1], LEVEL + i, layer.tiles and "Tiles" or "Entities"
    local tileset = layer.tiles and TILES or "null"
    kinds[i] = LAYER_KIND:format(name, uid, kind, kind, tileset)
    layers[i] =
      LAYER:format(name, uid, kind, new_iid(), tileset, layer.tiles or "", layer.entities or "")
  end
  local tilesets = {
    TILESET:format("tiles", TILES, "tiles", 256, 16),
    TILESET:format("trees", TREES, "trees", 144, 9),
  }
  local entities = {
    ENTITY_KIND:format("field", FIELD, 16, 16, 0, 0, "Rectangle", "null", "null", "true"),
    ENTITY_KIND:format("tree", TREE, 48, 64, 0.5, 1, "Tile", TREES, TREE_TILE, "false"),
  }
  return PROJECT:format(
    new_iid(),
    new_iid(),
    table.concat(tilesets, ","),
    table.concat(entities, ","),
    table.concat(kinds, ","),
    new_iid(),
    table.concat(layers, ",")
  )
end
