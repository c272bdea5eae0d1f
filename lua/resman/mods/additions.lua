-- What a mod adds to the manager: loaders, tags and patches. Each is guarded, counts towards a
-- limit, and is undone when the mod's run stops.
local check = require("resman.support.check")
local failure = require("resman.support.failure")

local additions = {}

-- Each addition makes the next slower, so an endless loop of them would crawl for hours before it
-- ran out of instructions.
local MOST_OF_A_NAME = 100
local MOST_NAMES = { types = 1000, globs = 1000, tags = 10000, files = 20000 }

---Makes an addition if the limits allow, and keeps what undoes it for when the run stops.
---@param run resman.ModRun
---@param kind "types"|"globs"|"tags"|"files"
---@param name any
---@param add fun(): function
---@return function undo for the mod itself
local function remember(run, kind, name, add)
  local count, names = run.counts[name], run.names[kind] or 0
  if count == MOST_OF_A_NAME then
    local message = ("the mod adds to %s more than %d times"):format(name, MOST_OF_A_NAME)
    failure.raise(check.blame(message), "limit")
  elseif not count and names == MOST_NAMES[kind] then
    run.rm._core.stop_meter("additions")
    failure.raise(check.blame(("the mod adds to more than %d %s"):format(names, kind)), "limit")
  end
  local undo = add()
  run.undos[undo], run.counts[name] = true, (count or 0) + 1
  run.names[kind] = count and names or names + 1
  return function()
    if run.undos[undo] then
      run.undos[undo], run.counts[name] = nil, run.counts[name] - 1
      undo()
    end
  end
end

---@param run resman.ModRun
---@param sandbox resman.Sandbox
function additions.register(run, sandbox, type_name, definition)
  check.table(definition, "the definition")
  local guarded = {}
  for key, value in pairs(definition) do
    if key == "load" or key == "detect" or key == "unload" or key == "in_use" then
      check.callable(value, key)
      value = key == "load" and sandbox:guard_loader(value) or sandbox:guard(value)
    elseif key == "methods" then
      check.table(value, key)
      local methods = {}
      for name, method in pairs(value) do
        check.callable(method, "the method " .. tostring(name))
        methods[name] = sandbox:guard(method)
      end
      value = methods
    end
    guarded[key] = value
  end
  return remember(run, "types", type_name, function()
    return run.rm:_register(type_name, guarded, run.mod.owner)
  end)
end

---@param run resman.ModRun
---@param sandbox resman.Sandbox
function additions.register_tag(run, sandbox, tag, handler)
  check.callable(handler, "the handler")
  return remember(run, "tags", tag, function()
    return run.rm:_register_tag(tag, sandbox:guard(handler), run.mod.owner)
  end)
end

---@param run resman.ModRun
---@param sandbox resman.Sandbox
function additions.patch(run, sandbox, name, edit, options)
  check.callable(edit, "the patch")
  check.string(name, "the name")
  return remember(run, name:find("*", 1, true) and "globs" or "files", name, function()
    return failure.unwrap(run.rm:_patch(name, sandbox:guard(edit), options, run.mod.owner))
  end)
end

return additions
