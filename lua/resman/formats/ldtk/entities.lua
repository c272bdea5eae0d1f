-- Makes a map's objects of LDtk's entities.
local fields = require("resman.formats.ldtk.fields")

---@class resman.MapObject
---@field pivot_x? number these are an entity's
---@field pivot_y? number
---@field tags? string[]
---@field color? integer[]
---@field tile? resman.TileRect
---@field _look? resman.EntityLook if its tile has an image

---@class resman.EntityLook
---@field image any
---@field definition resman.LdtkEntity

local UNDEFINED = { mode = "FitInside", opacity = 1, borders = { 0, 0, 0, 0 } }

---@param source resman.MapSource
---@param node table
---@return string[]
local function read_tags(source, node)
  local tags = {}
  for i, tag in ipairs(source:table(node, "__tags", {})) do
    tags[i] = source:string({ __tags = tag }, "__tags")
  end
  return tags
end

---@param source resman.MapSource
---@param node table
---@param reading resman.LevelReading
---@return resman.MapObject
return function(source, node, reading)
  local project, kind = reading.project, source:string(node, "__identifier")
  local position, pivot =
    source:numbers(node, "px", 2), source:numbers(node, "__pivot", 2, { 0, 0 })
  local w, h = source:count(node, "width"), source:count(node, "height")
  local object = {
    id = source:string(node, "iid"),
    name = kind,
    type = kind,
    shape = "rectangle",
    x = source:number({ px = position[1] - pivot[1] * w }, "px"),
    y = source:number({ px = position[2] - pivot[2] * h }, "px"),
    w = w,
    h = h,
    pivot_x = pivot[1],
    pivot_y = pivot[2],
    rotation = 0,
    visible = true,
    opacity = 1,
    tags = read_tags(source, node),
    color = source:color(node, "__smartColor", false) or nil,
    properties = fields.read(source, node, project),
  }
  if source.has(node, "__tile") then
    local tileset
    object.tile, tileset = fields.tile(source, source:table(node, "__tile"), project)
    local image = tileset and reading.use(tileset, false).image
    local definition = project.definitions.entities[node.defUid] or UNDEFINED
    object.opacity = definition.opacity
    object._look = image and { image = image, definition = definition }
  end
  return object
end
