-- Runs the functions of decoders.lua on the manager's workers, for a loader.
--
-- Each worker has LÖVE's modules in a Lua state of its own, just as a `love.thread` does. An object
-- comes back through a channel, marked with the number of its job.
local failure = require("resman.support.failure")
local module = require("resman.love.module")
local new_decoders = require("resman.love.decoders")
local waiting = require("resman.loading.waiting")

local love = rawget(_G, "love")

---The modules of each decoder. A worker must not start one that conf.lua has turned off.
local NEEDS = {
  pixels = { "image" },
  image = { "image" },
  samples = { "sound" },
  sound = { "audio", "sound" },
  music = { "audio", "sound" },
}

local SIDE_STATE = [[
  jit.off()
  package.preload.love = ...
  local love = require("love")
  local decoders = loadstring(%q)(function(name)
    return love[name] or require("love." .. name)
  end)
  local channel = require("love.thread").getChannel(%q)

  return function(order, pixels)
    local ok, object, size =
      pcall(decoders[order.decoder], order[1] or pixels, unpack(order, 2, order.count))
    channel:push({ order.number, ok, object, size })
    if order[1] then
      order[1] = nil
      collectgarbage() -- the copy of the file
    end
    if not (ok and object) then
      return {}
    end
    object:release()
    return {}, size
  end
]]

---@type table<integer, table> by number; that of a cancelled load goes with the load's coroutine
local tickets = setmetatable({}, { __mode = "v" })
local channel_name = "resman " .. tostring(tickets)
local channel ---@type any
local last_number = 0

local threads = { decoders = new_decoders(module) }

---Takes in what the workers have sent, and frees what nobody waits for.
function threads.receive()
  local answer = channel and channel:pop()
  while answer do
    local ticket = tickets[answer[1]]
    if ticket then
      ticket.answer = answer
    elseif type(answer[3]) == "userdata" then
      answer[3]:release()
    end
    answer = channel:pop()
  end
end

---@param core resman.Core
---@param ticket table
---@return any object
---@return number size
local function wait_for(core, ticket)
  coroutine.yield()
  failure.unwrap(core.end_side_job())
  threads.receive()
  local answer = ticket.answer
  if not answer[2] then
    error(answer[3], 0)
  end
  return answer[3], answer[4]
end

---`start` gives the running load a job, and returns the function that waits for its result. It
---returns nil if the decoder must run on the main thread.
---@param core resman.Core
---@return fun(decoder: string, ...: any): function? start
function threads.starter(core)
  local states

  return function(decoder, ...)
    for _, name in ipairs(NEEDS[decoder]) do
      module(name)
    end
    if not (love.thread and waiting.can_suspend(core.running())) then
      return nil
    end
    channel = channel or love.thread.getChannel(channel_name)
    states = states
      or core.new_side_states(
        SIDE_STATE:format(string.dump(new_decoders), channel_name),
        package.preload.love
      )
    last_number = last_number + 1
    local ticket = {}
    tickets[last_number] = ticket
    local order = { number = last_number, decoder = decoder, count = select("#", ...), ... }
    local image = core.is_handle(order[1]) and order[1] or nil
    order[1] = not image and order[1] or nil
    failure.unwrap(core.start_side_job(states, failure.unwrap(core.wrap(order)), image))
    return function()
      return wait_for(core, ticket)
    end
  end
end

return threads
