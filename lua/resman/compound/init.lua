-- Sprites in layers, played as one.
--
-- Each layer that is ready has an animator, and every control goes to all of them. The compound
-- remembers what was last asked for and how long ago, and replays that for a layer that joins.
local check = require("resman.support.check")
local listeners = require("resman.support.listeners")
local relay = require("resman.compound.relay")

local DIRECTIONS = {
  default = true,
  up = true,
  down = true,
  left = true,
  right = true,
  upleft = true,
  upright = true,
  downleft = true,
  downright = true,
}

---@class resman.Layer
---@field name string
---@field sprite resman.Sprite
---@field animator? resman.Animator while the sprite is ready
---@field has_action? boolean false if it plays `stand` for lack of the action

---@class resman.Sought
---@field index integer
---@field count? integer of the leader's steps, if there was a leader
---@field seconds number that the leader takes to get to that step

---@class resman.Compound
---@field action string
---@field direction resman.Direction
---@field finished boolean
---@field index integer?
---@field package _layers resman.Layer[] in the order they were first set
---@field package _stack resman.Layer[] back to front
---@field package _order string[]
---@field package _frames resman.Frame[]
---@field package _asked string the action that was last played
---@field package _sought? resman.Sought where it started, if not at its first step
---@field package _elapsed number since it started
---@field package _speed number
---@field package _hp number
---@field package _seed number shared, so that layers with the same chances choose alike
---@field package _relay resman.Relay
---@field package _released boolean
local Compound = {}

local metatable = { __name = "resman.Compound" }

---@param self resman.Compound
local function check_self(self)
  if getmetatable(self) ~= metatable then
    check.misuse("a compound's methods are called with a colon, as in compound:frames()")
  end
end

---@param self resman.Compound
local function check_live(self)
  check_self(self)
  if self._released then
    check.misuse("the compound was released")
  end
end

---@param value any
local function is_sprite(value)
  return getmetatable(value) == "a handle" and value.type == "sprite"
end

local function check_direction(direction)
  if not DIRECTIONS[direction] then
    check.misuse("unknown direction '%s'", tostring(direction))
  end
end

---@param self resman.Compound
local function follow_first_layer(self)
  relay.follow(self._relay, self._layers[1] and self._layers[1].animator)
end

---@param layer resman.Layer that is ready
---@param hp number
---@return resman.Step[]
local function steps_of(layer, hp)
  local animator = assert(layer.animator)
  return layer.sprite:steps(animator.action, animator.direction, hp) or {}
end

---Takes a layer to the step that was sought, if it has as many as the leader had.
---@param self resman.Compound
---@param layer resman.Layer that is ready
---@param sought resman.Sought
---@return boolean
local function try_seek(self, layer, sought)
  local count = #steps_of(layer, self._hp)
  local can_seek = count == (sought.count or count) and sought.index <= count
  if can_seek then
    layer.animator:seek(sought.index)
  end
  return can_seek
end

---@param self resman.Compound
---@param layer resman.Layer
local function join(self, layer)
  local animator = layer.sprite:animator { seed = self._seed }
  animator:set_hp(self._hp)
  animator:face(self.direction)
  layer.has_action = animator:play(self._asked)
  layer.animator = animator
  local sought, behind = self._sought, self._elapsed
  if sought and not try_seek(self, layer, sought) then
    behind = behind + sought.seconds
  end
  if behind > 0 then
    animator:update(behind)
  end
end

---@param layer resman.Layer
local function leave(layer)
  if layer.animator then
    layer.animator:release()
    layer.animator = nil
  end
end

---Lets in the layers that have become ready, and leaves out those that no longer are.
---@param self resman.Compound
local function refresh(self)
  check_live(self)
  local layers = self._layers
  for i = 1, #layers do
    local layer = layers[i]
    local state = layer.sprite.state
    local ready = state == "loaded" or (state == "unloaded" and layer.sprite:load() ~= nil)
    if ready ~= (layer.animator ~= nil) then
      if ready then
        join(self, layer)
      else
        leave(layer)
      end
      follow_first_layer(self)
    end
  end
end

---The first layer that is ready and has the action, which speaks for the compound.
---@param self resman.Compound
---@return resman.Layer?
local function leader(self)
  for _, layer in ipairs(self._layers) do
    if layer.animator and layer.has_action then
      return layer
    end
  end
end

---@param self resman.Compound
local function restack(self)
  local unplaced, stack = {}, {}
  for _, layer in ipairs(self._layers) do
    unplaced[layer.name] = layer
  end
  for _, name in ipairs(self._order) do
    stack[#stack + 1], unplaced[name] = unplaced[name], nil
  end
  for _, layer in ipairs(self._layers) do
    stack[#stack + 1] = unplaced[layer.name]
  end
  self._stack = stack
end

---Has every layer play `action`, or else `stand`.
---@param self resman.Compound
---@param action string
---@param from_start boolean
local function play_all(self, action, from_start)
  if from_start then
    self._asked, self._sought, self._elapsed = action, nil, 0
  end
  for _, layer in ipairs(self._layers) do
    local animator = layer.animator
    if animator then
      layer.has_action = animator:play(action)
      if not layer.has_action then
        animator:play("stand")
      end
      if from_start then
        animator:reset()
      end
    end
  end
end

---An animator starts over when it turns to an animation of another length. If the leader does, so
---do all; any other layer joins anew, to stay in step.
---@param self resman.Compound
---@param direction resman.Direction
---@param hp number
local function change_pose(self, direction, hp)
  local old_hp = self._hp
  if direction == self.direction and hp == old_hp then
    return
  end
  self.direction, self._hp = direction, hp
  local lead, all_restart = leader(self), false
  for _, layer in ipairs(self._layers) do
    if layer.animator then
      local count = #steps_of(layer, old_hp)
      layer.animator:face(direction)
      layer.animator:set_hp(hp)
      local restarted = #steps_of(layer, hp) ~= count
      if restarted and layer == lead then
        all_restart = true
      elseif restarted and not all_restart then
        leave(layer)
        join(self, layer)
      end
    end
  end
  follow_first_layer(self)
  if all_restart then
    play_all(self, self.action, true)
  end
end

---Puts a sprite in a layer and retains it; nil empties the layer.
---@param name string
---@param sprite? resman.Sprite
function Compound:set(name, sprite)
  check_live(self)
  check.string(name, "the layer's name")
  if sprite ~= nil and not is_sprite(sprite) then
    check.misuse("a layer takes the handle of a sprite, or nil")
  end
  local layers, index = self._layers, 1
  while layers[index] and layers[index].name ~= name do
    index = index + 1
  end
  local old = layers[index]
  if old and old.sprite == sprite and old.sprite.state ~= "released" then
    return
  end
  if sprite then
    layers[index] = {
      name = name,
      sprite = sprite:retain() --[[@as resman.Sprite]],
    }
  elseif old then
    table.remove(layers, index)
  end
  if old then
    leave(old)
    old.sprite:release()
  end
  restack(self)
  refresh(self)
  follow_first_layer(self)
end

---Orders the layers, back to front. Those that it does not name come in front, oldest first.
---@param names string[]
function Compound:order(names)
  check_live(self)
  check.table(names, "the order")
  local order = {}
  for i, name in ipairs(names) do
    check.string(name, "a layer's name")
    order[i] = name
  end
  self._order = order
  restack(self)
end

---@param self resman.Compound
---@param action string
local function may_know(self, action)
  for _, layer in ipairs(self._layers) do
    if layer.sprite.state == "loading" or (layer.animator and layer.animator:play(action)) then
      return true
    end
  end
  return #self._layers == 0
end

---@param action string
---@param direction? resman.Direction
---@return boolean known false, with nothing changed, if no layer has the action or is loading
function Compound:play(action, direction)
  refresh(self)
  check.string(action, "the action")
  direction = direction or self.direction
  check_direction(direction)
  local is_new = action ~= self.action
  if is_new and not may_know(self, action) then
    return false
  end
  change_pose(self, direction, self._hp)
  -- When the leader came to this action by itself, the others may not have.
  if is_new or action ~= self._asked then
    play_all(self, action, is_new)
  end
  return true
end

---@param direction resman.Direction
function Compound:face(direction)
  refresh(self)
  check_direction(direction)
  change_pose(self, direction, self._hp)
end

---@param percent number
function Compound:set_hp(percent)
  refresh(self)
  check.number(percent, "hp")
  change_pose(self, self.direction, percent)
end

function Compound:reset()
  refresh(self)
  play_all(self, self.action, true)
end

---Goes to the start of one of the leader's steps. A layer with another number of steps goes to the
---same time.
---@param index integer from 1
function Compound:seek(index)
  refresh(self)
  local lead = leader(self)
  local steps = lead and steps_of(lead, self._hp)
  check.integer(index, "the index", 1, steps and #steps or 2 ^ 31 - 1)
  local sought = { index = index, count = steps and #steps, seconds = 0 }
  for i, step in ipairs(steps or {}) do
    sought.seconds = sought.seconds + (i < index and step.duration or 0)
  end
  play_all(self, self.action, true)
  self._sought = sought
  for _, layer in ipairs(self._layers) do
    if layer.animator and not try_seek(self, layer, sought) then
      leave(layer)
      join(self, layer) -- anew, so that no listener hears of the steps on the way
    end
  end
  follow_first_layer(self)
end

---@param factor number multiplies the time that `update` passes; 0 pauses
function Compound:set_speed(factor)
  check_live(self)
  check.number(factor, "the speed")
  if factor < 0 or factor == math.huge then
    check.misuse("the speed must be finite and not negative, got %s", factor)
  end
  self._speed = factor
end

---@param dt number seconds
function Compound:update(dt)
  refresh(self)
  check.number(dt, "dt", 0)
  if self._speed == 0 then
    return
  end
  dt = dt * self._speed
  self._elapsed = self._elapsed + dt
  local layers = self._layers
  for i = 1, #layers do
    local animator = layers[i].animator
    if animator then
      animator:update(dt)
    end
  end
  relay.deliver(self._relay)
end

---What shows now, back to front. The next call reuses the list.
---@return resman.Frame[]
function Compound:frames()
  refresh(self)
  local frames, stack, count = self._frames, self._stack, 0
  for i = 1, #stack do
    local animator = stack[i].animator
    local frame = animator and animator:frame()
    if frame then
      count = count + 1
      frames[count] = frame
    end
  end
  for i = #frames, count + 1, -1 do
    frames[i] = nil
  end
  return frames
end

---Listens for the events of the first layer that was set.
---@param event string
---@param listener fun(data: any, name: string)
---@return fun() undo
function Compound:on(event, listener)
  refresh(self)
  check.string(event, "the event")
  check.callable(listener, "the listener")
  local undo = listeners.add(self._relay.listeners, event, listener)
  follow_first_layer(self)
  return undo
end

---Gives back every layer's sprite. Releasing twice does nothing.
---@param when? "now"
function Compound:release(when)
  check_self(self)
  check.release_time(when)
  for _, layer in ipairs(self._layers) do
    leave(layer)
    layer.sprite:release(when)
  end
  self._layers, self._stack, self._released = {}, {}, true
  relay.clear(self._relay)
end

function metatable.__close(self)
  self:release()
end

function metatable.__index(self, key)
  if key ~= "action" and key ~= "finished" and key ~= "index" then
    return Compound[key]
  end
  local layer = leader(self)
  if layer then
    return layer.animator[key]
  end
  if key == "index" then
    return nil
  end
  return key == "action" and self._asked
end

---@return resman.Compound
return function()
  local self = setmetatable({
    direction = "down",
    _layers = {},
    _stack = {},
    _order = {},
    _frames = {},
    _asked = "stand",
    _elapsed = 0,
    _speed = 1,
    _hp = 100,
    _relay = relay.new(),
    _released = false,
  }, metatable)
  self._seed = tonumber(("%p"):format(self)) or 0
  return self
end
