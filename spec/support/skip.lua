-- Specs that cannot run here are reported as skipped, with the reason, and never as passed.
local skip = {}

skip.ON_WINDOWS = package.config:sub(1, 1) == "\\"

--- Ends the running spec as skipped. Outside busted it raises the reason. hooks.lua replaces it.
function skip.now(reason)
  error(reason, 2)
end

--- In a spec's body: skips it on Windows.
function skip.on_windows(reason)
  if skip.ON_WINDOWS then
    skip.now(reason)
  end
end

--- In a spec's body: skips it on every other system.
function skip.unless_windows()
  if not skip.ON_WINDOWS then
    skip.now("only for Windows")
  end
end

return skip
