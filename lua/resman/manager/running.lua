-- Running a manager: the frame, waiting, freeing, and closing.
local check = require("resman.support.check")

---@class resman.TypeStats
---@field live integer resources that are referenced
---@field orphans integer
---@field bytes integer

---@class resman.Stats: resman.TypeStats
---@field loading integer
---@field reloading integer resources that wait for their new data
---@field peak_bytes integer
---@field over_budget boolean
---@field hits integer
---@field misses integer
---@field revivals integer
---@field evictions integer
---@field types table<string, resman.TypeStats>

---@class resman.Summary
---@field id string
---@field type string
---@field name string
---@field state resman.State
---@field refcount integer
---@field bytes integer
---@field idle number seconds as an orphan

---@class resman.Manager
---@field _backend? resman.Backend
---@field _downloads? resman.Download[] those whose end is still to be told; never empty
---@field _is_polling? boolean whether their callbacks are running
local Manager = {}

function Manager:_check_open()
  if self._is_closed then
    check.misuse("the manager is closed")
  end
end

---Whether a loader, a hook or a callback is running.
---@return boolean
function Manager:_is_busy()
  return self._is_polling or self:_is_in_hook()
end

---@param what string
function Manager:_check_outside_hooks(what)
  self:_check_open()
  if self:_is_busy() then
    check.misuse("%s cannot be called from a loader, a hook or a callback", what)
  end
end

---Loaded by then, since `fetch` has been called.
local function download()
  return require("resman.fetch.download")
end

---@param rm resman.Manager
---@return boolean is_open since a callback may close it
local function poll_downloads(rm)
  download().poll(rm)
  return not rm._is_closed
end

---@param rm resman.Manager
---@return boolean is_open since a script may have had the game close it
local function poll_mods(rm)
  require("resman.mods.watch")(rm)
  return not rm._is_closed
end

---Works until a load ends or the deadline passes, and tells the news.
---@param rm resman.Manager
---@param deadline number
---@param may_sleep boolean
---@return boolean was_busy
local function pump(rm, deadline, may_sleep)
  if rm._is_closed then
    return false
  end
  local was_busy = rm._core.pump(deadline, may_sleep)
  rm:_dispatch(not may_sleep and deadline or nil)
  return was_busy
end

---Call once a frame. Reloads, loads for up to `frame_time`, runs callbacks, and sweeps.
function Manager:update()
  self:_check_outside_hooks("rm:update")
  if self._downloads and not poll_downloads(self) then
    return
  end
  local core = self._core
  local deadline = core.now() + self._options.frame_time
  if self._watches_mods and not poll_mods(self) then
    return
  end
  core.begin_frame(self._options.frame_time)
  core.refresh(deadline, true)
  if self._backend then
    self._backend.update()
  end
  repeat
    local was_busy = pump(self, deadline, false)
  until not was_busy or core.now() >= deadline
  if not self._is_closed then
    core.sweep()
    self:_dispatch(deadline)
  end
  core.end_frame()
end

-- A callback may make a change during a wait, and a batch may have left some to the next one. So a
-- wait goes on for them, but not for ever, since a loader could make one each time that it runs.
local MOST_LATER_BATCHES = 8

---Waits until nothing is loading, reloading or downloading.
---@param timeout? number seconds
---@return boolean finished false if the time ran out
function Manager:wait(timeout)
  self:_check_outside_hooks("rm:wait")
  if timeout ~= nil then
    check.amount(timeout, "the timeout")
  end
  local core = self._core
  local deadline = core.now() + (timeout or math.huge)
  if self._watches_mods and not poll_mods(self) then
    return true
  end
  local later_batches = 0
  repeat
    if self._downloads and not poll_downloads(self) then
      return true
    end
    core.refresh(deadline, false)
    pump(self, deadline, true)
    if self._is_closed then
      return true
    elseif core.is_at_rest() then
      if core.has_changes() and later_batches < MOST_LATER_BATCHES then
        later_batches = later_batches + 1
      elseif self._downloads then
        download().nap(deadline - core.now())
      else
        return true
      end
    end
  until core.now() >= deadline
  local stats = core.stats()
  return stats.loading == 0 and stats.reloading == 0 and not self._downloads
end

---Frees every orphan now. Inside a loader or a hook that happens later, and the counts are 0.
---@return integer count
---@return integer bytes
function Manager:collect()
  self:_check_open()
  return self._core.collect()
end

---Frees a resource's data, and its dependents'. Handles stay good, and load it again when used.
---@param handle resman.Handle
function Manager:unload(handle)
  self:_check_open()
  self._core.unload(handle)
end

---Unloads a resource, and kills every handle and animator that owns a reference to it.
---@param handle resman.Handle
function Manager:destroy(handle)
  self:_check_open()
  self._core.destroy(handle)
end

-- Programs that list or compare all the fields see `reloading` only once it can matter to them.
local NOTHING_RELOADS = { __index = { reloading = 0 } }

---@return resman.Stats
function Manager:stats()
  self:_check_open()
  local stats = self._core.stats()
  if stats.reloading == 0 and self._options.reload ~= "background" then
    stats.reloading = nil
  end
  return setmetatable(stats, NOTHING_RELOADS)
end

---Every resource that is referenced, loading or an orphan, by id.
---@return resman.Summary[]
function Manager:resources()
  self:_check_open()
  local list = self._core.resources()
  table.sort(list, function(a, b)
    return a.id < b.id
  end)
  return list
end

---@param rm resman.Manager
local function cancel_all(rm)
  if rm._downloads then
    download().cancel_all(rm)
  end
  rm:_flush_callbacks()
end

---Stops the workers and frees everything. Closing twice does nothing.
function Manager:close()
  if self._is_closed then
    return
  end
  self._is_closed = true
  local ok, problem = pcall(cancel_all, self)
  self._core.close()
  if self._backend then
    self._backend.update()
  end
  if not ok then
    error(problem, 0)
  end
end

return Manager
