-- The idle clock of every manager in the process that has no `clock` option. That option turns off
-- fast paths which every game runs, so specs stop the real clock instead.
local cleanup = require("spec.support.cleanup")
local idle_clock = require("spec.idle_clock")

local clock = {}

-- Later than any real reading, and the same on every run, so that sums round alike.
local START = 2 ^ 30

local elapsed -- nil while the clock runs

require("resman.core")
idle_clock.attach(assert(package.searchpath("resman.core", package.cpath)))

--- Stops the clock until the current spec is over.
function clock.stop()
  if not elapsed then
    elapsed = 0
    idle_clock.show(START)
    cleanup.defer(function()
      elapsed = nil
      idle_clock.show(nil)
    end)
  end
end

function clock.advance(seconds)
  elapsed = assert(elapsed, "the clock is not stopped") + seconds
  idle_clock.show(START + elapsed)
end

return clock
