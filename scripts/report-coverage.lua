-- Prints line coverage by folder, and lists the lines that never ran in BUILD_FOLDER/missed.txt.
-- Usage, from the top of the checkout: lua5.4 report-coverage.lua BUILD_FOLDER
package.path = "lua/?.lua"
local sorted_keys = require("resman.support.sorted_keys")

local build = assert(arg[1], "name the build's folder")

local function quote(word)
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

local function output_of(command)
  return assert(io.popen(command)):lines()
end

-- For each file and each line with code: whether it ran.
local files = {}

local function note(file, line, has_run)
  files[file] = files[file] or {}
  files[file][tonumber(line)] = files[file][tonumber(line)] or has_run
end

local source
local objects = quote(build .. "/objects/src")
for text in output_of(("find %s -name '*.gcno' | xargs gcov -t 2>/dev/null"):format(objects)) do
  source = text:match("^ *%-: *0:Source:(.*)") or source
  local count, line = text:match("^ *([%d#]+)%*?: *(%d+):")
  if count and source:find("^src/") then
    note(source, line, count ~= "#####")
  end
end

for file in output_of("find lua -name '*.lua'") do
  for text in output_of("luac5.4 -p -l " .. quote(file)) do
    local line, operation = text:match("^\t%d+\t%[(%d+)%]\t(%w+)")
    -- The compiler ends each function with a return, reachable or not.
    if line and not operation:find("^RETURN") and operation ~= "VARARGPREP" then
      note(file, line, false)
    end
  end
end
for text in io.lines(build .. "/lines.txt") do
  local file, line = text:match("(%S+) (%d+)")
  if files[file] then
    note(file, line, true)
  end
end

local totals, missed = {}, assert(io.open(build .. "/missed.txt", "w"))
for _, file in ipairs(sorted_keys(files)) do
  local line, top, folder = 0, file:match("^%w+"), file:match("^src/%w+") or file:match("^(.*)/")
  for text in io.lines(file) do
    line = line + 1
    local has_run = files[file][line]
    for _, part in ipairs(has_run ~= nil and { top, folder } or {}) do
      local total = totals[part] or { all = 0, run = 0 }
      totals[part], total.all, total.run = total, total.all + 1, total.run + (has_run and 1 or 0)
    end
    if has_run == false then
      missed:write(("%s:%d: %s\n"):format(file, line, text:match("%S.*") or ""))
    end
  end
end
missed:close()

for _, part in ipairs(sorted_keys(totals)) do
  local all, run = totals[part].all, totals[part].run
  print(("%-28s %5d of %5d  %5.1f%%"):format(part, run, all, 100 * run / all))
end
print(("The lines that never ran are in %s/missed.txt."):format(build))
