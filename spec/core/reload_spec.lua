local rig = require("spec.core.rig")
local settle = require("spec.support.settle")
local support = require("spec.support")

local FILES = {
  ["top.thing"] = "top needs left.thing needs right.thing",
  ["left.thing"] = "left needs base.thing",
  ["right.thing"] = "right needs base.thing",
  ["base.thing"] = "1",
}
local RED, GREEN = { 255, 0, 0, 255 }, { 0, 255, 0, 255 }

local function top_of(base)
  return ("top(left(%s),right(%s))"):format(base, base)
end

describe("reload", function()
  local rm, game, top, base
  before_each(function()
    rm, game = rig.new(FILES)
    top, base = rm:get("top.thing"), rm:get("base.thing")
  end)

  it("switches a resource and its dependents, each once", function()
    game:write("base.thing", "2")
    game:settle()
    assert.equal(top_of(1), top.value.all)
    assert.is_truthy(base:reload())
    assert.same({ top_of(2), 8, 4 }, { top.value.all, #game.order, #game.unloads })
    assert.same({ 3, 400 }, { base.refcount, rm:stats().bytes })
  end)

  it("leaves dependencies alone", function()
    game:write("base.thing", "2")
    assert(top:reload())
    assert.same({ top_of(1), { "top.thing" } }, { top.value.all, game.unloads })
  end)

  it("changes nothing when the resource or a dependent fails", function()
    local value, versions = base.value, { top.version, base.version }
    for _, name in ipairs { "top.thing", "right.thing", "base.thing" } do
      game:write("base.thing", "2")
      game:write(name, "broken")
      rig.fails("loader", { name, "it is broken" }, base:reload())
      assert.is_true(rawequal(value, base.value))
      assert.same({ top_of(1), versions }, { top.value.all, { top.version, base.version } })
      assert.same({ "loaded", 3, 400 }, { base.state, base.refcount, rm:stats().bytes })
      assert.equal(4, #game.order - #game.unloads)
      game:write(name, FILES[name])
    end
  end)

  it("follows dependencies that come and go", function()
    game:write("new.thing", "new")
    game:write("top.thing", "top needs left.thing needs new.thing")
    assert(top:reload())
    assert.same({ "orphan", "loaded" }, { game:state("right.thing"), game:state("new.thing") })
  end)

  it("lets a dependency and its dependent change places", function()
    game:write("left.thing", "left")
    game:write("base.thing", "base needs left.thing")
    assert(base:reload())
    assert.equal("top(left,right(base(left)))", top.value.all)
  end)

  it("refuses an edit that closes a ring", function()
    game:write("base.thing", "base needs top.thing")
    rig.fails("cycle", { "base.thing", "top.thing" }, base:reload())
    game:write("new.thing", "new needs top.thing")
    game:write("base.thing", "base needs new.thing")
    rig.fails("cycle", { "base.thing", "new.thing" }, base:reload())
    assert.equal(top_of(1), top.value.all)
    top:release("now")
    base:release("now")
    assert.same({}, rm:resources())
  end)

  it("leaves nothing that was made of data which never came to be", function()
    game:write("base.thing", "2")
    game:write("new.thing", "new needs base.thing")
    game:write("top.thing", "top needs new.thing needs left.thing needs none.thing")
    rig.fails("not_found", "none.thing", base:reload())
    assert.equal("new(1)", rm:get("new.thing").value.all)
  end)

  it("is not vetoed by an orphan", function()
    top:release()
    game:write("base.thing", "2")
    game:write("left.thing", "broken")
    assert(base:reload())
    assert.same({ "2", "absent" }, { base.value.all, game:state("top.thing") })
    assert.equal("right(2)", rm:get("right.thing").value.all)
  end)

  it("loads what is unloaded, loading or failed", function()
    local failed = rm:request("late.thing")
    rm:wait()
    game:write("late.thing", "late")
    for _, handle in ipairs {
      failed,
      rm:create("base.thing", { n = 1 }),
      rm:request("base.thing", { n = 2 }),
    } do
      assert(handle:reload())
      assert.equal("loaded", handle.state)
    end
  end)

  it("keeps an animator's sprite when the new sheet is broken", function()
    game:sprite("hero", RED)
    local sprite = assert(rm:sprite("hero.xml"))
    local animator = sprite:animator()
    local image = animator:frame().image
    game:write("hero.png", "not a picture")
    rig.fails("invalid", "hero.png", image:reload())
    assert.same(RED, rig.color(animator))
    game:png("hero.png", 4, 2, GREEN)
    assert(image:reload())
    assert.same(GREEN, rig.color(animator))
  end)
end)

for title, threads in pairs { ["without workers"] = 0, ["with workers #threads"] = 2 } do
  describe("watching " .. title, function()
    local rm, game, top
    before_each(function()
      rm, game = rig.new(FILES, { watch = true, threads = threads })
      top = rm:get("top.thing")
      game:settle()
    end)

    it("reloads all dependents of a changed file once, and nothing while idle", function()
      local heard = game:listen()
      game:write("base.thing", "2")
      game:write("left.thing", "LEFT needs base.thing")
      game:write("unrelated.thing", "?")
      game:settle()
      assert.same({ "top(LEFT(2),right(2))", 8, 4 }, { top.value.all, #game.order, #heard })
    end)

    it("follows a save by rename, again and again", function()
      for edition = 2, 4 do
        game:write("base.thing.tmp", tostring(edition))
        game:rename("base.thing", "base.thing~")
        rm:update()
        assert.equal(top_of(edition - 1), top.value.all)
        game:rename("base.thing.tmp", "base.thing")
        game:settle()
        assert.same({ top_of(edition), edition }, { top.value.all, game.loads["top.thing"] })
      end
    end)

    it("keeps the old data through a save in two writes", function()
      game:png("a.png", 2, 2, RED)
      local image = assert(rm:image("a.png"))
      local version, bytes = image.version, support.png(2, 2, GREEN)
      local file = assert(io.open(game:file("a.png"), "wb"))
      file:write(bytes:sub(1, 40))
      file:flush()
      game:settle()
      assert.same({ RED, version }, { { image:pixel(0, 0) }, image.version })
      local heard = game:listen()
      file:write(bytes:sub(41))
      file:close()
      settle.edits = settle.edits + 1
      game:settle()
      assert.same({ GREEN, { { "reloaded", image.id } } }, { { image:pixel(0, 0) }, heard })
    end)

    it("reports a broken edit once, and recovers", function()
      game:write("base.thing", "broken")
      game:settle()
      game:settle()
      assert.same({ top_of(1), 1 }, { top.value.all, #game.log })
      rig.assert_has({ "base.thing", "it is broken" }, game.log[1].message)
      game:write("base.thing", "3")
      game:settle()
      assert.equal(top_of(3), top.value.all)
    end)

    it("applies an edit that was held back, once the dependent in its way is fixed", function()
      game:write("top.thing", "broken")
      game:settle()
      game:write("base.thing", "2")
      game:settle()
      game:write("top.thing", FILES["top.thing"])
      game:settle()
      assert.equal(top_of(2), top.value.all)
    end)

    for _, when in ipairs { "later", "now" } do
      it("applies an edit once the dependent in its way is released " .. when, function()
        local base = rm:get("base.thing")
        game:write("top.thing", "broken")
        game:settle()
        game:write("base.thing", "2")
        game:settle()
        assert.equal("1", base.value.all)
        top:release(when == "now" and when or nil)
        game:settle()
        assert.equal("2", base.value.all)
      end)
    end

    it("applies an edit once the file that it newly needs turns up", function()
      game:write("base.thing", "2 needs new/deep/late.thing")
      game:settle()
      assert.equal(top_of(1), top.value.all)
      game:write("new/deep/late.thing", "late")
      game:settle()
      assert.equal(top_of("2(late)"), top.value.all)
    end)

    it("does not let one broken file hold back an unrelated edit", function()
      game:write("solo.thing", "solo")
      local solo = rm:get("solo.thing")
      game:write("base.thing", "broken")
      game:write("solo.thing", "new")
      game:settle()
      assert.same({ "new", top_of(1) }, { solo.value.all, top.value.all })
    end)

    it("loads what had failed, when the file or a dependency's is fixed", function()
      game:write("a.thing", "a needs b.thing")
      game:write("b.thing", "b needs sub/c.thing")
      local a = rm:request("a.thing")
      for _, text in ipairs { "broken", "c" } do
        game:settle()
        assert.equal("failed", a.state)
        game:write("sub/c.thing", text)
      end
      game:settle()
      assert.same({ "loaded" }, { a.state, a.error })
      assert.equal("a(b(c))", a.value.all)
    end)

    it("watches every file that a loader read or tried", function()
      game:write("extra.json", "[1]")
      rm:register("mix", {
        load = function(ctx)
          local optional = ctx:try("optional.thing")
          local found, text = pcall(ctx.text, ctx, "maybe.txt")
          return {
            ctx:json("extra.json")[1],
            optional and optional.value.all or "-",
            found and text,
          }
        end,
      })
      local mix = assert(rm:get("mix", "x"))
      for _, edit in ipairs {
        { "extra.json", "[2]", { 2, "-", false } },
        { "optional.thing", "here", { 2, "here", false } },
        { "maybe.txt", "yes", { 2, "here", "yes" } },
      } do
        game:write(edit[1], edit[2])
        game:settle()
        assert.same(edit[3], mix.value)
      end
    end)

    it("keeps held data whose file vanishes, with a warning, and frees an orphan's", function()
      game:write("solo.thing", "solo")
      rm:get("solo.thing"):release()
      game:remove("solo.thing")
      game:remove("base.thing")
      game:settle()
      assert.same({ top_of(1), "absent" }, { top.value.all, game:state("solo.thing") })
      rig.assert_has("base.thing", game:messages("warning"))
      game:write("base.thing", "back")
      game:settle()
      assert.equal(top_of("back"), top.value.all)
    end)

    it("never revives a stale orphan", function()
      top:release()
      game:write("base.thing", "2")
      game:settle()
      assert.equal(top_of(2), rm:get("top.thing").value.all)
    end)

    it("keeps what is drawn every frame over a broken edit", function()
      game:write("solo.thing", "solo")
      assert.equal("solo", rm.assets.solo.all)
      game:write("solo.thing", "broken")
      for _ = 1, 5 do
        game:pass(1)
        assert.equal("solo", rm.assets.solo.all)
      end
      game:write("solo.thing", "new")
      game:settle()
      assert.equal("new", rm.assets.solo.all)
    end)

    it("notices an edit made while the file was being loaded", function()
      game:write("racy.txt", "old")
      rm:register("racy", {
        load = function(ctx, name)
          local text = ctx:text(name)
          if text == "old" then
            game:write(name, "new")
            ctx:read("base.thing")
          end
          return text
        end,
      })
      rm:configure { frame_time = 0 }
      local racy = rm:request("racy", "racy.txt")
      while racy.state == "loading" do
        rm:update()
      end
      game:settle()
      assert.equal("new", racy.value)
    end)

    it("follows a sheet, an include and a palette, and animators go on", function()
      game:sprite("hero")
      game:write("palette.gpl", "GIMP Palette\n255 0 0 Coat\n")
      game:write("extra.xml", "<sprite/>")
      local xml = game:read("hero.xml"):gsub("</sprite>", '<include file="extra.xml"/>%0')
      game:write("hero.xml", xml)
      local dyed, plain = assert(rm:sprite("hero.xml|@Coat")), assert(rm:sprite("hero.xml"))
      local animator = dyed:animator()
      animator:play("walk", "left")
      assert.same(RED, rig.color(animator))

      game:write("palette.gpl", "GIMP Palette\n0 255 0 Coat\n")
      game:settle()
      assert.same(GREEN, rig.color(animator))
      game:write("extra.xml", '<sprite><action name="bow" imageset="base"/></sprite>')
      game:settle()
      assert.same({ "bow", "bow" }, { dyed:actions()[1], plain:actions()[1] })
      game:png("hero.png", 4, 2, { 1, 2, 3, 255 })
      game:settle()
      animator:update(0.1)
      assert.same({ 1, 2, 3, 255 }, rig.color(animator))
      assert.same({ 1, 2, 3, 255 }, rig.color(plain:animator()))
      assert.same({ "walk", "left" }, { animator.action, animator.direction })
    end)

    it("is switched off and on by configure", function()
      rm:configure { watch = false }
      game:write("base.thing", "2")
      game:settle()
      assert.equal(top_of(1), top.value.all)
      rm:configure { watch = true }
      game:settle()
      assert.equal(top_of(2), top.value.all)
    end)
  end)
end

describe("mounting under live resources", function()
  local rm, game, mod
  before_each(function()
    rm, game = rig.new(FILES)
    mod = support
      .folder()
      :write("mod.zip", support.zip { ["base.thing"] = "mod", ["new.thing"] = "new" })
  end)

  for _, call in ipairs { "update", "wait" } do
    it("takes effect, and is undone, by the end of the next " .. call, function()
      rm:configure { frame_time = 0 }
      game:write("solo.thing", "solo")
      local top, solo = rm:get("top.thing"), rm:get("solo.thing")
      local version = solo.version
      assert(rm:mount(mod))
      rm[call](rm)
      assert.equal(2, game.loads["top.thing"])
      assert.equal(top_of("mod"), top.value.all)
      assert(rm:unmount(mod))
      rm[call](rm)
      assert.same({ top_of(1), version }, { top.value.all, solo.version })
    end)
  end

  it("never lets get return the old one, held or orphaned", function()
    for _, held in ipairs { true, false } do
      local top = rm:get("top.thing")
      for _, step in ipairs { { rm.mount, "mod" }, { rm.unmount, "1" } } do
        if not held then
          top:release()
        end
        assert(step[1](rm, mod))
        local again = rm:get("top.thing")
        assert.equal(top_of(step[2]), again.value.all)
        again:release()
      end
      top:release()
    end
  end)

  it("does not let get pass off the old one when the new file is broken", function()
    local base = rm:get("base.thing")
    assert(rm:mount(support.folder({ ["base.thing"] = "broken" }).path))
    rig.fails("loader", "it is broken", rm:get("base.thing"))
    assert.equal("1", base.value.all)
  end)

  it("tries a broken mod once, though the attempt used an orphan", function()
    game:write("tree.thing", "tree needs base.thing")
    local left = rm:get("left.thing")
    rm:get("tree.thing"):release()
    local files = { ["base.thing"] = "mod", ["left.thing"] = "x needs tree.thing needs typo.thing" }
    assert(rm:mount(support.folder(files).path))
    game:settle()
    assert.same({ "left(1)", 1 }, { left.value.all, #game.log })
  end)

  it("loads what had failed, and keeps it with a warning when the mod goes", function()
    local new = rm:request("new.thing")
    rm:wait()
    assert(rm:mount(mod))
    rm:wait()
    assert.equal("loaded", new.state)
    assert(rm:unmount(mod))
    rm:wait()
    assert.equal("new", new.value.all)
    rig.assert_has("new.thing", game:messages("warning"))
    new:release()
    rig.fails("not_found", "new.thing", rm:get("new.thing"))
  end)

  for title, threads in pairs { ["without workers"] = 0, ["with workers #threads"] = 2 } do
    it("reaches a load at any stage " .. title, function()
      rm, game = rig.new(FILES, { threads = threads, frame_time = 0 })
      for updates = 0, 20 do
        for _, step in ipairs { { rm.mount, "mod" }, { rm.unmount, "1" } } do
          local top = rm:request("top.thing")
          for _ = 1, updates do
            rm:update()
          end
          assert(step[1](rm, mod))
          assert.is_true(rm:wait(60))
          assert.equal(top_of(step[2]), top.value.all)
          top:release("now")
        end
      end
    end)
  end

  it("works for one archive in two managers, and at two points", function()
    local other = game:another()
    assert(rm:mount(mod) and rm:mount(mod, { at = "copy" }) and other:mount(mod))
    assert.equal("new", rm:get("copy/new.thing").value.all)
    assert.equal("new", rm:get("new.thing").value.all)
    rm:close()
    assert.equal("new", other:get("new.thing").value.all)
  end)
end)
