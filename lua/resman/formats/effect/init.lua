-- A particle effect: its XML as a tree of data, with the images loaded.
local animation = require("resman.formats.effect.animation")
local attributes = require("resman.formats.effect.attributes")

---@class resman.EffectRange
---@field min number
---@field max number
---@field change? { func: string, amplitude: number, period: number }

---A particle or an emitter.
---@class resman.EffectPart
---@field properties table<string, resman.EffectRange|resman.Image|boolean|string>
---@field emitters resman.EffectPart[]
---@field animation? resman.Sprite
---@field rotation? resman.Sprite

local FLAGS = { ["true"] = true, ["false"] = false }

---@param ctx resman.Context
---@param node resman.Node
---@param parent resman.Node
local function skip(ctx, node, parent)
  ctx:warn(("<%s> has no meaning inside <%s>"):format(node.tag, parent.tag), node)
end

---@param ctx resman.Context
---@param node resman.Node
---@param key string the attribute that holds the value
---@return resman.EffectRange|boolean|nil
local function read_value(ctx, node, key)
  if FLAGS[node.attr[key]] ~= nil then
    return FLAGS[node.attr[key]]
  end
  local number = attributes.number(ctx, node, key)
  return number and { min = number, max = number }
end

---@param ctx resman.Context
---@param node resman.Node
---@return resman.EffectRange?
local function read_range(ctx, node)
  local value = attributes.number(ctx, node, "value")
  local min = attributes.number(ctx, node, "min") or value
  local max = attributes.number(ctx, node, "max") or value
  if (min == nil) ~= (max == nil) then
    local has, lacks = min and "min" or "max", min and "max" or "min"
    ctx:warn(("<property> has no %s, so its %s is used for both"):format(lacks, has), node)
  end
  local func = node.attr["change-func"]
  return (min or max)
    and {
      min = min or max,
      max = max or min,
      change = func and {
        func = func,
        amplitude = attributes.number(ctx, node, "change-amplitude") or 0,
        period = attributes.number(ctx, node, "change-period") or 0,
      },
    }
end

---@param ctx resman.Context
---@param node resman.Node
---@param properties table
local function add_property(ctx, node, properties)
  local attr = node.attr
  if attr.name == nil then
    ctx:warn("<property> has no name", node)
  elseif attr.name == "image" then
    local name = attributes.image_name(ctx, node, attr.value)
    properties.image = name and ctx:request("image", name)
  elseif not (attr.value or attr.min or attr.max) then
    properties[attr.name] = true
  elseif attr.name == "death-effect" then -- the name of another effect
    properties[attr.name] = attr.value
  elseif FLAGS[attr.value] ~= nil then
    properties[attr.name] = FLAGS[attr.value]
  else
    properties[attr.name] = read_range(ctx, node)
  end
end

---@param ctx resman.Context
---@param node resman.Node a <particle> or an <emitter>
---@param later function[] gets what needs an imageset, so that those load side by side
---@return resman.EffectPart
local function read_part(ctx, node, later)
  local part = { properties = {}, emitters = {} }
  for key in pairs(node.attr) do
    part.properties[key] = read_value(ctx, node, key)
  end
  for _, child in ipairs(node) do
    if child.tag == "emitter" then
      table.insert(part.emitters, read_part(ctx, child, later))
    elseif child.tag == "property" then
      add_property(ctx, child, part.properties)
    elseif child.tag == "image" then
      local name = attributes.image_name(ctx, child, child.text)
      part.properties.image = name and ctx:request("image", name)
    elseif child.tag == "animation" or child.tag == "rotation" then
      local finish = animation(ctx, child)
      later[#later + 1] = finish and function()
        part[child.tag] = finish()
      end
    else
      skip(ctx, child, node)
    end
    ctx:yield()
  end
  return part
end

---@param ctx resman.Context
---@param name string
---@return { particles: resman.EffectPart[] }?
---@return string? message
---@return string? code
return function(ctx, name)
  local root = ctx:xml(name)
  if root.tag ~= "effect" then
    local format = "%s:%d: the root element is <%s>, not <effect>"
    return nil, format:format(root.file, root.line, root.tag), "invalid"
  end
  local particles, later = {}, {}
  for _, node in ipairs(root) do
    if node.tag == "particle" then
      particles[#particles + 1] = read_part(ctx, node, later)
    else
      skip(ctx, node, root)
    end
  end
  for _, finish in ipairs(later) do
    finish()
    ctx:yield()
  end
  return { particles = particles }
end
