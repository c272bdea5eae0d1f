-- A map editor's file while it is read: typed access to its fields, and failures that say where.
-- A node is a table from the file. A number or a boolean in it may also be spelled as a string.
local failure = require("resman.support.failure")
local locate = require("resman.formats.locate")

---@class resman.MapSource
---@field ctx resman.Context
---@field file string
---@field part string names the part of the file that is being read, for messages
local Source = {}
Source.__index = Source

local BOOLEANS = { [true] = true, [false] = false, [1] = true, [0] = false }
local BOOLEAN_WORDS = { ["true"] = true, ["false"] = false, ["1"] = true, ["0"] = false }
local LARGEST = 2 ^ 31 - 1

---@param value any
---@return string
local function quote(value)
  return "'" .. tostring(value):sub(1, 80):gsub("%c", "?") .. "'"
end

Source.quote = quote

---@param ctx resman.Context
---@param file string
---@return resman.MapSource
function Source.new(ctx, file)
  return setmetatable({ ctx = ctx, file = file, part = "" }, Source)
end

---JSON has no lines to point at, so a reader names the parts that it goes into.
---@param kind string as in "layer"
---@param name string|integer
---@return resman.MapSource
function Source:within(kind, name)
  local inner = Source.new(self.ctx, self.file)
  inner.part = ("%s%s %s: "):format(self.part, kind, type(name) == "string" and quote(name) or name)
  return inner
end

---@param node table
---@return string what a message about the node begins with, after the file and line
function Source:label(node)
  local is_named = type(node.name) == "string" and node.name ~= ""
  return is_named and self.part .. quote(node.name) .. ": " or self.part
end

---The file, and as much as is known of where the node is in it. A message can follow at once.
---@param node table
---@return string
function Source:place(node)
  local line = type(node.line) == "number" and ":" .. node.line or ""
  return self.file .. line .. ": " .. self:label(node)
end

---@param node table
---@param format string
---@param ... any
---@return any never
function Source:fail(node, format, ...)
  return failure.raise(self:place(node) .. format:format(...), "invalid")
end

---@param node table
---@param message string
function Source:warn(node, message)
  self.ctx:warn(self:label(node) .. message, { file = self.file, line = node.line })
end

---@param node table
---@param key any
---@param expected string
---@return any never
function Source:reject(node, key, expected)
  local value = node[key]
  if value == nil then
    self:fail(node, "%s is missing", key)
  end
  local shown = type(value) == "table" and "a list or object"
    or quote(type(value) == "userdata" and "null" or value)
  return self:fail(node, "%s must be %s, not %s", key, expected, shown)
end

---What a file unpacks to is held to the same limit as a file.
---@param node table
---@param bytes number
---@param what string
function Source:check_size(node, bytes, what)
  local limit = self.ctx:limit("file_bytes")
  if bytes > limit then
    local format = "%s%s take %.0f bytes, more than limits.file_bytes (%.0f)"
    failure.raise(format:format(self:place(node), what, bytes, limit), "limit")
  end
end

---Whether the field is there, and is not JSON's null.
---@param node table
---@param key any
---@return boolean
function Source.has(node, key)
  return node[key] ~= nil and type(node[key]) ~= "userdata"
end

---Makes a method that reads a field. Without a default, the field must be there.
---@param expected string
---@param parse fun(value: any): any nil if it is no such value
---@return fun(self: resman.MapSource, node: table, key: any, default: any?): any
local function field_reader(expected, parse)
  return function(self, node, key, default)
    if default ~= nil and not Source.has(node, key) then
      return default
    end
    local value = parse(node[key])
    if value == nil then
      self:reject(node, key, expected)
    end
    return value
  end
end

---A whole number comes out as an integer, however it was spelled.
---@param value any
---@return number?
local function to_number(value)
  if type(value) == "string" then
    value = not value:find("[^%d%s.eE+-]") and tonumber(value)
  end
  if type(value) == "number" and math.abs(value) < math.huge then
    return value % 1 == 0 and math.floor(value) or value
  end
end

---@param lowest integer
---@param highest number
local function integer_reader(lowest, highest)
  return field_reader(("a whole number from %.0f to %.0f"):format(lowest, highest), function(value)
    local number = to_number(value)
    return number and number % 1 == 0 and number >= lowest and number <= highest and number or nil
  end)
end

Source.number = field_reader("a number", to_number)
Source.integer = integer_reader(-LARGEST - 1, LARGEST)
Source.count = integer_reader(0, LARGEST)
Source.size = integer_reader(1, LARGEST)
Source.gid = integer_reader(0, 2 ^ 32 - 1)

Source.string = field_reader("text", function(value)
  return type(value) == "string" and value or nil
end)

Source.table = field_reader("a list or object", function(value)
  return type(value) == "table" and value or nil
end)

Source.boolean = field_reader("true or false", function(value)
  if type(value) == "string" then
    return BOOLEAN_WORDS[value:lower()]
  end
  return BOOLEANS[value]
end)

Source.color = field_reader("a colour, #RRGGBB or #AARRGGBB", function(value)
  local digits = type(value) == "string" and value:match("^#?(%x+)$") or ""
  local a, r, g, b = (#digits == 6 and "ff" .. digits or digits):match("^(..)(..)(..)(..)$")
  return a and { tonumber(r, 16), tonumber(g, 16), tonumber(b, 16), tonumber(a, 16) }
end)

---@param node table
---@param key string
---@param choices string[] the first is the default
---@return string
function Source:choice(node, key, choices)
  local value = self:string(node, key, "")
  for _, choice in ipairs(choices) do
    if value == choice or value == "" then
      return choice
    end
  end
  return self:reject(node, key, "one of " .. table.concat(choices, ", "))
end

---A list of nodes, which is empty if the field is missing.
---@param node table
---@param key string
---@return table[]
function Source:list(node, key)
  local list = self:table(node, key, {})
  for index, item in pairs(list) do
    if type(index) ~= "number" or type(item) ~= "table" then
      self:fail(node, "%s must be a list of objects", key)
    end
  end
  return list
end

---@param node table
---@param key string
---@param count integer
---@param default? number[]
---@return number[] copy of a list of that many numbers
function Source:numbers(node, key, count, default)
  local given, numbers = self:table(node, key, default), {}
  for i = 1, count do
    numbers[i] = to_number(given[i])
      or self:fail(node, "%s must be a list of %d numbers", key, count)
  end
  return numbers
end

---The name of the file that a field points to, or nil if the field is missing or empty.
---@param node table
---@param key string
---@return string?
function Source:path(node, key)
  local path = self:string(node, key, "")
  if path:find("\0", 1, true) then
    self:reject(node, key, "a path")
  end
  return path ~= "" and locate(self.ctx, path, { file = self.file, line = node.line }) or nil
end

---Whether `path` would give the name of a file that exists.
---@param node table
---@param key string
---@return boolean
function Source:leads_to_file(node, key)
  local path = self:string(node, key, "")
  for _, tried in ipairs({ path, "./" .. path:gsub("^.*[/\\]", "") }) do
    local is_inside, name = pcall(self.ctx.resolve, self.ctx, tried, self.file)
    if is_inside and not path:find("\0", 1, true) and self.ctx:exists(name) then
      return true
    end
  end
  return false
end

---The name of a file that a property points to. It is not loaded, so it need not exist, or even lie
---inside the mounts.
---@param path string
---@param from? string the file that it is relative to, if not this one
---@return string
function Source:mention(path, from)
  local is_inside, name = pcall(self.ctx.resolve, self.ctx, path, from or self.file)
  return path ~= "" and is_inside and name or path
end

return Source
