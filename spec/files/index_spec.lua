-- With `watch` or many mounts, a manager learns of the disk by news. It must still agree with one
-- that asks the disk each time.
local lfs = require("lfs")
local native = require("spec.native")
local resman = require("resman")
local rig = require("spec.core.rig")
local support = require("spec.support")

local MOUNTS = 7
local PARTS = { "a", "A", "b" }

local function manager(mounts, options)
  options.threads, options.log = 0, function() end
  local rm = resman.new(options)
  support.defer(function()
    rm:close()
  end)
  for _, mount in ipairs(mounts) do
    assert(rm:mount(mount.path, { at = mount.at }))
  end
  return rm
end

local function asking_manager(mounts)
  native.setenv("RESMAN_WATCH", "poll")
  local rm = manager(mounts, {})
  native.setenv("RESMAN_WATCH", nil)
  return rm
end

local function outcome(rm, name)
  local bytes, _, code = rm:read(name)
  return { bytes = bytes, code = code }
end

--- Every name of up to three parts.
local function all_names()
  local names = {}
  for _, first in ipairs(PARTS) do
    names[#names + 1] = first
    for _, second in ipairs(PARTS) do
      names[#names + 1] = first .. "/" .. second
      for _, third in ipairs(PARTS) do
        names[#names + 1] = first .. "/" .. second .. "/" .. third
      end
    end
  end
  return names
end

--- Returns a function that makes one change to the folders `1` to `MOUNTS` of `disk`. Many of its
--- attempts are impossible, and do nothing.
local function changer(disk, random)
  local count = 0
  local function path(depth)
    local parts = { random(MOUNTS) }
    for i = 2, 1 + (depth or random(3)) do
      parts[i] = PARTS[random(#PARTS)]
    end
    return table.concat(parts, "/")
  end
  local function write()
    count = count + 1
    pcall(disk.write, disk, path(), "text " .. count)
  end
  local changes = {
    write,
    write,
    write,
    function()
      disk:remove(path())
    end,
    function()
      os.rename(disk:file(path()), disk:file(path()))
    end,
    function()
      pcall(lfs.link, disk:file(path()), disk:file(path()), true)
    end,
    function()
      local one, other = path(0), path(0)
      disk:rename(one, "aside")
      os.rename(disk:file(other), disk:file(one))
      disk:rename("aside", other)
    end,
  }
  return function()
    changes[random(#changes)]()
  end
end

describe("the index", function()
  for _, watch in ipairs { false, true } do
    it("finds what is on the disk after any change, with watch " .. tostring(watch), function()
      support.skip.on_windows("it tests what inotify keeps up to date")
      local seed = tonumber(os.getenv("SEED")) or 1
      local function random(highest)
        seed = seed * 48271 % 2147483647
        return seed % highest + 1
      end
      local disk, mounts, names = support.folder(), {}, all_names()
      for i = 1, MOUNTS do
        mounts[i] = { path = disk:mkdir(tostring(i)), at = i == 3 and "a" or nil }
      end
      local rm, asking = manager(mounts, { watch = watch }), asking_manager(mounts)
      local change, held = changer(disk, random), {}
      for _ = 1, support.is_slow and 40 or 150 do
        for _ = 1, random(3) do
          change()
        end
        if random(10) == 1 then
          local mount = mounts[random(MOUNTS)]
          for _, each in ipairs { rm, asking } do
            assert(each:unmount(mount.path) and each:mount(mount.path, { at = mount.at }))
          end
        end
        local name = names[random(#names)]
        if held[name] then
          held[name]:release("now")
        end
        held[name] = not held[name] and rm:request("text", name) or nil
        rm:update()
        rm:wait()
        for held_name, text in pairs(watch and held or {}) do
          local bytes = asking:read(held_name)
          assert.is_true(not bytes or text.state == "loaded" and text.value == bytes, held_name)
        end
        for _ = 1, 8 do
          name = names[random(#names)]
          assert.same(outcome(asking, name), outcome(rm, name), name)
        end
        assert.same(asking:list(name .. "/*"), rm:list(name .. "/*"), name)
      end
    end)
  end

  it("sees an archive among many mounts gain a file, and a link gain its target", function()
    local disk, mounts = support.folder { ["1"] = support.zip { ["d/a"] = "a" } }, {}
    for i = 1, MOUNTS do
      mounts[i] = { path = i == 1 and disk:file("1") or disk:mkdir(tostring(i)) }
    end
    disk:link("2/linked", "../elsewhere/target")
    local rm = manager(mounts, {})
    assert.is_false(rm:exists("d/b") or rm:exists("linked/c"))
    disk:write("1", support.zip { ["d/b"] = "b" })
    disk:write("elsewhere/target/c", "c")
    assert.same({ "b", "c" }, { rm:read("d/b"), (rm:read("linked/c")) })
  end)

  it("loses no file and no edit when an allocation fails #faults", function()
    support.faults.each("allocation", function(attempt)
      local mod = support.folder { ["d/other.txt"] = "other" }
      local rm = support.manager({ ["d/a.txt"] = "base" }, { watch = true })
      local text = assert(rm:get("text", "d/a.txt"))
      local _, is_mounted = attempt(function()
        local ok = rm:mount(mod.path)
        mod:write("d/b.txt", "new")
        rm:exists("d/B.txt")
        return ok
      end)
      assert(is_mounted == true or rm:mount(mod.path))
      assert.equal("new", rm:read("d/b.txt"))
      mod:write("d/a.txt", "mod")
      local deadline = native.now() + 10
      repeat
        rm:update()
      until text.value == "mod" or native.now() > deadline
      assert.equal("mod", text.value)
      rm:close()
    end)
  end)

  it("keeps nothing of a time when no file could be opened #plain", function()
    local files = {
      ["1/d/a.txt"] = "one",
      ["1/e/Other.txt"] = "other",
      ["old.zip"] = support.zip { z = "old" },
      ["new.zip"] = support.zip { z = "new", y = "new" },
    }
    local script = [[
      for _, watch in ipairs { false, true } do
        local zip = tostring(watch) .. ".zip"
        assert(os.execute(("cp old.zip %s && cp new.zip next.zip"):format(zip)))
        local rm = require("resman").new { "1", zip, watch = watch, threads = 0, log = type }
        local z = assert(rm:get("text", "z"))
        for _ = 1, 4 do
          assert(rm:mount("1/d", { at = "elsewhere" }))
        end
        local hoard = {}
        repeat
          local file = io.open("old.zip")
          hoard[#hoard + 1] = file
        until not file
        assert(os.rename("next.zip", zip))
        local _, _, code = rm:exists("e/other.txt")
        print(code, (select(3, rm:list("**/*"))), rm:read("z"))
        rm:update()
        for _, file in ipairs(hoard) do
          file:close()
        end
        local deadline = os.time() + 10
        repeat
          rm:update()
        until not watch or z.value == "new" or os.time() > deadline
        print(z.value, rm:read("y"), rm:read("e/other.txt"), #rm:list("**/*"))
        rm:close()
      end
    ]]
    local words = { "sh", "-c", 'ulimit -n 64 && exec "$0" -e "$1"', support.shell.lua, script }
    words.cwd = support.folder(files).path
    assert.equal(
      "io\tio\told\nold\tnew\tother\t5\nio\tio\told\nnew\tnew\tother\t5\n",
      support.shell.check(words)
    )
  end)

  it("shares no news with a child of fork #plain", function()
    support.skip.on_windows("Windows has no fork")
    local output = rig.run(
      [[
      local rm = resman.new { ".", watch = true, threads = 0 }
      local text = assert(rm:get("d/a.txt"))
      assert(not rm:exists("d/b.txt"))
      print(require("spec.native").fork(function()
        assert(io.open("d/b.txt", "w")):close()
        assert(rm:exists("d/b.txt"))
        rm:close()
      end))
      local file = assert(io.open("d/a.txt", "w"))
      assert(file:write("two") and file:close())
      rm:update()
      rm:wait()
      print(rm:exists("d/b.txt"), text.value)
    ]],
      { ["d/a.txt"] = "one" }
    )
    assert.equal("true\ntrue\ttwo\n", output)
  end)
end)
