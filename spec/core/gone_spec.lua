-- Resources that are still held when their file, id or type is gone.
local rig = require("spec.core.rig")
local support = require("spec.support")

local RED, GREEN = { 255, 0, 0, 255 }, { 0, 255, 0, 255 }

for title, threads in pairs { ["without workers"] = 0, ["with workers #threads"] = 2 } do
  describe("what an unmount leaves behind " .. title, function()
    local rm, game
    before_each(function()
      local files = { ["base.thing"] = "game", ["level.thing"] = "level needs base.thing" }
      rm, game = rig.new(files, { threads = threads })
    end)

    local function mount(files)
      local mod = support.folder(files).path
      assert(rm:mount(mod))
      return mod
    end

    local function unmount(mod)
      assert(rm:unmount(mod))
      game:settle()
    end

    -- The game's needy.thing needs a mod's extra.thing, and its type "hopeful" tries it.
    local function add_users_of_extra()
      game:write("needy.thing", "needy needs extra.thing")
      rm:register("hopeful", {
        load = function(ctx)
          return ctx:try("extra.thing") and "with" or "without"
        end,
      })
    end

    it("keeps its data, while what needed it returns to the game's file", function()
      local mod = mount {
        ["level.thing"] = "modded needs user.thing",
        ["user.thing"] = "user needs extra.thing",
        ["extra.thing"] = "extra",
      }
      local user, level = rm:get("user.thing"), rm:get("level.thing")
      unmount(mod)
      assert.same({ "level(game)", "user(extra)" }, { level.value.all, user.value.all })
      assert.equal(level, rm:get("level.thing"))
      rig.assert_has("keeping the old data", game:messages("warning"))
    end)

    it("fails rather than hold back what it was made from, and returns with the mod", function()
      local mod = mount {
        ["base.thing"] = "mod",
        ["extra.thing"] = "extra",
        ["new.thing"] = "new needs extra.thing needs base.thing",
      }
      local extra, new, level = rm:get("extra.thing"), rm:get("new.thing"), rm:get("level.thing")
      game:settle()
      local heard = {}
      rm:on("failed", function(id)
        heard[id] = true
      end)
      unmount(mod)
      assert.same({ "level(game)", "extra" }, { level.value.all, extra.value.all })
      assert.same({ "failed", true }, { new.state, heard[new.id] })
      rig.assert_has({ "new.thing", "has changed" }, game:messages("warning"))
      rig.assert_consistent(rm)

      assert(rm:mount(mod))
      game:settle()
      assert.same({ "level(mod)", "new(extra,mod)" }, { level.value.all, new.value.all })
    end)

    it("takes with it a resource of the game's that cannot do without it", function()
      game:write("party.thing", "party needs new.thing")
      local mod = mount { ["base.thing"] = "mod", ["new.thing"] = "new needs base.thing" }
      local party = rm:get("party.thing")
      unmount(mod)
      assert.equal("game", rm:get("base.thing").value.all)
      rig.assert_has("new.thing", party.error)
    end)

    it("is not passed off as new inside a resource of the game's", function()
      add_users_of_extra()
      local mod = mount { ["extra.thing"] = "extra", ["top.thing"] = "top needs needy.thing" }
      local top, hopeful = rm:get("top.thing"), rm:get("hopeful", "x")
      unmount(mod)
      assert.equal("without", hopeful.value)
      rig.fails("not_found", "file not found", rm:get("needy.thing"))
      rig.fails("not_found", "top.thing", top:reload())
      rig.fails("not_found", "top.thing", rm:get("top.thing"))
      assert.equal("top(needy(extra))", top.value.all)
    end)

    it("is not loaded again when one of its dependents is released or asked for", function()
      local loads, units = 0, {}
      rm:register("unit", {
        load = function(ctx)
          loads = loads + 1
          return { ctx:get("extra.thing") }
        end,
      })
      local mod = mount { ["extra.thing"] = "extra" }
      for index = 1, 5 do
        units[index] = rm:get("unit", tostring(index))
      end
      unmount(mod)
      for index = 1, 5 do
        rig.fails("not_found", "extra.thing", rm:get("unit", tostring(index)))
        units[index]:release()
        game:settle()
      end
      assert.same({ 10, 1, {} }, { loads, #game.log, rm:resources() })
    end)

    it("is not found by a later load, until the mod returns", function()
      add_users_of_extra()
      local mod = mount { ["extra.thing"] = "extra" }
      local extra = rm:get("extra.thing")
      unmount(mod)
      local hopeful = rm:get("hopeful", "x")
      assert.same({ "without", "extra" }, { hopeful.value, extra.value.all })
      rig.fails("not_found", "extra.thing", rm:get("needy.thing"))

      assert(rm:mount(mod))
      assert.equal("needy(extra)", rm:get("needy.thing").value.all)
      assert.equal("with", hopeful.value)
    end)

    it("is known by any file that it read, and gets its type's fallback", function()
      game:write("style.txt", "plain")
      game:write("spare.txt", "spare")
      rm:register("note", {
        load = function(ctx, name)
          return ctx:text("style.txt") .. " " .. ctx:text(name) .. ctx:get("base.thing").value.all
        end,
      })
      rm:configure { types = { note = { fallback = "spare.txt" } } }
      local mod = mount { ["base.thing"] = "mod", ["new.txt"] = "new" }
      local note = assert(rm:get("note", "new.txt"))
      unmount(mod)
      assert.equal("plain sparegame", note.value)
      rig.assert_has("new.txt", note.error)
    end)

    it("keeps its data if something else stops the switch", function()
      local mod = mount {
        ["base.thing"] = "mod",
        ["level.thing"] = "modded needs base.thing",
        ["new.thing"] = "new needs base.thing",
      }
      local new, level = rm:get("new.thing"), rm:get("level.thing")
      game:write("level.thing", "broken")
      unmount(mod)
      assert.same({ "modded(mod)", "new(mod)" }, { level.value.all, new.value.all })
    end)

    it("does not hold anything back for want of its type either", function()
      game:write("a.note", "")
      local mod = mount { ["base.thing"] = "mod" }
      local undo = rm:register("note", {
        load = function(ctx)
          return ctx:get("base.thing").value.all
        end,
      })
      local note = assert(rm:get("note", "a.note"))
      undo()
      unmount(mod)
      assert.equal("game", rm:get("base.thing").value.all)
      rig.assert_has("no longer registered", note.error)
    end)

    it("lets the game's sprite show its own sheet again", function()
      game:sprite("hero", RED)
      local mod =
        mount { ["hero.png"] = support.png(4, 2, GREEN), ["twin.xml"] = game:read("hero.xml") }
      local twin, hero = assert(rm:sprite("twin.xml")), rm:sprite("hero.xml"):animator()
      assert.same(GREEN, rig.color(hero))
      unmount(mod)
      assert.same({ RED, "failed" }, { rig.color(hero), twin.state })
    end)
  end)
end

for _, mode in ipairs { "blocking", "background" } do
  describe("a held resource that is gone, with " .. mode .. " reloads,", function()
    local rm, game, a, b
    before_each(function()
      rm, game = rig.new({
        ["a.thing"] = "a needs shared.thing",
        ["b.thing"] = "b needs shared.thing",
        ["shared.thing"] = "old",
        ["note.txt"] = "note",
      }, { watch = true, reload = mode })
      a, b = rm:get("a.thing"), rm:get("b.thing")
    end)

    local function edit(name, text)
      if text then
        game:write(name, text)
      else
        game:remove(name)
      end
      game:settle()
    end

    it("keeps its data until a dependency changes, and returns with its file", function()
      edit("a.thing", nil)
      assert.same({ "a(old)", 1 }, { a.value.all, #game.log })
      edit("shared.thing", "new")
      assert.same({ "b(new)", "failed" }, { b.value.all, a.state })
      edit("a.thing", "back needs shared.thing")
      assert.equal("back(new)", a.value.all)
    end)

    it("keeps its data through a bad edit of a dependency, and holds no good one back", function()
      edit("a.thing", nil)
      edit("shared.thing", "broken")
      assert.same({ "a(old)", "b(old)" }, { a.value.all, b.value.all })
      edit("shared.thing", "new")
      assert.same({ "b(new)", "failed" }, { b.value.all, a.state })
    end)

    it("fails when another file that it read changes", function()
      rm:register("pair", {
        load = function(ctx, name)
          return ctx:text(name) .. ctx:text("b.thing")
        end,
      })
      local pair = assert(rm:get("pair", "note.txt"))
      edit("note.txt", nil)
      assert.equal("loaded", pair.state)
      edit("b.thing", "new")
      assert.same({ "new", "failed" }, { b.value.all, pair.state })
    end)

    it("shows its fallback once it cannot keep its data", function()
      game:write("spare.thing", "spare")
      rm:configure { types = { thing = { fallback = "spare.thing" } } }
      edit("a.thing", nil)
      assert.equal("a(old)", a.value.all)
      edit("shared.thing", "new")
      assert.same({ "spare", "b(new)" }, { a.value.all, b.value.all })
    end)

    it("warns once for all that depend on it, and is freed when they are released", function()
      edit("shared.thing", nil)
      assert.same({ "a(old)", "b(old)", 1 }, { a.value.all, b.value.all, #game.log })
      a:release()
      b:release()
      game:settle()
      assert.same({}, rm:resources())
    end)

    it("can still be built on if it was only deleted, but not by a try", function()
      rm:register("hopeful", {
        load = function(ctx)
          return ctx:try("shared.thing") ~= nil
        end,
      })
      edit("shared.thing", nil)
      edit("a.thing", "edited needs shared.thing")
      local hopeful = rm:get("hopeful", "x")
      assert.same({ "edited(old)", false }, { a.value.all, hopeful.value })
      edit("shared.thing", "back")
      assert.same({ "edited(back)", true }, { a.value.all, hopeful.value })
    end)

    it("comes to rest when a bad edit needs it", function()
      local mod =
        support.folder { ["extra.thing"] = "extra", ["via.thing"] = "via needs extra.thing" }
      assert(rm:mount(mod.path))
      local extra = rm:get("extra.thing")
      rm:get("via.thing"):release()
      assert(rm:unmount(mod.path))
      edit("a.thing", "a needs via.thing")
      local heard = game:listen()
      game:settle()
      assert.same({ {}, "a(old)", "extra" }, { heard, a.value.all, extra.value.all })
    end)

    it("holds nothing back for want of an id", function()
      local mod = support.folder {
        ["shared.thing"] = "mod",
        ["resources.json"] = '{ "extra": { "name": "note.txt" } }',
      }
      game:write("c.thing", "c needs shared.thing needs @extra")
      assert(rm:mount(mod.path))
      local c = assert(rm:get("c.thing"))
      assert(rm:unmount(mod.path))
      game:settle()
      assert.same({ "b(old)", "failed" }, { b.value.all, c.state })
    end)
  end)
end
