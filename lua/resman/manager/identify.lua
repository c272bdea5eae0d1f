-- From what a script wrote to one type, name and params.
local check = require("resman.support.check")
local names = require("resman.support.names")
local params = require("resman.support.params")

local identify = {}

---@param rm resman.Manager
---@param type_name string
local function check_type(rm, type_name)
  if not rm._loaders[type_name] then
    check.misuse("no type '%s' is registered%s", type_name, check.hint(type_name, rm._loaders))
  end
end

---Sorts out the arguments of a call whose type may be left out.
---@param rm resman.Manager
---@return string? type
---@return string name
---@return table? params
---@return any options
function identify.read_arguments(rm, type_name, name, values, options)
  rm:_check_open()
  if type(name) ~= "string" and not rm._loaders[type_name] then
    type_name, name, values, options = nil, type_name, name, values
  end
  check.string(name, "the name")
  if type_name ~= nil then
    check.string(type_name, "the type")
    check_type(rm, type_name)
  end
  if values ~= nil then
    check.table(values, "params")
  end
  return type_name, name, values, options
end

---@param rm resman.Manager
---@param name string
---@return string? type
---@return string? message
---@return string? code
local function infer_type(rm, name)
  local type_name = rm:_infer_type(name)
  if type_name then
    return type_name
  end
  local found, message, code = rm._core.find_file(name)
  if not found then
    return nil, message, code
  end
  return nil,
    ('%s: no type claims this file; name one, as in get("blob", name)'):format(name),
    "invalid"
end

---@param rm resman.Manager
---@param type_name string
---@param name string
---@param values table?
---@return string
local function spell_params(rm, type_name, name, values)
  if values == nil or next(values) == nil then
    return ""
  end
  local loader = rm:_choose_loader(type_name, name) --[[@as resman.Loader]]
  if loader.checks then
    check.options(values, loader.checks, "params of " .. type_name)
  end
  local spelled, problem = params.spell(values, rm:_spelled_defaults(loader, name))
  return spelled or check.misuse("%s", problem)
end

---An id may come from a file, so what would be misuse in a call is a failure here.
---@param rm resman.Manager
---@param target { type: string?, name: string, params: table }
---@return string?
local function find_id_problem(rm, target)
  local type_name = target.type or next(target.params) and rm:_infer_type(target.name)
  if type_name and not rm._loaders[type_name] then
    return ("no type '%s' is registered"):format(type_name)
  elseif type_name then
    local ok, problem = pcall(spell_params, rm, type_name, target.name, target.params)
    return not ok and problem:gsub("^.-:%d+: ", "") or nil
  end
end

---An id's params belong to its own type. Asked for as another, it is only a name.
---@param target { type: string?, name: string, params: table }
---@param type_name string?
---@param values table?
---@return string? type
---@return table? params
local function merge_with_id(target, type_name, values)
  if type_name and target.type and type_name ~= target.type then
    return type_name, values
  end
  for key, value in pairs(values or {}) do
    target.params[key] = value
  end
  return type_name or target.type, target.params
end

---A handle for checked arguments. Nothing starts to load.
---@param rm resman.Manager
---@param type_name string?
---@param name string
---@param values table?
---@param insists? boolean fail rather than give data from before a mount
---@return resman.Handle?
---@return string? message
---@return string? code
function identify.open(rm, type_name, name, values, insists)
  if names.is_id(name) then
    local target, message, code = rm:_follow_id(name)
    if not target then
      return nil, message, code
    end
    local problem = find_id_problem(rm, target)
    if problem then
      return nil, ("the definition of %s: %s"):format(name, problem), "invalid"
    end
    name, type_name, values = target.name, merge_with_id(target, type_name, values)
  end
  local normal, message, code = rm._core.normalise(name)
  if normal and not type_name then
    type_name, message, code = infer_type(rm, normal)
  end
  if not (normal and type_name) then
    return nil, message, code
  end
  check_type(rm, type_name)
  return rm._core.create(type_name, normal, spell_params(rm, type_name, normal, values), insists)
end

return identify
