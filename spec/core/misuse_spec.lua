-- Arguments that are refused by name, whichever feature they belong to.
local resman = require("resman")
local rig = require("spec.core.rig")
local support = require("spec.support")

local function load()
  return true
end

describe("a message", function()
  -- Lua cuts a long path short, so the file is known by its end.
  local OWN_FILE = "resman/[%w_/]+%.lua"

  it("has no place in resman's source, from a loader or in a traceback", function()
    local rm, world = support.manager { ["a.txt"] = "" }
    rm:register("blaming", {
      load = function()
        error("it is the caller's fault", 3)
      end,
    })
    local _, message = rm:get("blaming", "a")
    assert.matches("it is the caller's fault", message, 1, true)
    assert.not_matches(OWN_FILE, message)

    rm:request("a.txt", nil, {
      on_done = function()
        error("clumsy")
      end,
    })
    rm:wait()
    assert.matches("misuse_spec.lua:%d+: clumsy\nstack traceback:", world.log[1].message)
    assert.not_matches(OWN_FILE, world.log[1].message)
  end)

  it("has none where resman lies deep in the disk either", function()
    local disk, way = support.folder(), ("a long name/"):rep(6)
    local deep = disk:mkdir(way)
    disk:copy(support.shell.root .. "/lua/resman", way .. "resman")
    local script = [[
      package.path = ("%s/?.lua;%s/?/init.lua"):format(DEEP, DEEP)
      local rm = require("resman").new { log = print }
      rm:register("any", { load = function() return 1 end })
      rm:request("any", "a", nil, { on_done = function() error("clumsy") end })
      rm:wait()
    ]]
    local output =
      support.shell.check { support.shell.lua, "-e", ("DEEP = %q %s"):format(deep, script) }
    assert.matches("clumsy\nstack traceback:", output)
    assert.not_matches(OWN_FILE, output)
  end)
end)

describe("a bad argument", function()
  local rm, world
  before_each(function()
    rm, world = support.manager { ["a.png"] = support.png(4, 4, { 1, 2, 3, 255 }) }
  end)

  it("to register raises", function()
    rig.raises("'a:b' cannot be a type", rm.register, rm, "a:b", { load = load })
    rig.raises(
      "not a file extension",
      rm.register,
      rm,
      "a",
      { load = load, extensions = { "a/b" } }
    )
    rig.raises("defaults: ", rm.register, rm, "a", { load = load, defaults = { load } })
  end)

  it("to configure or fetch raises", function()
    rig.raises("only sprite has a root", rm.configure, rm, { types = { image = { root = "x" } } })
    local options = { sha256 = ("0"):rep(64), cache = "" }
    rig.raises("cache must be a folder's path", rm.fetch, rm, "http://127.0.0.1/a", options)
  end)

  it("in params raises, or fails the load", function()
    rig.raises(
      "{ r, g, b }",
      rm.image,
      rm,
      "blank",
      { width = 1, height = 1, color = { 1, 2, 3, 4, 5 } }
    )
    local many = {}
    for i = 1, 100001 do
      many[i] = i
    end
    rm:register("any", { load = load })
    rig.raises("more than 100000 values", rm.get, rm, "any", "a", many)
    local function grid(cells)
      return rm:sprite("a.png", { width = 2, height = 2, actions = { stand = { cells = cells } } })
    end
    rig.fails("invalid", "a number, a list or a string", grid(true))
  end)

  it("to a compound raises", function()
    local compound = resman.compound()
    rig.raises("called with a colon", compound.release, "now")
    rig.raises("sprite", compound.set, compound, "body", resman.null)
  end)

  it("in a loader fails the load", function()
    rm:register("sized", {
      load = function(ctx)
        ctx:size(math.huge)
      end,
    })
    rig.fails("loader", "no value takes", rm:get("sized", "a"))
  end)

  it("as the place of a mount fails", function()
    rig.fails("invalid", "cannot hold '|'", rm:mount(world:mkdir("more"), { at = "a|b" }))
  end)
end)
