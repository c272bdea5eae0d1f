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

function readers.file(source, node)
  return source:mention(source:string(node, "value", ""))
end

---In JSON a class's members have no types, but the items of a list among them do.
---@param source resman.TiledSource
---@param members table
---@return table
local function read_members(source, members)
  local values = {}
  for name, member in pairs(members) do
    if type(member) == "table" then
      local is_list = type(member[1]) == "table" and member[1].type ~= nil
      member = is_list and readers.list(source, { value = member }) or read_members(source, member)
    end
    values[name] = member
  end
  return values
end

function readers.class(source, node)
  local members = source:table(node, "value", false)
  return members and read_members(source, members) or properties.read(source, node)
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
  -- Before Tiled 1.2, JSON had an object of values and another of their types. Lua has the first.
  local types = source:table(owner, "propertytypes", {})
  for name, value in pairs(given) do
    values[name] = read_value(source, { name = name, value = value, type = types[name] })
  end
  return values
end

return properties
