-- What a mod adds to the manager: loaders, tags and patches. Each is guarded, counts towards a
-- limit, and is undone when the mod's run stops.
local check = require("resman.support.check")
local failure = require("resman.support.failure")

local additions = {}

-- Each addition makes the next slower, so an endless loop of them would crawl for hours before it
-- ran out of instructions.
local MOST_OF_A_NAME = 100
local MOST_OF_A_KIND = { loaders = 1000, globs = 1000, tags = 10000, patches = 20000 }

---Makes an addition if the limits allow, and keeps what undoes it for when the run stops.
---
---An addition that is undone stops counting, so that a mod can switch a patch on and off for as
---long as the game runs. Two kinds go on counting, since they could make an endless loop: the first
---under each name, and those that the script itself undoes.
---@param run resman.ModRun
---@param kind "loaders"|"globs"|"tags"|"patches"
---@param name any
---@param add fun(): function
---@return function undo for the mod itself
local function remember(run, kind, name, add)
  local count, total = run.counts[name], run.totals[kind] or 0
  if total == MOST_OF_A_KIND[kind] then
    run.rm._core.stop_meter("additions")
    failure.raise(check.blame(("the mod adds more than %d %s"):format(total, kind)), "limit")
  elseif count == MOST_OF_A_NAME then
    run.totals[kind] = total + 1 -- or a loop around pcall would go on
    failure.raise(
      check.blame(("the mod adds to %s more than %d times"):format(name, count)),
      "limit"
    )
  end
  local undo = add()
  run.undos[undo], run.counts[name], run.totals[kind] = true, (count or 0) + 1, total + 1
  return function()
    if run.undos[undo] then
      run.undos[undo], run.counts[name] = nil, run.counts[name] - 1
      run.totals[kind] = run.totals[kind] - (count and not run.is_starting and 1 or 0)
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
  return remember(run, "loaders", type_name, function()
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
  return remember(run, name:find("*", 1, true) and "globs" or "patches", name, function()
    return failure.unwrap(run.rm:_patch(name, sandbox:guard(edit), options, run.mod.owner))
  end)
end

return additions
