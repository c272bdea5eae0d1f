local rig = require("spec.core.rig")
local support = require("spec.support")

local FINALIZER = [[
local function finalizer(action)
  if newproxy then
    local proxy = newproxy(true)
    getmetatable(proxy).__gc = action
    return proxy
  end
  return setmetatable({}, { __gc = action })
end
]]

local WHITE = { 255, 255, 255, 255 }
local MB = 2 ^ 20

describe("a process", function()
  it("may use handles from finalizers at exit, older or newer than the manager", function()
    local output = rig.run(FINALIZER .. [[
      local rm, image, group
      local function use()
        pcall(function() return rm:stats(), rm:image("a.png"), rm.assets.a, group:progress() end)
        local ok, result = pcall(function() return image:size() end)
        print(ok, ok and result or result:match("closed") or result:match("released"))
        image:release()
      end
      OLDER = finalizer(use)
      rm = resman.new { "." }
      image, group = rm:image("a.png"), rm:group("level")
      NEWER = finalizer(use)
    ]], { ["a.png"] = support.png(3, 2, WHITE) })
    assert.matches("^true\t3\nfalse\t%a+\n$", output)
  end)

  it("may close a manager whose finalizer had no stack left for the Lua part", function()
    local rm = support.manager({})
    rm._core.close() -- all that such a finalizer gets done
    rm:close()
    assert.error_matches(function()
      rm:get("a.png")
    end, "the manager is closed")
  end)

  it("collects a dropped manager, however much of its loading was hot", function()
    local output = rig.run(
      [[
      if jit then
        jit.off(true, true) -- only resman's own code is on trial
        jit.opt.start("hotloop=1")
      end
      local function load_sprite(ctx)
        local b = ctx:sprite()
        b:imageset("base", "a.png", 1, 1)
        b:animation("stand", nil, { { set = "base", cell = 1 }, { image = b:image("a.png") } })
        return b:build()
      end
      local uses = {
        function(rm) rm:register_tag("x", print)() end,
        function(rm)
          rm:register_tag("x", function(_, b) b.meta.is_seen = true end)
          assert(rm:sprite("a.xml"))
        end,
        function(rm)
          rm:register("sprite", { load = load_sprite })
          assert(rm:sprite("a.xml"))
        end,
        function(rm) assert(rm:get("a.json") and rm:get("text", "a.json")) end,
        function(rm) assert(rm:get("a.tsj")) end,
      }
      for index, use in ipairs(uses) do
        local managers = setmetatable({}, { __mode = "v" })
        local function drop(round)
          local rm = resman.new { ".", threads = 0 }
          managers[round] = rm
          use(rm)
        end
        for round = 1, 30 do drop(round) end
        for _ = 1, 3 do collectgarbage() end
        print(next(managers) and "kept by use " .. index or "gone")
      end
    ]],
      {
        ["a.png"] = support.png(1, 1, WHITE),
        ["a.xml"] = "<sprite><x/></sprite>",
        ["a.json"] = "{}",
        ["a.tsj"] = '{ "image": "a.png", "tilewidth": 1, "tileheight": 1 }',
      }
    )
    assert.equal(("gone\n"):rep(5), output)
  end)

  it("may use from a finalizer a part of resman that another finalizer has loaded", function()
    local output = rig.run(FINALIZER .. [[
      package.preload["resman.part"] = load([=[return function(values)
        local copy = {}
        for key, value in pairs(values) do copy[key] = value end
        for key, value in next, values do copy[key] = value end
        return copy
      end]=])
      local copy
      finalizer(function() copy = require("resman.part") end)
      collectgarbage()
      for _ = 1, 1000 do copy { size = 1 } end
      finalizer(function() print(copy { size = "large" }.size) end)
      collectgarbage()
    ]])
    assert.equal("large\n", output)
  end)

  it("may pass options and params from a finalizer, after a hot loop has passed others", function()
    local output = rig.run(FINALIZER .. [[
      local rm = resman.new()
      rm:register("box", { load = function(_, name) return name end })
      for _ = 1, 1000 do
        rm:configure { frame_time = 1 }
        rm:get("box", "a", { size = 1 }):release()
      end
      finalizer(function()
        rm:configure { watch = false }
        print(rm:get("box", "a", { size = "large" }).id)
      end)
      collectgarbage()
    ]])
    assert.equal('box:a {size="large"}\n', output)
  end)

  it("may load a format's first file from a finalizer", function()
    local output = rig.run(FINALIZER .. [[
      local rm = resman.new { "." }
      finalizer(function()
        print(rm:get("a.tmx").value.width)
      end)
      collectgarbage()
    ]], { ["a.tmx"] = '<map width="3" height="2" tilewidth="8" tileheight="8"/>' })
    assert.equal("3\n", output)
  end)

  it("runs unload hooks at exit", function()
    local output = rig.run([[
      local rm = resman.new()
      rm:register("box", { load = function(_, name) return name end, unload = print })
      HELD = rm:get("box", "held")
    ]])
    assert.equal("held\n", output)
  end)

  it("writes each warning to stderr once", function()
    local output = rig.run([[
      local rm = resman.new()
      rm:register("box", { load = function(ctx) ctx:warn("mind the gap") return true end })
      for _, name in ipairs { "one", "one", "two" } do
        rm:get("box", name):release("now")
      end
      io.stdout:close()
    ]])
    assert.equal(2, select(2, output:gsub("mind the gap\n", "")))
  end)

  it("goes on, and tells stderr, when the log function raises", function()
    local output = rig.run([[
      local rm = resman.new { log = function() error("out of ink") end }
      rm:register("box", { load = function(ctx) ctx:warn("mind the gap") return "fine" end })
      print(rm:get("box", "one").value)
    ]])
    rig.assert_has({ "mind the gap", "out of ink", "fine" }, output)
  end)

  it("starts its first decodes on several workers, and exits amid work #threads", function()
    local files = {}
    for index = 1, 8 do
      files[index .. ".png"] = support.png(128, 128, WHITE)
    end
    local output = rig.run(
      [[
      local rm = resman.new { ".", threads = 4 }
      local level = rm:group("level")
      level:add("*.png")
      print(level:wait())
      for index = 1, 500 do
        level:request(("%d.png|W:#%06x"):format(index % 8 + 1, index))
      end
      rm:update()
    ]],
      files
    )
    assert.equal("true\n", output)
  end)

  local MODES = rawget(_G, "jit") and { "" } or { "incremental", "generational" }
  for _, mode in ipairs(MODES) do
    it(("stays small while it drops large images, %s #plain"):format(mode), function()
      local output = rig.run(([[
        pcall(collectgarbage, %q)
        local rm = resman.new { budget = 64 * 2 ^ 20 }
        local params = { width = 1024, height = 1024, color = { 1, 2, 3, 4 } }
        for index = 1, 2000 do
          assert(rm:get("image", "blank" .. index, params))
        end
        print(require("spec.native").peak_rss())
      ]]):format(mode))
      assert.is_true(tonumber(output) < 300 * MB, output)
    end)
  end

  it("keeps a stopped collector stopped", function()
    local output = rig.run(FINALIZER .. [[
      collectgarbage("stop")
      local rm, collected = resman.new(), false
      finalizer(function() collected = true end)
      rm:register("big", { load = function(ctx) ctx:size(50 * 2 ^ 20) return true end })
      for index = 1, 40 do
        rm:get("big", "n" .. index)
        rm:get("image", "n" .. index, { width = 1024, height = 1024 }):release("now")
        rm:update()
      end
      print(collectgarbage("isrunning"), collected)
    ]])
    assert.equal("false\tfalse\n", output)
  end)

  it("does not keep the bytes of files that it has decoded #plain", function()
    local output = rig.run(
      [[
      local rm, held = resman.new { ".", threads = 0 }, {}
      rm:register("length", { load = function(ctx, name) return #ctx:read(name) end })
      for index = 1, 100 do
        held[#held + 1] = assert(rm:image(("a.png|W:#%06x"):format(index)))
        held[#held + 1] = assert(rm:get("length", "a.png", { n = index }))
      end
      collectgarbage()
      rm:collect()
      print(require("spec.native").rss())
    ]],
      { ["a.png"] = support.png(1, 1, WHITE) .. ("\0"):rep(2 * MB) }
    )
    assert.is_true(tonumber(output) < 100 * MB, output)
  end)

  it("bounds the work in flight when updates are rare #plain", function()
    -- The pause between updates is spent decoding in a second manager, so that the workers have
    -- had time for hundreds of images on a machine of any speed.
    local output = rig.run(
      [[
      local native = require("spec.native")
      local rm, other = resman.new { ".", threads = 2, frame_time = 0.05 }, resman.new { "." }
      local level = rm:group("level")
      for index = 1, 2000 do
        assert(require("lfs").link("a.png", index .. ".png"))
        level:request(index .. ".png")
      end
      rm:update()
      for _ = 1, 200 do
        other:image("a.png"):release("now")
      end
      print(native.rss() - rm:stats().bytes)
    ]],
      { ["a.png"] = support.png(1024, 1024, WHITE) }
    )
    assert.is_true(tonumber(output) < 400 * MB, output)
  end)
end)
