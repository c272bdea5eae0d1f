-- Clears up after each spec what it made, and after each file what its set-up made. Names a spec
-- that hangs.
local busted = require("busted")
local cleanup = require("spec.support.cleanup")
local native = require("spec.native")
require("spec.support.forget")
local skip = require("spec.support.skip")

local SECONDS_FOR_A_SPEC = skip.UNDER_QEMU and 1500 or 300

local function on(event, action)
  busted.subscribe(event, function(element)
    action(element)
    return nil, true
  end)
end

local function start(element)
  native.deadline(SECONDS_FOR_A_SPEC, "This never finished: " .. element.name)
  cleanup.enter()
  function skip.now(reason)
    assert(element.descriptor == "it", "only a spec can be skipped: " .. reason)
    return element.env.pending("skipped: " .. reason)
  end
  if package.loaded["spec.lines"] then
    package.loaded["spec.lines"]() -- the last spec may have replaced the hook that counts them
  end
end

for _, scope in ipairs { "file", "test" } do
  on({ scope, "start" }, start)
  on({ scope, "end" }, cleanup.leave)
end

-- For each open block, why the rest of it is skipped, or false.
local reasons = { false }

function skip.rest(reason)
  reasons[#reasons] = reason
end

for _, block in ipairs { "file", "describe" } do
  on({ block, "start" }, function()
    reasons[#reasons + 1] = reasons[#reasons]
  end)
  on({ block, "end" }, function()
    table.remove(reasons)
  end)
end

for _, kind in ipairs { "it", "before_each", "after_each", "strict_setup", "strict_teardown" } do
  busted.subscribe({ "register", kind }, function(title)
    local reason = reasons[#reasons]
    if reason and kind == "it" then
      busted.pending(("%s (skipped: %s)"):format(title, reason))
    end
    return nil, not reason
  end, { priority = 1 })
end

return true
