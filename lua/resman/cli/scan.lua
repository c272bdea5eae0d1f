-- Loads resources one at a time, and keeps what they refer to and what went wrong.
local Graph = require("resman.offline.graph")
local console = require("resman.cli.console")
local levels_of = require("resman.offline.levels")
local names = require("resman.support.names")
local sources = require("resman.cli.sources")
local type_of_export = require("resman.cli.tiled_export")

---@class resman.Report
---@field root string the node that was being loaded
---@field level "warning"|"error"
---@field message string

---@class resman.Scan
---@field rm resman.Manager
---@field graph resman.Graph
---@field reports resman.Report[]
---@field types table<string, string> of each file that has one; set by `load_all`
---@field count integer how many resources were checked
---@field private console resman.Console
---@field private root string
local Scan = {}

---@param run resman.Run
---@param refuses_junk? boolean sounds and fonts are opened, and not only read
---@return resman.Scan
function Scan.new(run, refuses_junk)
  local scan = { console = run.console, reports = {}, types = {}, count = 0, root = "" }
  setmetatable(scan, { __index = Scan })
  scan.rm = sources.open(run, function(level, message)
    scan:report(level, message)
  end, refuses_junk)
  scan.graph = Graph.new(scan.rm)
  return scan
end

---@param level "warning"|"error"
---@param message string
function Scan:report(level, message)
  table.insert(self.reports, { root = self.root, level = level, message = message })
end

---@param message string
---@return string? name of the file or id whose absence the message is about
local function find_missing(message)
  local file = message:match("^(.-): file not found")
  return file and file:gsub("^.*:%d+: ", "")
    or message:match("the image (.-) is not found")
    or message:match("no id (@.-) is defined")
end

---@param self resman.Scan
---@param message string
---@param from string the node that has met the failure
local function report_failure(self, message, from)
  self:report("error", message)
  local missing = find_missing(message)
  if missing then
    self.graph.missing[missing] = true
    self.graph:link(from, missing)
  end
end

---A link's file is loaded in its own turn. One with no file is broken, if its type needs one.
---@param self resman.Scan
local function try_loose_links(self)
  local links = self.graph.loose_links
  self.graph.loose_links = {}
  for _, link in ipairs(links) do
    local _, message = link.to:load()
    if message then
      report_failure(self, message, link.from)
    end
  end
end

---@param name string as for `get`
---@param type_name? string for a file that has none of its own
---@return string node
function Scan:load(name, type_name)
  local graph, is_id = self.graph, names.is_id(name)
  local root = is_id and names.path(name) or graph:file_of(name) or name
  self.root = root
  -- An id may stand for a file without a type, to be read with `rm:read`.
  local target = is_id and self.rm:_follow_id(name)
  local untyped = target and not target.type and not self.rm:_infer_type(target.name)
  local file = target and graph:file_of(target.name)
  if file and untyped then
    graph:link(root, file)
    return root
  end

  local handle, message = self.rm:create(type_name or name, type_name and name)
  if handle then
    handle:load()
  else
    report_failure(self, message --[[@as string]], file or root)
  end
  local handles = handle and levels_of(self.rm, handle) or {}
  handles[#handles + 1] = handle
  for _, each in ipairs(handles) do
    if each.state ~= "failed" then
      each:load()
    end
    graph:add(each, is_id and root or nil)
    if each.error then
      report_failure(self, each.error, file or root)
    end
    each:release()
  end
  try_loose_links(self)
  self.rm:update()
  return root
end

---@param sprite string its file
---@param variant integer
---@return resman.Report[] what loading it logs, which is not kept
function Scan:try_variant(sprite, variant)
  local kept, logged = self.reports, {}
  self.root, self.reports = sprite, logged
  local handle = self.rm:sprite(names.literal(sprite), variant)
  if handle then
    handle:release("now")
  end
  self.reports = kept
  return logged
end

---Loads every id, and every file that has a type.
---@return string[] files all of them
function Scan:load_all()
  local rm, queue, images, exported = self.rm, {}, {}, {}
  local files = console.need(rm:list("**"))
  for _, file in ipairs(files) do
    exported[file] = type_of_export(rm, file)
    local type_name = exported[file] or rm:_infer_type(file)
    self.types[file] = type_name
    if type_name then
      table.insert(type_name == "image" and images or queue, file)
    end
  end
  -- Last, since most have been decoded for something else by then.
  for _, image in ipairs(images) do
    queue[#queue + 1] = image
  end
  local ids = rm:_list_ids()
  self.count = #queue + #ids
  for i, file in ipairs(queue) do
    self.console:progress("loading", i, self.count)
    if not (self.types[file] == "image" and self.graph.decoded[file]) then
      self:load(names.literal(file), exported[file])
    end
  end
  for i, id in ipairs(ids) do
    self.console:progress("loading", #queue + i, self.count)
    self:load("@" .. id)
  end
  return files
end

return Scan
