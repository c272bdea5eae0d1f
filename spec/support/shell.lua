-- Other processes. On Windows only resman's own programs run, and a spec that needs another is
-- skipped.
local folder = require("spec.support.folder")
local native = require("spec.native")
local skip = require("spec.support.skip")

local shell = {}

-- A sanitizer's runtime is for this process: the launcher sets it again for ours, and the system's
-- commands must not get it.
native.setenv("LD_PRELOAD", nil)

shell.root = assert(os.getenv("RESMAN_ROOT"), "run this with 'make test' or 'make run'")
shell.build = os.getenv("RESMAN_BUILD")

--- This interpreter, set up for this build.
shell.lua = skip.ON_WINDOWS and native.executable() or shell.build .. "/lua"

--- The `resman` command of this build.
shell.command = shell.build .. "/bin/resman"

--- The LÖVE of `make windows-love`, which stands for the word "love" on Windows.
shell.windows_love = skip.ON_WINDOWS and shell.build .. "/love/love.exe"

--- Runs its arguments on a virtual display. On Windows they use the display of the specs.
shell.on_display = shell.root .. "/scripts/on-display"

local function quote(word)
  return "'" .. tostring(word):gsub("'", "'\\''") .. "'"
end

--- Starts `words`, a program and its arguments, in the folder `words.cwd` with the variables
--- `words.env`, for at most `words.timeout` seconds. Returns a pipe that gives what it prints, and
--- then a space and its exit status.
function shell.start(words)
  local line = { "cd", quote(words.cwd or "."), "&& timeout", quote(words.timeout or 120), "env" }
  for name, value in pairs(words.env or {}) do
    line[#line + 1] = quote(name .. "=" .. value)
  end
  for _, word in ipairs(words) do
    line[#line + 1] = quote(word)
  end
  -- On LuaJIT, closing a pipe does not give the status.
  return assert(io.popen("(" .. table.concat(line, " ") .. ') </dev/null 2>&1; echo " $?"'))
end

--- As a program's C library splits its command line.
local function quote_for_windows(word)
  return '"' .. tostring(word):gsub('(\\*)"', '%1%1\\"'):gsub("\\+$", "%0%0") .. '"'
end

local function run_on_windows(words)
  if words[1] == shell.on_display then
    table.remove(words, 1)
  end
  words[1] = words[1] == "love" and shell.windows_love or words[1]
  local line, env = {}, words.env or {}
  env.APPDATA = env.XDG_DATA_HOME
  for i, word in ipairs(words) do
    line[i] = quote_for_windows(word)
  end
  if words[1] == shell.command then
    line[1] = quote_for_windows(shell.lua)
    table.insert(line, 2, quote_for_windows(shell.root .. "/lua/resman/cli/main.lua"))
  elseif not words[1]:find("%.exe$") then
    skip.now("Windows has no " .. words[1]:match("[^/]*$"))
  end
  local before, home = {}, folder()
  for name, value in pairs(env) do
    before[name] = os.getenv(name) or false
    native.setenv(name, value)
  end
  local status =
    native.run(table.concat(line, " "), words.cwd or ".", home:file("output"), words.timeout or 120)
  for name, value in pairs(before) do
    native.setenv(name, value or nil)
  end
  return home:read("output"):gsub("\r\n", "\n"), status
end

--- Runs a program as `start` does, to its end. Returns what it printed, and its exit status.
function shell.run(words)
  if skip.ON_WINDOWS then
    return run_on_windows(words)
  end
  local pipe = shell.start(words)
  local output, status = pipe:read("*a"):match("^(.*) (%d+)\n$")
  pipe:close()
  return output, tonumber(status)
end

--- Like `run`, but raises with the output unless the program succeeds.
function shell.check(words)
  local output, status = shell.run(words)
  if status ~= 0 then
    error(("%s exited with %d:\n%s"):format(table.concat(words, " "), status, output), 2)
  end
  return output
end

return shell
