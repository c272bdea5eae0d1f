-- Small LDtk projects for the specs, as tables in the shape of the editor's JSON. Their tileset is
-- `set.png` of 16 x 8, in tiles of 4, and their levels have 2 x 2 cells.
local ldtk = { NULL = {} }

local function merged(defaults, changes)
  for key, value in pairs(changes or {}) do
    defaults[key] = value
  end
  return defaults
end

--- The JSON of a value, with its keys in order.
function ldtk.text(value)
  if value == ldtk.NULL then
    return "null"
  elseif type(value) == "string" then
    return '"' .. value:gsub('[\\"]', "\\%0") .. '"'
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local items, is_list = {}, value[1] ~= nil or next(value) == nil
  for key, item in pairs(value) do
    items[is_list and key or #items + 1] = (is_list and "" or '"' .. key .. '":') .. ldtk.text(item)
  end
  if not is_list then
    table.sort(items)
  end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(items, ","))
end

--- The tile with that id, from 0, at a place in pixels.
function ldtk.tile(id, x, y, changes)
  local src = { id % 4 * 4, math.floor(id / 4) * 4 }
  return merged({ px = { x, y }, src = src, f = 0, t = id }, changes)
end

function ldtk.layer(kind, changes)
  return merged({
    __identifier = kind,
    __type = kind,
    __cWid = 2,
    __cHei = 2,
    __gridSize = 4,
    __tilesetDefUid = 1,
    layerDefUid = 1,
  }, changes)
end

function ldtk.int_grid(values, changes)
  return merged(
    ldtk.layer("IntGrid", { intGridCsv = values, __tilesetDefUid = ldtk.NULL }),
    changes
  )
end

function ldtk.field(name, kind, value)
  return { __identifier = name, __type = kind, __value = value }
end

function ldtk.entity(changes)
  local entity = { __identifier = "Door", iid = "door", px = { 0, 0 }, width = 4, height = 4 }
  entity.__pivot, entity.defUid = { 0, 0 }, 1
  return merged(entity, changes)
end

function ldtk.rect(x, y, w, h, tileset)
  return { tilesetUid = tileset or 1, x = x, y = y, w = w, h = h }
end

--- Its layers are given from front to back, as the file has them.
function ldtk.level(name, layers, changes)
  local level = { identifier = name, iid = name .. "-id", pxWid = 8, pxHei = 8 }
  level.layerInstances = layers or {}
  return merged(level, changes)
end

--- What a project has of a level that is in a file of its own.
function ldtk.external(level, path)
  return merged(merged({}, level), { layerInstances = ldtk.NULL, externalRelPath = path })
end

--- `changes` may have `tileset`, `layer` and `entity`, for the definitions with the uid 1.
function ldtk.project(levels, changes)
  changes = merged({}, changes)
  local set = { uid = 1, identifier = "Set", relPath = "set.png", pxWid = 16, pxHei = 8 }
  local icons = { uid = 2, embedAtlas = "LdtkIcons", relPath = ldtk.NULL, pxWid = 8, pxHei = 8 }
  set.tileGridSize, icons.tileGridSize, icons.identifier = 4, 4, "Icons"
  local defs = {
    tilesets = { merged(set, changes.tileset), icons },
    layers = {
      merged({ uid = 1, intGridValues = { { value = 2, identifier = "wall" } } }, changes.layer),
    },
    entities = { merged({ uid = 1, tileRenderMode = "Stretch" }, changes.entity) },
  }
  changes.tileset, changes.layer, changes.entity = nil, nil, nil
  return merged(
    { jsonVersion = "1.5.3", defaultGridSize = 4, defs = defs, levels = levels },
    changes
  )
end

--- A level with something of every kind.
function ldtk.full_level(name)
  local fields = {
    ldtk.field("path", "Array<Point>", { { cx = 1, cy = 0 }, ldtk.NULL }),
    ldtk.field("tint", "Color", "#102030"),
    ldtk.field("icon", "Tile", ldtk.rect(0, 0, 4, 4, 2)),
    ldtk.field("to", "EntityRef", { entityIid = "door", levelIid = name .. "-id" }),
    ldtk.field("song", "FilePath", "a.ogg"),
  }
  local door =
    ldtk.entity { __tile = ldtk.rect(4, 0, 8, 4), __tags = { "a" }, fieldInstances = fields }
  return ldtk.level(name, {
    ldtk.layer("Entities", { entityInstances = { door } }),
    ldtk.layer("Tiles", { gridTiles = { ldtk.tile(1, 4, 0), ldtk.tile(3, 4, 0, { f = 1 }) } }),
    ldtk.int_grid(
      { 0, 2, 1, 0 },
      { __tilesetDefUid = 1, __opacity = 0.5, autoLayerTiles = { ldtk.tile(5, 1, 5, { a = 0.5 }) } }
    ),
  }, {
    __bgColor = "#405060",
    bgRelPath = "set.png",
    bgPos = "Cover",
    __bgPos = { cropRect = { 4, 0, 4, 4 }, scale = { 2, 2 }, topLeftPx = { 0, 0 } },
    __neighbours = { { levelIid = "B-id", dir = "e" } },
    fieldInstances = { ldtk.field("hard", "Bool", true) },
  })
end

return ldtk
