-- What runs in the Lua state of a `ctx:work`.
--
-- The function here is copied into that state as bytecode (src/bind/side/side_job.h). So it has no
-- upvalue, and it can require nothing of resman's.

---What a state is asked to do.
---@class resman.WorkOrder
---@field code string the function's bytecode
---@field arguments table with their count in `n`
---@field globals_at? integer which of its upvalues is `_ENV`
---@field guards_at? integer which one a mod's prologue uses
---@field path? string for the game's function, as `cpath` is
---@field cpath? string
---@field modules? table<string, string> for a mod's: the bytecode that makes its globals
---@field has_no_globals? boolean it is a data file's

---@param open_utf8? function LÖVE's, since LuaJIT has none
---@return fun(order: resman.WorkOrder): table outcome what xpcall gave, with the count in `n`
return function(open_utf8)
  local jit, setfenv = rawget(_G, "jit"), rawget(_G, "setfenv")
  local unpack = rawget(table, "unpack") or rawget(_G, "unpack")
  package.preload.utf8 = open_utf8
  if jit then
    jit.off() -- no hook fires in compiled code, so it could be neither paused nor stopped
  end

  local function pack(...)
    return { n = select("#", ...), ... }
  end

  ---Makes a string of an error, which says where it was raised.
  local function describe(raised)
    local ok, text = pcall(tostring, raised)
    text = ok and text or "an error that cannot be shown"
    for level = 2, text:find("^[^\n]-:%d+: ") and 0 or 100 do
      local frame = debug.getinfo(level, "Sl")
      if frame and frame.currentline > 0 then
        return ("%s:%d: %s"):format(frame.short_src, frame.currentline, text)
      end
    end
    return text
  end

  ---Runs mods/environment.lua here, so that a mod has the same rules in either state.
  local function mod_globals(modules)
    local function unused() end
    local function require_copy(name)
      local last_part = name:match("[^.]*$")
      if last_part == "failure" then
        return { raise = load(modules.raise) }
      end
      return modules[last_part] and load(modules[last_part])(name) or unused
    end
    local real_require = require
    rawset(_G, "require", function(name)
      return (name:find(".", 1, true) and require_copy or real_require)(name)
    end)
    local environment = require_copy("environment")
    getmetatable("").__index = environment.strings()
    return environment.new()
  end

  local function is_metered()
    return true
  end

  return function(order)
    local action, globals = assert(load(order.code)), _G
    if order.modules then
      globals = mod_globals(order.modules)
      globals = order.has_no_globals and {} or globals
      debug.setupvalue(action, order.guards_at, { is_metered = is_metered })
    else
      package.path, package.cpath = order.path, order.cpath
    end
    if setfenv then
      setfenv(action, globals)
    elseif order.globals_at then
      debug.setupvalue(action, order.globals_at, globals)
    end
    return pack(xpcall(action, describe, unpack(order.arguments, 1, order.arguments.n)))
  end
end
