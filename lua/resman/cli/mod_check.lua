-- What `resman check --mod` adds to a check.
local console = require("resman.cli.console")
local names = require("resman.support.names")
local sources = require("resman.cli.sources")

local mod_check = {}

---Takes apart what loading a mod has logged, which begins with the mod or with its script's line.
---@param report resman.Report
---@param source_of table<string, string> by id
---@return resman.Finding
local function locate(report, source_of)
  local message = report.message
  for id, source in pairs(source_of) do
    local title = ("mod %s (%s): "):format(id, source)
    local _, last = message:find(title, 1, true)
    if last or message:sub(1, #id + 6) == "[mod " .. id .. "]" then
      local lead = last and report.level == "error" and "the mod is not loaded: " or ""
      message = message:sub((last or 0) + 1):gsub("^%[mod .-%]:? ", "")
      local file, line, cause = message:match("^([^:]+%.%a+):(%d*):?%d*:? (.*)$")
      local is_inside = file and (file == "mod.json" or line ~= "")
      return {
        file = is_inside and source .. "/" .. file or source,
        line = is_inside and tonumber(line) or nil,
        severity = report.level,
        message = lead .. (is_inside and cause or message),
        mod = id,
      }
    end
  end
  return { file = "--mod", severity = report.level, message = message }
end

---Loads the mods. A patch that raises is then left out, so that those after it are checked too.
---@param run resman.Run
---@param scan resman.Scan
---@return resman.Finding[] findings about the mods themselves
---@return resman.Conflict[] conflicts
function mod_check.load(run, scan)
  local rm, kept, logged = scan.rm, scan.reports, {}
  rm:configure({ bad_patch = "skip" })
  scan.reports = logged
  local failures = sources.set_mods(run)
  scan.reports = kept

  local findings, source_of, failure_of = {}, {}, {}
  for _, failure in ipairs(failures) do
    source_of[failure.id], failure_of[failure.message] = failure.source, failure
  end
  for _, mod in ipairs(rm:mods()) do
    source_of[mod.id] = mod.source
  end
  for i, report in ipairs(logged) do
    local failure = failure_of[report.message]
    findings[i] = locate(report, failure and { [failure.id] = failure.source } or source_of)
  end
  local conflicts = console.need(rm:conflicts())
  for _, conflict in ipairs(conflicts) do
    local format = "a conflict: the mods %s each have this file, and that of %s is used"
    local message = format:format(table.concat(conflict.mods, ", "), conflict.winner)
    table.insert(findings, { file = conflict.name, severity = "warning", message = message })
  end
  return findings, conflicts
end

---No type may have read a file in the way that a patch of it is meant for.
---@param scan resman.Scan
---@param files string[]
function mod_check.run_patches(scan, files)
  for _, file in ipairs(files) do
    local patch = not scan.types[file] and scan.rm:_patches_of(file)[1]
    local type_name = patch and patch.as ~= "data" and patch.as
    if type_name then
      scan:load(names.literal(file), type_name)
    end
  end
end

---Says of each finding which mods have a hand in its file.
---@param rm resman.Manager
---@param findings resman.Finding[]
function mod_check.credit(rm, findings)
  for _, finding in ipairs(findings) do
    local explanation = rm:explain(names.literal(finding.file))
    finding.mod = explanation and explanation.mod
    for _, patch in ipairs(explanation and explanation.patches or {}) do
      local ids = finding.patched_by or {}
      if patch.mod and ids[#ids] ~= patch.mod then
        ids[#ids + 1], finding.patched_by = patch.mod, ids
      end
    end
  end
end

return mod_check
