-- How resman gets on with the operating system: its scheduler, its memory, and `fork`.
local rig = require("spec.core.rig")
local support = require("spec.support")

local MB = 2 ^ 20

describe("workers", function()
  it("have the game's own priority, so that other programs cannot starve a wait", function()
    support.skip.on_windows("it reads /proc")
    local output = rig.run(
      [[
      local rm, lfs, priorities = resman.new { ".", threads = 1 }, require("lfs"), {}
      local text = rm:request("a.txt")
      assert(rm:wait() and text.value == "a")
      for thread in lfs.dir("/proc/self/task") do
        if tonumber(thread) then
          local stat = io.open("/proc/self/task/" .. thread .. "/stat"):read("*a")
          local name, nice = stat:match("%((.*)%)" .. (" %S+"):rep(16) .. " (%S+)")
          priorities[name == "resman" and 1 or 2] = nice
        end
      end
      print(priorities[1] or "no worker", priorities[2])
    ]],
      { ["a.txt"] = "a" }
    )
    assert.matches("^(%S+)\t%1\n$", output)
  end)
end)

describe("a child of fork #plain", function()
  support.skip.rest(
    support.skip.ON_WINDOWS and "Windows has no fork"
      or support.skip.UNDER_QEMU and "qemu aborts when a child of fork starts a thread"
  )
  local FILES = { ["a.png"] = support.png(512, 512, { 255, 255, 255, 255 }), ["a.txt"] = "a" }

  it("loads with the manager of its parent, whose workers were idle", function()
    local output = rig.run(
      [[
      local rm = resman.new { ".", threads = 2 }
      local first, second = rm:request("a.txt"), rm:request("a.png")
      assert(rm:wait() and first.value == "a" and second:size() == 512)
      print(require("spec.native").fork(function()
        assert(rm:image("a.png|W:#ff0000"):pixel(0, 0) == 255)
        local requested = rm:request("a.png|W:#00ff00")
        repeat rm:update() until requested.state == "loaded"
        rm:close()
      end))
    ]],
      FILES
    )
    assert.equal("true\n", output)
  end)

  it("finishes the loads that were under way, and so does its parent", function()
    local output = rig.run(
      [[
      local rm = resman.new { ".", threads = 2 }
      local level = rm:group("level")
      for index = 1, 60 do
        assert(require("lfs").link("a.png", index .. ".png"))
        level:request(index .. ".png")
      end
      repeat rm:update() until level:progress() > 0
      local function finish()
        assert(rm:wait() and level:progress() == 1 and #level:errors() == 0)
      end
      print(require("spec.native").fork(finish), pcall(finish))
    ]],
      FILES
    )
    assert.equal("true\ttrue\n", output)
  end)
end)

describe("memory goes back to the system #plain", function()
  support.skip.rest(support.skip.UNDER_QEMU and "the resident size is qemu's")
  -- The pins keep malloc from giving back the end of its heap by itself.
  local START = [[
    local rss, pins = require("spec.native").rss, {}
    local function pin()
      for index = 1, 20 do pins[#pins + 1] = ("x"):rep(5000 * index) end
    end
    local before = rss()
  ]]

  for _, threads in ipairs { 0, 2 } do
    it(("once a large JSON file has been parsed, with %d workers"):format(threads), function()
      local output = rig.run(START .. ([[
        local rm = resman.new { ".", threads = %d }
        local list = rm:request("a.json")
        assert(rm:wait() and #list.value == 1000001)
        pin()
        local deadline = os.time() + 10
        repeat rm:update() until rss() - before < 45 * 2 ^ 20 or os.time() > deadline
        print(rss() - before)
      ]]):format(threads), { ["a.json"] = "[" .. ('"abc",'):rep(1000000) .. "0]" })
      assert.is_true(tonumber(output) < 45 * MB, output)
    end)
  end

  for _, ending in ipairs { "collect", "close" } do
    it("from the tables of a large value, on " .. ending, function()
      local output = rig.run(
        START
          .. ([[
        local rm = resman.new { ".", threads = 0 }
        local list = assert(rm:get("a.json"))
        if not jit then pin() end -- LuaJIT's own allocator gives back only the end of its heap
        local held = rss() - before
        list:release("now")
        rm:%s()
        print((rss() - before) / held)
      ]]):format(ending),
        { ["a.json"] = "[" .. ('{"id":1,"name":"item"},'):rep(200000) .. "0]" }
      )
      assert.is_true(tonumber(output) < 0.5, output)
    end)

    it("from many small resources, on " .. ending, function()
      local output = rig.run(START .. ([[
        local rm = resman.new { threads = 0 }
        local level, params = rm:group("level"), { width = 64, height = 64, color = { 1, 2, 3, 4 } }
        for index = 1, 5000 do
          level:get("image", "blank" .. index, params)
          if index %% 1000 == 0 then pin() end
        end
        local held = rss() - before
        level:release()
        rm:%s()
        print((rss() - before) / held)
      ]]):format(ending))
      assert.is_true(tonumber(output) < 0.5, output)
    end)
  end
end)

describe("valid JSON #plain", function()
  -- With a mapping right after its heap, malloc fails to move the break, sets errno to ENOMEM, and
  -- then succeeds with mmap.
  it("loads although a malloc that succeeded has set errno", function()
    support.skip.on_windows("it is about glibc's heap")
    local output = rig.run(
      [[
      local rm = resman.new { ".", threads = 0 }
      require("spec.native").block_heap()
      print(#assert(rm:get("a.json")).value)
    ]],
      { ["a.json"] = "[" .. ('"abc",'):rep(100000) .. "0]" }
    )
    assert.equal("100001\n", output)
  end)
end)
