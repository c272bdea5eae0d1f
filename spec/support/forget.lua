-- busted keeps every spec's function until the run ends, and with it that file's copy of resman.
-- Many specs collect all garbage, which would get slower with each file. So this drops them.
local busted = require("busted")

local KEPT = { attributes = true, descriptor = true, name = true, trace = true }

local started = {}

for _, scope in ipairs { "file", "describe", "test" } do
  busted.subscribe({ scope, "start" }, function(element)
    started[#started + 1] = element
    return nil, true
  end)
end

local function forget(element)
  local run = element.descriptor == "file" and element.run
  for key in pairs(element) do
    element[key] = KEPT[key] and element[key] or nil
  end
  -- busted makes the traces of every file with these two of the first one.
  element.run = run and { getTrace = run.getTrace, rewriteMessage = run.rewriteMessage } or nil
end

busted.subscribe({ "file", "start" }, function()
  local file = table.remove(started)
  for _, element in ipairs(started) do
    forget(element)
  end
  started = { file }
  return nil, true
end)
