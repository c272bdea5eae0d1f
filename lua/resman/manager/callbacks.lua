-- `on_done` callbacks and `rm:on` listeners. The core only queues the news, and this file passes
-- it on. A resource is *due* when something has happened that may end the wait for it.
local check = require("resman.support.check")
local listeners = require("resman.support.listeners")
local sorted_keys = require("resman.support.sorted_keys")

---@class resman.Callback
---@field handle resman.Handle whose release cancels it
---@field shown resman.Handle what the function is given
---@field run function
---@field owns? boolean whether `handle` is its own to release

---@alias resman.Event "loaded"|"failed"|"reloaded"|"freed"

---The ids of the resources that are due, oldest first.
---@class resman.Due
---@field [integer] string
---@field posted? integer how many of them have been put in the inboxes
---@field told? integer how many of them have had their callbacks run

---@class resman.Manager
---@field package _is_dispatching? boolean
local Manager = {}

local EVENTS = { loaded = true, failed = true, reloaded = true, freed = true }

---This much news is told even when the frame's time is up.
local FEW = 16

local NONE = {}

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
  core.notify(handle)
end

---Has the resource's id appended to `inbox`, once, when it is next due. Unlike a callback, this
---keeps no handle alive. Call `_take_due` before reading the inbox.
---@param handle resman.Handle
---@param id string the handle's
---@param inbox string[]
function Manager:_when_due(handle, id, inbox)
  if self._inboxes[id] then
    table.insert(self._inboxes[id], inbox)
  else
    self._inboxes[id] = { inbox }
  end
  self._core.notify(handle)
end

---Fetches the due resources from the core, and fills the inboxes. Runs no callback.
function Manager:_take_due()
  local due, inboxes = self._due, self._inboxes
  self._core.take_due(due)
  for i = (due.posted or 0) + 1, #due do
    local id = due[i]
    for _, inbox in ipairs(inboxes[id] or NONE) do
      inbox[#inbox + 1] = id
    end
    inboxes[id], due.posted = nil, i
  end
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

---@param rm resman.Manager
---@param deadline? number
---@param left integer how much news is still to be told
---@return boolean
local function must_pause(rm, deadline, left)
  return deadline ~= nil and left > FEW and rm._core.now() >= deadline
end

---Runs the callbacks of a resource whose wait is over, or all of them if the manager is closed. Each
---leaves the list just before it runs, so none is lost or run twice whatever the others do.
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
    if callback and (rm._is_closed or callback.handle.state ~= "loading") then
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
      rm._core.notify(callback.handle)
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
  rm:_take_due()
  local last, events = #due, core.count_events()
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
    due.posted, due.told = 0, 0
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
