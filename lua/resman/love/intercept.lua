-- Puts functions of ours in the place of LÖVE's, so that a game cannot tell from their errors.
local love = rawget(_G, "love")

local intercept = {}

---Every call on the way here is a tail call, so the frame above this one is the game's. The error
---then has the line, the function's name and the traceback that LÖVE would give it.
---@param ok boolean
---@param ... any
---@return any ...
local function finish(ok, ...)
  if ok then
    return ...
  end
  local message, name = ..., debug.getinfo(1, "n").name
  if name and type(message) == "string" then
    message = message:gsub("^(bad argument #%d+ to )'%?'", "%1'" .. name .. "'")
  end
  return error(message, 1)
end

---@param ok boolean
---@param ... any
---@return any ...
local function pass_on(ok, ...)
  if not ok then
    error((...), 0)
  end
  return ...
end

---Calls one of LÖVE's functions, whose errors would otherwise name a line of resman's.
---@param original function
---@param ... any
---@return any ...
function intercept.call(original, ...)
  return pass_on(pcall(original, ...))
end

---Runs `action` with one of LÖVE's modules: now, or when the game loads one that conf.lua left out.
---@param name string
---@param action fun(module: table)
function intercept.when_loaded(name, action)
  local open = package.preload["love." .. name]
  if love[name] then
    action(love[name])
  elseif open then
    package.preload["love." .. name] = function(...)
      local module = open(...)
      action(module)
      return module
    end
  end
end

---Gives `handler` the calls of `host[name]` that `applies` to. All others go straight to LÖVE.
---@param host table a module, or the metatable of a type
---@param name string
---@param applies fun(...): any is given the arguments
---@param handler fun(original: function, ...): ... calls `original` through `intercept.call`
function intercept.replace(host, name, applies, handler)
  local original = host[name]
  host[name] = original
    and function(...)
      if applies(...) then
        return finish(pcall(handler, original, ...))
      end
      return original(...)
    end
end

---Calls `action` with the arguments, before each call of `host[name]`.
---@param host table
---@param name string
---@param action fun(...)
function intercept.before(host, name, action)
  local original = host[name]
  host[name] = function(...)
    action(...)
    return original(...)
  end
end

---@return true
local function always()
  return true
end

---@param ... any
---@return table
local function pack(...)
  return { count = select("#", ...), ... }
end

---Calls `action` with the first result and the arguments, after each call of `host[name]`.
---@param host table
---@param name string
---@param action fun(result: any, ...)
---@param applies? fun(...): any
function intercept.after(host, name, action, applies)
  intercept.replace(host, name, applies or always, function(original, ...)
    local results = pack(intercept.call(original, ...))
    action(results[1], ...)
    return unpack(results, 1, results.count)
  end)
end

return intercept
