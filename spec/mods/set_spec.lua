local rig = require("spec.mods.rig")
local support = require("spec.support")

local ids = rig.ids

describe("set_mods", function()
  local rm, world, reloaded

  before_each(function()
    rm, world = rig.game({ ["b.txt"] = "game", ["c.txt"] = "game", ["a.json"] = '{ "n": "" }' })
    reloaded = {}
    rm:on("reloaded", function(id)
      reloaded[#reloaded + 1] = id
    end)
  end)

  ---The ids that reload in the next update, sorted.
  local function reloads()
    reloaded = {}
    rm:update()
    table.sort(reloaded)
    return table.concat(reloaded, " ")
  end

  local function causes(failures)
    local by_id = {}
    for _, failure in ipairs(failures) do
      by_id[failure.id] = failure.code .. ": " .. failure.message:match("%): (.*)")
    end
    return by_id
  end

  it("makes exactly the list active, in its order, and takes entries of find_mods", function()
    world.make("a", {}, nil, { ["b.txt"] = "a" })
    world.make("b", {}, nil, { ["b.txt"] = "b" })
    local other = assert(world.mod(""))
    local found = rm:find_mods(world.mods.path)
    local loaded, failures = rm:set_mods({ found[2], found[1].source, found[2].source .. "/" })
    assert.same({ { "b", "a" }, {}, "a" }, { ids(loaded), failures, rm:read("b.txt") })
    assert.same(loaded, rm:mods())
    rig.raises("is unloaded", other.list, other, "*")
    assert.same({ {}, {} }, { rm:set_mods({}) })
    assert.same({ {}, "game" }, { rm:mods(), rm:read("b.txt") })
  end)

  it("gives what a fresh manager does, whatever was active before", function()
    local names, random = { "a", "b", "c", "d", "e" }, require("bench.measure").random(1)
    local relations = { b = { optional = { "d" } }, c = { requires = { "a" } } }
    relations.e = { conflicts = { "b" } }
    for _, id in ipairs(names) do
      local script = [[
        local seen = table.concat(mod:list("own/*")) .. tostring(mod.id == "b" and mod:import("d"))
        mod:patch("a.json", function(data) data.n = data.n .. mod.id .. seen end)
        mod:patch("*.txt", function(text) return text .. mod.id end, { as = "text" })
        mod:register("json", { load = function(ctx)
          local data = ctx:next() data.n = data.n .. "/" .. mod.id return data end })
        mod:register(mod.id, { extensions = { "thing" }, load = function() return mod.id end })
        mod:register_tag("x", function(_, b) b.meta.x = mod.id end)
        return mod.id]]
      world.make(
        id,
        relations[id] or {},
        id == "a" and script or script:gsub("mod:list%b()", "{}"),
        {
          ["b.txt"] = id,
          ["own/" .. id] = "",
          ["resources.json"] = ('{ "pick": { "name": "own/%s" } }'):format(id),
        }
      )
    end
    world:write("b.xml", (rig.SPRITE:gsub("</sprite>", "<x/>%0")))
    local function hold(manager)
      manager:register("holder", {
        load = function(ctx)
          local thing = ctx:try("a.thing")
          return (thing and thing.value or "") .. (manager:which("@pick") or "")
        end,
      })
      local held = { manager:get("a.json"), manager:get("b.txt"), manager:get("holder", "x") }
      local sprite = manager:sprite("b.xml")
      return function()
        manager:update()
        return { ids(manager:mods()), held[1].value.n, held[2].value, held[3].value, sprite.meta.x }
      end
    end
    local look = hold(rm)
    for _ = 1, 60 do
      local list = {}
      for _, id in ipairs(names) do
        if random(4) > 1 then
          table.insert(list, random(#list + 1), world.mods:file(id))
        end
      end
      local fresh = require("resman").new({ world.path, threads = 0, log = function() end })
      local _, expected_failures = fresh:set_mods(list)
      assert.same(expected_failures, (select(2, rm:set_mods(list))))
      assert.same(hold(fresh)(), look())
      fresh:close()
    end
  end)

  it("reloads once, and only what changes", function()
    local counts = "out[mod.id] = (out[mod.id] or 0) + 1 "
    local patch = "mod:patch('a.json', function(d) d.n = d.n .. mod.id end) "
    local ids_file = '{ "pick": { "name": "b.txt" } }'
    world.make(
      "low",
      {},
      counts,
      { ["b.txt"] = "low", ["c.txt"] = "low", ["resources.json"] = ids_file }
    )
    world.make("mid", {}, counts .. patch, { ["a.png"] = support.png(4, 2, { 0, 0, 9, 255 }) })
    world.make(
      "top",
      {},
      counts
        .. patch
        .. [[
      mod:register("thing", { load = function(ctx) return ctx:read("@pick") end })
      mod:register_tag("imageset", function(_, b) b:imageset("base", "a.png", 2, 2) end)]],
      { ["b.txt"] = "top", ["resources.json"] = ids_file }
    )
    local before = world.set({ "low", "mid", "top" })
    local held = { rm:get("b.txt"), rm:get("c.txt"), rm:get("a.json"), rm:get("thing", "x") }
    held[5] = rm:image("a.png")
    rm:update()

    assert.same(before, (world.set({ "low", "mid", "top" })))
    assert.equal("", reloads())
    world.set({ "mid", "top" })
    assert.equal("text:c.txt", reloads())
    world.set({ "low", "mid", "top" })
    assert.equal("text:c.txt", reloads())
    world.set({ "mid", "low", "top" })
    assert.equal("", reloads())
    local after = world.set({ "low", "top", "mid" })
    assert.equal("json:a.json", reloads())
    assert.same({ "topmid", { low = 2, mid = 1, top = 1 } }, { held[3].value.n, world.out })
    assert.is_true(after[2] == before[3])
  end)

  it("puts the mods above all that the game has added", function()
    world.make(
      "a",
      {},
      "mod:patch('a.json', function(d) d.n = d.n .. 'a' end)",
      { ["b.txt"] = "a" }
    )
    world.set({ "a" })
    assert(rm:mount(support.folder({ ["b.txt"] = "update" }).path))
    rm:patch("a.json", function(data)
      data.n = data.n .. "G"
    end)
    local json, text = rm:get("a.json"), rm:get("b.txt")
    assert.same({ "aG", "update" }, { json.value.n, text.value })
    world.set({ "a" })
    rm:update()
    assert.same({ "Ga", "a" }, { json.value.n, text.value })
  end)

  it("runs a script again once it would see something else", function()
    local script = "out[#out + 1] = mod:require('lib') .. mod:read('note') .. mod.settings.n"
    world.make("a", { settings = { n = 1 } }, script, { ["lib.lua"] = "return 'l'", note = "n" })
    local text = assert(world.set({ "a" }) and rm:get("text", "note"))
    world.set({ "a" }, { settings = { a = { n = 1 }, b = { n = 5 } } })
    world.set({ "a" }, { settings = { a = { n = 2 } } })
    world.mods:write("a/lib.lua", "return 'L'")
    world.set({ "a" }, { settings = { a = { n = 2 } } })
    assert.same({ "", "n" }, { reloads(), text.value })
    world.mods:write("a/note", "N")
    world.set({ "a" }, { settings = { a = { n = 2 } } })
    assert.same({ "ln1", "ln2", "Ln2", "LN2" }, world.out)
    local other = {}
    rm:set_mods({ world.mods:file("a") }, { env = { out = other }, settings = { a = { n = 2 } } })
    assert.same({ "LN2" }, other)
  end)

  it("takes back what a script has added to the mod that it imported", function()
    world.make("root", {}, "items = {} return function(item) items[#items + 1] = item end")
    world.make(
      "base",
      { requires = { "root" } },
      [[
      out.runs = (out.runs or 0) + 1
      local items, tell_root = {}, mod:import("root")
      mod:patch("a.json", function(data) data.n = table.concat(items, " ") end)
      return { add = function(item) items[#items + 1] = item tell_root(item) end }]]
    )
    local adding = "mod:import('base').add(mod.id .. (mod.settings.n or ''))"
    for id, script in pairs({
      a = adding,
      b = adding,
      bad = adding .. " error()",
      reader = "mod:import('base')",
    }) do
      world.make(id, { requires = { "base" } }, script)
    end
    local json = rm:get("a.json")
    local function items(list, settings)
      local names = {}
      for name in ("root base " .. list):gmatch("%S+") do
        names[#names + 1] = name
      end
      world.set(names, { settings = settings, watch = true })
      rm:update()
      return json.value.n
    end
    assert.same({ "a", "a b", "a b" }, { items("a reader"), items("a b"), items("reader a b") })
    assert.same({ "b", "a b", "b a" }, { items("b"), items("a b"), items("b a") })
    assert.equal("b2 a", items("b a", { b = { n = 2 } }))
    assert.same({ "a", "a", "a" }, { items("bad a"), items("bad a"), items("a") })
    local runs = world.out.runs
    assert.same({ "a", "a", runs }, { items("a reader"), items("a"), world.out.runs })
    world.mods:write("a/mod.lua", "(...):import('base').add('edited')")
    rm:update()
    assert.equal("edited", json.value.n)
  end)

  it("never runs a script twice on the same exports, nor keeps what a broken one added", function()
    local registry = [[
      local items = {}
      mod:patch("a.json", function(data) data[mod.id] = table.concat(items, " ") end)
      return function(item)
        assert(not items[item], item .. " is there already")
        items[#items + 1], items[item] = item, true
      end]]
    local both = { requires = { "hats", "shoes" } }
    world.make("hats", {}, registry)
    world.make("shoes", {}, registry)
    world.make("outfit", both, "mod:import('hats')('cap') mod:import('shoes')('boot')")
    local json = rm:get("a.json")
    local function after(script, action)
      world.make("edited", { requires = { "hats" } }, "local add = mod:import('hats') " .. script)
      if action then
        action({ "hats", "shoes", "edited", "outfit" }, { watch = true })
      end
      rm:update()
      return json.value.hats .. ", " .. json.value.shoes
    end
    assert.equal("fez cap, boot", after("add('fez')", world.set))
    assert.equal("fez top cap, boot", after("add('fez') add('top')"))
    assert.equal("fez bowler cap, boot", after("add('fez') add('bowler')", world.set))
    assert.same({}, world.log)
    assert.equal("fez bowler cap, boot", after("add('half') error('oops')"))
    assert.equal("fez bowler cap, boot", after("add("))
    assert.equal("cap, boot", after("add('half') error('oops')", world.set))
    assert.equal(3, #world.log)
  end)

  it("reloads what was made from a mod's exports when another adds to them", function()
    local users = [[
      mod:register(mod.id, { load = function() return #items end })
      mod:patch("a.json", function(data) data[mod.id] = #items end)]]
    local tag = " mod:register_tag('mark', function() out.marked = #items end)"
    world:write("b.xml", (rig.SPRITE:gsub("</sprite>", "<mark/>%0")))
    world.make("base", {}, "local items = {} " .. users .. tag .. " return items")
    world.make("shop", { requires = { "base" } }, "local items = mod:import('base') " .. users)
    world.make("hat", { requires = { "base" } }, "table.insert(mod:import('base'), 'hat')")
    world.set({ "base", "shop" })
    local base, shop, json = rm:get("base", "x"), rm:get("shop", "x"), rm:get("a.json")
    local sprite = assert(rm:get("b.xml"))
    assert(rm:load_mod(world.mods:file("hat")))
    rm:update()
    assert.same({ 1, 1, 1, 1 }, { base.value, shop.value, json.value.base, json.value.shop })
    assert.same({ 1, "loaded" }, { world.out.marked, sprite.state })
  end)

  it("reloads the files of a mod that the player has updated, though nothing watches", function()
    world.mods:write("z.zip", support.zip({ ["a.json"] = '{ "n": 2 }' }))
    world.make("f", { version = "1" }, nil, { ["b.txt"] = "old" })
    world.set({ "z.zip", "f" })
    local json, text = rm:get("a.json"), rm:get("b.txt")
    local versions = { json.version, text.version }
    world.set({ "f", "z.zip" })
    rm:update()
    assert.same(versions, { json.version, text.version })
    world.mods:write("z.zip", support.zip({ ["a.json"] = '{ "n": 33 }' }))
    world.make("f", { version = "2" }, nil, { ["b.txt"] = "new" })
    world.set({ "z.zip", "f" })
    rm:update()
    assert.same({ 33, "new" }, { json.value.n, text.value })
  end)

  it("names the mod that a requirement is probably meant for", function()
    world.make("deep-frost", {})
    world.make("a", { requires = { "Deep Frost" } })
    local _, failures = world.set({ "deep-frost", "a" })
    assert.matches("not loaded; did you mean 'deep-frost'?", failures[1].message, 1, true)
  end)

  it("takes up a mod that was unmounted, deleted or given other ids", function()
    local source = world.make("a", {}, nil, { ["b.txt"] = "a" })
    world.set({ "a" })
    assert(rm:unmount(source))
    world.set({ "a" })
    world.mods:write("a/resources.json", '{ "pick": { "name": "b.txt" } }')
    world.set({ "a" })
    assert.equal("a", rm:read("@pick"))
    world.mods:remove("a")
    assert.equal("not_found", select(2, world.set({ "a" }))[1].code)
    assert.same({ {}, "game" }, { rm:mods(), rm:read("b.txt") })
  end)

  it("skips what cannot load with those that need it, and names the versions", function()
    world.make("base", { version = "1.1" })
    world.make("picky", { version = "3", requires = { base = ">=1.2 <2" } })
    world.make("leaning", { requires = { picky = "*" } })
    world.make("easy", { requires = { base = "^1.0" } })
    world.make("bare", {})
    world.make("exact", { requires = { bare = "1.0" } })
    world.make("lost", { requires = { nowhere = ">=2" } })
    local loaded, failures =
      world.set({ "leaning", "picky", "easy", "base", "exact", "bare", "lost" })
    assert.same({ "base", "easy", "bare" }, ids(loaded))
    local requires = "not_found: mod.json: it requires the mod "
    assert.same({
      picky = requires .. "base >=1.2 <2, but base is version 1.1",
      leaning = requires .. "picky *, which is not loaded: picky 3 was skipped",
      exact = requires .. "bare 1.0, but bare has no version",
      lost = requires .. "nowhere >=2, which is not loaded",
    }, causes(failures))
    assert.truthy(world:logged(failures[1].message))
    assert.same({ "bare" }, ids((world.set({ "easy", "bare" }))))
  end)

  it("skips the later of two that conflict, whichever of them says so", function()
    world.make("sun", { version = "2.0", conflicts = { snow = "<2", sun = "*" } })
    world.make("snow", { version = "1.5" })
    world.make("snow2", { id = "snow", version = "2.1" })
    world.make("broken", { conflicts = { "sun" } }, "error('boom')")
    local loaded, failures = world.set({ "snow", "sun" })
    assert.same({ "snow" }, ids(loaded))
    local cause = "invalid: mod.json: sun 2.0 conflicts with snow <2, and snow 1.5 is loaded"
    assert.same({ sun = cause }, causes(failures))
    loaded, failures = world.set({ "broken", "sun", "snow" })
    assert.same({ "sun" }, ids(loaded))
    cause = "invalid: sun 2.0 is loaded, which conflicts with snow <2, and this is snow 1.5"
    assert.equal(cause, causes(failures).snow)
    rig.fails("invalid", "conflicts with snow <2", rm:load_mod(world.mods:file("snow")))
    assert.same({ "sun", "snow" }, ids((world.set({ "sun", "snow2" }))))
  end)

  it("loads an optional mod first, unless that closes a ring", function()
    world.make("a", { optional = { "b", "absent", "a" } })
    world.make("b", { optional = { "a" } })
    world.make("c", { optional = { "d" } })
    world.make("d", { requires = { "c" } })
    local loaded, failures = world.set({ "a", "c", "b", "d" })
    assert.same({ { "b", "a", "c", "d" }, {} }, { ids(loaded), failures })
    assert.same({ "c", "d" }, ids((world.set({ "d", "c" }))))
  end)

  it("uses the newer of two versions, as load_mods does", function()
    world.make("m-1.10", { id = "m", version = "1.10" })
    world.make("m-1.9", { id = "m", version = "1.9" })
    for _, list in ipairs({ { "m-1.9", "m-1.10" }, { "m-1.10", "m-1.9" } }) do
      world.set({ "m-1.9" })
      local loaded, failures = world.set(list)
      assert.same({ "1.10", 1, {} }, { loaded[1].version, #loaded, failures })
    end
    rm:set_mods({})
    assert.equal("1.10", rm:load_mods(world.mods.path)[1].version)
    assert.same({ {}, {} }, { rm:load_mods(world.mods.path) })
    for _, entry in ipairs(world.log) do
      assert.equal("warning", entry.level)
      assert.matches("^the mod m 1%.9 %(.*%) is passed over for the newer m 1%.10 ", entry.message)
    end
    assert.equal(4, #world.log)
  end)

  it("guesses a wrapper from the mods before it, and not from those that were active", function()
    world.make("hats", {}, nil, { ["hats/red.txt"] = "" })
    world.mods:write("more/more-1.0/hats/blue.txt", "")
    world.set({ "hats", "more" })
    assert.is_true(rm:exists("hats/blue.txt"))
    world.set({ "more", "hats" })
    assert.is_true(rm:exists("more-1.0/hats/blue.txt"))
  end)

  it("checks its arguments, and is not for scripts", function()
    rig.raises("must be a table", rm.set_mods, rm, "mods")
    rig.raises("item 1 of the list", rm.set_mods, rm, { a = true })
    rig.raises("item 2 of the list", rm.set_mods, rm, { "a", {} })
    rig.raises("did you mean 'watch'", rm.set_mods, rm, {}, { wacth = true })
    rig.raises("the settings of the mod a", rm.set_mods, rm, {}, { settings = { a = 1 } })
    world.make("a", {}, "out.call()")
    for _, method in ipairs({ "set_mods", "load_mod" }) do
      function world.out.call()
        rm[method](rm, method == "set_mods" and {} or "x")
      end
      assert.matches("while mods are being set", select(2, world.set({ "a" }))[1].message)
    end
    world.out.call = function() end
    assert.same({ "a" }, ids((world.set({ "a" }))))
  end)

  it("leaves whole mods or none when memory runs out #faults", function()
    local count = support.faults.each("allocation", function(attempt)
      local manager, place = rig.game()
      place.make("a", {}, "mod:patch('*.json', function(d) d.n = 2 end)", { ["x.txt"] = "a" })
      place.make("b", {}, nil, { ["x.txt"] = "b" })
      place.set({ "b" })
      attempt(place.set, { "a", "b" })
      assert.same({ "a", "b" }, ids((place.set({ "a", "b" }))))
      assert.same({ 2, "b" }, { manager:get("a.json").value.n, manager:read("x.txt") })
      place.set({})
      assert.same({ 1, false }, { manager:get("a.json").value.n, manager:exists("x.txt") })
      manager:close()
    end)
    assert.is_true(count > 10)
  end)
end)
