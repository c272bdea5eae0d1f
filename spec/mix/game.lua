-- One manager of the mix, with what its game holds, and the checks on it.
local native = require("spec.native")
local resman = require("resman")
local types = require("spec.mix.types")

local SECONDS_TO_COME_TO_REST = 20

local Game = {}
Game.__index = Game

local function new_manager(world, options)
  options[1] = world.folder:file("game")
  local rm = resman.new(options)
  types.register(rm)
  return rm
end

--- `report` gets all that the manager logs.
function Game.new(world, threads, report)
  local self = setmetatable({ world = world, slots = {}, calls_due = 0, mods = {} }, Game)
  local options = { threads = threads, watch = true, reload = "background", orphan_ttl = 0.05 }
  options.log = report
  self.rm = new_manager(world, options)
  return self
end

--- Keeps the handle in a slot, and releases the one that was there.
function Game:hold(slot, handle)
  local old = self.slots[slot]
  self.slots[slot] = handle
  if old then
    old:release()
  end
end

--- Like `rm:request`, but it checks that `on_done` is called once. That then calls `action`.
function Game:request(name, priority, action)
  local is_due = true
  local function on_done()
    self.calls_due, is_due = self.calls_due - (is_due and 1 or math.huge), false
    return action and action()
  end
  local handle = assert(self.rm:request(name, nil, { priority = priority, on_done = on_done }))
  self.calls_due = self.calls_due + 1
  return handle
end

function Game:close()
  self.rm:close()
  self.is_closed = true
end

function Game:check_callbacks()
  assert(self.calls_due == 0, "an on_done was called twice, or never")
end

local function find_difference(self, fresh, names)
  local function compare(handle)
    local ok, digest = pcall(types.digest, handle)
    local wanted = types.digest(assert(fresh:get(handle.type, handle.name)))
    if not ok or digest ~= wanted then
      return ("%s is [%s], but a fresh load gives [%s]"):format(handle.id, digest, wanted)
    end
  end
  local difference
  for _, handle in pairs(self.slots) do
    difference = difference or compare(handle)
  end
  for _, name in ipairs(names) do
    local handle, message = self.rm:get(name)
    difference = difference or message or compare(handle)
    self:hold("compared", handle)
  end
  self:hold("compared", nil)
  return difference
end

--- No file may be broken. Runs the game until what it holds, and what it gets for each name, equals
--- a fresh load. Where the system gives no notice of edits, that takes a moment.
function Game:come_to_rest(names, report)
  local rm, fresh = self.rm, new_manager(self.world, { threads = 0, log = report })
  local give_up_at = native.now() + SECONDS_TO_COME_TO_REST
  local difference
  assert(not select(2, fresh:set_mods(rm:mods()))[1], "the loaded mods do not load afresh")
  repeat
    rm:update()
    rm:wait()
    difference = find_difference(self, fresh, names)
  until not difference or native.now() > give_up_at
  fresh:close()
  assert(not difference, difference)
  rm:wait()
  self:check_callbacks()
end

--- Lets go of everything, and checks that the manager does too.
function Game:empty()
  for slot in pairs(self.slots) do
    self:hold(slot, nil)
  end
  self.rm:group("level"):release()
  self.rm:set_mods({})
  for _ = 1, 3 do -- what was borrowed counts as held for two more frames
    self.rm:update()
    self.rm:wait()
  end
  self.rm:collect()
  local left = self.rm:resources()[1]
  assert(not left, left and left.id .. " is never freed")
  assert(self.rm:stats().bytes == 0, "the bytes are miscounted")
end

return Game
