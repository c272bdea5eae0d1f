-- `rm:why`: who keeps a resource alive.
local check = require("resman.support.check")
local names = require("resman.support.names")

---@class resman.Manager
local Manager = {}

---@param count integer
---@param noun string
---@return string
local function counted(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---One line for each kind of holder, with how many there are of it.
---@param holders resman.Holders
---@return string[]
local function describe_holders(holders)
  local lines, counts, labels = {}, {}, {}
  lines[#lines + 1] = holders.handles > 0 and counted(holders.handles, "handle") or nil
  lines[#lines + 1] = holders.animators > 0 and counted(holders.animators, "animator") or nil
  for _, label in ipairs(holders.labels) do
    labels[#labels + 1] = not counts[label] and label or nil
    counts[label] = (counts[label] or 0) + 1
  end
  for _, label in ipairs(labels) do
    lines[#lines + 1] = counts[label] > 1 and ("%s (%d times)"):format(label, counts[label])
      or label
  end
  return lines
end

---@param core resman.Core
---@param handle resman.Handle
---@param indent string
---@param report { lines: string[], seen: table<string, true>, is_anonymous: boolean? }
local function explain(core, handle, indent, report)
  local holders, lines = core.holders(handle), report.lines
  local heading = indent .. (indent == "" and "" or "needed by ") .. holders.id
  if report.seen[holders.id] then
    lines[#lines + 1] = heading .. " (see above)"
    return
  end
  report.seen[holders.id] = true
  report.is_anonymous = report.is_anonymous or holders.handles + holders.animators > 0
  lines[#lines + 1] = ("%s (%s, %s)"):format(heading, holders.state, counted(holders.bytes, "byte"))
  indent = indent .. "  "
  if holders.refcount == 0 and holders.state == "loaded" then
    lines[#lines + 1] = ("%sheld by nobody: an orphan, idle for %.1f s"):format(
      indent,
      holders.idle
    )
  elseif holders.refcount == 0 then
    lines[#lines + 1] = indent .. "held by nobody"
  end
  for _, line in ipairs(describe_holders(holders)) do
    lines[#lines + 1] = indent .. "held by " .. line
  end
  for _, dependent in ipairs(holders.dependents) do
    explain(core, dependent, indent, report)
  end
end

---Says who keeps a resource alive, through its dependents up to handles, animators and groups.
---@param subject resman.Handle|string a handle, or its `id`
---@return string
function Manager:why(subject)
  self:_check_open()
  local core = self._core
  if not core.is_handle(subject) then
    check.string(subject, "what to explain")
  end
  local id = type(subject) == "string" and subject or subject.id
  local named = names.is_id(id) and self:create(id)
  if named then
    id = named.id
    named:release()
  end
  local handle = core.find(id)
  if not handle then
    return id .. " is not in memory"
  end
  local report = { lines = {}, seen = {} }
  explain(core, handle, "", report)
  if report.is_anonymous and not self._options.trace then
    table.insert(report.lines, "With the option trace = true, this says where each was made.")
  end
  return table.concat(report.lines, "\n")
end

return Manager
