-- The attributes of a particle effect, read as forgivingly as those of sprite XML.

local attributes = {}

local LARGEST = 2 ^ 29

---The number that an attribute starts with. Anything else in it is warned of.
---@param ctx resman.Context
---@param node resman.Node
---@param key string
---@return number?
function attributes.number(ctx, node, key)
  local text = node.attr[key]
  if text == nil then
    return nil
  end
  local digits, rest = text:match("^%s*([+-]?%d*%.?%d*)(.*)")
  local exponent = rest:match("^[eE][+-]?%d+") or ""
  local number = tonumber(digits .. exponent)
  if not number or math.abs(number) == math.huge then
    return ctx:warn(('<%s>: %s="%s" is not a number'):format(node.tag, key, text), node)
  elseif rest:find("%S", #exponent + 1) then
    ctx:warn(('<%s>: %s="%s" is read as %.14g'):format(node.tag, key, text, number), node)
  end
  return number
end

---@param ctx resman.Context
---@param node resman.Node
---@param key string
---@return integer?
function attributes.integer(ctx, node, key)
  local number = attributes.number(ctx, node, key)
  if not number then
    return nil
  end
  local whole = math.floor((math.modf(math.max(-LARGEST, math.min(number, LARGEST)))))
  if whole ~= number then
    ctx:warn(('<%s>: %s="%s" is read as %d'):format(node.tag, key, node.attr[key], whole), node)
  end
  return whole
end

---Looks for an image from the root, then beside the effect.
---@param ctx resman.Context
---@param node resman.Node
---@param src? string with its dye
---@return string?
function attributes.image_name(ctx, node, src)
  src = src and src:match("^%s*(.*%S)")
  if not src then
    return ctx:warn(("<%s> names no image"):format(node.tag), node)
  end
  local path, dye = src:match("^([^|]*)(.*)")
  local climbs = path:find("^%.%.[/\\]")
  if path:find("^@") or not climbs and ctx:exists(path) then
    return src
  end
  local beside = ctx:resolve(path)
  if ctx:exists(beside) then
    return beside .. dye
  elseif pcall(ctx.get, ctx, "image", src) then -- a fallback stands in for it
    return src
  end
  error(("%s:%d: the image %s is not found [not_found]"):format(node.file, node.line, path), 0)
end

return attributes
