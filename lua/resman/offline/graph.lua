-- Which file refers to which. A node is a file, as its mount spells it, or an "@id".
local failure = require("resman.support.failure")
local names = require("resman.support.names")
local sorted_keys = require("resman.support.sorted_keys")

---@class resman.Graph
---@field missing table<string, true> the nodes that are referred to, and do not exist
---@field decoded table<string, true> the files that have loaded as images
---@field loose_links { from: string, to: resman.Handle }[] what `ctx:link` gave that has no file
---@field private rm resman.Manager
---@field private forward table<string, table<string, true>>
---@field private backward table<string, table<string, true>>
---@field private visited table<string, true> by id
local Graph = {}

---@param rm resman.Manager
---@return resman.Graph
function Graph.new(rm)
  local graph = { rm = rm, missing = {}, decoded = {}, forward = {}, backward = {}, visited = {} }
  graph.loose_links = {}
  return setmetatable(graph, { __index = Graph })
end

---The file that a name leads to, whatever its case and suffix.
---@param name string
---@return string?
function Graph:file_of(name)
  local mount, spelling = self.rm._core.find_file(names.path(name))
  return mount and spelling or nil
end

---@param from string
---@param to string
function Graph:link(from, to)
  if from ~= to then
    self.forward[from], self.backward[to] = self.forward[from] or {}, self.backward[to] or {}
    self.forward[from][to], self.backward[to][from] = true, true
  end
end

---@param handle resman.Handle which is loaded
---@param node string
function Graph:add_links(handle, node)
  local record = self.rm._core.peek_record(handle)
  for _, link in ipairs(record and record.links or {}) do
    local file = self:file_of(link.name)
    if file then
      self:link(node, file)
    else
      table.insert(self.loose_links, { from = node, to = link })
    end
  end
end

---Adds what a resource that has loaded or failed refers to, at any depth.
---@param handle resman.Handle
---@param from? string the node that asked for it
function Graph:add(handle, from)
  local file = self:file_of(handle.name)
  if file and from then
    self:link(from, file)
  elseif not file and not from then
    return
  end
  if file and self.visited[handle.id] then
    return
  end
  -- A resource without a file passes its references on to the one that asked for it.
  local node = file or from --[[@as string]]
  self.visited[handle.id] = true
  for _, name in ipairs(failure.unwrap(self.rm._core.names_used(handle, "file"))) do
    local used = self:file_of(name)
    if used then
      self:link(node, used)
    end
  end
  for _, id in ipairs(failure.unwrap(self.rm._core.names_used(handle, "id"))) do
    self:link(node, "@" .. id)
  end
  if handle.state == "loaded" then
    self.decoded[node] = self.decoded[node] or handle.type == "image" or nil
    self:add_links(handle, node)
    for _, dependency in ipairs(handle:dependencies()) do
      self:add(dependency, node)
    end
  end
end

---@param node string
---@return string[]
function Graph:needs(node)
  return sorted_keys(self.forward[node] or {})
end

---@param node string
---@return string[]
function Graph:needed_by(node)
  return sorted_keys(self.backward[node] or {})
end

---@return string[] nodes those that something refers to, sorted
function Graph:all_needed()
  return sorted_keys(self.backward)
end

return Graph
