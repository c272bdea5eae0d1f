-- Gives Tiled's XML the shape of its JSON, so that one reader serves both. Values stay strings, and
-- each table gains the `line` of its element.

---What an element adds to its parent's table. Elements that are not here are ignored.
---@type table<string, fun(parent: table, own: table, node: resman.Node)>
local merge = {}

---@param into table
---@param key string
---@param item any
local function append(into, key, item)
  if type(into[key]) ~= "table" then
    into[key] = {}
  end
  table.insert(into[key], item)
end

for tag, key in pairs({ tileset = "tilesets", object = "objects", frame = "frames" }) do
  merge[tag] = function(parent, own)
    append(parent, key, own)
  end
end

for tag, kind in pairs({
  layer = "tilelayer",
  objectgroup = "objectgroup",
  imagelayer = "imagelayer",
  group = "group",
}) do
  merge[tag] = function(parent, own)
    own.type = kind
    append(parent, "layers", own)
  end
end

for _, shape in ipairs({ "ellipse", "capsule", "point" }) do
  merge[shape] = function(parent)
    parent[shape] = true
  end
end

for _, shape in ipairs({ "polygon", "polyline" }) do
  merge[shape] = function(parent, own)
    local points = {}
    for pair in tostring(own.points or ""):gmatch("%S+") do
      local x, y = pair:match("^([^,]*),?(.*)$")
      points[#points + 1] = { x = x, y = y, line = own.line }
    end
    parent[shape] = points
  end
end

function merge.tile(parent, own)
  own.objectgroup = type(own.layers) == "table" and own.layers[1] or nil
  append(parent, "tiles", own)
end

function merge.animation(parent, own)
  parent.animation = own.frames
end

function merge.tileoffset(parent, own)
  parent.tileoffset = own
end

function merge.image(parent, own)
  parent.image, parent.transparentcolor = own.source, own.trans
  parent.image_is_embedded = own.data ~= nil
end

function merge.text(parent, own, node)
  own.text, parent.text = node.text, own
end

function merge.properties(parent, own)
  parent.properties = own.members
end

---@param own table
---@param node resman.Node
---@return table own
local function with_value(own, node)
  if own.type ~= "class" and own.type ~= "list" then
    own.value = own.value or node.text
  end
  return own
end

function merge.property(parent, own, node)
  append(parent, "members", with_value(own, node))
end

function merge.item(parent, own, node)
  append(parent, "value", with_value(own, node))
end

function merge.chunk(parent, own, node)
  own.data = own.data or node.text
  append(parent, "chunks", own)
end

function merge.data(parent, own, node)
  parent.encoding, parent.compression = own.encoding, own.compression
  parent.chunks, parent.data = own.chunks, own.data or node.text
end

---@param ctx resman.Context
---@param node resman.Node
---@return table
local function convert(ctx, node)
  local own = node.attr --[[@as table]]
  own.line = node.line
  local holds_gids = node.tag == "data" or node.tag == "chunk"
  for i, child in ipairs(node) do
    if holds_gids and child.tag == "tile" then
      append(own, "data", child.attr.gid or 0)
    elseif merge[child.tag] then
      merge[child.tag](own, convert(ctx, child), child)
    end
    if i % 256 == 0 or not holds_gids then
      ctx:yield()
    end
  end
  return own
end

return convert
