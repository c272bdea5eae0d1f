-- One of LÖVE's modules, which conf.lua may have turned off.
local failure = require("resman.support.failure")

local love = rawget(_G, "love")

---@param name string
---@return table
return function(name)
  if not love[name] then
    failure.raise(("love.%s is turned off"):format(name), "io")
  end
  return love[name]
end
