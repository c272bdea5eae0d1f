-- A manager that watches its files, and all that the game which uses it knows.
local Files = require("spec.core.model_changes.files")
local clock = require("spec.support.clock")
local setup = require("spec.core.model_changes.setup")

local Game = {}
Game.__index = Game

local function ledger_for(game)
  local ledger = {}
  function ledger.load(load, ctx, name)
    local edits = game.files.edits
    local value = load(ctx, name)
    value.edits_before, game.alive[value], game.loads = edits, true, game.loads + 1
    return value
  end
  function ledger.unloaded(value)
    if not game.alive[value] then
      game.complaint = value.name .. " was unloaded twice"
    end
    game.alive[value] = nil
  end
  return ledger
end

local function ignore() end

local NO_LEDGER = { unloaded = ignore }

function NO_LEDGER.load(load, ctx, name)
  return load(ctx, name)
end

local function manager_of(game, options, ledger)
  local rm, add_layer, set_mods = setup.manager(options, game.files.paths, ledger)
  rm:configure { types = { node = { fallback = game.fallback } } }
  return rm, add_layer, set_mods
end

--- `options` are the manager's, but for `fallback`, which is that of the type "node".
function Game.new(options, tally)
  local self = setmetatable({
    files = Files.new(),
    fallback = options.fallback,
    in_background = options.reload == "background",
    tally = tally,
    slots = {}, -- number -> an owning handle
    last_slot = 0,
    layers = {}, -- a list of those that are on, oldest first
    undo = {}, -- layer -> the function that removes it
    ids = {}, -- id -> the name that `define` gave it
    alive = {}, -- the set of values that were made and not unloaded
    versions = {}, -- version -> what it stood for
    unannounced = {}, -- id -> the versions seen, less the events that told of one
    has_data = {}, -- the set of ids that had data of their own at the last look
    callbacks = {}, -- a list of { calls }
    loads = 0,
    puts = 0,
  }, Game)
  options.fallback, options.watch = nil, true
  function options.log(level, message)
    self.complaint = level == "error" and message or self.complaint
  end
  clock.stop()
  self.rm, self.add_layer, self.set_mods = manager_of(self, options, ledger_for(self))
  for _, event in ipairs { "loaded", "reloaded" } do
    self.rm:on(event, function(id)
      self.unannounced[id] = (self.unannounced[id] or 0) - 1
    end)
  end
  return self
end

--- A new manager with the same layers and ids, and the values that were put and are still there.
function Game:fresh_manager()
  local rm, add_layer = manager_of(self, { threads = 0, log = ignore }, NO_LEDGER)
  for _, layer in ipairs(self.layers) do
    add_layer(layer)
  end
  for id, name in pairs(self.ids) do
    rm:define(id, { name = name })
  end
  for value in pairs(self.alive) do
    if value.is_put then
      rm:put("node", value.name, value)
    end
  end
  return rm
end

--- Keeps the handle in a slot, and releases the one that was there.
function Game:hold(slot, handle, when)
  local old = self.slots[slot]
  self.slots[slot], self.last_slot = handle, math.max(slot, self.last_slot)
  if old then
    old:release(when)
  end
end

return Game
