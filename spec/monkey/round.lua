-- One round of random calls, from the top level, hooks, loaders, coroutines and finalizers.

local calls = require("spec.monkey.calls")
local clock = require("spec.support.clock")
local finalizer = require("spec.support.finalizer")
local resman = require("resman")
local values = require("spec.monkey.values")

local unpack = table.unpack or unpack

local STEPS, DEEPEST, REMEMBERED = 400, 3, 6
local LIMITS = { image_pixels = 2 ^ 20, mod_instructions = 10 ^ 6 }

local OWNERS, FIELDS = {}, {}
for owner in
  ([[manager manager manager manager manager manager manager handle handle handle image
  image imageset sprite sprite map layer animator animator compound compound group group mod context
  builder resman gfx gfx gfx voice font]]):gmatch("%a+")
do
  OWNERS[#OWNERS + 1] = owner
end
for field in
  ([[value value state error refcount bytes version id type name params action direction
  finished slime hero body meadow map waves ui a layers meta]]):gmatch("%a+")
do
  FIELDS[#FIELDS + 1] = field
end

local function index(object, key)
  return object[key]
end

local function invoke(owner, name, ...)
  return owner[name](...)
end

--- `report` is main.lua's: it is told of calls and messages, sets the collector and edits files.
return function(seed, report)
  local state = seed * 7919 % 2147483647
  local function random(highest)
    state = state * 48271 % 2147483647
    return math.floor(state / 16) % highest + 1
  end
  local function pick(list)
    return list[random(math.max(#list, 1))]
  end

  local monkey = { random = random, pick = pick, care = pick { 4, 12, 40 }, makers = {} }
  local make = values(monkey)
  local pools, kinds, managers = { resman = { resman } }, {}, {}
  local now, depth, is_over, step = 0, 0, false, nil
  clock.stop()

  local function remember(kind, value)
    if not pools[kind] then
      pools[kind], kinds[#kinds + 1] = {}, kind
    end
    pools[kind][math.min(#pools[kind] + 1, random(REMEMBERED))] = value
  end

  function monkey.recall(kind)
    return pick(pools[kind or pick(kinds)] or {})
  end

  local function keep(kind, value, is_item)
    if kind == "handle" and type(value) == "userdata" then
      local ok, type_name = pcall(index, value, "type")
      if ok and calls[type_name] then
        remember(type_name, value)
      end
    elseif
      type(value) == "table"
      and getmetatable(value) == nil
      and kind ~= "node"
      and value[1]
    then
      return kind ~= "product" and not is_item and keep(kind, pick(value), true)
    end
    if value and kind ~= "" and (kind ~= "handle" or type(value) == "userdata") then
      remember(kind, value)
    end
  end

  local function judge(label, result_kind, ok, result, message)
    report.outcome(label, ok and (result ~= nil or message == nil))
    if not ok or result == nil then
      report.message(ok and message or result, label)
    else
      keep(result_kind, result)
    end
  end

  local function call_on(owner_kind, owner)
    local call, arguments = pick(calls[owner_kind]), {}
    local count = call.is_method and 1 or 0
    arguments[1] = call.is_method and (random(40) == 1 and make("any") or owner) or nil
    for _, argument in ipairs(call) do
      if argument.is_optional and random(2) == 1 then
        break
      end
      count = count + 1
      arguments[count] = make(argument.kind)
    end
    local label = owner_kind .. ":" .. call.name
    report.starting(label, arguments, count)
    judge(label, call.result, pcall(invoke, owner, call.name, unpack(arguments, 1, count)))
  end

  --- What any hook does: a few more calls, and then perhaps something rude.
  local function meddle(owner_kind, owner)
    if is_over or depth >= DEEPEST then
      return
    end
    depth = depth + 1
    for _ = 2, random(owner and 6 or 3) do
      if owner and random(4) > 1 then
        call_on(owner_kind, owner)
      else
        step()
      end
    end
    depth = math.max(depth - 1, 0)
    local ending = random(30)
    if ending == 1 then
      error(make("any"))
    elseif ending == 2 then
      coroutine.yield(make("any"))
    end
  end

  local function hook(first, second, third)
    if getmetatable(third) == "a context" then
      remember("node", first)
      remember("builder", second)
      remember("context", third)
      meddle("builder", second)
    end
    meddle()
    return random(2) == 1 and make("any") or nil
  end

  local function loader(ctx)
    remember("context", ctx)
    meddle("context", ctx)
    local way = random(6)
    if way == 1 then
      return make("any"), make("any"), make("any")
    elseif way == 2 then
      local builder = ctx:sprite()
      remember("builder", builder)
      builder:imageset("base", "slime.png", 16, 16)
      builder:animation("stand", "default", { { set = "base", cell = 1, duration = 0.1 } })
      meddle("builder", builder)
      return builder:build()
    elseif way == 3 then
      return ctx:next()
    end
    return way == 4 and monkey.recall(pick { "product", "handle" }) or {}
  end

  function monkey.makers.hook()
    return hook
  end
  function monkey.makers.loader()
    return loader
  end

  local function new_manager(options)
    options[1], options.limits = pick { "game", "game", "game.pack" }, LIMITS
    options.threads, options.frame_time = seed % 8 == 0 and 2 or 0, pick { 0, 100 }
    if seed % 4 == 1 and not options.clock then
      function options.clock()
        return now
      end
    end
    function options.log(_, message)
      report.message(message, "the log")
      pcall(meddle)
    end
    local rm = resman.new(options)
    managers[#managers + 1] = rm
    remember("manager", rm)
    remember("tree", rm.assets)
    rm:register("thing", { extensions = { "thing" }, load = loader, unload = hook })
    return rm
  end

  local function attach(rm)
    if not package.searchpath("resman.sdl.native", package.cpath) then
      return
    end
    remember("gfx", require("resman.sdl").attach(rm, { width = 32, height = 32, vsync = false }))
    remember("font", rm.assets.ui)
  end

  local function look()
    local object = monkey.recall(pick { "handle", "tree", "tree", pick(kinds) })
    local way = random(8)
    if way <= 5 then
      local key = way == 1 and make("any") or pick(FIELDS)
      report.starting("index", { object, key }, 2)
      local ok, value = pcall(index, object, key)
      local kind = type(value) == "userdata" and "handle" or type(value) == "table" and "tree" or ""
      judge("index", kind, ok, value)
    elseif way == 6 then
      judge("tostring", "", pcall(tostring, object))
    elseif way == 7 and type(object) == "userdata" then
      judge(
        "operators",
        "",
        pcall(function()
          return object == monkey.recall(), #object
        end)
      )
    elseif type(object) ~= "function" then
      judge("call", "", pcall(object, make("any")))
    end
  end

  -- Each with its weight.
  local EVENTS = {
    { 60, look },
    {
      10,
      function()
        local seconds = pick { 0.1, 1, 31 }
        now = now + seconds
        clock.advance(seconds)
      end,
    },
    {
      8,
      function()
        finalizer(function()
          pcall(meddle)
        end)
      end,
    },
    {
      6,
      function()
        judge("undo", "", pcall(monkey.recall("undo") or type, 1))
      end,
    },
    {
      6,
      function()
        remember("coroutine", coroutine.running())
        coroutine.resume(coroutine.create(meddle))
      end,
    },
    {
      2,
      function()
        local thread = monkey.recall("coroutine")
        pcall(pick { coroutine.resume, rawget(coroutine, "close") }, thread)
      end,
    },
    {
      3,
      function()
        pools[pick(kinds)][random(REMEMBERED)] = nil
        collectgarbage()
      end,
    },
    {
      2,
      function()
        report.edit(random(2) == 1)
      end,
    },
    {
      2,
      function()
        local options = make("options")
        if type(options) == "table" and #managers < 4 and not getmetatable(options) then
          local copy = {}
          for key, value in pairs(options) do
            copy[key] = value
          end
          judge("new", "", pcall(new_manager, copy))
        end
      end,
    },
    {
      1,
      function()
        if random(4) == 1 then
          judge("pack.write", "", pcall(require("resman.pack").write, make("packing")))
        elseif random(4) == 1 then
          local closing = monkey.recall(pick { "manager", "gfx" })
          judge("close", "", pcall(closing and closing.close or type, closing or 1))
        end
      end,
    },
  }

  function step()
    local draw = random(500)
    for _, event in ipairs(EVENTS) do
      draw = draw - event[1]
      if draw <= 0 then
        return event[2]()
      end
    end
    local kind = pick(OWNERS)
    local owner = monkey.recall(kind)
    if owner then
      call_on(kind, owner)
    end
  end

  local first = new_manager {}
  if seed % 3 == 0 then
    attach(first)
  end
  for steps_left = STEPS, 1, -1 do
    report.pace(steps_left)
    depth = 0
    step()
  end

  is_over = true
  report.rest()
  for _, rm in ipairs(managers) do
    if pcall(rm.stats, rm) then
      local ok, is_done = pcall(rm.wait, rm, 20)
      assert(not ok or is_done, "a load is stuck")
      local bytes = 0
      for _, row in ipairs(rm:resources()) do
        bytes = bytes + row.bytes
      end
      assert(bytes == rm:stats().bytes, "the bytes are miscounted")
    end
    rm:close()
  end
  for _, gfx in pairs(pools.gfx or {}) do
    gfx.close()
  end
end
