-- Runs one mod's code within its limits. The environment keeps things out of a function's reach
-- wherever it goes; the limits need a *guard* around the call, which starts a meter
-- (src/bind/mods/meter.c). A function that is called without one asks for it; see prologue.lua.
local add_prologues = require("resman.mods.prologue")
local caller = require("resman.mods.caller")
local check = require("resman.support.check")
local environment = require("resman.mods.environment")
local failure = require("resman.support.failure")
local waiting = require("resman.loading.waiting")

local pack, unpack = environment.pack, environment.unpack
local jit = rawget(_G, "jit")

---@class resman.Sandbox
---@field id string empty for a data file
---@field globals table
---@field is_closed boolean
---@field package rm resman.Manager
local Sandbox = {}
local sandbox_meta = { __index = Sandbox }

local PASSED = {
  instructions = "ran for more than limits.mod_instructions (%.0f); is a loop endless?",
  bytes = "took more memory than limits.mod_bytes (%.0f)",
  stack = "recursed too deeply",
  additions = "adds types, tags or patches without end",
  branches = "has loads that ask for other resources without end",
}

---@param rm resman.Manager
---@param id string? the mod's; a data file has none
---@param globals table
---@return resman.Sandbox
local function new(rm, id, globals)
  local self = { rm = rm, id = id or "", is_closed = false, globals = globals }
  rm._find_privileged = rm._find_privileged or caller.withhold_methods(rm._core)
  rm._sandboxes = rm._sandboxes or setmetatable({}, { __mode = "v" })
  rm._sandboxes[self.id] = self
  return setmetatable(self, sandbox_meta)
end

---@param source string
---@param file string
---@return function? chunk
---@return string? message
---@return string? code
function Sandbox:compile(source, file)
  local name = caller.chunk_name(self.id, file)
  if source:sub(1, 1) == "\27" then
    return nil, name:sub(2) .. ": a script must be source text, not bytecode", "denied"
  elseif source:find("^\255\254") or source:find("^\254\255") then
    return nil, name:sub(2) .. ": the script is UTF-16; save it as UTF-8", "invalid"
  end
  source = source:gsub("^\239\187\191", ""):gsub("^#", "--")
  local chunk, message = load(source, name, "t", self.globals)
  if chunk then -- so a syntax error is about the text as it was written
    chunk, message = load(add_prologues(source), name, "t", self.globals)
  end
  if not chunk then
    return nil, message, message == "not enough memory" and "limit" or "invalid"
  elseif jit and not pcall(jit.off, chunk, true) then -- no hook fires in compiled code
    return nil, name:sub(2) .. ": LuaJIT cannot load a mod's script inside a finalizer", "denied"
  end
  return chunk({
    [caller.SANDBOX] = self,
    is_metered = self.rm._core.is_metered,
    guard_caller = function()
      return self:guard(debug.getinfo(2, "f").func)
    end,
  })
end

---Makes a string of an error while the meter still runs, and says where it was raised.
---@param raised any
---@return string
local function describe(raised)
  local text = failure.text(raised)
  local place = not caller.is_place(text) and text ~= "not enough memory" and caller.mod_place()
  return place and place .. ": " .. text or text
end

---@param action function
---@return table outcome what xpcall gave
local function attempt(action, ...)
  return pack(xpcall(action, describe, ...))
end

---Raises what went wrong, if anything did. A limit counts even if the mod caught its error.
---@param self resman.Sandbox
---@param meter userdata?
---@param action function
---@param outcome table
---@return any ... the results
local function conclude(self, meter, action, outcome)
  local passed, place = self.rm._core.read_meter(meter)
  if passed then
    local cause = PASSED[passed]:format(self.rm._options.limits["mod_" .. passed])
    local subject = self.id == "" and ": the file " or ": the mod "
    failure.raise((place or caller.definition(action, self.id)) .. subject .. cause, "limit")
  elseif outcome[1] then
    return unpack(outcome, 2, outcome.n)
  end
  local message = failure.text(outcome[2])
  if message:find("stack overflow", 1, true) and select(2, failure.parse(message)) == "loader" then
    place = caller.is_place(message) and "" or caller.definition(action, self.id) .. ": "
    failure.raise(place .. message, "limit")
  end
  error(message, 0)
end

---@param self resman.Sandbox
---@return userdata
local function new_meter(self)
  local limits = self.rm._options.limits
  return self.rm._core.new_meter(self, limits.mod_instructions, limits.mod_bytes, check.own_folder)
end

---Hooks are held back in a finalizer, which shows as a collector that is not running. Lua 5.4 lets
---them fire on another coroutine, and LuaJIT once a coroutine has failed.
---@param core resman.Core
---@param meter userdata
---@param thread thread?
---@param action function
---@return any first_result
---@return any second_result
local function run_metered(core, meter, thread, action, ...)
  local run = core.run_metered
  if not collectgarbage("isrunning") then
    coroutine.resume(coroutine.create(error))
    run = coroutine.wrap(run)
  end
  return run(meter, thread, caller.strings(), action, ...)
end

---A function that does what `action` does, within the mod's limits.
---@param action function
---@return function
function Sandbox:guard(action)
  local core = self.rm._core
  return function(...)
    local meter = not core.is_metered(self) and new_meter(self) or nil
    local outcome = meter and run_metered(core, meter, nil, attempt, action, ...)
      or attempt(action, ...)
    return conclude(self, meter, action, outcome)
  end
end

---Like `guard`, but the loader can be suspended. The driver then runs each of the load's steps
---under one meter, which goes on counting from step to step.
---@param action function
---@return function
function Sandbox:guard_loader(action)
  local core, guard = self.rm._core, self:guard(action)
  return function(...)
    local record = core.running() --[[@as resman.Record]]
    if not record.metered and waiting.can_suspend(record) then
      local meter = new_meter(self)
      function record.metered(resume, thread)
        return run_metered(core, meter, thread, resume, thread)
      end
      coroutine.yield()
    end
    if not (record.metered and waiting.can_suspend(record)) then
      return guard(...)
    end
    return conclude(self, nil, action, attempt(action, ...))
  end
end

---Like `guard`, for a callback, which is no longer called once the mod is unloaded.
---@param action function
---@return function
function Sandbox:guard_callback(action)
  local guard = self:guard(action)
  return function(...)
    if not self.is_closed then
      guard(...)
    end
  end
end

return new
