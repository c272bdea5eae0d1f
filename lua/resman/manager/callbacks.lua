-- `on_done` callbacks and `rm:on` listeners. The core only queues news; it is told here.
local check = require("resman.support.check")
local listeners = require("resman.support.listeners")
local sorted_keys = require("resman.support.sorted_keys")

---@class resman.Callback
---@field handle resman.Handle whose release cancels it
---@field shown resman.Handle what the function is given
---@field run function
---@field owns? boolean whether `handle` is its own to release

---@alias resman.Event "loaded"|"failed"|"reloaded"|"freed"

---@class resman.Manager
---@field package _is_dispatching? boolean
local Manager = {}

local EVENTS = { loaded = true, failed = true, reloaded = true, freed = true }

---A borrowed handle would let the load be cancelled, so the callback takes a reference of its own.
---@param handle resman.Handle
---@param run function
---@param shown resman.Handle
function Manager:_when_done(handle, run, shown)
  local core, id = self._core, handle.id
  local callback = { handle = handle, shown = shown, run = self:_adopt(run) }
  if core.is_borrowed(handle) then
    callback.handle, callback.owns = core.own(handle), true
    core.label(callback.handle, "a pending on_done")
  end
  local waiting = self._callbacks[id] or {}
  waiting[#waiting + 1] = callback
  self._callbacks[id] = waiting
  core.notify(handle, true)
end

---@param rm resman.Manager
---@param waiting (resman.Callback|false)[]
---@param index integer
---@param id string
local function run_callback(rm, waiting, index, id)
  local callback = waiting[index] --[[@as resman.Callback]]
  local state, message, code = callback.handle.state, nil, nil
  if state == "failed" then
    message, code = rm._core.error(callback.handle)
  elseif state ~= "loaded" then
    message, code = id .. ": the load was cancelled", "cancelled"
  end
  waiting[index] = false
  rm:_protect("on_done", id, callback.run, callback.shown, message, code)
  if callback.owns then
    callback.handle:release()
  end
end

---Runs those of a resource's callbacks that are due, or all of them if the manager is closed. Each
---leaves the list just before it runs, so none is lost or run twice whatever the others do.
---@param rm resman.Manager
---@param id string
local function run_callbacks(rm, id)
  local waiting = rm._callbacks[id] or {}
  local count, any = #waiting, nil
  for i = 1, count do
    local callback = waiting[i]
    if callback and (rm._is_closed or callback.handle.state ~= "loading") then
      any = callback.handle
      run_callback(rm, waiting, i, id)
    end
  end
  if any and not rm._is_closed then
    local left = {}
    for _, callback in ipairs(waiting) do
      left[#left + 1] = callback or nil
    end
    rm._callbacks[id] = left[1] and left
    if not left[1] then
      rm._core.notify(any, false)
    end
  end
end

---Takes the news first, so that what callbacks cause is told next time and cannot keep this going.
---@param rm resman.Manager
local function tell_news(rm)
  local core, ids, events = rm._core, rm._settled_ids, {}
  core.take_due(ids)
  for event, id, message in core.next_event do
    events[#events + 1] = { event, id, message }
  end
  for _, id in ipairs(ids) do
    run_callbacks(rm, id)
  end
  rm._settled_ids = {}
  for _, news in ipairs(events) do
    listeners.call(rm._listeners, news[1], news[2], news[3])
  end
end

---Tells the news, unless a loader, a hook or a callback is running.
function Manager:_dispatch()
  local has_news = self._core.has_news() or self._settled_ids[1]
  if has_news and not self:_is_in_hook() and not self._is_closed then
    self._is_dispatching = true
    local ok, problem = pcall(tell_news, self)
    self._is_dispatching = false
    if not ok then
      error(problem, 0)
    end
  end
end

---@return boolean
function Manager:_is_in_hook()
  return self._is_dispatching or self._core.is_nested()
end

---For `close`: every callback still gets its one call.
function Manager:_flush_callbacks()
  for _, id in ipairs(sorted_keys(self._callbacks)) do
    run_callbacks(self, id)
  end
  self._callbacks = {}
end

---Calls `listener` from `update` or `wait` whenever that happens to a resource.
---@param event resman.Event
---@param listener fun(id: string, message: string?)
---@return fun() undo
function Manager:on(event, listener)
  self:_check_open()
  if not EVENTS[event] then
    check.misuse(
      "unknown event '%s'; there are loaded, failed, reloaded and freed",
      tostring(event)
    )
  end
  check.callable(listener, "the listener")
  local undo = listeners.add(self._listeners, event, function(id, message)
    self:_protect("a listener", event, listener, id, message)
  end)
  self._core.want_events(true)
  return function()
    undo()
    if not self._is_closed then
      self._core.want_events(next(self._listeners) ~= nil)
    end
  end
end

return Manager
