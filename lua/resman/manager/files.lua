-- Reading and listing files through the mounts.
local check = require("resman.support.check")
local glob = require("resman.manager.glob")

---@class resman.Manager
local Manager = {}

---Calls `action` with the name that `name` stands for, which may be an id.
---@param rm resman.Manager
---@param name string
---@param action fun(name: string): any, string?, string?
---@return any result
---@return string? message
---@return string? code
local function with_file(rm, name, action)
  check.string(name, "the name")
  local expanded, message, code = rm:_expand(name)
  if not expanded then
    return nil, message, code
  end
  return action(expanded)
end

---A file's bytes.
---@param name string
---@return string? bytes
---@return string? message
---@return string? code
function Manager:read(name)
  return with_file(self, name, function(expanded)
    local bytes, spelling, code = self._core.read_file(expanded)
    if not bytes then
      return nil, spelling, code
    elseif spelling then
      local message = "%s: the file is spelled %s; mind the case and the accents"
      self:_log("warning", message:format(expanded, spelling))
    end
    return bytes
  end)
end

---Whether `name` leads to one file. It fails only when it cannot tell.
---@param name string
---@return boolean? exists
---@return string? message
---@return string? code
function Manager:exists(name)
  local key, message, code = with_file(self, name, self._core.find_file)
  if code == "io" or code == "limit" then
    return nil, message, code
  end
  return key ~= nil
end

---The mount that a file comes from, as it was given to `mount`.
---@param name string
---@return string? source
---@return string? message
---@return string? code
function Manager:which(name)
  local key, message, code = with_file(self, name, self._core.find_file)
  if not key then
    return nil, message, code
  elseif not self._mounts[key] then
    return nil, name .. ": a hook has just unmounted it", "not_found"
  end
  return self._mounts[key].source
end

---The sorted names of the files that match: `*` is any text within one part of a name, and `**/`
---any number of folders. Neither stands for the start of a hidden name.
---@param pattern string
---@return string[]? names
---@return string? message
---@return string? code
function Manager:list(pattern)
  check.string(pattern, "the glob")
  local normal, message, code = self._core.normalise(pattern)
  if not normal then
    return nil, message, code
  end
  return glob.list(self._core, normal)
end

return Manager
