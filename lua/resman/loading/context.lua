-- The `ctx` that loaders and tag handlers are given.
local builtin = require("resman.loading.builtin")
local check = require("resman.support.check")
local choice = require("resman.loading.choice")
local decoding = require("resman.loading.decoding")
local driver = require("resman.loading.driver")
local failure = require("resman.support.failure")
local identify = require("resman.manager.identify")
local made_images = require("resman.loading.made_images")
local names = require("resman.support.names")
local late = require("resman.support.late")
local waiting = require("resman.loading.waiting")

local new_builder = late("resman.loading.builder")
local weigh_branch = late("resman.mods.branching")
local unwrap = failure.unwrap

local JSON_OPTIONS = { order = check.boolean }

---Each function here takes the manager and the load's record in place of `self`.
local actions = {}

---@param rm resman.Manager
---@param name any a file's, or an id
---@return string
local function normal_name(rm, name)
  check.string(name, "the name")
  return unwrap(rm._core.normalise(unwrap(rm:_expand(name))))
end

---Reads a file as it is, for the running load.
---@type resman.ReadDocument
local function read_unpatched(rm, kind, name, with_order)
  local core = rm._core
  local record = core.running() --[[@as resman.Record]]
  local now = not waiting.can_suspend(record)
  local value, bytes, order = core.start_document(kind, name, now, with_order)
  while value ~= nil and not bytes do
    coroutine.yield()
    value, bytes, order = core.take_document(value, order)
  end
  unwrap(value, bytes, order)
  record.bytes_read = record.bytes_read + bytes
  return value, order
end

---@param rm resman.Manager
---@param kind "blob"|"text"|"json"|"xml"
---@param name any
---@param with_order? boolean
---@return any value
---@return resman.KeyOrder?
local function read_document(rm, kind, name, with_order)
  return rm:_apply_patches(kind, normal_name(rm, name), with_order, read_unpatched)
end

for method, kind in pairs({ read = "blob", text = "text", xml = "xml" }) do
  actions[method] = function(rm, _, name)
    return (read_document(rm, kind, name))
  end
end

function actions.json(rm, _, name, options)
  if options == nil then
    return (read_document(rm, "json", name))
  end
  check.options(options, JSON_OPTIONS, "json options")
  return read_document(rm, "json", name, options.order)
end

actions.decode = decoding.decode
actions.work = late("resman.loading.work")

---@param rm resman.Manager
function actions.list(rm, _, glob)
  return unwrap(rm:list(glob))
end

---Passes on the outcome of asking for a dependency. If a mod has asked, it counts towards a limit.
---@param rm resman.Manager
---@param handle resman.Handle?
local function counted(rm, handle, ...)
  if rm._sandboxes and rm._core.is_metered() then
    weigh_branch(rm._core, handle)
  end
  return handle, ...
end

---@param rm resman.Manager
---@param record resman.Record
function actions.link(rm, record, ...)
  local type_name, name, values = identify.read_arguments(rm, ...)
  local handle = unwrap(identify.open(rm, type_name, name, values, false, true))
  record.links = record.links or {}
  table.insert(record.links, handle)
  return counted(rm, handle)
end

---@param rm resman.Manager
function actions.get(rm, _, ...)
  return unwrap(counted(rm, rm:_get(false, ...)))
end

---@param rm resman.Manager
function actions.try(rm, _, ...)
  return counted(rm, rm:_get(true, ...))
end

---@param rm resman.Manager
function actions.request(rm, _, ...)
  return unwrap(counted(rm, rm:request(...)))
end

---@param record resman.Record
function actions.resolve(_, record, path, from)
  check.string(path, "the path")
  if from ~= nil then
    check.string(from, "the file to start from")
  end
  if names.is_id(path) then
    return path
  end
  return names.literal(unwrap(record.core.resolve(from or record.file, path)))
end

---@param rm resman.Manager
---@param record resman.Record
function actions.exists(rm, record, name)
  return unwrap(record.core.watch_file(normal_name(rm, name)))
end

---@param rm resman.Manager
function actions.limit(rm, _, name)
  check.string(name, "the name")
  local limits = rm._options.limits
  return limits[name] or check.misuse("there is no limit '%s'%s", name, check.hint(name, limits))
end

---Runs the loader that is written in C. What it makes is a resource of its own, so this returns a
---handle.
---@param record resman.Record
---@return resman.Handle
local function native_value(record)
  local core, source = record.core, builtin.traits(record.type).source
  local name, values = record.name, core.read_params(record.spelled_params)
  if source then
    name = source(name, values)
  end
  values[driver.NATIVE] = true
  local handle = unwrap(core.create(record.type, name, unwrap(core.spell_params(values))))
  core.start(handle, nil, true)
  unwrap(waiting.finish(core, handle))
  return handle
end

---@param rm resman.Manager
---@param record resman.Record
function actions.next(rm, record)
  local loader = record.loader and choice.loader(rm, record.type, record.candidate, record.loader)
  if not loader then
    check.misuse("ctx:next: no loader of type %s is behind this one", record.type)
  end
  ---@cast loader -nil
  if not loader.load then
    return native_value(record)
  end
  local value = driver.run_loader(record, loader)
  if record.type == "image" and record.core.is_pixels(value) then
    return unwrap(made_images.add(rm, record, value))
  end
  return value
end

---@param record resman.Record
function actions.warn(_, record, message, node)
  check.string(message, "the message")
  if node ~= nil then
    check.table(node, "the node")
  end
  local place = tostring(node and node.file or record.file)
  if node and node.line then
    place = place .. ":" .. tostring(node.line)
  end
  unwrap(record.core.warn(place .. ": " .. message))
end

---@param record resman.Record
function actions.yield(_, record)
  if record.core.should_pause() and waiting.can_suspend(record) then
    coroutine.yield()
  end
end

---@param record resman.Record
function actions.size(_, record, bytes)
  check.number(bytes, "the size", 0)
  if bytes > 2 ^ 48 then
    check.misuse("no value takes %s bytes", bytes)
  end
  record.size = bytes
end

---@param record resman.Record
function actions.image(_, record, width, height, rgba)
  return unwrap(record.core.new_pixels(width, height, rgba))
end

---@param record resman.Record
function actions.sprite(_, record)
  return new_builder(record.ctx, record)
end

---Returns a function that makes contexts for one manager. A context is an empty table, so that the
---script which holds it can reach nothing but its methods.
---@param rm resman.Manager
---@return fun(): resman.Context
return function(rm)
  local methods = {}
  for name, action in pairs(actions) do
    methods[name] = function(ctx, ...)
      local record = rm._core.running()
      if not record or record.ctx == nil or not rawequal(record.ctx, ctx) then
        check.misuse(
          "ctx:%s works only while its own loader runs, and is called with a colon",
          name
        )
      end
      return action(rm, record, ...)
    end
  end
  local meta = { __index = methods, __metatable = "a context" }
  return function()
    return setmetatable({}, meta)
  end
end
