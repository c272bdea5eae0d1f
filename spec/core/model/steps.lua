-- The things a game may do. Each acts on the manager, tells the model, and returns its effect
-- (see rules.check).
local expect = require("spec.core.model.rules").expect

local steps = {}

local function own(world, handle, name)
  local entry = { handle = handle, name = name }
  world.handles[#world.handles + 1] = entry
  world.model:hold(name)
  return entry
end

local function give_up(world, index)
  local entry = table.remove(world.handles, index)
  world.model:let_go(entry.name)
  return entry
end

local function bury(world, handle)
  world.dead[#world.dead % 8 + 1] = handle
end

local function expect_outcome(name, wanted, ok, message)
  local outcome = ok and "loaded" or "failed"
  expect(outcome == (wanted or outcome), "%s %s: %s", name, outcome, tostring(message))
end

function steps.get(world)
  local name = world:pick(world.names)
  local wanted, cached = world.model:outcome(name), world.model.values[name]
  cached = not world.model:overdue()[name] and cached
  local handle, message, code = world.rm:get("node", name)
  expect_outcome(name, wanted, handle, message)
  if handle then
    expect(handle.value == (cached or handle.value), "%s was loaded again", name)
    own(world, handle, name)
  else
    expect(code == "invalid" or code == "not_found" or code == "cycle", "code %s", tostring(code))
  end
  return { sweeps = true }
end

function steps.create(world)
  local name = world:pick(world.names)
  own(world, world.rm:create(name), name)
end

function steps.request(world)
  local name = world:pick(world.names)
  local options, callback = { priority = world:random(3) }, nil
  if world:random(2) == 1 then
    callback = { calls = 0 }
    world.callbacks[#world.callbacks + 1] = callback
    options.on_done = function()
      callback.calls = callback.calls + 1
    end
  end
  own(world, world.rm:request("node", name, nil, options), name).callback = callback
end

function steps.retain(world)
  local entry = world:pick(world.handles)
  if entry then
    own(world, entry.handle:retain(), entry.name)
  end
end

function steps.use(world)
  local entry = world:pick(world:random(2) == 1 and world.handles or world.borrowed)
  if entry and entry.handle.state ~= "failed" then
    local wanted = world.model:outcome(entry.name)
    expect_outcome(
      entry.name,
      wanted,
      pcall(function()
        return entry.handle.value
      end)
    )
    world.model:borrow(entry.name)
    return { sweeps = true }
  end
end

function steps.borrow(world)
  local entry = world:pick(world.handles)
  if entry and entry.handle.state == "loaded" then
    for _, handle in ipairs(entry.handle:dependencies()) do
      expect(world.model.values[entry.name].parts[handle.name], "%s is not needed", handle.name)
      handle:release()
      world.borrowed[#world.borrowed % 6 + 1] = { handle = handle, name = handle.name }
      world.model:borrow(handle.name)
    end
  end
end

function steps.release(world)
  if #world.handles > 0 then
    local entry = give_up(world, world:random(#world.handles))
    entry.handle:release()
    bury(world, entry.handle)
  end
end

function steps.release_again(world)
  local handle = world:pick(world.dead)
  if handle then
    handle:release(world:random(2) == 1 and "now" or nil)
  end
end

--- What goes at once when `names` are given up with "now": those not kept by anyone else.
local function effect_of_now(world, names)
  local model, frees, gone = world.model, {}, {}
  for name in pairs(names) do
    gone[name] = model:is_orphan(name) and not world.busy or nil
    model:below(name, frees)
  end
  -- The model does not know what a load under way has got so far.
  for name in pairs(world.busy and model.values or {}) do
    frees[name] = true
  end
  for name in pairs(model:kept()) do
    frees[name] = nil
  end
  return {
    frees = frees,
    after = function(before)
      for name in pairs(gone) do
        expect(not model.values[name], '%s outlived "now"', name)
        for need in pairs(before[name].parts) do
          expect(not model:is_orphan(need), '%s outlived the "now" of %s', need, name)
        end
      end
    end,
  }
end

function steps.release_now(world)
  if #world.handles > 0 then
    local entry = give_up(world, world:random(#world.handles))
    entry.handle:release("now")
    bury(world, entry.handle)
    return effect_of_now(world, { [entry.name] = true })
  end
end

function steps.drop(world)
  local index = #world.handles > 0 and world:random(#world.handles)
  -- A pending callback keeps its handle from the collector.
  if index and not world.handles[index].callback then
    give_up(world, index)
    collectgarbage()
    collectgarbage()
  end
end

function steps.tick(world)
  world:advance(world:pick({ 0.25, 1, 5, 12, 31 }))
end

function steps.budget(world)
  world.model.budget = world:pick({ math.huge, math.huge, math.huge, 500, 2000, 4000 })
  world.rm:configure { budget = world.model.budget }
  return { sweeps = true }
end

function steps.collect(world)
  local model, frees = world.model, {}
  local kept = model:kept()
  for name in pairs(model.values) do
    frees[name] = not kept[name]
  end
  local count, bytes = world.rm:collect()
  return {
    frees = frees,
    after = function(before)
      for name, value in pairs(before) do
        expect(world.busy or not model:is_orphan(name), "%s outlived collect", name)
        if not model.values[name] then
          count, bytes = count - 1, bytes - value.size
        end
      end
      expect(count == 0 and bytes == 0, "collect is off by %d and %d bytes", count, bytes)
    end,
  }
end

function steps.update(world)
  local model = world.model
  model.frame = model.frame + 1
  world.rm:update()
  return {
    sweeps = true,
    after = function()
      local over = model:bytes() > model.budget
      for name in pairs(world.busy_before and {} or model.values) do
        if model:is_orphan(name) then
          expect(not model:must_have_expired(name), "%s outlived its time", name)
          expect(not over or model:may_be_spared(name), "%s outlived the budget", name)
        end
      end
      expect(world.rm:stats().over_budget == over, "over_budget is not %s", tostring(over))
    end,
  }
end

function steps.wait(world)
  local wanted = {}
  for name, row in pairs(world.rows or {}) do
    if row.state == "loading" and world.model.holders[name] then
      wanted[name] = world.model:outcome(name) or false
    end
  end
  expect(world.rm:wait(60), "wait timed out")
  return {
    sweeps = true,
    after = function()
      expect(not world.busy, "something is still loading")
      for name, outcome in pairs(wanted) do
        local state = world.rows[name].state
        expect(state == (outcome or state) and state ~= "unloaded", "%s is %s", name, state)
      end
      for _, callback in ipairs(world.callbacks) do
        expect(callback.calls == 1, "a callback was lost")
      end
      world.callbacks = {}
    end,
  }
end

local function effect_of_unload(world, name)
  local frees = world.model:above(name)
  return {
    frees = frees,
    after = function()
      for other in pairs(frees) do
        expect(not world.model.values[other], "%s outlived the unload of %s", other, name)
      end
    end,
  }
end

function steps.unload(world)
  local entry = world:pick(world.handles)
  if entry then
    world.rm:unload(entry.handle)
    return effect_of_unload(world, entry.name)
  end
end

function steps.destroy(world)
  local target = world:pick(world.handles)
  if target then
    world.rm:destroy(target.handle)
    for index = #world.handles, 1, -1 do
      if world.handles[index].name == target.name then
        bury(world, give_up(world, index).handle)
      end
    end
    for _, entry in ipairs(world.groups) do
      if entry.members[target.name] then
        entry.members[target.name] = nil
        world.model:let_go(target.name)
      end
    end
    return effect_of_unload(world, target.name)
  end
end

function steps.join_group(world)
  if #world.groups < 2 then
    world.groups[#world.groups + 1] = { group = world.rm:group(), members = {} }
  end
  local entry, name = world:pick(world.groups), world:pick(world.names)
  entry.group:request("node", name)
  world.model:borrow(name)
  if not entry.members[name] then
    entry.members[name] = true
    world.model:hold(name)
  end
end

function steps.release_group(world)
  local entry = table.remove(world.groups, 1)
  if entry then
    local now = world:random(2) == 1
    for name in pairs(entry.members) do
      world.model:let_go(name)
    end
    entry.group:release(now and "now" or nil)
    return now and effect_of_now(world, entry.members) or nil
  end
end

-- Files change only between loads, or the model could not say which edition a load has read.
function steps.edit(world)
  if not world.busy then
    world:edit(world:random(#world.names))
  end
end

function steps.reload(world)
  local model, entry = world.model, world:pick(world.handles)
  if world.busy or not entry or not model.values[entry.name] then
    return
  end
  world:edit(tonumber(entry.name:match("%d+")))
  local affected, kept, wanted = model:above(entry.name), model:kept(), "loaded"
  for name in pairs(model:overdue()) do
    wanted = not affected[name] and wanted or nil
  end
  for name in pairs(affected) do
    local outcome = model:outcome(name, affected)
    if outcome == "failed" and model.holders[name] then
      wanted = "failed"
    elseif outcome ~= "loaded" and wanted == "loaded" then
      wanted = nil
    end
  end
  local ok, message = entry.handle:reload()
  expect_outcome("the reload of " .. entry.name, wanted, ok, message)
  local frees = {}
  for name in pairs(affected) do
    frees[name] = ok or not kept[name]
  end
  return {
    frees = frees,
    sweeps = true,
    after = function(before)
      for name in pairs(affected) do
        local value = model.values[name]
        expect(value or not model.holders[name], "%s lost its data in a reload", name)
        if value and ok then
          expect(value.edition == model.files[name].edition, "%s was left behind", name)
        elseif value then
          expect(value == before[name], "%s switched in a failed reload", name)
          model.outdated[value] = true
        end
      end
    end,
  }
end

return steps
