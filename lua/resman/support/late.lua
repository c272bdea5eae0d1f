-- Modules that most programs never use are compiled on first use, which keeps `require` quick.

---@param module string
---@return any
local function require_again(module)
  -- LuaJIT remembers a load that was cut short, as by a mod's limits, and would never try again.
  local loaded = type(package.loaded[module])
  if loaded ~= "table" and loaded ~= "function" then
    package.loaded[module] = nil
  end
  return (require(module))
end

---Stands in for a function of a module that has not been loaded yet.
---@param module string
---@param name? string the function's name there; without one, the module is the function
---@return function
return function(module, name)
  local action
  return function(...)
    if not action then
      local loaded = require_again(module)
      action = name and loaded[name] or loaded
    end
    return action(...)
  end
end
