-- Keeps the objects of a back end alive for the games that hold them.
--
-- A game may hold `rm.assets.hero` for ever, while the resource is evicted and reloaded under it.
-- So an object is never released, only dropped, and for as long as Lua has it:
--
--   the next load of its resource gives that object again, refilled if the file has changed;
--   a lookout watches its files, and starts such a load when one changes;
--   if the object cannot take the new file, what the game set on it goes to the new object.
local attempt = require("resman.gfx.attempt")
local check = require("resman.support.check")
local failure = require("resman.support.failure")
local settings = require("resman.gfx.settings")

---How one type's objects are made. `read` and `make` run in the loader, and may suspend it.
---@class resman.Kind
---@field params? table<string, resman.Check> without this, any params are let through
---@field read fun(ctx: resman.Context, name: string, params: table): any, any?
--- the input, and a signature: inputs with equal ones make equal objects
---@field make fun(ctx: resman.Context, name: string, params: table, input: any): any, number?
--- the object, and its bytes
---@field fits? fun(object: any, input: any): boolean whether `refill` can take that input
---@field refill? fun(object: any, input: any)
---@field is_readable? boolean loaders that depend on it can read it, so they must see a new object
---@field has_default_filter? boolean a new object takes the default filter of that moment
---@field on_drop? fun(object: any) told when a load lets go of it
---@field probe string a method that raises once the object is released
---@field setters? table<string, string> by getter

---What is known of one resource's object. It refers to the object only while that is loaded.
---@class resman.Slot
---@field type string
---@field name string
---@field params table
---@field key string
---@field kind resman.Kind
---@field current? resman.Version the one that is loaded
---@field next? resman.Version made by a reload that has not swapped yet
---@field former? table<any, true> weak: objects that an edit did not fit, and that a later one may
---@field lookout any
---@field signature any
---@field baseline resman.Calls the object's settings as its load left them
---@field tolerates? boolean the next load keeps the old object if the file is damaged

---What one load made.
---@class resman.Version
---@field slot resman.Slot
---@field object any
---@field input any that the old object has yet to take
---@field lookout any
---@field signature any
---@field baseline? resman.Calls

local NOTHING, WEAK_KEYS = {}, { __mode = "k" }

---@param kind resman.Kind
---@param object any
---@return boolean
local function is_usable(kind, object)
  return object ~= nil and pcall(object[kind.probe], object)
end

---@param slot resman.Slot
---@param object any
---@return resman.Calls?
local function set_by_game(slot, object)
  return settings.changed(settings.read(object, slot.kind.setters or NOTHING), slot.baseline)
end

---The object that can take the input, if there is one: a former one, or else `old`.
---@param slot resman.Slot
---@param old any
---@param input any
---@return any
local function find_fit(slot, old, input)
  local kind = slot.kind
  for former in pairs(slot.former or NOTHING) do
    if is_usable(kind, former) and kind.fits(former, input) then
      return former
    end
  end
  return old and kind.fits and kind.fits(old, input) and old or nil
end

---@param rm resman.Manager
return function(rm)
  local core = rm._core
  ---@type table<string, any> by key
  local objects = setmetatable({}, { __mode = "v" })
  ---@type table<any, resman.Slot> by object, so that a slot lasts as long as any of its objects
  local slots = setmetatable({}, WEAK_KEYS)
  ---@type table<string, resman.Slot> by key
  local slots_by_key = setmetatable({}, { __mode = "v" })
  ---@type table<string, resman.Calls> by key, for objects that may be collected
  local saved = {}
  ---@type table<any, number> by object, where that is not the size of its file
  local sizes = setmetatable({}, WEAK_KEYS)
  local has_work = false

  ---Passes on what the game has set. A former object first loses what was set on it back then.
  ---@param version resman.Version
  ---@param old any
  local function carry_settings(version, old)
    local slot, object = version.slot, version.object
    local carried = is_usable(slot.kind, old) and set_by_game(slot, old) or saved[slot.key]
    if slots[object] then
      settings.apply(object, slot.baseline)
    else
      slot.baseline = version.baseline
    end
    settings.apply(object, carried)
  end

  ---Makes a version the one that the game sees. Nothing before this changes a live object.
  ---@param version resman.Version
  local function show(version)
    local slot, object = version.slot, version.object
    local kind, old, input = slot.kind, objects[slot.key], version.input
    version.input = nil
    if input and is_usable(kind, object) then
      kind.refill(object, input)
    end
    if not rawequal(old, object) then
      carry_settings(version, old)
    end
    if old and not rawequal(old, object) and kind.fits and not kind.is_readable then
      slot.former = slot.former or setmetatable({}, WEAK_KEYS)
      slot.former[old], slot.former[object] = true, nil
    end
    objects[slot.key], slots[object], saved[slot.key] = object, slot, nil
    slots_by_key[slot.key] = slot
    slot.current, slot.next = version, nil
    slot.lookout, slot.signature = version.lookout, version.signature
  end

  ---Stands in the record of each load as a loader that made the version, to be told what becomes of
  ---it.
  local witness = { type = "a back end's value" }

  ---After the loaders in front, whose settings are then not taken for the game's.
  ---@param version resman.Version
  function witness.on_finish(version)
    local slot = version.slot
    version.lookout = failure.unwrap(core.new_lookout())
    if not rawequal(version.object, objects[slot.key]) then
      version.baseline = settings.read(version.object, slot.kind.setters or NOTHING)
    end
    if slot.current then
      slot.next = version
    else
      show(version)
    end
  end

  ---@param version resman.Version
  function witness.on_swap(version)
    local kind, old = version.slot.kind, objects[version.slot.key]
    if version.slot.next ~= version then
      return
    elseif kind.is_readable and not rawequal(old, version.object) then
      if is_usable(kind, old) and kind.fits(old, version.object) then
        version.object, version.input = old, version.object
      end
    end
    show(version)
  end

  ---@param version resman.Version
  function witness.unload(version)
    local slot = version.slot
    if slot.kind.on_drop then
      slot.kind.on_drop(version.object)
    end
    if slot.next == version then
      slot.next = nil
    elseif slot.current == version and not rm._is_closed then
      slot.current = nil
      if slot.next then
        show(slot.next)
      elseif is_usable(slot.kind, version.object) then
        saved[slot.key] = set_by_game(slot, version.object)
        has_work = has_work or core.is_alerted(slot.lookout)
      end
    end
  end

  ---@param slot resman.Slot
  ---@param ctx resman.Context
  ---@param is_wrapped boolean a loader in front may change the object, and must not do so twice
  ---@return resman.Version
  local function produce(slot, ctx, is_wrapped)
    local kind = slot.kind
    local input, signature = kind.read(ctx, slot.name, slot.params)
    local version = { slot = slot, signature = not is_wrapped and signature or nil }
    local old = is_usable(kind, objects[slot.key]) and objects[slot.key] or nil
    local fitting = find_fit(slot, old, input)
    if old and version.signature and signature == slot.signature then
      version.object = old
    elseif fitting and not kind.is_readable then
      version.object, version.input = fitting, input
    elseif fitting and not slot.current then
      kind.refill(fitting, input)
      version.object = fitting
    else
      local object, size = kind.make(ctx, slot.name, slot.params, input)
      if old and kind.has_default_filter then
        settings.apply(object, { slot.baseline.setFilter }) -- the default may be another by now
      end
      version.object, sizes[object] = object, size
    end
    return version
  end

  ---@param slot resman.Slot
  ---@param ctx resman.Context
  ---@param is_wrapped boolean
  ---@return resman.Version
  local function produce_or_keep(slot, ctx, is_wrapped)
    local old = objects[slot.key]
    local ok, made = pcall(produce, slot, ctx, is_wrapped)
    if ok then
      return made
    elseif not is_usable(slot.kind, old) then
      error(made, 0)
    end
    rm:_log("warning", failure.parse(made) .. "\n\tkeeping the old data")
    return { slot = slot, object = old, signature = slot.signature }
  end

  ---@class resman.Kept
  local kept = {}

  ---@param type_name string
  ---@param definition table all but its `load`
  ---@param kind resman.Kind
  ---@return resman.Definition
  function kept.define(type_name, definition, kind)
    local last_checked
    function definition.load(ctx, name, params)
      local spelled = core.spell_params(params)
      if kind.params and spelled ~= last_checked then
        attempt(name, "invalid", check.options, params, kind.params, "params of " .. type_name)
        last_checked = spelled
      end
      local record = core.running() --[[@as resman.Record]]
      local key = ("%s\0%s\0%s"):format(type_name, name, spelled)
      local slot = slots_by_key[key]
        or { type = type_name, name = name, params = params, key = key, kind = kind }
      local action = slot.tolerates and produce_or_keep or produce
      slot.tolerates = nil
      local version = action(slot, ctx, record.behind ~= nil)
      table.insert(record.made, { witness, version })
      if sizes[version.object] then
        ctx:size(sizes[version.object])
      end
      return version.object
    end
    if kind.is_readable then
      function definition.on_swap(new, old)
        return slots[new] and new or old
      end
    end
    return definition
  end

  ---After a bad edit, an object stays its resource's value if the game really holds it, which only
  ---a full collection can tell.
  ---@param slot resman.Slot
  local function keep_if_held(slot)
    if collectgarbage("isrunning") then
      collectgarbage()
    end
    if objects[slot.key] and not slot.current then
      slot.tolerates = true
      local handle = rm:get(slot.type, slot.name, slot.params)
      slot.tolerates = nil
      if handle then
        handle:release()
      end
    end
  end

  ---@param slot resman.Slot
  local function load_again(slot)
    local handle = rm:request(slot.type, slot.name, slot.params, {
      on_done = function(done, _, code)
        done:release()
        if code == "invalid" then
          keep_if_held(slot)
        end
      end,
    })
    if handle and rm._options.reload ~= "background" then
      handle:wait()
    end
  end

  ---@return resman.Slot[] whose files have changed while their resources were not loaded
  local function find_outdated()
    local outdated = {}
    for key, slot in pairs(slots_by_key) do
      local object = objects[key] or next(slot.former or NOTHING)
      if not slot.current and core.is_alerted(slot.lookout) and is_usable(slot.kind, object) then
        outdated[#outdated + 1] = slot
      end
    end
    return outdated
  end

  ---Once a frame.
  function kept.update()
    if not rm._is_closed and (core.take_alert() or has_work) then
      has_work = false
      for _, slot in ipairs(find_outdated()) do
        if not rm._is_closed then -- a callback may have closed it
          load_again(slot)
        end
      end
    end
  end

  return kept
end
