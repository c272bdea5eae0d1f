-- What the lines of a script do. Each step gets the game and the words of its line.
local catalog = require("spec.core.model_changes.catalog")
local clock = require("spec.support.clock")
local expect = require("spec.core.model.rules").expect
local frame = require("spec.core.model_changes.frame")
local oracle = require("spec.core.model_changes.oracle")
local setup = require("spec.core.model_changes.setup")

local steps = {}

local function can_ask(game, name)
  return catalog.type_of(name) ~= "extra" or game.undo.extra or game.undo.mod
end

local function held(game, slot)
  local handle = game.slots[slot]
  return handle and handle.state ~= "released" and handle
end

function steps.get(game, slot, name)
  if can_ask(game, name) then
    game:hold(slot, (catalog.ask(game.rm, "get", name)))
  end
end

function steps.request(game, slot, name, priority)
  if can_ask(game, name) then
    local callback, loads = { calls = 0 }, game.loads
    local handle = catalog.ask(game.rm, "request", name, {
      priority = priority,
      on_done = function()
        callback.calls = callback.calls + 1
      end,
    })
    expect(not game.in_background or game.loads == loads, "request waited for a load")
    game.callbacks[#game.callbacks + 1] = handle and callback
    game:hold(slot, handle)
  end
end

function steps.put(game, slot, name)
  game.puts = game.puts + 1
  local value = { name = name, edition = "put" .. game.puts, wraps = 0, parts = {}, is_put = true }
  game.alive[value] = true
  game:hold(slot, assert(game.rm:put("node", name, value)))
end

function steps.use(game, slot)
  local handle = held(game, slot)
  if handle then
    local ok, message = pcall(setup.shown, handle)
    expect(ok or handle.state == "failed", "%s is %s: %s", handle.id, handle.state, message)
  end
end

--- Reads a file through rm.assets, which raises if it does not load.
function steps.borrow(game, name)
  pcall(function()
    return game.rm.assets[name]
  end)
end

function steps.await(game, slot)
  local handle = held(game, slot)
  if handle then
    local ok, message = handle:wait()
    expect(
      handle.state == (ok and "loaded" or "failed"),
      "wait left %s: %s",
      handle.id,
      message or ""
    )
  end
end

function steps.release(game, slot, when)
  game:hold(slot, nil, when)
end

for _, method in ipairs { "unload", "destroy" } do
  steps[method] = function(game, slot)
    if held(game, slot) then
      game.may_lose_data = true
      game.rm[method](game.rm, game.slots[slot])
    end
  end
end

function steps.reload(game, slot)
  if held(game, slot) then
    game.slots[slot]:reload()
  end
end

function steps.update(game, frames)
  for _ = 1, frames do
    game.rm:update()
    frame.check(game)
    frame.check_stats(game)
  end
end

function steps.wait(game)
  expect(game.rm:wait(20), "wait timed out")
  frame.check_stats(game)
end

function steps.tick(_, seconds)
  clock.advance(seconds)
end

--- Changes between blocking reloads and those in the background.
function steps.switch(game)
  game.in_background = not game.in_background
  game.rm:configure { reload = game.in_background and "background" or "blocking" }
end

function steps.collect(game)
  game.rm:collect()
end

function steps.write(game, source, name, ...)
  game.files:write(source, name, { ... })
end

function steps.delete(game, source, name)
  game.may_lose_data = true
  game.files:store(source, name, nil)
end

function steps.add(game, layer)
  if not game.undo[layer] then
    game.undo[layer] = game.add_layer(layer)
    table.insert(game.layers, layer)
  end
end

function steps.remove(game, layer)
  for index, other in ipairs(game.layers) do
    if other == layer then
      game.may_lose_data = game.may_lose_data or not layer:find("patch")
      game.undo[layer]()
      game.undo[table.remove(game.layers, index)] = nil
    end
  end
end

--- The fresh manager never sets mods: it loads them one by one, after all other layers.
function steps.set(game, ...)
  local mods, layers = { ... }, {}
  for _, layer in ipairs(game.layers) do
    if setup.MOD_SCRIPTS[layer] then
      game.may_lose_data, game.undo[layer] = true, nil
    else
      layers[#layers + 1] = layer
    end
  end
  local undos = game.set_mods(mods)
  for _, layer in ipairs(mods) do
    layers[#layers + 1], game.undo[layer] = layer, undos[layer]
  end
  game.layers = layers
end

function steps.define(game, id, name)
  game.ids[id] = name
  game.rm:define(id, { name = name })
end

function steps.repair(game)
  game.files:repair()
  steps.remove(game, "bad_patch:b.json")
end

function steps.compare(game, name)
  steps.repair(game)
  -- An orphan that was borrowed counts as held for two more frames.
  for _ = 1, 4 do
    steps.update(game, 1)
    steps.wait(game)
  end
  frame.check(game)
  oracle.check(game, name)
end

return steps
