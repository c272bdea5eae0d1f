local rig = require("spec.mods.rig")

for _, threads in ipairs { 0, 2 } do
  describe("a mod's ctx:work, with threads = " .. threads .. " #threads", function()
    local rm, world, count

    local function start(limits)
      rm, world = rig.game({}, { threads = threads, limits = limits })
      count = 0
    end

    -- The body of the loader starts on the script's second line.
    local function load(body)
      count = count + 1
      local script = 'mod:register("t%d", { load = function(ctx)\n%s end })'
      assert(world.mod(script:format(count, body)))
      local handle, message, code = rm:get("t" .. count, "any")
      return handle and handle.value, message, code
    end

    it("sees what the mod sees, but for its own globals and the game's env", function()
      start()
      local describe = [[function()
        local names = { dump = ("").dump, meta = getmetatable("") }
        for name, value in pairs(_G) do
          names[name] = type(value)
          for key in pairs(type(value) == "table" and name ~= "_G" and value or {}) do
            names[name .. "." .. key] = true
          end
        end
        return names
      end]]
      local seen = assert(load(("local f = %s return { f(), ctx:work(f) }"):format(describe)))
      assert.equal("table", seen[1].out)
      seen[1].out = nil
      assert.same(seen[1], seen[2])
      assert.same({ true }, { seen[2]["string.format"], seen[2].io, seen[2].require })
    end)

    it("keeps the rules of its globals, and tells the line", function()
      start()
      local finalizer = "ctx:work(function() setmetatable({}, { __gc = print }) end)"
      rig.fails("denied", "[mod m1] mod.lua:2: a mod cannot have __gc", load(finalizer))
      rig.fails("loader", "[mod m2] mod.lua:3: ", load("ctx:work(function()\nio.open('a') end)"))
      local random = "return ctx:work(function() return math.random(4, 4), math.random('a') end)"
      rig.fails("loader", "mod.lua:2: the highest number must be an integer", load(random))
      rig.fails("loader", "the upvalue 'mod'", load("ctx:work(function() return mod end)"))
    end)

    it("is stopped by the limits, which no pcall on either side swallows", function()
      start(rig.LIMITS)
      local loop = "function()\nwhile true do pcall(function() while true do end end) end end"
      local cause = "mod.lua:3: the mod ran for more than limits.mod_instructions"
      rig.fails("limit", cause, load(("ctx:work(%s)"):format(loop)))
      rig.fails("limit", cause, load(("pcall(ctx.work, ctx, %s) return 1"):format(loop)))
      local under_gsub = '("a"):gsub(".", function() ctx:work(%s) end)'
      rig.fails("limit", cause, load("local _ = " .. under_gsub:format(loop)))
      start { mod_bytes = rig.LIMITS.mod_bytes }
      local hoard = "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(50000) .. i end"
      rig.fails("limit", "limits.mod_bytes", load(("ctx:work(function() %s end)"):format(hoard)))
      local greedy = "return ctx:work(function() return (pcall(string.rep, 'x', 1e9)) end)"
      rig.fails("limit", "limits.mod_bytes", load(greedy))
      assert.equal(3, load("return ctx:work(function(a, b) return a + b end, 1, 2)"))
    end)

    it("cannot recurse without end", function()
      start()
      for _, call in ipairs { "return 1 + f()", '("a"):gsub(".", f)' } do
        local body = ("ctx:work(function() local function f() %s end f() end)"):format(call)
        assert.equal("limit", select(3, load(body)))
      end
    end)

    it("counts towards its load's instructions", function()
      start { mod_instructions = 2000000 }
      local body = "for _ = 1, %d do ctx:work(function() for _ = 1, 300000 do end end) end return 1"
      assert.equal(1, load(body:format(1)))
      rig.fails("limit", "mod_instructions", load(body:format(8)))
    end)

    it("pays for each new state, so that an endless loop of calls ends soon", function()
      start { mod_instructions = 2000000 }
      local body = "for n = 1, math.huge do out.calls = n ctx:work(function() end) end"
      rig.fails("limit", "mod_instructions", load(body))
      assert.is_true(world.out.calls <= 101)
    end)

    it("has its limits in the game's loader too, as a data file's function has", function()
      start(rig.LIMITS)
      world:write("data.lua", "return { f = function() return print == nil end }")
      assert(world.mod("function out.endless() while true do end end"))
      rm:register("game", {
        load = function(ctx, name)
          return ctx:work(world.out[name] or ctx:get("lua", name).value.f)
        end,
      })
      rig.fails("limit", "[mod m1] mod.lua:1: the mod ran for more", rm:get("game", "endless"))
      assert.is_true(rm:get("game", "data.lua").value)
    end)

    it("does not hold up an update, and is cancelled with the mod", function()
      start { mod_instructions = math.huge }
      local script = "mod:register('t', { load = function(ctx) ctx:work(%s) end })"
      local mod = assert(world.mod(script:format("function() while true do end end")))
      local handle = rm:request("t", "any")
      assert.is_false(rm:wait(0.02))
      mod:unload()
      handle:release()
      assert.is_true(rm:wait())
    end)
  end)
end
