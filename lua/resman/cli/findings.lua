-- Turns what a scan was told into findings: each fault once, at the place where it can be mended.
local names = require("resman.support.names")

---@class resman.Finding
---@field file string
---@field line? integer
---@field severity "warning"|"error"
---@field message string
---@field mod? string the id of the mod that has the file
---@field patched_by? string[] ids
---@field through? string for a warning that the file gives only as part of another: one such

local IDS_FILE = "resources.json"

-- What an included sprite file may leave to the file that includes it.
local LEFT_TO_THE_INCLUDER = { ': unknown imageset "', ": jump: the sprite has no action " }

---@param scan resman.Scan
---@param report resman.Report
---@return boolean
local function is_left_to_an_includer(scan, report)
  local depends_on_context = false
  for _, text in ipairs(LEFT_TO_THE_INCLUDER) do
    depends_on_context = depends_on_context or report.message:find(text, 1, true) ~= nil
  end
  local graph = scan.graph
  local file = graph:file_of(report.root) or graph:needs(report.root)[1] -- an id needs one file
  for _, other in ipairs(depends_on_context and file and graph:needed_by(file) or {}) do
    if scan.types[other] == "sprite" then
      return true
    end
  end
  return false
end

---Takes "file:line: " off the front. Of several the last counts, which is the innermost.
---@param graph resman.Graph
---@param message string
---@return string cause
---@return string? file
---@return integer? line
local function split_place(graph, message)
  local file, line, cause = message:match("^(.-):(%d+):%d*:? (.*)$")
  file = file and not file:find("|", 1, true) and graph:file_of(file)
  if not file then
    return message
  end
  local inner_cause, inner_file, inner_line = split_place(graph, cause)
  return inner_cause, inner_file or file, inner_line or tonumber(line) --[[@as integer]]
end

---The ways in which a file may have written a name, the most telling first.
---@param name string
---@return string[]
local function spellings(name)
  local path = names.path(name)
  local list = { name }
  for after_folder in path:gmatch("/()") do
    list[#list + 1] = name:sub(after_folder --[[@as integer]])
  end
  if path ~= name then
    list[#list + 1] = name:sub(#path + 1)
  end
  return list
end

---@param text string
---@param name string
---@return integer? line the first that mentions the name, comments aside
local function find_mention(text, name)
  text = text:gsub("<!%-%-.-%-%->", function(comment)
    return (comment:gsub("[^\n]", ""))
  end)
  for _, spelling in ipairs(spellings(name)) do
    local at = text:find(spelling, 1, true)
    while at and at > 1 and text:find("^[%w_.-][^|]", at - 1) do
      at = text:find(spelling, at + 1, true)
    end
    if at then
      return select(2, text:sub(1, at):gsub("\n", "")) + 1
    end
  end
end

---@param scan resman.Scan
---@param node string
---@return { file: string, line: integer? }
local function place_of(scan, node)
  local ids = not scan.graph:file_of(node) and scan.rm:read(IDS_FILE)
  local line = ids and find_mention(ids, ('"%s"'):format(node:sub(2))) or nil
  return { file = line and IDS_FILE or node, line = line }
end

---@param scan resman.Scan
---@param node string
---@param name string
---@return { file: string, line: integer? }? place where that file or id asks for the name
local function find_asking(scan, node, name)
  if not scan.graph:file_of(node) then
    local target = scan.rm:_expand(node) or ""
    return (target == name or names.path(target) == name) and place_of(scan, node) or nil
  end
  local text = scan.types[node] ~= "image" and scan.rm:read(names.literal(node))
  local line = text and find_mention(text, name)
  return line and { file = node, line = line } or nil
end

---A loader that asks for a name seldom says from which line, so the files that could have are
---searched for it.
---@param scan resman.Scan
---@param root string
---@param name string
---@return { file: string, line: integer? }[]
local function find_askers(scan, root, name)
  local graph, places = scan.graph, {}
  local suspects = graph:needed_by(graph:file_of(name) or name)
  suspects[#suspects + 1] = root
  for _, suspect in ipairs(suspects) do
    places[#places + 1] = find_asking(scan, suspect, name)
  end
  return places[1] and places or { place_of(scan, root) }
end

---@param scan resman.Scan
---@param report resman.Report
---@return string cause
---@return table[] places each the `file`, `line` and `through` of a finding
local function locate(scan, report)
  local message = report.message:gsub("\n\tneeded by .*", ""):gsub("\nstack traceback:.*", "")
  message = message:gsub("\n\t[^\n]* the mod [^\n]*", ""):gsub("\n\tthe patch is left out", "")
  local cause, file, line = split_place(scan.graph, message)
  if file then
    local through = report.level == "warning" and file ~= report.root and report.root or nil
    return cause, { { file = file, line = line, through = through } }
  end
  local subject, rest = message:match("^(.-): (.*)$")
  -- Only what asks for a hidden file brings it into the check, so that is the place to show.
  if subject and scan.graph:file_of(subject) == subject and not names.is_hidden(subject) then
    return rest, { { file = subject } }
  end
  subject = message:match("^no id (@.-) is defined") or subject or message
  return message, find_askers(scan, report.root, subject)
end

---@param a resman.Finding
---@param b resman.Finding
---@return boolean
local function comes_before(a, b)
  if a.file ~= b.file then
    return a.file < b.file
  elseif a.line ~= b.line then
    return (a.line or 0) < (b.line or 0)
  end
  return a.message < b.message
end

---@param scan resman.Scan
---@return resman.Finding[] sorted by file and line
return function(scan)
  local findings, seen = {}, {}
  for _, report in ipairs(scan.reports) do
    if not is_left_to_an_includer(scan, report) then
      local cause, places = locate(scan, report)
      for _, place in ipairs(places) do
        local key = table.concat({ place.file, place.line or "", cause }, "\0")
        if not seen[key] then
          place.severity, place.message = report.level, cause
          seen[key], findings[#findings + 1] = place, place
        end
        seen[key].through = place.through and seen[key].through
      end
    end
  end
  table.sort(findings, comes_before)
  return findings
end
