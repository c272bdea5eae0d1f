-- `on_done` callbacks and `rm:on` listeners. The core only queues the news, and this file passes
-- it on. A resource is *due* when something has happened that may end the wait for it.
local check = require("resman.support.check")
local listeners = require("resman.support.listeners")
local sorted_keys = require("resman.support.sorted_keys")

---@class resman.Callback
---@field handle resman.Handle whose release cancels it
---@field shown resman.Handle what the function is given
---@field run function
---@field is_held? fun(): boolean for a group's member, which `handle` only borrows
---@field owns? boolean whether `handle` is its own to release

---@alias resman.Event "loaded"|"failed"|"reloaded"|"freed"

---The ids of the resources that are due, oldest first.
---@class resman.Due
---@field [integer] string
---@field told? integer how many of them have had their callbacks run

---@class resman.Manager
---@field package _is_dispatching? boolean
local Manager = {}

local EVENTS = { loaded = true, failed = true, reloaded = true, freed = true }

---This much news is told even when the frame's time is up.
local FEW = 16

---@param callback resman.Callback
---@return string
local function state_of(callback)
  local state = callback.handle.state
  if state ~= "released" and callback.is_held and not callback.is_held() then
    return "released"
  end
  return state
end

---A borrowed handle would let the load be cancelled, so the callback takes a reference of its own,
---unless a group holds one for it.
---@param handle resman.Handle
---@param run function
---@param is_held? fun(): boolean whether that group still does
function Manager:_when_done(handle, run, is_held)
  local core, id = self._core, handle.id
  local callback = { handle = handle, shown = handle, run = self:_adopt(run), is_held = is_held }
  if not is_held and core.is_borrowed(handle) then
    callback.handle, callback.owns = core.own(handle), true
    core.label(callback.handle, "a pending on_done")
  end
  local waiting = self._callbacks[id] or {}
  waiting[#waiting + 1] = callback
  self._callbacks[id] = waiting
  core.notify(handle, handle.state ~= "loading")
end

---@param rm resman.Manager
---@param waiting (resman.Callback|false)[]
---@param index integer
---@param id string
local function run_callback(rm, waiting, index, id)
  local callback = waiting[index] --[[@as resman.Callback]]
  local state, message, code = state_of(callback), nil, nil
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

---@param rm resman.Manager
---@param deadline? number
---@param left integer how much news is still to be told
---@return boolean
local function must_pause(rm, deadline, left)
  return deadline ~= nil and left > FEW and rm._core.now() >= deadline
end

---Runs the callbacks of a resource whose wait is over, or all of them if the manager is closed.
---Each leaves the list just before it runs, so none is lost or run twice whatever the others do.
---@param rm resman.Manager
---@param id string
---@param deadline? number
---@return boolean is_done false if the deadline came first
local function run_callbacks(rm, id, deadline)
  local waiting = rm._callbacks[id]
  if not waiting then
    return true
  end
  local count = #waiting
  for i = 1, count do
    local callback = waiting[i]
    if callback and (rm._is_closed or state_of(callback) ~= "loading") then
      run_callback(rm, waiting, i, id)
      if must_pause(rm, deadline, count - i) then
        return false
      end
    end
  end
  local left = {}
  for _, callback in ipairs(waiting) do
    if callback and not rm._is_closed then
      left[#left + 1] = callback
      rm._core.notify(callback.handle, state_of(callback) ~= "loading")
    end
  end
  rm._callbacks[id] = left[1] and left
  return true
end

---Tells only the news that is there at the start, so that callbacks which cause more news cannot
---keep this going.
---@param rm resman.Manager
---@param deadline? number
local function tell_news(rm, deadline)
  local core, due = rm._core, rm._due
  local events = core.take_due(due)
  local last = #due
  for i = (due.told or 0) + 1, last do
    if not run_callbacks(rm, due[i], deadline) then
      return
    end
    due.told = i
    if must_pause(rm, deadline, last - i) then
      return
    end
  end
  if #due == last then
    for i = last, 1, -1 do
      due[i] = nil
    end
    due.told = 0
  end
  for left = events - 1, 0, -1 do
    if rm._is_closed then
      return
    end
    listeners.call(rm._listeners, core.next_event())
    if must_pause(rm, deadline, left) then
      return
    end
  end
end

---Tells the news, unless a loader, a hook or a callback is running.
---@param deadline? number under background reloading, what is left by then waits for the next call
function Manager:_dispatch(deadline)
  local has_news = self._core.has_news() or self._due[1]
  if has_news and not self:_is_in_hook() and not self._is_closed then
    self._is_dispatching = true
    local ok, problem =
      pcall(tell_news, self, self._options.reload == "background" and deadline or nil)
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
