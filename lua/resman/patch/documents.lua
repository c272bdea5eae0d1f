-- Checks that what a patch leaves is still a document, so that no reader has to.
local failure = require("resman.support.failure")

local documents = {}

-- A table that is put in twice counts twice, so a few lines could make a tree without end.
local MOST_TABLES = 5000000

---@param limits table
---@return fun(depth: integer) count to be called for each table
local function new_counter(limits)
  local count = 0
  return function(depth)
    count = count + 1
    if depth > limits.nesting then
      local format = "the data holds itself, or is nested deeper than limits.nesting (%d)"
      failure.raise(format:format(limits.nesting), "limit")
    elseif count > MOST_TABLES then
      failure.raise(("the data has more than %d tables"):format(MOST_TABLES), "limit")
    end
  end
end

---@param value any
---@param limits table
function documents.json(value, _, limits)
  local count = new_counter(limits)
  local function visit(container, depth)
    count(depth)
    for _, item in next, container do
      if type(item) == "table" then
        visit(item, depth + 1)
      end
    end
  end
  if type(value) == "table" then
    visit(value, 1)
  end
end

---Gives each object its keys: those that it had in their old order, then the new ones sorted.
---@param value any
---@param order resman.KeyOrder
function documents.renew_order(value, order)
  if type(value) ~= "table" then
    return
  end
  local keys, added, is_listed = {}, {}, {}
  for _, key in ipairs(order[value] or {}) do
    keys[#keys + 1], is_listed[key] = rawget(value, key) ~= nil and key or nil, true
  end
  for key, item in next, value do
    added[#added + 1] = type(key) == "string" and not is_listed[key] and key or nil
    documents.renew_order(item, order)
  end
  table.sort(added)
  for _, key in ipairs(added) do
    keys[#keys + 1] = key
  end
  order[value] = (order[value] or rawget(value, 1) == nil) and keys or nil
end

---@param parent resman.Node
local function refuse(parent, format, ...)
  failure.raise(("line %d: " .. format):format(parent.line, ...), "invalid")
end

---@param value any
---@return string?
local function as_text(value)
  local kind = type(value)
  if kind == "number" and value % 1 == 0 and math.abs(value + 0.0) < 2 ^ 53 then
    return ("%d"):format(value) -- never "2.0"
  elseif kind == "number" or kind == "boolean" then
    return tostring(value)
  end
  return kind == "string" and not value:find("\0", 1, true) and value or nil
end

---@param node resman.Node
local function complete_attributes(node)
  node.attr = node.attr or {}
  if type(node.attr) ~= "table" or debug.getmetatable(node.attr) then
    refuse(node, "<%s>: attr must be a plain table", node.tag)
  end
  for name, value in pairs(node.attr) do
    if as_text(name) ~= name or not as_text(value) then
      local shown = as_text(name) or type(name)
      refuse(node, "<%s>: the attribute %s must be a name with a text or a number", node.tag, shown)
    end
    node.attr[name] = as_text(value)
  end
end

---Gives new elements the fields that they lack; their place is their parent's.
---@param root any
---@param file string
---@param limits table
function documents.xml(root, file, limits)
  local count = new_counter(limits)
  local function complete(node, parent, depth)
    count(depth)
    if type(node) ~= "table" or debug.getmetatable(node) then
      refuse(parent, "an element must be a plain table, not a %s", type(node))
    elseif type(node.tag) ~= "string" or not as_text(node.tag) then
      refuse(parent, "an element needs a tag")
    end
    local line = node.line
    node.line = type(line) == "number" and line % 1 == 0 and math.abs(line + 0.0) < 2 ^ 31 and line
      or parent.line
    node.file = as_text(node.file) or parent.file
    node.text = as_text(node.text or "") or refuse(node, "<%s>: text must be a text", node.tag)
    complete_attributes(node)
    local children = 0
    for key in pairs(node) do
      children = children + (type(key) == "number" and 1 or 0)
    end
    for i = 1, children do
      if node[i] == nil then
        refuse(node, "<%s> has a gap at child %d; take one out with table.remove", node.tag, i)
      end
      complete(node[i], node, depth + 1)
    end
  end
  complete(root, { file = file, line = 1 }, 1)
end

---A tree that `documents.xml` has passed, in the form that src/bind/loaders/patch.c reads.
---@param root resman.Node
---@return string fields
---@return integer elements
---@return integer attributes
function documents.pack_xml(root)
  local fields, elements, attributes = {}, 0, 0
  local function add(node)
    local pairs_of_node = {}
    for name, value in pairs(node.attr) do
      pairs_of_node[#pairs_of_node + 1] = name .. "\0" .. value .. "\0"
    end
    local counts = { ("%d"):format(node.line), #pairs_of_node, #node, "" }
    fields[#fields + 1] = table.concat({ node.tag, node.text, node.file, "" }, "\0")
      .. table.concat(counts, "\0")
      .. table.concat(pairs_of_node)
    elements, attributes = elements + 1, attributes + #pairs_of_node
    for i = 1, #node do
      add(node[i])
    end
  end
  add(root)
  return table.concat(fields), elements, attributes
end

return documents
