-- Custom properties, as Lua values of their types.

local properties = {}

---By the property's type. One that is not here gives its value as the file has it.
---@type table<string, fun(source: resman.TiledSource, node: table): any>
local readers = {}

---@param source resman.TiledSource
---@param node table
---@return any
local function read_value(source, node)
  local read = readers[source:string(node, "type", "string")]
  if read then
    return read(source, node)
  elseif source.has(node, "value") then
    return node.value
  end
  return ""
end

function readers.float(source, node)
  return node.value == "" and 0 or source:number(node, "value", 0)
end

function readers.int(source, node)
  local value = readers.float(source, node)
  return value % 1 == 0 and value or source:reject(node, "value", "a whole number")
end

readers.object = readers.int

function readers.bool(source, node)
  return node.value ~= "" and source:boolean(node, "value", false)
end

---The file is only named, so it need not exist, or even lie inside the mounts.
function readers.file(source, node)
  local path, ctx = source:string(node, "value", ""), source.ctx
  local is_inside, name = pcall(ctx.resolve, ctx, path, source.file)
  return path ~= "" and is_inside and name or path
end

---JSON has the members' values without their types.
function readers.class(source, node)
  return source:table(node, "value", false) or properties.read(source, node)
end

function readers.list(source, node)
  local values = {}
  for i, item in ipairs(source:list(node, "value")) do
    values[i] = read_value(source, item)
  end
  return values
end

---@param source resman.TiledSource
---@param owner table a node that may have properties
---@param inherited? table<string, any> those that it has unless it says otherwise
---@return table<string, any>
function properties.read(source, owner, inherited)
  local values = {}
  for name, value in pairs(inherited or {}) do
    values[name] = value
  end
  local given = source:table(owner, "properties", {})
  if given[1] ~= nil then
    for _, node in ipairs(source:list(owner, "properties")) do
      values[source:string(node, "name")] = read_value(source, node)
    end
    return values
  end
  -- Before Tiled 1.2, JSON had an object of values and another of their types.
  local types = source:table(owner, "propertytypes", {})
  for name, value in pairs(given) do
    values[name] = read_value(source, { name = name, value = value, type = types[name] })
  end
  return values
end

return properties
