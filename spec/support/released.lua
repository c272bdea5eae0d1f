-- The busted helper of `make released`. It runs in a copy of the released commit, so the modules
-- that it requires are that commit's. Its argument is the path of the list of corrected specs.
local busted = require("busted")
require("spec.support.hooks")
dofile(debug.getinfo(1, "S").source:match("^@(.*)released%.lua$") .. "forget.lua")

-- What reaches inside resman was never promised to users. These files cannot run without doing so.
local INTERNAL_FILES = {
  "spec/cli/view_spec.lua",
  "spec/corpus/maps_spec.lua",
  "spec/corpus/pack_spec.lua",
  "spec/fetch/fetch_spec.lua",
  "spec/love/bundle_spec.lua",
  "spec/maps/backend_spec.lua",
  "spec/maps/drawing_spec.lua",
  "spec/maps/tiled_spec.lua",
  "spec/monkey_spec.lua",
}

-- In other files, only the specs that contain one of these are left out.
local INTERNAL_CALLS = { "._core", 'require("resman.cli")', "/resman/core.so" }

--- A table from the full name of each corrected spec to the reason above it.
local function read_corrected(path)
  local reasons, reason = {}, nil
  for line in io.lines(path) do
    line = line:match("^%s*(.-)%s*$")
    if line == "" then
      reason = nil
    elseif line:find("^#") then
      reason = line:match("^#%s*(.*)")
    else
      reasons[line] = assert(reason, path .. " needs a # line with the reason above: " .. line)
    end
  end
  return reasons
end

local function source_of(body)
  local info, lines, number = debug.getinfo(body, "S"), {}, 0
  for line in io.lines(info.source:sub(2)) do
    number = number + 1
    if number >= info.linedefined and number <= info.lastlinedefined then
      lines[#lines + 1] = line
    end
  end
  return table.concat(lines, "\n")
end

local function is_internal(body)
  local source = source_of(body)
  for _, call in ipairs(INTERNAL_CALLS) do
    if source:find(call, 1, true) then
      return true
    end
  end
  return false
end

local function full_name(element)
  local parent = busted.parent(element)
  return parent.descriptor == "file" and element.name or full_name(parent) .. " " .. element.name
end

--- A corrected spec still runs: it is skipped if it fails, and fails if it passes.
local function excuse(element, reason)
  local body = element.run
  busted.bindfenv(body, "finally", element.env.finally)
  function element.run()
    if pcall(body) then
      busted.fail("This spec passes, so remove its line from .ci/corrected.")
    end
    element.env.pending("corrected: " .. reason)
  end
end

-- The released specs read the command's JSON through an internal call.
require("spec.support.command").parse = function(text)
  local rm = require("spec.support").manager { ["output.json"] = text }
  return assert(rm:get("json", "output.json")).value
end

local spec_files = require("busted.modules.files.lua")
local load_spec_file = spec_files.load
function spec_files.load(runner, name)
  for _, internal in ipairs(INTERNAL_FILES) do
    if name == internal then
      return function() end
    end
  end
  return load_spec_file(runner, name)
end

busted.subscribe({ "register", "it" }, function(_, body)
  return nil, not (body and is_internal(body))
end, { priority = 1 })

local reasons = read_corrected(arg[1])
busted.subscribe({ "test", "start" }, function(element)
  local reason = reasons[full_name(element)]
  if reason and element.descriptor == "it" then
    excuse(element, reason)
  end
  return nil, true
end)

return true
