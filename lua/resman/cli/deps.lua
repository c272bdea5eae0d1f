-- `resman deps`
local Scan = require("resman.cli.scan")
local console = require("resman.cli.console")
local names = require("resman.support.names")

---@class resman.DepsNode
---@field name string
---@field missing? true
---@field repeated? true its children are shown where it first appears
---@field children resman.DepsNode[]

---@param graph resman.Graph
---@param name string
---@param reverse boolean
---@param seen table<string, true>
---@return resman.DepsNode
local function grow(graph, name, reverse, seen)
  local node = { name = name, missing = graph.missing[name], children = {} }
  local others = reverse and graph:needed_by(name) or graph:needs(name)
  node.repeated = others[1] and seen[name]
  seen[name] = true
  for i, other in ipairs(node.repeated and {} or others) do
    node.children[i] = grow(graph, other, reverse, seen)
  end
  return node
end

---@param out resman.Console
---@param node resman.DepsNode
---@param indent string
local function print_tree(out, node, indent)
  local remark = node.missing and " (missing)" or node.repeated and " (see above)" or ""
  out:print(indent .. node.name .. remark)
  for _, child in ipairs(node.children) do
    print_tree(out, child, indent .. "  ")
  end
end

---Graphviz shows a node's name as its label, where `\` and `&` have meanings.
---@param name string
---@return string
local function quote(name)
  return '"' .. console.printable(name):gsub('[\\"]', "\\%0"):gsub("&", "&amp;") .. '"'
end

---Arrows point at what is needed, whichever way the tree was grown.
---@param out resman.Console
---@param node resman.DepsNode
---@param reverse boolean
local function print_edges(out, node, reverse)
  local name = quote(node.name)
  if node.missing then
    out:write(("  %s [color=red, style=dashed];"):format(name))
  end
  for _, child in ipairs(node.children) do
    local other = quote(child.name)
    out:write(("  %s -> %s;"):format(reverse and other or name, reverse and name or other))
    print_edges(out, child, reverse)
  end
end

---@param scan resman.Scan
---@param name string
---@return string node
local function scan_users(scan, name)
  scan:load_all()
  local path = names.is_id(name) and name or console.need(scan.rm._core.normalise(name))
  local node = scan.graph:file_of(path) or names.path(path)
  if not scan.graph.missing[node] then
    console.need(scan.rm:which(name))
  end
  return node
end

---@param scan resman.Scan
---@param name string
---@return string node
local function scan_needs(scan, name)
  local rm = scan.rm
  if not names.is_id(name) then
    name = names.literal(console.need(rm._core.normalise(name)))
    console.need(rm:which(name))
    if not rm:_infer_type(name) then
      return scan.graph:file_of(name) or name
    end
  end
  return scan:load(name)
end

---@param run resman.Run
---@return integer status
return function(run)
  local args, out = run.args, run.console
  local scan = Scan.new(run)
  local root = (args.reverse and scan_users or scan_needs)(scan, args.name)
  local tree = grow(scan.graph, root, args.reverse, {})
  if args.json then
    out:json(tree)
  elseif args.dot then
    out:write(("digraph deps {\n  rankdir=LR;\n  node [shape=box];\n  %s;"):format(quote(root)))
    print_edges(out, tree, args.reverse)
    out:write("}")
  else
    print_tree(out, tree, "")
  end
  local status = 0
  for _, report in ipairs(args.reverse and {} or scan.reports) do
    if report.level == "error" then
      out:complain(report.message)
      status = 1
    end
  end
  return status
end
