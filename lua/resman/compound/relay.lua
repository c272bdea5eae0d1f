-- Passes the events of one animator on to a compound's listeners. They wait in a queue until every
-- layer has moved on, so that what a listener does keeps the layers in step.
local interpret = require("resman.support.interpret")
local listeners = require("resman.support.listeners")

---@class resman.Relay
---@field listeners resman.Listeners
---@field package source? resman.Animator
---@field package undos table<string, function> for each event that the source is listened to for
---@field package enqueue fun(data: any, name: string)
---@field package queue any[] names and data of events, from `first` to `last`
---@field package first integer
---@field package last integer

local relay = {}

---@return resman.Relay
function relay.new()
  local queue = { false, false, false, false } -- room, so that a first event allocates nothing
  local self = { listeners = {}, undos = {}, queue = queue, first = 0, last = 0 }
  function self.enqueue(data, name)
    local last = self.last
    queue[last + 1], queue[last + 2], self.last = name, data, last + 2
  end
  return self
end

---Listens to `source` alone, for every event that has a listener.
---@param self resman.Relay
---@param source? resman.Animator
function relay.follow(self, source)
  if source ~= self.source then
    for name, undo in pairs(self.undos) do
      undo()
      self.undos[name] = nil
    end
    self.source = source
  end
  if source then
    for name in pairs(self.listeners) do
      self.undos[name] = self.undos[name] or source:on(name, self.enqueue)
    end
  end
end
interpret(relay.follow)

---Forgets the events that are still to be delivered.
---@param self resman.Relay
function relay.clear(self)
  self.first, self.last = 0, 0
end

---@param self resman.Relay
function relay.deliver(self)
  local queue = self.queue
  while self.first < self.last do
    local at = self.first
    local name, data = queue[at + 1], queue[at + 2]
    queue[at + 2] = false
    self.first = at + 2
    listeners.call(self.listeners, name, data, name)
  end
  self.first, self.last = 0, 0
end

return relay
