local resman = require("resman")
local rig = require("spec.core.rig")
local support = require("spec.support")

describe("the choice of a type and a loader", function()
  local rm, game, detected

  --- Files that begin with "V2" have a type of their own, and a second loader as "dialogue".
  local function register_types()
    local function detect(name, head)
      detected[#detected + 1] = name
      return head:find("^V2")
    end
    local function loader(value, definition)
      function definition.load(_, _, params)
        return { value, params }
      end
      return definition
    end
    rm:register("dialogue", loader("old", { extensions = { "dlg" }, defaults = { n = 1 } }))
    rm:register("dialogue", loader("new", { detect = detect, defaults = { n = 2 } }))
  end

  before_each(function()
    rm, game = rig.new { ["a.dlg"] = "V2", ["b.dlg"] = "V1", ["tree.xml"] = "<tree/>" }
    detected = {}
    game:sprite("hero")
    register_types()
    rm:define("talk", { name = "a.dlg", params = { n = 3 } })
    rm:define("hero", { name = "hero.xml" })
  end)

  local REQUESTS = {
    { "a.dlg" },
    { "./a.dlg" },
    { "a.dlg", {} },
    { "a.dlg", { n = 2 } },
    { "a.dlg", { n = 3, list = { 1, "two" } } },
    { "dialogue", "a.dlg" },
    { "dialogue", "a.dlg", { n = 1 } },
    { "@talk" },
    { "dialogue", "@talk", { m = 1 } },
  }

  for _, options in ipairs { {}, { trace = true } } do
    for i, request in ipairs(REQUESTS) do
      local title = "is made once for request %d%s, however it is repeated"
      it(title:format(i, options.trace and " under trace" or ""), function()
        rm = rig.new({}, { game.path, trace = options.trace })
        register_types()
        rm:define("talk", { name = "a.dlg", params = { n = 3 } })
        local first = rm:request(rig.unpack(request))
        assert.is_true(rm:request(rig.unpack(request)) == first)
        assert.equal("new", first.value[1])
        assert.same(first.value[2], first.params)
        game:remove("a.dlg")
        for _, method in ipairs { "get", "request", "create" } do
          assert.is_true(rm[method](rm, rig.unpack(request)) == first, method)
        end
        rm:register_tag("unrelated", print)
        assert.is_true(rm:group("level"):request(rig.unpack(request)) == first)
        assert.same({ "a.dlg" }, detected)
      end)
    end
  end

  it("is remembered inside a loader, and for a built-in type whose file is away", function()
    rm:register("user", {
      load = function(ctx)
        return { ctx:get("a.dlg"), ctx:get("@hero") }
      end,
    })
    local talk, hero = rm:get("a.dlg"), rm:get("hero.xml")
    game:remove("a.dlg")
    game:remove("hero.xml")
    local parts = assert(rm:get("user", "x")).value
    assert.is_true(parts[1] == talk and parts[2] == hero and rm:get("x/../hero.xml") == hero)
    assert.same({ "a.dlg", "hero.xml" }, detected)
  end)

  it("makes no more garbage than the handle, and compiles nothing", function()
    rm = rig.keep(resman.new { game.path })
    rm:define("hero", { name = "hero.xml", params = { variant = 1 } })
    local params = { width = 2, height = 2 }
    local function garbage(...)
      local held, arguments = assert(rm:get(...)), { ... }
      local bytes = support.garbage(function()
        for _ = 1, 100 do
          rm:get(rig.unpack(arguments)):release()
          rm:request(rig.unpack(arguments)):release()
          rm:create(rig.unpack(arguments)):release()
        end
      end)
      held:release()
      return bytes
    end
    local typed = garbage("image", "hero.png")
    assert.is_true(garbage("hero.xml") <= typed)
    assert.is_true(garbage("@hero") <= typed)
    assert.is_true(garbage("imageset", "hero.png", params) <= typed * 1.1)
  end)

  it("is made again when a loader comes or goes", function()
    local old = rm:get("b.dlg", { n = 5 })
    local undo = rm:register("script", { extensions = { "dlg" }, load = tostring })
    assert.equal("script", rm:get("b.dlg", { n = 5 }).type)
    undo()
    assert.is_true(old == rm:get("b.dlg", { n = 5 }))
    rm:register("dialogue", { defaults = { n = 5 }, load = tostring })
    assert.equal("dialogue:b.dlg", rm:get("b.dlg", { n = 5 }).id)
  end)

  it("is made again when an id or a mount changes", function()
    local held = { rm:get("@talk"), rm:get("tree.xml") }
    rm:define("talk", { name = "b.dlg" })
    assert.equal("dialogue:b.dlg", rm:get("@talk").id)
    local mod = support.folder { ["tree.xml"] = game:read("hero.xml") }
    assert(rm:mount(mod.path))
    assert.equal("sprite", rm:get("tree.xml").type)
    assert(rm:unmount(mod.path))
    assert.is_true(rm:get("tree.xml") == held[2])
  end)

  it("follows an edit under watch, on a reload, after a failure and once it is freed", function()
    local function becomes_a_sprite(name)
      game:write(name, game:read("hero.xml"))
      return function()
        assert.equal("sprite", assert(rm:get(name)).type)
      end
    end
    game:write("broken.xml", "<tree")
    local failed = rm:request("broken.xml")
    rm:wait()
    assert.equal("failed", failed.state)
    becomes_a_sprite("broken.xml")()

    rm:get("tree.xml"):release("now")
    becomes_a_sprite("tree.xml")()

    local talk = rm:get("b.dlg")
    game:write("b.dlg", "V2 now")
    assert.equal("new", talk:reload().value[1])

    game:write("held.xml", "<tree/>")
    local held = rm:get("held.xml")
    rm:configure { watch = true }
    local check = becomes_a_sprite("held.xml")
    game:settle()
    check()
    assert.equal("xml", held.type)
  end)

  it("is not kept from a time when the file was missing", function()
    local later = rm:create("later.xml")
    game:write("later.xml", game:read("hero.xml"))
    assert.same({ "xml", "sprite" }, { later.type, rm:get("later.xml").type })
  end)

  it("keeps no resource alive, and outlasts any number of spellings", function()
    local held = rm:get("a.dlg")
    for i = 1, 100 do
      rm:get(i .. "/../a.dlg"):release()
    end
    assert.same({ "a.dlg" }, detected)
    held:release()
    game:pass(31)
    assert.same({}, rm:resources())
  end)

  it("does not take a wrong call for one that it remembers", function()
    local held = { rm:get("a.dlg"), rm:get("imageset", "hero.png", { width = 2, height = 2 }) }
    rig.raises("no type ''", rm.get, rm, "", "a.dlg")
    rig.raises("params", rm.get, rm, "a.dlg", 7)
    rig.raises("width", rm.get, rm, "imageset", "hero.png", { width = "2", height = 2 })
    rig.raises("options", rm.request, rm, "a.dlg", nil, 7)
    assert.is_nil((rm:get("a.dlg\0")))
    assert.equal(1, held[1].refcount)
  end)

  it("belongs to the manager that the call is made on", function()
    local other = rig.new { ["a.txt"] = "other" }
    game:write("a.txt", "own")
    local held = rm:get("text", "a.txt")
    for _, method in ipairs { "get", "request", "create" } do
      assert.equal("other", rm[method](other, "text", "a.txt").value)
      rig.raises("colon", rm[method], nil, "text", "a.txt")
      rig.raises("colon", rm[method], {}, "text", "a.txt")
    end
    assert.equal(1, held.refcount)
  end)
end)

describe("a loader reloads", function()
  local rm, game
  before_each(function()
    rm, game = rig.new({ ["x.quips"] = "hello", ["side.txt"] = "one" }, { watch = true })
  end)

  local count = 0
  --- A loaded resource whose value is a list of what `action` returned.
  local function holding(action)
    count = count + 1
    rm:register("user" .. count, {
      load = function(ctx)
        return { (action(ctx)) }
      end,
    })
    local handle = rm:request("user" .. count, "u")
    rm:wait()
    return handle
  end

  local function register_quips(definition)
    definition.load = function(ctx, name)
      return ctx:text(name)
    end
    return rm:register("quips", definition)
  end

  local function calling(object, method, ...)
    local arguments = { ... }
    return holding(function(ctx)
      return (object or ctx)[method](object or ctx, rig.unpack(arguments))
    end)
  end

  it("when a file changes that it looked at through the manager", function()
    local read, exists = calling(rm, "read", "side.txt"), calling(rm, "exists", "new.txt")
    local missing, which = calling(rm, "read", "new.txt"), calling(rm, "which", "side.txt")
    game:write("side.txt", "two")
    game:write("new.txt", "new")
    game:settle()
    assert.same({ "two", true, "new" }, { read.value[1], exists.value[1], missing.value[1] })
    local mod = support.folder { ["side.txt"] = "mod" }
    assert(rm:mount(mod.path))
    game:settle()
    assert.same({ "mod", mod.path }, { read.value[1], which.value[1] })
  end)

  it("when a folder that it listed gains or loses a file, and only then", function()
    local listed, top = calling(rm, "list", "quests/**/*.txt"), calling(rm, "list", "*.txt")
    local keys = holding(function()
      return rm.assets()
    end)
    local missing = holding(function()
      return rm.assets.new
    end)
    local function check(expected)
      game:settle()
      assert.same(expected, listed.value[1])
    end
    game:write("quests/a.txt", "a")
    game:write("new.txt", "new")
    check { "quests/a.txt" }
    assert.same({ "new.txt", "side.txt" }, top.value[1])
    assert.same({ { "new", "quests", "side", "x" }, "new" }, { keys.value[1], missing.value[1] })
    game:write("quests/far/b.txt", "b")
    check { "quests/a.txt", "quests/far/b.txt" }
    game:remove("quests/far/b.txt")
    check { "quests/a.txt" }

    local version = listed.version
    game:write("quests/a.txt", "edited")
    game:write("quests/.a.txt.swp", "")
    assert(rm:mount(support.folder({ ["quests/a.txt"] = "replaced" }).path))
    check { "quests/a.txt" }
    assert.equal(version, listed.version)

    rm:configure { watch = false }
    local mod = game:write(".mod.zip", support.zip { ["quests/c.txt"] = "c" })
    assert(rm:mount(mod))
    check { "quests/a.txt", "quests/c.txt" }
    assert(rm:unmount(mod))
    check { "quests/a.txt" }
  end)

  for _, is_remembered in ipairs { false, true } do
    it("when an edit changes a dependency's type, " .. tostring(is_remembered), function()
      for _, word in ipairs { "hello", "bye" } do
        rm:register(word, {
          extensions = { "quips" },
          detect = function(_, head)
            return head == word
          end,
          load = tostring, -- it does not read the file, so only the `detect` did
        })
      end
      local held = is_remembered and rm:get("x.quips")
      local user = calling(nil, "get", "x.quips")
      assert.equal("hello", user.value[1].type)
      game:write("x.quips", "bye")
      game:settle()
      assert.equal("bye", user.value[1].type)
      assert.is_true(not held or held.type == "hello")
    end)
  end

  for kind, definition in pairs {
    extension = { extensions = { "QUIPS" } },
    detect = { detect = tostring },
  } do
    it("when a type claims a file by its " .. kind .. ", each time it does", function()
      local tried, needed = calling(nil, "try", "x.quips"), calling(nil, "get", "x.quips")
      local asset = holding(function()
        return select(2, pcall(rig.field, rm.assets, "x"))
      end)
      assert.same({ {}, "failed" }, { tried.value, needed.state })
      for _ = 1, 2 do
        local undo = register_quips(definition)
        game:settle()
        assert.same({ "hello", "hello" }, { tried.value[1].value, needed.value[1].value })
        assert.equal("hello", asset.value[1])
        needed:release()
        undo()
        game:settle()
        assert.same({}, tried.value)
        needed = calling(nil, "get", "x.quips")
      end
    end)
  end

  it("when another type takes over a file, but not when it takes over others", function()
    assert.equal("one", rm.assets.side)
    local user = calling(nil, "get", "side.txt")
    local asset = holding(function()
      return rm.assets.side
    end)
    local version = user.version
    register_quips { extensions = { "quips" } }
    game:settle()
    assert.equal(version, user.version)
    rm:register("note", {
      extensions = { "txt" },
      load = function()
        return "a note"
      end,
    })
    game:settle()
    assert.same({ "note", "a note" }, { user.value[1].type, asset.value[1] })
  end)

  it("when a type is registered that it named, itself or through an id", function()
    rm:define("quips", { type = "quips", name = "x.quips" })
    local named, by_id = calling(nil, "try", "quips", "x.quips"), calling(nil, "try", "@quips")
    assert.same({ "failed", {} }, { named.state, by_id.value })
    register_quips {}
    game:settle()
    assert.same({ "hello", "hello" }, { named.value[1].value, by_id.value[1].value })
  end)

  it("when a new loader can read what it tried in vain", function()
    local user = calling(nil, "try", "imageset", "x.quips", { width = 1, height = 1 })
    assert.same({}, user.value)
    rm:register("image", {
      extensions = { "quips" },
      load = function(ctx)
        return ctx:image(2, 1, "12345678")
      end,
    })
    game:settle()
    assert.equal(2, #user.value[1])
  end)

  it("when the file appears that a type was to be told from", function()
    register_quips { detect = tostring }
    local user = calling(nil, "try", "later")
    assert.same({}, user.value)
    game:write("later", "at last")
    game:settle()
    assert.equal("at last", user.value[1].value)
  end)
end)

describe("a chain of loaders", function()
  local WAYS = {
    ["ctx:get"] = function(_, ctx, name)
      return ctx:get(name)
    end,
    ["rm:get"] = function(rm, _, name)
      local handle, message, code = rm:get(name)
      return handle or error(("%s [%s]"):format(message, code), 0)
    end,
    ["rm.assets"] = function(rm, _, name)
      return rm.assets[name]
    end,
    gsub = function(_, ctx, name)
      return (name:gsub(".+", function()
        ctx:get(name)
      end))
    end,
    ["a coroutine"] = function(_, ctx, name)
      local ok, value = coroutine.resume(coroutine.create(ctx.get), ctx, name)
      return ok and value or error(value, 0)
    end,
  }

  local function check_limits(make_chain)
    assert(make_chain(64, 64))
    rig.fails("limit", "limits.depth (64)", make_chain(66, 64))
    local handle, message, code = make_chain(1000, 1000)
    if not handle then
      rig.fails("limit", "limits.depth (1000)", handle, message, code)
    end
  end

  for way, ask in pairs(WAYS) do
    it("reaches limits.depth through " .. way, function()
      check_limits(function(length, depth)
        local files = {}
        for i = 1, length do
          files[i .. ".room"] = i < length and (i + 1) .. ".room" or ""
        end
        local rm = support.manager(files, { limits = { depth = depth } })
        rm:register("room", {
          extensions = { "room" },
          load = function(ctx, name)
            local other = ctx:text(name)
            return { other ~= "" and ask(rm, ctx, other) }
          end,
        })
        return rm:get("1.room")
      end)
    end)
  end

  it("reaches limits.depth through tag handlers", function()
    check_limits(function(length, depth)
      local files = {}
      for i = 1, length do
        files[i .. ".xml"] = ("<sprite>%s</sprite>"):format(i < length and "<next/>" or "")
      end
      local rm = support.manager(files, { limits = { depth = depth } })
      rm:register_tag("next", function(node, _, ctx)
        ctx:get("sprite", (node.file:match("%d+") + 1) .. ".xml")
      end)
      return rm:sprite("1.xml")
    end)
  end)
end)
