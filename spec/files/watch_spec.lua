local lfs = require("lfs")
local native = require("spec.native")
local support = require("spec.support")

local METHODS = {
  linux = { "inotify", "poll" },
  macos = { "poll" },
  windows = { "ReadDirectoryChangesW", "poll" },
}

for _, method in ipairs(METHODS[require("resman.core").system.name]) do
  describe("watching by " .. method, function()
    local rm, world, reloads

    local function start(files, ...)
      native.setenv("RESMAN_WATCH", method)
      support.defer(function()
        native.setenv("RESMAN_WATCH", nil)
      end)
      rm, world = support.manager(files, { watch = true, ... })
      reloads = 0
      rm:on("reloaded", function()
        reloads = reloads + 1
      end)
    end

    local function step()
      rm:update()
      rm:wait()
    end

    --- inotify has to tell at the next update. The others need real time to pass.
    local function expect(text, value)
      local deadline = native.now() + (method == "inotify" and 0 or 10)
      repeat
        step()
      until text.state == "loaded" and text.value == value or native.now() >= deadline
      assert.equal("loaded", text.state)
      assert.equal(value, text.value)
    end

    local function get(name)
      return assert(rm:get("text", name))
    end

    it("reloads once for a save in place, and once for a save by rename", function()
      start { ["d/a.txt"] = "one" }
      local text = get("d/a.txt")
      world:write("d/a.txt", "two")
      expect(text, "two")
      world:write("d/a.tmp", "six")
      world:rename("d/a.tmp", "d/a.txt")
      expect(text, "six")
      step()
      assert.equal(2, reloads)
    end)

    it("reloads files that are named like an id or a tag", function()
      start { ["@a.txt"] = "one", ["<b>"] = "one" }
      local at, angled = get("./@a.txt"), get("<b>")
      world:write("@a.txt", "two")
      world:write("<b>", "six")
      expect(at, "two")
      expect(angled, "six")
    end)

    it("finds a file in folders that are made later, in any case", function()
      start {}
      local text = rm:request("text", "d/e/a.txt")
      step()
      assert.equal("failed", text.state)
      world:mkdir("D")
      step()
      world:write("D/e/A.txt", "one")
      expect(text, "one")
      world:write("D/e/A.txt", "two")
      expect(text, "two")
    end)

    it("follows an override as it comes and goes", function()
      local mod = support.folder()
      start({ ["d/a.txt"] = "base" }, mod.path)
      local text = get("d/a.txt")
      mod:write("d/a.txt", "mod")
      expect(text, "mod")
      mod:remove()
      expect(text, "base")
      support.skip.on_windows("wine does not end the watch on a folder that is deleted")
      assert(lfs.mkdir(mod.path))
      mod:write("d/a.txt", "again")
      expect(text, "again")
    end)

    it("watches a folder that is mounted later", function()
      start { ["a.txt"] = "base" }
      local text, mod = get("a.txt"), support.folder()
      assert(rm:mount(mod.path))
      step()
      mod:write("a.txt", "mod")
      expect(text, "mod")
    end)

    it("sees through links, and sees them change", function()
      local outside = support.folder { ["a.txt"] = "one", ["b.txt"] = "other" }
      start {}
      outside:link("between", "a.txt")
      world:link("a.txt", outside:file("between"))
      local text = get("a.txt")
      outside:write("a.txt", "two")
      expect(text, "two")
      outside:link("new", "b.txt")
      outside:rename("new", "between")
      expect(text, "other")
    end)

    it("reloads only what differs in a replaced archive", function()
      local folder = support.folder { ["a.zip"] = support.zip { a = "one", b = "same" } }
      start({}, folder:file("a.zip"))
      local a, b = get("a"), get("b")
      folder:write("new.zip", support.zip { a = "two", b = "same" })
      folder:rename("new.zip", "a.zip")
      expect(a, "two")
      expect(b, "same")
      assert.equal(1, reloads)
    end)

    it("catches up on edits made while it was off, among many files", function()
      start {}
      rm:configure { watch = false }
      local texts = {}
      for i = 1, 100 do
        world:write(i .. ".txt", "one")
      end
      for i = 1, 100 do
        texts[i] = get(i .. ".txt")
      end
      world:write("77.txt", "two")
      expect(texts[77], "one")
      rm:configure { watch = true }
      expect(texts[77], "two")
      assert.equal(1, reloads)
    end)

    --- For a change that counts only once the file has stayed the same for a moment.
    local function expect_soon(text, value)
      local deadline = native.now() + 10
      repeat
        step()
      until text.value == value or native.now() >= deadline
      assert.equal(value, text.value)
    end

    it("sees a change that no close follows", function()
      start { ["a.txt"] = "one" }
      local text = get("a.txt")
      world:write("a.txt", "two")
      assert(lfs.touch(world:file("a.txt"), 5, 5))
      support.shell.check { "touch", "-c", "-m", world:file("a.txt") }
      expect(text, "two")
      world:write("a.txt", "")
      support.shell.check { "touch", "-c", "-m", world:file("a.txt") }
      expect_soon(text, "")
    end)

    for _, swapped in ipairs { "above", "above/mount", "above/mount/d", "above/mount/d/e" } do
      local FILE = "above/mount/d/e/a.txt"

      it("goes on after " .. swapped .. " is swapped, or deleted and made again", function()
        local disk = support.folder { [FILE] = "first" }
        start({}, disk:file("above/mount"))
        local text = get("d/e/a.txt")
        for round = 1, 2 do
          disk:write("new" .. FILE:sub(#swapped + 1), "renamed")
          disk:rename(swapped, "old" .. round)
          disk:rename("new", swapped)
          expect(text, "renamed")
          disk:write(FILE, "edited")
          expect(text, "edited")
          disk:remove(swapped)
          if round == 2 then
            step()
          end
          disk:write(FILE, "made again")
          expect(text, "made again")
        end
      end)
    end

    it("goes on after a link above the mount, or a folder above an archive, is swapped", function()
      local disk = support.folder {
        ["1/game/a.txt"] = "one",
        ["2/game/a.txt"] = "two",
        ["out/b.zip"] = support.zip { b = "one" },
        ["next/b.zip"] = support.zip { b = "two" },
      }
      disk:link("current", "1")
      start({}, disk:file("current/game"), disk:file("out/b.zip"))
      local a, b = get("a.txt"), get("b")
      disk:link("new", "2")
      disk:rename("new", "current")
      disk:rename("out", "old")
      disk:rename("next", "out")
      expect(a, "two")
      expect(b, "two")
      disk:write("2/game/a.txt", "six")
      disk:write("out/b.zip", support.zip { b = "six" })
      expect(a, "six")
      expect(b, "six")
    end)

    local ARCHIVERS = {
      zip = support.zip,
      pack = function(files)
        local output = support.folder()
        local options = { sources = { support.folder(files).path }, output = output:file("pack") }
        assert(require("resman.pack").write(options))
        return output:read("pack")
      end,
    }
    for kind, archive in pairs(ARCHIVERS) do
      it("reloads what was read while its " .. kind .. " was being overwritten", function()
        local files = { a = "one", during = "same", queued = "same", held = "same" }
        local disk = support.folder { game = archive(files) }
        files.a = ("longer"):rep(50)
        local new = archive(files)
        start({}, disk:file("game"))
        local a, held = get("a"), get("held")
        local version = held.version
        local file = assert(io.open(disk:file("game"), "wb"))
        file:write(new:sub(1, 10))
        file:flush()
        local during = rm:request("text", "during")
        step()
        local queued = rm:request("text", "queued")
        file:write(new:sub(11))
        file:close()
        expect(a, files.a)
        expect(during, "same")
        expect(queued, "same")
        assert.equal(version, held.version)
      end)
    end

    local function write_in_halves(name, text)
      local file, version = assert(io.open(world:file(name), "wb")), text.version
      step()
      file:write("half")
      file:flush()
      step()
      assert.equal(version, text.version)
      file:write(" and half")
      file:close()
      expect(text, "half and half")
    end

    it("waits for a writer to finish", function()
      start { ["a.txt"] = "one" }
      write_in_halves("a.txt", get("a.txt"))
      assert.equal(1, reloads)
    end)

    it("waits for a writer that began in a new folder", function()
      start { ["d/a.txt"] = "one" }
      local text = get("d/a.txt")
      world:rename("d", "old")
      world:mkdir("d")
      write_in_halves("d/a.txt", text)
    end)

    if method == "inotify" then
      local function count_watches()
        local count = 0
        for descriptor in lfs.dir("/proc/self/fdinfo") do
          local info = tonumber(descriptor) and io.open("/proc/self/fdinfo/" .. descriptor)
          if info then
            count = count + select(2, (info:read("*a") or ""):gsub("inotify wd", ""))
            info:close()
          end
        end
        return count
      end

      it("gives the kernel's watches back with the resources, and with the mount", function()
        local files, before = {}, count_watches()
        for i = 1, 50 do
          files[i .. "/d/a.txt"] = "a"
        end
        start(files)
        local group = rm:group()
        assert(group:add("**/*.txt") and group:wait())
        local with_all = count_watches()
        group:release("now")
        step()
        assert.equal(100, with_all - count_watches())
        local text = get("7/d/a.txt")
        world:write("7/d/a.txt", "b")
        expect(text, "b")
        assert(rm:unmount(world.path))
        assert.equal(before, count_watches())
      end)

      it("spreads a burst of edits over updates, and meanwhile finds new files", function()
        local files, above = {}, support.folder()
        for i = 1, 200 do
          files[i .. ".txt"] = "old"
        end
        start(files, above.path)
        rm:configure { reload = "background", frame_time = 0 }
        local texts = rm:group("texts"):add("*.txt")
        assert(rm:wait())
        for name in pairs(files) do
          world:write(name, "new")
        end
        above:write("late.txt", "late")
        rm:update()
        assert.equal("late", rm:read("late.txt"))
        local updates = 0
        repeat
          rm:update()
          updates = updates + 1
        until reloads > 0 or updates > 100000
        assert.is_true(updates > #texts)
        for _, text in ipairs(texts) do
          assert.equal("new", text.value)
        end
      end)

      it("reloads a file that is written again within a tick of its time", function()
        start {}
        local file = assert(io.open(world:file("a.txt"), "wb"))
        file:setvbuf("no")
        file:write("one")
        local text = get("a.txt")
        file:seek("set")
        file:write("two")
        file:close()
        expect(text, "two")
      end)

      it("loses no edit when the kernel's queue overflows", function()
        start { ["a.txt"] = "one", x = "" }
        local text = get("a.txt")
        local setting = assert(io.open("/proc/sys/fs/inotify/max_queued_events"))
        local capacity = setting:read("*n")
        setting:close()
        for _ = 0, capacity / 4 do
          world:rename("x", "y")
          world:rename("y", "x")
        end
        world:write("a.txt", "two")
        expect(text, "two")
      end)
    end
  end)
end

describe("a mount", function()
  it("reloads only the resources whose files it overrides", function()
    local rm, world = support.manager { ["a.txt"] = "base", ["b.txt"] = "base" }
    local a, b = assert(rm:get("text", "a.txt")), assert(rm:get("text", "b.txt"))
    local mod = support.folder { ["A.txt"] = "mod" }
    world:write("b.txt", "edited")
    assert(rm:mount(mod.path))
    rm:wait()
    assert.same({ "mod", "base" }, { a.value, b.value })
    mod:remove("A.txt")
    assert(rm:unmount(mod.path))
    rm:wait()
    assert.same({ "base", "base" }, { a.value, b.value })
  end)
end)
