-- From the command line to a manager.
local add_stand_ins = require("resman.cli.stand_ins")
local console = require("resman.cli.console")
local failure = require("resman.support.failure")
local inputs = require("resman.offline.inputs")
local resman = require("resman")
local system = require("resman.core").system

local sources = {}

local KEY_BYTES = 32

-- How much stays in memory for the next resource that may share it.
local BUDGET = 64 * 1024 * 1024

---@param path? string
---@return string?
function sources.read_key(path)
  if not path then
    return nil
  end
  local key, problem = system.read_file(path, KEY_BYTES + 1)
  key = console.need(key, "cannot read the key: " .. tostring(problem))
  if #key ~= KEY_BYTES then
    console.fail(("%s is no key: one has %d bytes, and keygen makes it"):format(path, KEY_BYTES))
  end
  return key
end

---Like `loadfile`, which passes over a byte order mark and a first line that begins with `#`.
---@param path string
---@return function?
---@return string? message
local function load_script(path)
  local text, problem = system.read_file(path)
  if not text then
    return nil, "cannot open " .. problem
  end
  return load(text:gsub("^\239\187\191", ""):gsub("^#[^\n]*", ""), "@" .. path)
end

---Runs the files of `--require`.
---@param rm resman.Manager
---@param scripts string[]
---@return table? last the last table that one of their functions returned
function sources.run_scripts(rm, scripts)
  local last
  for _, path in ipairs(scripts) do
    local ok, result = pcall(console.need(load_script(path)))
    if ok and type(result) ~= "function" then
      console.fail(("%s must return a function(rm), not %s"):format(path, type(result)))
    elseif ok then
      ok, result = pcall(result, rm)
    end
    console.need(ok, ("in %s: %s"):format(path, failure.text(result)))
    last = type(result) == "table" and result or last
  end
  return last
end

---Teaches a manager without a back end all the types that the game has.
---@param rm resman.Manager
---@param scripts string[]
---@param refuses_junk? boolean sounds and fonts are opened, and not only read
---@return table? last as from `run_scripts`
function sources.add_types(rm, scripts, refuses_junk)
  add_stand_ins(rm, refuses_junk)
  return sources.run_scripts(rm, scripts)
end

---@param rm resman.Manager
---@param paths string[]
---@param key_file? string
function sources.mount(rm, paths, key_file)
  local key = sources.read_key(key_file)
  for _, path in ipairs(paths) do
    console.need(rm:mount(path, { key = key }))
  end
end

---Fails if the output is a file that the command line gives to read, or one of `names` in a source.
---@param rm resman.Manager
---@param args table
---@param names string[]
function sources.protect(rm, args, names)
  local core, output = rm._core, args.output
  local input = inputs.find(core, output, args.sources)
    or inputs.find(core, output, args.require)
    or inputs.find(core, output, { args.key_file })
    or inputs.names_of(core, output, args.sources, names)[1]
  if input then
    console.need(inputs.refuse(output, input))
  end
end

---A manager without mounts, which the command closes when it ends.
---@param run resman.Run
---@param log? fun(level: string, message: string) by default, to the standard error
---@return resman.Manager
function sources.new_manager(run, log)
  local seen = {}
  run.rm = resman.new({
    budget = BUDGET,
    log = log or function(level, message)
      if not seen[message] then
        seen[message] = true
        run.console:complain(level .. ": " .. message)
      end
    end,
  })
  return run.rm
end

---@param run resman.Run
---@param log? fun(level: string, message: string)
---@param refuses_junk? boolean as for `add_types`
---@return resman.Manager
function sources.open(run, log, refuses_junk)
  local rm = sources.new_manager(run, log)
  sources.mount(rm, run.args.sources, run.args.key_file)
  local returned = sources.add_types(rm, run.args.require, refuses_junk)
  run.mod_options = returned
    and { env = rawget(returned, "env"), settings = rawget(returned, "settings") }
  return rm
end

---Loads the mods of `--mod` over what `open` has mounted. Those that fail are logged.
---@param run resman.Run
---@return resman.ModFailure[]
function sources.set_mods(run)
  return (select(2, run.rm:set_mods(run.args.mod, run.mod_options)))
end

return sources
