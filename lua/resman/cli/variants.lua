-- Finds the frames that are outside their imageset only in a variant. A file's last variant shifts
-- its cells furthest, so that is the one to try.
local names = require("resman.support.names")
local sorted_keys = require("resman.support.sorted_keys")

local OUTSIDE = "^((.-):(%d+)): <%a+>: index %-?%d+ is outside the imageset"
local MESSAGE = "%s:%d: <sprite>: its last variant, %d, has frames outside the imageset, on %s %s"
local MOST_VARIANTS = 2 ^ 31 - 1

---@alias resman.LastVariant { number: integer, line: integer }

---@param rm resman.Manager
---@param file string
---@return resman.LastVariant? nil if it has only variant 0
local function last_variant(rm, file)
  local xml = rm:get("xml", names.literal(file))
  if not xml then
    return nil
  end
  local count = tonumber((xml.value.attr.variants or ""):match("^%s*%+?(%d+)") or "") or 0
  local last = { number = math.floor(math.min(count, MOST_VARIANTS)) - 1, line = xml.value.line }
  xml:release("now")
  return last.number > 0 and last or nil
end

---Frames seldom fall outside alone, and one number mends them all, so they make one warning.
---@param scan resman.Scan
---@param sprite string
---@param part string the sprite, or a file that it includes
---@param last resman.LastVariant of that part
---@param known table<string, true> each "file:line" that has a warning of its own
local function try(scan, sprite, part, last, known)
  local lines = {}
  for _, report in ipairs(scan:try_variant(sprite, last.number)) do
    local place, file, line = report.message:match(OUTSIDE)
    if file == part and not known[place] and line ~= lines[#lines] then
      lines[#lines + 1] = line
    end
  end
  if lines[1] then
    local noun, list = lines[2] and "lines" or "line", table.concat(lines, ", ")
    scan:report("warning", MESSAGE:format(part, last.line, last.number, noun, list))
  end
end

---Adds to the reports of a scan that has loaded everything.
---@param scan resman.Scan
return function(scan)
  local known, lasts = {}, {}
  for _, report in ipairs(scan.reports) do
    known[report.message:match(OUTSIDE) or ""] = true
  end
  for file, type_name in pairs(scan.types) do
    local is_sprite_xml = type_name == "sprite" and file:lower():find("%.xml$")
    lasts[file] = is_sprite_xml and last_variant(scan.rm, file) or nil
  end
  for _, file in ipairs(sorted_keys(scan.types)) do
    local parts = scan.graph:needs(file)
    table.insert(parts, 1, file)
    for _, part in ipairs(scan.types[file] == "sprite" and parts or {}) do
      if lasts[part] then
        try(scan, file, part, lasts[part], known)
      end
    end
  end
end
