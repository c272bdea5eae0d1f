-- Elements of sprite XML that scripts handle.
local check = require("resman.support.check")
local late = require("resman.support.late")

local new_builder = late("resman.loading.builder")

---@alias resman.TagHandler fun(node: resman.Node, b: resman.Builder, ctx: resman.Context)

---@alias resman.TagEntry { handler: resman.TagHandler, owner: resman.Owner }

---@class resman.Manager
---@field package _tags? table<string, resman.TagEntry[]> each list newest last
local Manager = {}

---Handles an element of sprite XML, at any depth. The newest handler of a tag wins, and sprites
---that have the element reload.
---@param tag string
---@param handler resman.TagHandler
---@return fun() undo
function Manager:register_tag(tag, handler)
  return self:_register_tag(tag, handler, { rank = self:_next_rank() })
end

---@param tag string
---@param handler resman.TagHandler
---@param owner resman.Owner
---@return fun() undo
function Manager:_register_tag(tag, handler, owner)
  check.string(tag, "the tag")
  check.callable(handler, "the handler")
  local core, entry = self._core, { handler = handler, owner = owner }
  core.set_tag("tag", tag, true)
  self._tags = self._tags or {}
  local entries = self._tags[tag] or {}
  self._tags[tag] = entries
  entries[#entries + 1] = entry

  return function()
    for i = #entries, 1, -1 do
      if entries[i] == entry then
        table.remove(entries, i)
        if i > #entries and not self._is_closed then
          core.set_tag("tag", tag, #entries > 0)
        end
      end
    end
  end
end

---Puts each tag's handlers in the order of their owners' ranks.
function Manager:_order_tags()
  for tag, entries in pairs(self._tags or {}) do
    local front, place = entries[#entries], {}
    for i, entry in ipairs(entries) do
      place[entry] = i
    end
    table.sort(entries, function(a, b)
      return a.owner.rank < b.owner.rank or a.owner == b.owner and place[a] < place[b]
    end)
    if entries[#entries] ~= front then
      self._core.set_tag("tag", tag, true)
    end
  end
end

---Reloads the sprites that have a tag which one of these owners handles.
---@param owners table<resman.Owner, true>
function Manager:_rerun_tags(owners)
  for tag, entries in pairs(self._tags or {}) do
    if entries[1] and owners[entries[#entries].owner] then
      self._core.set_tag("tag", tag, true)
    end
  end
end

---@param record table of the sprite's load
---@param tag string
---@param node resman.Node
function Manager:_run_tag(record, tag, node)
  local entries, draft = self._tags[tag], record.tag_draft
  record.tag_draft = nil
  record.file = node.file
  entries[#entries].handler(node, new_builder(record.ctx, record, draft), record.ctx)
end

return Manager
