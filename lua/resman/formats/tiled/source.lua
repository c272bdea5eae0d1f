-- One of Tiled's files while it is read. Its nodes have the shape of Tiled's JSON, whichever form
-- the file has.
local MapSource = require("resman.formats.map.source")
local convert_xml = require("resman.formats.tiled.xml")
local late = require("resman.support.late")

local convert_lua = late("resman.formats.tiled.lua_export")

---@class resman.TiledSource: resman.MapSource
---@field root table
local Source = setmetatable({}, MapSource)
Source.__index = Source

local JSON_EXTENSIONS = { json = true, tmj = true, tsj = true, tj = true }

---@param ctx resman.Context
---@param file string
---@param kind "map"|"tileset"|"template"
---@param rm? resman.Manager without which no Lua is run
---@return resman.TiledSource
function Source.open(ctx, file, kind, rm)
  local self = setmetatable(MapSource.new(ctx, file), Source) --[[@as resman.TiledSource]]
  local extension = file:lower():match("%.(%w+)$")
  local found
  if JSON_EXTENSIONS[extension] then
    self.root = ctx:json(file)
    if type(self.root) ~= "table" then
      self:fail({}, "this is no Tiled %s", kind)
    end
    found = self:string(self.root, "type", kind)
  elseif extension == "lua" and rm then
    self.root = convert_lua(rm, self)
    found = self.root.layers and "map" or self.root.tilewidth and "tileset" or "data file"
  else
    local node = ctx:xml(file)
    self.root, found = convert_xml(ctx, node), node.tag
  end
  if found ~= kind then
    self:fail(self.root, "this is a %s, not a Tiled %s", self.quote(found), kind)
  end
  return self
end

---Whether a field points to a file inside the editor, such as the tileset of AutoMapping's rules.
---@param node table
---@param key string
---@return boolean
function Source:is_built_in(node, key)
  local scheme = self:string(node, key, ""):match("^(%l*):.")
  return scheme == "" or scheme == "qrc" or scheme == "ext"
end

---The name of the node's image, with a dye that clears its transparent colour.
---@param node table
---@return string?
function Source:image(node)
  local name = not self:is_built_in(node, "image") and self:path(node, "image") or nil
  if not name and node.image_is_embedded then
    self:fail(node, "an image inside the file is not supported; save it as a file of its own")
  end
  local key = name and self:color(node, "transparentcolor", false)
  return key and ("%s|A:#%02x%02x%02xff,00000000"):format(name, key[1], key[2], key[3]) or name
end

---Tiled has called it `type`, then `class`, and for tiles and objects `type` again.
---@param node table
---@return string
function Source:class(node)
  local class = self:string(node, "type", "")
  return class ~= "" and class or self:string(node, "class", "")
end

return Source
