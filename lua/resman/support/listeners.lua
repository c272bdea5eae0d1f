-- Functions that listen for named events. Animators have the same in C, where it must not allocate.
--
-- An event's list is replaced and never changed, so it is safe to go through while its listeners
-- run: one that is added meanwhile waits for the next event, and one that is removed is not called.

---By event. One that nobody listens for has no list.
---@alias resman.Listeners table<string, { run?: function }[]>

local listeners = {}

local NONE = {}

---@param lists resman.Listeners
---@param event string
---@param added? table
local function renew(lists, event, added)
  local boxes = {}
  for _, box in ipairs(lists[event] or NONE) do
    boxes[#boxes + 1] = box.run and box
  end
  boxes[#boxes + 1] = added
  lists[event] = boxes[1] and boxes
end

---@param lists resman.Listeners
---@param event string
---@param listener function
---@return fun() undo
function listeners.add(lists, event, listener)
  local box = { run = listener }
  renew(lists, event, box)
  return function()
    box.run = nil
    renew(lists, event)
  end
end

---Calls the event's listeners, oldest first, and lets errors through.
---@param lists resman.Listeners
---@param event string
---@param ... any
function listeners.call(lists, event, ...)
  for _, box in ipairs(lists[event] or NONE) do
    if box.run then
      box.run(...)
    end
  end
end

return listeners
