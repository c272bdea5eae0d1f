-- Clears up after each spec what it made, and after each file what its set-up made. Names a spec
-- that hangs.
local busted = require("busted")
local cleanup = require("spec.support.cleanup")
local native = require("spec.native")
local skip = require("spec.support.skip")

local SECONDS_FOR_A_SPEC = 300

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
    element.env.pending("skipped: " .. reason)
  end
  if package.loaded["spec.lines"] then
    package.loaded["spec.lines"]() -- the last spec may have replaced the hook that counts them
  end
end

for _, scope in ipairs { "file", "test" } do
  on({ scope, "start" }, start)
  on({ scope, "end" }, cleanup.leave)
end

return true
