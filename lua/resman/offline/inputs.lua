-- Keeps an output from replacing what it is made of. Paths are compared by the file that they lead
-- to, since links, and file systems that ignore case, give one file many.

local inputs = {}

---Those of `names` under which a source folder holds the file at `path`.
---@param core resman.Core
---@param path string
---@param sources string[]
---@param names string[]
---@return string[]
function inputs.names_of(core, path, sources, names)
  local identity, found = core.file_identity(path), {}
  for _, source in ipairs(identity and sources or {}) do
    for _, name in ipairs(names) do
      if core.file_identity(source .. "/" .. name) == identity then
        found[#found + 1] = name
      end
    end
  end
  return found
end

---The first of `paths` that leads to the file at `path`.
---@param core resman.Core
---@param path string
---@param paths string[]
---@return string?
function inputs.find(core, path, paths)
  local identity = core.file_identity(path)
  for _, other in ipairs(identity and paths or {}) do
    if core.file_identity(other) == identity then
      return other
    end
  end
end

---@param output string
---@param input string
---@return nil
---@return string message
---@return string code
function inputs.refuse(output, input)
  return nil, ("%s: the output would replace the input %s"):format(output, input), "invalid"
end

return inputs
