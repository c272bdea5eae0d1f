-- `resman check`
local Scan = require("resman.cli.scan")
local check_variants = require("resman.cli.variants")
local console = require("resman.cli.console")
local findings_of = require("resman.cli.findings")
local mod_check = require("resman.cli.mod_check")
local names = require("resman.support.names")

-- Mounting reads these.
local READ_BY_RESMAN = { ["resources.json"] = true, ["resman.json"] = true, ["mod.json"] = true }

---`index` gives every file an id, so such an id counts only if something refers to it in turn.
---@param scan resman.Scan
---@param files string[]
---@return string[]
local function find_unused(scan, files)
  local graph, unused = scan.graph, {}
  local entries = scan.rm._core.parse_json(scan.rm:read("resources.json") or "{}", "") or {}
  for _, file in ipairs(files) do
    local is_used = READ_BY_RESMAN[file]
      or file:find("%.lua$") and (scan.rm:explain(names.literal(file)) or {}).mod
    for _, user in ipairs(graph:needed_by(file)) do
      local entry = user:sub(1, 1) == "@" and entries[user:sub(2)]
      is_used = is_used or not (entry and entry.hash) or graph:needed_by(user)[1] ~= nil
    end
    unused[#unused + 1] = not is_used and file or nil
  end
  return unused
end

---Such a file loads from the folder, so the fault would otherwise show only in the packed game.
---@param scan resman.Scan
local function warn_of_hidden_files(scan)
  local graph = scan.graph
  for _, node in ipairs(graph:all_needed()) do
    if names.is_hidden(node) and graph:file_of(node) then
      local message = node .. ": the file is hidden, so a pack leaves it out"
      table.insert(
        scan.reports,
        { root = graph:needed_by(node)[1], level = "warning", message = message }
      )
    end
  end
end

---@param out resman.Console
---@param result table
local function print_result(out, result)
  for _, finding in ipairs(result.findings) do
    local place = finding.line and finding.file .. ":" .. finding.line or finding.file
    local notes = { finding.through and "as part of " .. finding.through }
    notes[#notes + 1] = finding.mod and "in the mod " .. finding.mod
    notes[#notes + 1] = finding.patched_by
      and "patched by " .. table.concat(finding.patched_by, ", ")
    local note = notes[1] and (" (%s)"):format(table.concat(notes, "; ")) or ""
    out:print(("%s: %s: %s%s"):format(place, finding.severity, finding.message, note))
  end
  for _, file in ipairs(result.unused or {}) do
    out:print(file .. ": unused: nothing refers to it")
  end
  out:print(table.concat({
    console.counted(result.checked, "resource") .. " checked",
    console.counted(result.errors, "error"),
    console.counted(result.warnings, "warning"),
    result.unused and console.counted(#result.unused, "unused file"),
  }, ", "))
end

---@param run resman.Run
---@return integer status
return function(run)
  local scan = Scan.new(run, true)
  local result = { errors = 0, warnings = 0, findings = {} }
  if run.args.mod[1] then
    result.findings, result.conflicts = mod_check.load(run, scan)
  end
  local files = scan:load_all()
  mod_check.run_patches(scan, files)
  check_variants(scan)
  warn_of_hidden_files(scan)
  local findings = findings_of(scan)
  mod_check.credit(scan.rm, findings)
  for _, finding in ipairs(findings) do
    table.insert(result.findings, finding)
  end
  result.checked = scan.count
  for _, finding in ipairs(result.findings) do
    finding.severity = run.args.strict and "error" or finding.severity
    local count = finding.severity .. "s"
    result[count] = result[count] + 1
  end
  result.unused = run.args.unused and find_unused(scan, files) or nil
  if run.args.json then
    run.console:json(result)
  else
    print_result(run.console, result)
  end
  return result.errors > 0 and 1 or 0
end
