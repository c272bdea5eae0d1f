-- `ctx:work`: runs a loader's function in a Lua state of its own, on a worker.
local caller = require("resman.mods.caller")
local check = require("resman.support.check")
local environment = require("resman.mods.environment")
local failure = require("resman.support.failure")
local open_state = require("resman.loading.work_state")
local waiting = require("resman.loading.waiting")

---@class resman.Manager
---@field package _work_states? userdata

local NOT_PLAIN = "ctx:work: only plain data can go in and come out, but %s %s"

local MOD_MODULES = {
  environment = string.dump(environment.chunk),
  check = string.dump(check.chunk),
  raise = string.dump(failure.raise),
}

---A function crosses as bytecode, which has no upvalues. Only the globals, and the guards that a
---mod's function is compiled with, can be given to it again.
---@param action any
---@return resman.WorkOrder order without arguments
---@return resman.Sandbox? sandbox if the function is a mod's
local function new_order(action)
  if type(action) ~= "function" or debug.getinfo(action, "S").what == "C" then
    local got = type(action) == "function" and "one in C" or type(action)
    check.misuse("ctx:work needs a function that is written in Lua, got %s", got)
  end
  local order, sandbox = { code = string.dump(action) }, nil
  for index = 1, debug.getinfo(action, "u").nups do
    local name, value = debug.getupvalue(action, index)
    if name == "_ENV" or name:find("^%(") and rawequal(value, _G) then -- or it is stripped
      order.globals_at = index
    elseif caller.is_mods(action) and caller.sandbox_of(value) then
      order.guards_at, sandbox = index, caller.sandbox_of(value)
    else
      local format = "ctx:work: the function has the upvalue '%s', which another Lua state cannot"
        .. " share; pass it as an argument, or declare it inside the function"
      check.misuse(format, name)
    end
  end
  if caller.is_mods(action) then
    assert(sandbox, "a mod's function has no prologue")
    order.modules, order.has_no_globals = MOD_MODULES, sandbox.id == ""
  else
    order.path, order.cpath = package.path, package.cpath
  end
  return order, sandbox
end

---@param core resman.Core
---@param order resman.WorkOrder
---@param may_pause boolean
---@return userdata parcel
local function wrap(core, order, may_pause)
  local parcel, is_whole, code = core.wrap(order, may_pause)
  while parcel and not is_whole do
    coroutine.yield()
    parcel, is_whole, code = core.wrap(parcel, may_pause)
  end
  if code == "invalid" then
    check.misuse(NOT_PLAIN, "the arguments hold", is_whole)
  end
  return failure.unwrap(parcel, is_whole --[[@as string]], code)
end

---@param core resman.Core
---@param parcel userdata
---@param may_pause boolean
---@return table
local function unwrap(core, parcel, may_pause)
  local copy = core.unwrap(parcel, may_pause)
  while not copy do
    coroutine.yield()
    copy = core.unwrap(parcel, may_pause)
  end
  return copy
end

---@param rm resman.Manager
---@param record resman.Record
---@param order resman.WorkOrder
---@return any ...
local function carry_out(rm, record, order)
  local core, may_pause, is_mods = rm._core, waiting.can_suspend(record), order.modules ~= nil
  rm._work_states = rm._work_states
    or core.new_side_states(string.dump(open_state), package.preload.utf8, true)
  local parcel = wrap(core, order, may_pause)
  local answer, message, code
  if may_pause then
    failure.unwrap(core.start_side_job(rm._work_states, parcel, nil, is_mods))
    coroutine.yield()
    answer, message, code = core.end_side_job()
  else
    answer, message, code = core.run_side_job(rm._work_states, parcel, nil, is_mods)
  end
  if code == "invalid" then
    check.misuse(NOT_PLAIN, "the function returned", message)
  end
  local outcome = unwrap(core, failure.unwrap(answer, message, code), may_pause)
  if not outcome[1] then
    error(outcome[2], 0)
  end
  return environment.unpack(outcome, 2, outcome.n)
end

---A mod's function is guarded as its loaders are, whoever hands it over. So a meter is running
---here, and the job goes on with that one's count.
---@param rm resman.Manager
---@param record resman.Record
---@param action any
---@return any ...
return function(rm, record, action, ...)
  local order, sandbox = new_order(action)
  order.arguments = environment.pack(...)
  return (sandbox and sandbox:guard_loader(carry_out) or carry_out)(rm, record, order)
end
