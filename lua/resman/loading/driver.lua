-- Runs the loaders that are written in Lua, each load on a coroutine of its own.
local builtin = require("resman.loading.builtin")
local choice = require("resman.loading.choice")
local failure = require("resman.support.failure")
local made_images = require("resman.loading.made_images")
local names = require("resman.support.names")

---What Lua keeps for one load and for the data it made; see src/bind/handles/record.h.
---@class resman.Record
---@field core resman.Core
---@field type string
---@field name string as the loader is given it
---@field file string what `ctx:resolve` and `ctx:warn` are relative to
---@field candidate resman.Candidate
---@field spelled_params string
---@field spelled_defaults? string
---@field params table
---@field ctx? resman.Context
---@field coroutine? thread
---@field loader? resman.Loader the one that is running, and in the end the one in front
---@field behind? table<resman.Loader, true> those that `ctx:next` has run
---@field made { [1]: resman.Loader, [2]: any }[] each value that a loader returned
---@field links? resman.Handle[] what `ctx:link` gave, for the command to follow
---@field bytes_read integer
---@field size? number
---@field value any
---@field was_put? boolean
---@field metered? fun(action: function, thread: thread): boolean, any set by a mod's loader

local driver = {}

local NOTHING = {}

---Marks the params of what `ctx:next` asks for, when the next loader is the one written in C.
driver.NATIVE = "#native"

---Marks the params of the image that a patch is given a copy of.
driver.UNPATCHED = "#unpatched"

-- In place of a loader's index, for an image that has patches.
local PATCHES = -1

---Fills in the record of the running load, unless that is done.
---@param rm resman.Manager
---@param record resman.Record
function driver.prepare(rm, record)
  if record.ctx then
    return
  end
  local core = rm._core
  record.type, record.name, record.spelled_params = core.describe_load()
  record.core, record.made, record.bytes_read = core, {}, 0
  record.candidate = choice.candidate(record.name)
  record.file = record.candidate.path
  record.params = core.read_params(record.spelled_params)
  record.ctx = rm._new_context()
end

---Decides which loader a load of a type that is written in C goes to.
---@param rm resman.Manager
---@param type_name string
---@param name string
---@param spelled_params string
---@param index integer of the loader that the request chose, or 0
---@param may_have_patches boolean for an image
---@return integer index of a loader of that type; the one in C is the first, and 0 is none
function driver.choose(rm, type_name, name, spelled_params, index, may_have_patches)
  if made_images.is_one(type_name, spelled_params) then
    return 0
  elseif #rm._loaders[type_name] == 1 and not may_have_patches then
    return 1
  end
  local values, candidate = rm._core.read_params(spelled_params), choice.candidate(name)
  local is_atlas = builtin.traits(type_name).is_atlas
  if is_atlas and is_atlas(name, values) then
    return 1
  elseif values[driver.NATIVE] or choice.is_blank(rm, type_name, candidate, values) then
    return 1
  end
  local wants_patches = may_have_patches and not values[driver.UNPATCHED]
  if wants_patches and rm:_patches_of(candidate.path, "image")[1] then
    return PATCHES
  end
  local loader = rm._loaders[type_name][index] or choice.loader(rm, type_name, candidate)
  return loader.load and loader.index or 1
end

---@param record resman.Record
---@param loader resman.Loader
---@return any value never nil: a failure is raised
function driver.run_loader(record, loader)
  local front, front_params = record.loader, record.params
  record.loader = loader
  if front then
    record.behind = record.behind or {}
    record.behind[loader] = true
  end
  record.params =
    record.core.read_params(loader.spelled_defaults, record.spelled_defaults, record.spelled_params)
  record.params[driver.UNPATCHED] = nil
  local name = builtin.traits(record.type).applies_suffix and record.file or record.name
  local ok, value, message, code =
    pcall(loader.load, record.ctx, names.literal(name), record.params)
  if front then
    record.loader, record.params = front, front_params
  end
  if not ok then
    error(value, 0)
  elseif value == nil or value == false and message ~= nil then
    message = message == nil and "its loader returned nothing" or failure.text(message)
    if not failure.is_code(code) then -- none, or one such as the errno from `io.open`
      message, code = record.file .. ": " .. message, "loader"
    end
    failure.raise(message, code)
  end
  table.insert(record.made, { loader, value })
  return value
end

---Ends a load of a type that is written in C with what a Lua loader returned.
---@param record resman.Record
---@param value any
local function finish_native(record, value)
  local core, traits = record.core, builtin.traits(record.type)
  if traits.finish and traits.finish(core, value) then
    return made_images.let_go(record)
  elseif core.is_handle(value) and value.type == record.type then
    return core.lend(value)
  end
  local format = "%s: a loader of type %s must return %sa handle of that type, not a %s"
  local other = traits.made_by and traits.made_by .. " or " or ""
  failure.raise(format:format(record.file, record.type, other, type(value)), "loader")
end

---Ends a load with a Lua value. The data gets a new, smaller record, with only the fields that are
---read after the load.
---@param record resman.Record
---@param value any
local function finish_value(record, value)
  local kept, in_use, on_swap = { value = value, loader = record.loader }, nil, nil
  for _, made in ipairs(record.made) do
    local loader = made[1]
    if loader.on_finish then
      loader.on_finish(made[2])
    end
    if loader.unload or loader.in_use or loader.on_swap then
      kept.made, in_use, on_swap = record.made, in_use or loader.in_use, on_swap or loader.on_swap
    end
  end
  if record.behind then
    kept.behind = record.behind
  end
  if record.links then
    kept.links = record.links
  end
  record.core.finish_value(record.size or record.bytes_read, in_use, kept, on_swap)
end

---@param rm resman.Manager
---@param record resman.Record
---@param index integer of the loader that was chosen, or 0
local function load_resource(rm, record, index)
  if made_images.is_one(record.type, record.spelled_params) then
    return made_images.load(rm, record)
  elseif index == PATCHES then
    return require("resman.patch.image")(rm, record)
  end
  local core = record.core
  local loader = (rm._loaders[record.type] or NOTHING)[index]
    or choice.loader(rm, record.type, record.candidate)
  if not (loader and loader.load) then
    failure.raise(("the type %s is no longer registered"):format(record.type), "loader")
  end
  ---@cast loader -nil
  record.spelled_defaults = choice.defaults(rm, loader, record.candidate)
  local value = driver.run_loader(record, loader)
  if core.running() ~= record then
    error("the loader's coroutine was resumed by someone else", 0)
  elseif core.native_methods[record.type] then
    return finish_native(record, value)
  end
  finish_value(record, value)
end

---Resumes or closes a load's coroutine. If a mod's loader has a part in the load, this runs under
---that mod's meter. Otherwise it runs under none, even when a mod is the one that waits for it.
---@param rm resman.Manager
---@param record resman.Record
---@param action function
---@param thread thread
---@return boolean ok
---@return any problem
local function act_on(rm, record, action, thread, ...)
  if record.metered then
    return record.metered(action, thread)
  elseif rm._sandboxes then
    return rm._core.run_metered(nil, nil, nil, action, thread, ...)
  end
  return action(thread, ...)
end

---@param rm resman.Manager
---@param record resman.Record
---@param index integer
---@return boolean ok
---@return any problem
local function resume(rm, record, index)
  local ok, problem
  local was_metered = record.metered
  if record.coroutine then
    ok, problem = act_on(rm, record, coroutine.resume, record.coroutine)
  else
    driver.prepare(rm, record)
    record.coroutine = coroutine.create(load_resource)
    ok, problem = act_on(rm, record, coroutine.resume, record.coroutine, rm, record, index)
  end
  if ok and record.metered ~= was_metered then -- it yielded only to have its meter started
    ok, problem = act_on(rm, record, coroutine.resume, record.coroutine)
  end
  if coroutine.status(record.coroutine) == "dead" then
    record.coroutine = nil
  end
  return ok, problem
end

---Runs a load until it ends or is suspended. The loader tells the core which.
---@param rm resman.Manager
---@param record resman.Record
---@param index integer of the loader that was chosen, or 0
---@return string? message if it failed
---@return string? code
function driver.step(rm, record, index)
  local metatable = rm._core.handle_metatable
  local blocking_index = metatable.__index
  metatable.__index = rm._suspending_index
  local returned, ok, problem = pcall(resume, rm, record, index)
  metatable.__index = blocking_index
  if not returned then
    return failure.parse(ok)
  elseif not ok then
    local message, code = failure.parse(problem)
    -- A format's module is read on first use. If that failed since no file can be opened, so does
    -- this read, and the core then tries the load again once files can be.
    if message:find("^module 'resman%.") or message:find(": module 'resman%.") then
      rm._core.head(record.file, 1)
    end
    return message, code
  end
end

---@param rm resman.Manager
---@param record resman.Record
---@param tag string
---@param node resman.Node
---@return string? message if the handler raised
---@return string? code
function driver.run_tag(rm, record, tag, node)
  driver.prepare(rm, record)
  local file, line = node.file, node.line
  local ok, problem = pcall(rm._run_tag, rm, record, tag, node)
  if not ok then
    local message, code = failure.parse(problem)
    return ("%s:%d: <%s>: %s"):format(file, line, tag, message), code
  end
end

local close_coroutine = rawget(coroutine, "close")

---@param rm resman.Manager
---@param record resman.Record
function driver.drop(rm, record)
  local suspended, made = record.coroutine, record.made or NOTHING
  record.coroutine, record.made = nil, record.made and {}
  if suspended and close_coroutine and coroutine.status(suspended) == "suspended" then
    local ok, problem = act_on(rm, record, close_coroutine, suspended)
    if not ok then
      rm:_log(
        "error",
        ("in the cancelled loader of %s: %s"):format(record.name, failure.text(problem))
      )
    end
  end
  for i = #made, 1, -1 do
    local loader, value = made[i][1], made[i][2]
    if loader.unload then
      rm:_protect("unload", loader.type, loader.unload, value)
    end
  end
end

---Calls each loader's `on_swap(new, old)` once a reload has swapped in its whole batch, before any
---script has seen the new values. If it returns `old`, the two change places: the old object lives
---on as the resource's value, and the new one is unloaded.
---@param rm resman.Manager
---@param record resman.Record
---@param old_record resman.Record
function driver.swap(rm, record, old_record)
  for _, made in ipairs(record.made or NOTHING) do
    for _, old in ipairs(made[1].on_swap and old_record.made or NOTHING) do
      local loader, value = made[1], made[2]
      if old[1] == loader then
        local chosen = rm:_protect("on_swap", loader.type, loader.on_swap, value, old[2])
        if rawequal(chosen, old[2]) then
          made[2], old[2] = chosen, value
          record.value = rawequal(record.value, value) and chosen or record.value
        end
      end
    end
  end
end

---@param rm resman.Manager
---@param record resman.Record
---@return boolean
function driver.is_in_use(rm, record)
  for _, made in ipairs(record.made or NOTHING) do
    local loader, value = made[1], made[2]
    if loader.in_use and rm:_protect("in_use", loader.type, loader.in_use, value) then
      return true
    end
  end
  return false
end

return driver
