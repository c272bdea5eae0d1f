-- Specs that cannot run here are reported as skipped, with the reason, and never as passed.
local skip = {}

skip.ON_WINDOWS = package.config:sub(1, 1) == "\\"

--- With `make test FOR=PLATFORM`, that platform. The module is then the one of `make dist`.
skip.PLATFORM = os.getenv("RESMAN_PLATFORM")

skip.UNDER_QEMU = skip.PLATFORM == "linux-arm64"

--- Ends the running spec as skipped. Outside busted it raises the reason. hooks.lua replaces it.
function skip.now(reason)
  error(reason, 2)
end

--- Outside a spec's body: skips every spec that follows in this `describe` or file, and does not
--- run their set-up. hooks.lua replaces it.
function skip.rest(reason)
  error(reason, 2)
end

--- Skips if the build has left out this optional module. `how` is `skip.now` unless it is given.
function skip.without(module, how)
  if not package.searchpath(module, package.cpath) then
    (how or skip.now)("this build has no " .. module)
  end
end

--- In a spec's body: skips it on Windows.
function skip.on_windows(reason)
  if skip.ON_WINDOWS then
    return skip.now(reason)
  end
end

--- Skips where LÖVE plays nothing and decodes only WAV. `how` is `skip.now` unless it is given.
function skip.without_audio(how)
  if skip.ON_WINDOWS then
    (how or skip.now)("the LÖVE that is built for wine has no audio or video")
  end
end

--- In a spec's body: skips it on every other system.
function skip.unless_windows()
  if not skip.ON_WINDOWS then
    return skip.now("only for Windows")
  end
end

--- In a spec's body: skips it for the module of `make dist`.
function skip.if_self_contained(reason)
  if skip.PLATFORM then
    skip.now("not for the self-contained module: " .. reason)
  end
end

return skip
