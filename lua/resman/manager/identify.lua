-- From a request, as a script wrote it, to one resource: a type, a normalised name and params.
--
-- This is the only place that chooses for a request. The core remembers what it chose
-- (src/core/choice.h), and answers most repeated requests without coming here at all.
local check = require("resman.support.check")
local choice = require("resman.loading.choice")
local failure = require("resman.support.failure")
local names = require("resman.support.names")

local identify = {}

---A load that asks for a type in vain is tried again when that type is registered.
---@param rm resman.Manager
---@param type_name string
---@return boolean
local function is_registered(rm, type_name)
  if not rm._loaders[type_name] and not type_name:find("\0", 1, true) then
    failure.unwrap(rm._core.watch_topic("type", type_name))
  end
  return rm._loaders[type_name] ~= nil
end

---@param rm resman.Manager
---@param type_name string
local function check_type(rm, type_name)
  if not is_registered(rm, type_name) then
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

---A request whose name is no longer an id.
---@class resman.Request
---@field type? string
---@field name string
---@field params? table
---@field id? string that the name came from
---@field id_params? table those of `params` that came from the id

---Replaces an id with what it stands for. An id's params belong to its own type, so when it is
---asked for as another type it gives only its name.
---@param rm resman.Manager
---@param request resman.Request
---@return string? message
---@return string? code
local function expand_id(rm, request)
  local target, message, code = rm:_follow_id(request.name)
  if not target then
    return message, code
  elseif target.type and not is_registered(rm, target.type) then
    local format = "the definition of %s: no type '%s' is registered"
    return format:format(request.name, target.type), "invalid"
  end
  request.id, request.name, request.type = request.name, target.name, request.type or target.type
  if next(target.params) ~= nil and request.type == (target.type or request.type) then
    local merged = {}
    for _, values in ipairs({ target.params, request.params }) do
      for key, value in pairs(values) do
        merged[key] = value
      end
    end
    request.params, request.id_params = merged, target.params
  end
end

---@param loader resman.Loader
---@param values table
local function check_params(loader, values)
  if loader.checks then
    check.options(values, loader.checks, "params of " .. loader.type)
  end
end

---@class resman.Choice
---@field type string
---@field params string spelled, without those that have their default values
---@field loader? resman.Loader if it has only just been chosen
---@field candidate? resman.Candidate likewise

---Checks a request's params against its loader, and spells them without the loader's defaults.
---@param rm resman.Manager
---@param request resman.Request
---@param loader resman.Loader
---@param candidate resman.Candidate
---@return string? spelled
---@return string? message
---@return string? code
local function accept_params(rm, request, loader, candidate)
  if request.params == nil or next(request.params) == nil then
    return ""
  elseif request.id_params then -- an id may come from a file, so this is no misuse
    local ok, problem = pcall(check_params, loader, request.id_params)
    if not ok then
      problem = failure.text(problem):gsub("^.-:%d+: ", "")
      return nil, ("the definition of %s: %s"):format(request.id, problem), "invalid"
    end
  end
  check_params(loader, request.params)
  local defaults = choice.defaults(rm, loader, candidate)
  local spelled, message, code = rm._core.spell_params(request.params, defaults)
  if code == "invalid" then
    check.misuse("%s", message)
  end
  return spelled, message, code
end

---@param rm resman.Manager
---@param request resman.Request
---@return resman.Choice?
---@return string? message
---@return string? code
local function choose(rm, request)
  local candidate = choice.candidate(request.name)
  local type_name = request.type or choice.type(rm, candidate) or rm:_unclaimed_type(candidate.path)
  if not type_name then
    local found, message, code = rm._core.find_file(request.name)
    local format = '%s: no type claims this file; name one, as in get("blob", name)'
    return nil, found and format:format(request.name) or message, found and "invalid" or code
  end
  local loader = choice.loader(rm, type_name, candidate) --[[@as resman.Loader]]
  check_type(rm, type_name) -- a `detect` may have taken it away
  local spelled, message, code = accept_params(rm, request, loader, candidate)
  local chosen = { type = type_name, params = spelled, loader = loader, candidate = candidate }
  return spelled and chosen, message, code
end

---@param core resman.Core
---@param values table?
---@return string? spelled nil if they are not plain data, which `choose` reports
local function spell(core, values)
  return not values and "" or core.spell_params(values --[[@as table]])
end

---The choice for a request, if it needs none or the core remembers it. A type and a name without
---params spell a resource's id, and leave the choice of a loader to its load.
---@param core resman.Core
---@param request resman.Request
---@param written string? its params, spelled as they are
---@return resman.Choice?
local function recall(core, request, written)
  if request.type and written == "" then
    return { type = request.type, params = "" }
  elseif written then
    local type_name, spelled = core.recall(request.type, names.literal(request.name), written)
    return type_name and { type = type_name, params = spelled }
  end
end

---Has the core remember a new choice, unless it was made without a file that could not be read.
---@param core resman.Core
---@param request resman.Request
---@param written string
---@param chosen resman.Choice
---@param handle resman.Handle
local function remember(core, request, written, chosen, handle)
  local candidate = chosen.candidate --[[@as resman.Candidate]]
  local code = candidate.read_failure
  if not code or code == "not_found" and handle.state == "loaded" then
    local seen = candidate.stamp or code and "" or nil
    local name = names.literal(request.name)
    core.remember(request.type, name, written, handle, chosen.loader.index, seen)
  end
end

---Gives a handle for arguments that `read_arguments` has checked. Nothing starts to load.
---@param rm resman.Manager
---@param type_name string?
---@param name string
---@param values table?
---@param insists? boolean fail rather than give data from before a mount
---@param is_link? boolean give what `ctx:link` does
---@return resman.Handle?
---@return string? message
---@return string? code
function identify.open(rm, type_name, name, values, insists, is_link)
  local core, forgotten = rm._core, rm._choices_forgotten
  local request, message, code = { type = type_name, name = name, params = values }, nil, nil
  if names.is_id(name) then
    message, code = expand_id(rm, request)
  end
  if not message then
    request.name, message, code = core.normalise(request.name)
  end
  if message then
    return nil, message, code
  elseif not request.type then
    choice.watch_claims(rm, request.name)
  end

  local written = spell(core, request.params)
  local as_asked = name ~= request.name and spell(core, values)
  local chosen, handle = recall(core, request, written), nil
  if not chosen then
    chosen, message, code = choose(rm, request)
  end
  if chosen then
    local create = is_link and core.link or core.create
    handle, message, code = create(chosen.type, request.name, chosen.params, insists)
  end
  if not (chosen and handle) then
    return nil, message, code
  end

  -- Hooks may have run meanwhile, and changed a loader or an id.
  if written and forgotten == rm._choices_forgotten and not rm._is_closed then
    if chosen.loader then
      remember(core, request, written, chosen, handle)
    end
    if as_asked and recall(core, request, written) then
      core.remember(type_name, name, as_asked, handle)
    end
  end
  return handle
end

return identify
