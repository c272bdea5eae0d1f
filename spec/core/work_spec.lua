local null = require("resman").null
local support = require("spec.support")

local unpack = table.unpack or unpack

local function pack(...)
  return { n = select("#", ...), ... }
end

local function echo(...)
  return ...
end

-- Functions that never end, each hard to stop in a way of its own.
local ENDLESS = {
  ["a loop"] = function()
    while true do
    end
  end,
  ["a loop that catches errors"] = function()
    while true do
      pcall(function()
        while true do
        end
      end)
    end
  end,
  ["a loop under gsub"] = function()
    string.gsub("a", ".", function()
      while true do
        pcall(function()
          while true do
          end
        end)
      end
    end)
  end,
  ["a loop in a coroutine"] = function()
    while true do
      coroutine.resume(coroutine.create(function()
        while true do
        end
      end))
    end
  end,
}

-- Returns a manager, a function that requests `ctx:work(...)`, one that gets it, and the world.
local function manager(options)
  local rm, world = support.manager({ ["small.json"] = "[1]" }, options)
  local calls = {}
  rm:register("work", {
    load = function(ctx, name)
      local call = calls[tonumber(name)]
      return pack(ctx:work(unpack(call, 1, call.n)))
    end,
  })
  local function request(...)
    calls[#calls + 1] = pack(...)
    return rm:request("work", tostring(#calls))
  end
  local function get(...)
    local handle, message, code = request(...):wait()
    return handle and handle.value, message, code
  end
  return rm, request, get, world
end

local function update_until_done(rm, handle)
  local count = 0
  while handle.state == "loading" do
    rm:update()
    count = count + 1
  end
  return count
end

for _, threads in ipairs { 0, 2 } do
  describe(threads == 0 and "ctx:work in place" or "ctx:work on workers #threads", function()
    local rm, request, get
    before_each(function()
      rm, request, get = manager { threads = threads }
    end)

    it("takes and gives any plain data", function()
      local long = ("\0\255"):rep(500)
      local values = pack(nil, false, 2 ^ 53, -0.5, 7, math.huge, "", long, null, nil, {
        1,
        { { x = 1 } },
        [0] = "zero",
        [4] = true,
        [1.5] = long,
        [true] = {},
      }, nil)
      local copies = get(echo, unpack(values, 1, values.n))
      assert.same(values, copies)
      assert.same({ "7", tostring(2 ^ 53) }, { tostring(copies[5]), tostring(copies[3]) })
      assert.not_equal(values[11], copies[11])
      assert.same({ n = 0 }, get(function() end))
    end)

    it("keeps what is shared, rings, and any depth", function()
      local shared, deep = {}, {}
      shared.self, shared[shared] = shared, 1
      for _ = 1, 20000 do
        deep = { deep }
      end
      local copies, depth = get(echo, shared, { shared }, deep), 0
      assert.is_true(copies[1] == copies[1].self and copies[1] == copies[2][1])
      assert.equal(1, copies[1][copies[1]])
      deep = copies[3]
      while deep[1] do
        deep, depth = deep[1], depth + 1
      end
      assert.equal(20000, depth)
    end)

    it("copies a long string once, however often it is there", function()
      local list = get(function()
        local text, list = ("x"):rep(2 ^ 20), {}
        for i = 1, 50000 do
          list[i] = text
        end
        return list
      end)[1]
      assert.same({ 50000, 2 ^ 20 }, { #list, #list[50000] })
    end)

    it("has new globals each time, with the standard libraries", function()
      local function mark()
        local was = rawget(_G, "marked")
        rawset(_G, "marked", true)
        return was, type(os.time), rawget(_G, "describe"), package.path
      end
      get(mark)
      assert.same({ n = 4, nil, "function", nil, package.path }, get(mark))
      assert.is_nil(rawget(_G, "marked"))
    end)

    it("brings an error back with its line, and its code", function()
      local line = debug.getinfo(1, "l").currentline
      local function raise(what)
        error(what or "plain", what and 0 or 1)
      end
      local place = "work_spec.lua:" .. line + 2 .. ": "
      for what, expected in pairs { [false] = "plain", bare = "bare", [{}] = "table" } do
        local _, message, code = get(raise, what)
        assert.matches("^[^:]*" .. place .. expected, message)
        assert.equal("loader", code)
      end
      assert.equal("invalid", select(3, get(raise, "bad data [invalid]")))
      local _, message = get(function()
        local function recurse()
          return 1 + recurse()
        end
        recurse()
      end)
      assert.matches("stack overflow", message)
    end)

    it("names an upvalue, and what is not plain data", function()
      local function fails(text, ...)
        assert.matches("work_spec.lua:%d+: ctx:work.*" .. text, (select(2, get(...))))
      end
      fails("the upvalue 'null'", function()
        return null
      end)
      fails("written in Lua, got one in C", print)
      fails("written in Lua, got nil")
      fails("the arguments hold a function, under 'f'", echo, { { f = print } })
      fails("the arguments hold a userdata", echo, rm:get("small.json"))
      fails("the arguments hold a table with a metatable", echo, setmetatable({}, {}))
      fails("the function returned a thread, as a key", function()
        return { [coroutine.create(function() end)] = 1 }
      end)
    end)

    it("can be caught, and works where a loader cannot be suspended", function()
      rm:register("nested", {
        load = function(ctx)
          assert.is_false(pcall(ctx.work, ctx, function()
            error("no")
          end))
          return (
            string.gsub("ab", ".", function(letter)
              return ctx:work(function(text)
                local stop = os.clock() + 0.005
                repeat
                until os.clock() > stop
                return text:upper()
              end, letter)
            end)
          )
        end,
      })
      assert.equal("AB", rm:get("nested", "any").value)
    end)

    it("goes on through many slices", function()
      local function sum(count)
        local total = 0
        for i = 1, count do
          total = total + select("#", string.byte("abc", 1, i % 3))
          if i % 100000 == 0 then
            coroutine.yield("to nobody")
          end
        end
        return total
      end
      local handles = { request(sum, 300000), request(sum, 600000), request(sum, 3) }
      update_until_done(rm, handles[2])
      for i, total in ipairs { 300000, 600000, 3 } do
        assert.equal(total, handles[i].value[1])
      end
    end)

    it("spreads large arguments and results over frames", function()
      rm:configure { frame_time = 0 }
      local list = {}
      for i = 1, 5000 do
        list[i], list["k" .. i] = { i }, i
      end
      local handle = request(echo, list)
      assert.is_true(update_until_done(rm, handle) > 40)
      assert.same(list, handle.value[1])
    end)

    it("makes one large table at a time, when the frame's time is up", function()
      rm:configure { frame_time = 0 }
      local handle = request(function()
        local lists = {}
        for i = 1, 8 do
          lists[i] = {}
          for j = 1, 65536 do
            lists[i][j] = true
          end
        end
        return lists
      end)
      local most = 0
      collectgarbage("stop")
      support.defer(function()
        collectgarbage("restart")
      end)
      while handle.state == "loading" do
        local before = collectgarbage("count")
        rm:update()
        most = math.max(most, collectgarbage("count") - before)
      end
      assert.is_true(most >= 512 and most < 1500)
    end)

    it("lets a short load, and short work, pass work that never ends", function()
      local endless = {}
      for i = 1, 3 do
        endless[i] = request(ENDLESS["a loop"])
      end
      rm:wait(0.02)
      local small, short = rm:request("small.json"), request(echo, 1)
      update_until_done(rm, small)
      update_until_done(rm, short)
      assert.same({ 1, 1, "loading" }, { small.value[1], short.value[1], endless[1].state })
    end)

    it("stops when it is released", function()
      local path = support.folder({}):file("ended")
      local handle = request(function(name)
        local file = assert(io.open(name, "w"))
        file:write("closed with its state")
        while file do
        end
      end, path)
      local function read()
        local file = io.open(path)
        return file and file:read("*a"), file and file:close()
      end
      repeat
        rm:wait(0.005)
      until read()
      assert.equal("", (read()))
      handle:release()
      repeat
        rm:update()
      until read() ~= ""
      assert.is_true(rm:wait())
    end)
  end)
end

describe("ctx:work on one worker #threads", function()
  for name, endless in pairs(ENDLESS) do
    it("lets a file be read beside " .. name .. ", and stops that", function()
      local rm, request = manager { threads = 1 }
      local handle = request(endless)
      assert.is_false(rm:wait(0.02))
      update_until_done(rm, rm:request("small.json"))
      handle:release()
      local after = request(echo, "after")
      update_until_done(rm, after)
      assert.equal("after", after.value[1])

      handle = request(endless)
      assert.is_false(rm:wait(0.02))
      assert.equal("loading", handle.state)
      rm:close()
    end)
  end
end)

describe("ctx:work", function()
  it("leaves a table that would not fit in this frame to the next", function()
    local rm, request = manager { frame_time = 0.002 }
    local handle = request(function()
      local list = {}
      for i = 1, 200000 do
        list[i] = true
      end
      return { list = list }
    end)
    local core, pump, ends_early = rm._core, rm._core.pump, false
    function core.pump(...)
      local was_busy = pump(...)
      ends_early = ends_early or not was_busy and handle.state == "loading"
      return was_busy
    end
    update_until_done(rm, handle)
    assert.same({ true, 200000 }, { ends_early, #handle.value[1].list })
  end)

  it("leaves nothing when memory runs out #faults", function()
    local rm = support.manager {}
    rm:register("work", {
      load = function(ctx)
        return ctx:work(echo, { ("x"):rep(100), a = { 1 } })
      end,
    })
    local count = support.faults.each("allocation", function(attempt)
      attempt(rm.get, rm, "work", "any")
      support.collect()
      rm:collect()
      assert.equal(0, rm:stats().bytes)
    end)
    assert.is_true(count > 5)
  end)
end)
