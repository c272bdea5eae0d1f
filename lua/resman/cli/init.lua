-- The `resman` command. Each subcommand is the module of its name: a function from a run to the
-- exit status.
local console = require("resman.cli.console")

local NO_ARGPARSE = "the command needs argparse: install your system's lua-argparse,"
  .. " or run 'luarocks --lua-version %s install argparse'"

---@class resman.Run
---@field args table
---@field console resman.Console
---@field mod_options? resman.ModOptions what a script of `--require` has returned
---@field rm? resman.Manager closed at the end

---Stands in for `print`, so that what a mod or a game's script prints stays out of the JSON.
local function print_to_stderr(...)
  for i = 1, select("#", ...) do
    io.stderr:write(i > 1 and "\t" or "", tostring((select(i, ...))))
  end
  io.stderr:write("\n")
end

---@param run resman.Run
---@param words string[]
---@return integer status
local function dispatch(run, words)
  if not pcall(require, "argparse") then
    console.fail(NO_ARGPARSE:format(_VERSION:match("[%d.]+")))
  end
  run.args = require("resman.cli.usage")(words)
  if run.args.json then
    rawset(package.loaded._G, "print", print_to_stderr)
  end
  return require("resman.cli." .. run.args.command)(run)
end

---@param words string[]
---@return integer status
return function(words)
  local run = { args = {}, console = console.new() }
  local ok, result = pcall(dispatch, run, words)
  if not ok then
    local problem = type(result) == "table" and result or { message = tostring(result), status = 1 }
    run.console:complain(problem.message)
    result = problem.status
  end
  run.console:clear_progress()
  if run.rm then
    run.rm:close()
  end
  return result
end
