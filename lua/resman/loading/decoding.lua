-- `ctx:decode`: data that a loader has taken out of a file.
local check = require("resman.support.check")
local made_images = require("resman.loading.made_images")
local waiting = require("resman.loading.waiting")

local decoding = {}

local QUICK_BYTES = 8192 -- parsed sooner than a worker would wake

---Parses bytes for the running load, which is suspended meanwhile if there are many.
---@param record resman.Record
---@param kind "json"|"xml"
---@param bytes string
---@param name string for messages, and for XML's nodes
---@param with_order? boolean
---@return any value nil on failure
---@return any order_or_message
---@return string? code
function decoding.document(record, kind, bytes, name, with_order)
  local core, now = record.core, #bytes <= QUICK_BYTES or not waiting.can_suspend(record)
  local value, size, order = core.start_document(kind, name, now, with_order, bytes)
  while value ~= nil and not size do
    coroutine.yield()
    value, size, order = core.take_document(value, order)
  end
  if value == nil then
    return nil, size, order
  end
  return value, order
end

---@param record resman.Record
---@param codec resman.Codec
---@param data string
---@param most number of bytes
---@return string? bytes
---@return string? message
---@return string? code
local function decode_bytes(record, codec, data, most)
  local core = record.core
  local result, message, code =
    core.start_decoding(codec, data, most, not waiting.can_suspend(record))
  if result == true then
    coroutine.yield()
    return core.take_decoded()
  end
  return result, --[[@as string?]]
    message,
    code
end

---@param rm resman.Manager
---@param record resman.Record
---@param format any
---@param data any
---@param max_bytes any
---@return any result
---@return string? message
---@return string? code
function decoding.decode(rm, record, format, data, max_bytes)
  check.string(data, "the data")
  if format ~= "image" and format ~= "json" and format ~= "xml" then
    local most = rm._options.limits.file_bytes
    if max_bytes ~= nil then
      check.amount(max_bytes, "the most bytes")
      most = math.min(most, max_bytes)
    end
    return decode_bytes(record, format, data, most)
  elseif max_bytes ~= nil then
    check.misuse("decoding %s takes no most bytes; the manager's limits apply", format)
  elseif format == "image" then
    return made_images.add(rm, record, data)
  end
  return decoding.document(record, format, data, record.file)
end

return decoding
