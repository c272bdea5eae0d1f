-- Read errors that pass: here, a time when the process can open no more files.
local support = require("spec.support")

local START = [[
  local rm = require("resman").new { ".", threads = 0, watch = true, log = function() end,
    types = { text = { fallback = "spare.txt" } } }
  local files = {}
  local function use_up_files()
    repeat
      local file = io.open("spare.txt")
      files[#files + 1] = file
    until not file
  end
  local function play()
    for _ = 1, 10 do
      rm:update()
    end
  end
  local function close_files()
    for _, file in ipairs(files) do
      file:close()
    end
  end
]]

local function run(script)
  local folder = support.folder {
    ["main.lua"] = START .. script,
    ["edited.txt"] = "old",
    ["spare.txt"] = "spare",
    ["late.txt"] = "late",
    ["late.json"] = "1",
    ["hero.xml"] = "<sprite/>",
    ["maps/a.tmx"] = '<map width="3" height="2" tilewidth="8" tileheight="8"/>',
  }
  local command = { "sh", "-c", 'ulimit -n 64 && exec "$0" main.lua', support.shell.lua }
  command.cwd = folder.path
  return support.shell.check(command)
end

describe("a read error that passes #plain", function()
  it("is followed by another try, with no change to any file", function()
    local output = run([[
      local edited, spare = rm:get("edited.txt"), rm:get("spare.txt")
      local file = assert(io.open("edited.txt", "wb"))
      file:write("new")
      file:close()
      use_up_files()
      local stand_in, failed = rm:get("text", "late.txt"), rm:request("json", "late.json")
      play()
      print(edited.value, stand_in.value, failed.state)
      close_files()
      rm:update()
      print(edited.value, stand_in.value, failed.state)
    ]])
    assert.equal("old\tspare\tfailed\nnew\tlate\tloaded\n", output)
  end)

  it("is so too if a loader met it in rm:read or rm:list, whatever it made of that", function()
    local output = run([[
      local handles = {}
      for index, load in ipairs {
        function() return rm:read("late.txt") or "none" end,
        function() return (assert(rm:read("late.txt"))) end,
        function() return #(rm:list("maps/*") or {}) end,
        function() return #assert(rm:list("maps/*")) end,
      } do
        rm:register("type" .. index, { load = load })
        handles[index] = rm:request("type" .. index, "x")
      end
      use_up_files()
      play()
      print(handles[1].value, handles[2].state, handles[3].value, handles[4].state)
      close_files()
      play()
      print(handles[1].value, handles[2].value, handles[3].value, handles[4].value)
    ]])
    assert.equal("none\tfailed\t0\tfailed\nlate\tlate\t1\t1\n", output)
  end)

  it("is so too if it kept a format's module from being loaded", function()
    local output = run([[
      use_up_files()
      local map = rm:request("maps/a.tmx")
      play()
      print(map.state)
      close_files()
      play()
      print(map.state)
    ]])
    assert.equal("failed\nloaded\n", output)
  end)

  it("leaves no key of rm.assets with the wrong type", function()
    local output = run([[
      assert(rm.assets.spare)
      use_up_files()
      print((pcall(function() return rm.assets.hero end)))
      close_files()
      print(rm.assets.hero.type)
    ]])
    assert.equal("false\nsprite\n", output)
  end)
end)
