-- The functions that the core calls; src/bind finds them by name.
local check = require("resman.support.check")
local driver = require("resman.loading.driver")
local failure = require("resman.support.failure")
local handles = require("resman.manager.handles")

---@param clock function
---@return number
local function ask_clock(clock)
  local seconds = clock()
  check.number(seconds, "what the clock returns")
  return seconds
end

---@param rm resman.Manager
---@return number?
local function read_clock(rm)
  return rm:_protect("the clock", "a manager", ask_clock, rm._options.clock)
end

---@param rm resman.Manager
---@param message string
local function warn(rm, message)
  local file = rm._mods and message:match("^([^:\n]+):")
  rm:_log("warning", file and rm:_credit_mods(message, file) or message)
end

---@param rm resman.Manager
---@param record resman.Record
---@param kind "text"|"xml"
---@param file string
---@return any ... what `apply.for_native` gives, or nothing if the file has no patches
local function patch(rm, record, kind, file)
  local ok, patches = pcall(rm._patches_of, rm, file)
  if not ok then
    return nil, failure.parse(patches)
  elseif patches[1] then
    return require("resman.patch.apply").for_native(rm, record, kind, file)
  end
end

---@param holder string
---@return string
local function trace(holder)
  return ("%s made at %s"):format(holder, check.caller() or "an unknown place")
end

---@param rm resman.Manager
---@return table<string, function>
return function(rm)
  local function bound(action)
    return function(...)
      return action(rm, ...)
    end
  end
  return {
    blame = check.blame,
    trace = trace,
    clock = bound(read_clock),
    warn = bound(warn),
    member = bound(handles.member),
    choose = bound(driver.choose),
    step = bound(driver.step),
    tag = bound(driver.run_tag),
    patch = bound(patch),
    credit_mods = bound(rm._credit_mods),
    adopt = bound(rm._adopt),
    swap = bound(driver.swap),
    drop = bound(driver.drop),
    in_use = bound(driver.is_in_use),
    expand = bound(rm._expand),
    close = bound(rm.close),
  }
end
