-- Globs, the context, patches of text and of images, and patches that go wrong.
local rig = require("spec.mods.rig")
local support = require("spec.support")

local TEXT, IMAGE = { as = "text" }, { as = "image" }
local RED, GREEN, BLUE = { 255, 0, 0, 255 }, { 0, 255, 0, 255 }, { 0, 0, 255, 255 }

local function replacing(old, new)
  return function(text)
    return text:gsub(old, new)
  end
end

describe("a patch of a glob", function()
  it("reaches the files that match, now or later, and reloads no other", function()
    local rm, world = rig.game({ ["i/a.json"] = "{}", ["i/deep/B.JSON"] = "{}" })
    local held =
      { rm:get("i/a.json"), rm:get("i/deep/B.JSON"), rm:get("a.json"), rm:sprite("a.xml") }
    local versions = { held[3].version, held[4].version }
    local undo = rm:patch("i/**/*.json", function(data, ctx)
      data.name = ctx.name
    end)
    world:write("i/new.json", "{}")
    held[5] = rm:get("i/new.json")
    assert.same({ "i/a.json", "i/deep/B.JSON" }, { held[1].value.name, held[2].value.name })
    assert.equal("i/new.json", held[5].value.name)
    assert.is_nil(rm:sprite("a.xml", 1).error)
    undo()
    rm:update()
    assert.same({ {}, {}, {} }, { held[1].value, held[2].value, held[5].value })
    assert.same({ versions, {} }, { { held[3].version, held[4].version }, world.log })
  end)
end)

describe("a patch's context", function()
  it("makes what it reads a dependency, of a sprite too", function()
    local rm, world = rig.game({ ["d/b.json"] = "{}", ["d/n.txt"] = "5" }, { watch = true })
    assert(
      world.mod(
        [[
      mod:patch("d/b.json", function(data, ctx) data.n = ctx:text(ctx:resolve("n.txt")) end)
      mod:patch("a.xml", function(root, ctx) root[2].attr.name = ctx:get("d/n.txt").value end)]]
      )
    )
    local json, sprite = rm:get("d/b.json"), rm:sprite("a.xml")
    assert.same({ "5", { "5", "stand" } }, { json.value.n, sprite:actions() })
    assert(world.mod({ ["d/n.txt"] = "6" }))
    rm:update()
    assert.same({ "6", { "6", "stand" } }, { json.value.n, sprite:actions() })
  end)

  it("does not lead the patch back into itself", function()
    local rm = rig.game({ ["rule.json"] = '{ "n": 10 }' })
    rm:patch("a.json", function(data)
      data.n = 2
    end)
    rm:patch("*.json", function(data, ctx)
      data.n = ctx:json(ctx.name).n + ctx:json("rule.json").n
      assert.is_nil(ctx.next)
    end)
    assert.same({ 12, 20 }, { rm:get("a.json").value.n, rm:get("rule.json").value.n })
  end)
end)

describe("a patch of text", function()
  it("reaches every reader of text, before any parsing, but no reader of bytes", function()
    local rm = rig.game({
      ["a.txt"] = "\239\187\191n 1\r\n",
      ["a.lua"] = "return { 1 }",
      ["palette.gpl"] = "GIMP Palette\n1 0 0 Ink\n",
    })
    rm:patch("a.json", function(data)
      data.n = data.n * 10
    end)
    local text, json, lua = rm:get("a.txt"), rm:get("a.json"), rm:get("lua", "a.lua")
    local sprite, dyed = rm:sprite("a.xml"), rm:image("a.png|R:@Ink")
    local function look()
      rm:update()
      return {
        text.value,
        json.value.n,
        lua.value[1],
        sprite:steps("stand")[1].duration,
        (dyed:pixel(0, 0)),
      }
    end
    local undo = rm:patch("*", replacing("([ \n])1([ \n])", "%12%2"), TEXT)
    rm:patch("a.xml", replacing("100", "250"), TEXT)
    assert.same({ "n 2\n", 20, 2, 0.25, 2 }, look())
    assert.same(
      { '{ "n": 1 }', '{ "n": 1 }' },
      { rm:read("a.json"), rm:get("blob", "a.json").value }
    )
    undo()
    assert.same({ "n 1\n", 10, 1, 0.25, 1 }, look())
  end)

  it("must give text", function()
    local rm = rig.game()
    rm:patch("a.json", function() end, TEXT)
    assert.equal(1, rm:get("a.json").value.n)
    rm:patch("a.thing", string.len, TEXT)
    rig.fails("invalid", "must return a string, not a number", rm:get("text", "a.thing"))
    rig.raises('as must be "data", "text" or "image"', rm.patch, rm, "a", print, { as = "txt" })
  end)
end)

describe("a patch of an image", function()
  local function dot(x, color)
    local script =
      "mod:patch('a.png', function(image) image:set_pixel(%d, 0, %s) end, { as = 'image' })"
    return script:format(x, table.concat(color, ", "))
  end

  for _, threads in ipairs({ 0, 2 }) do
    it(
      "lets two mods draw, and takes each one's pixels away" .. (" #threads"):rep(threads / 2),
      function()
        local rm, world = rig.game(nil, { threads = threads, reload = "background" })
        local image = rm:image("a.png")
        local function look()
          assert(rm:wait(20))
          return { { image:pixel(0, 0) }, { image:pixel(1, 0) } }
        end
        local first, second = world.mod(dot(0, GREEN)), world.mod(dot(1, BLUE))
        assert.same({ GREEN, BLUE }, look())
        rig.raises("read-only", image.set_pixel, image, 0, 0, 0, 0, 0)
        first:unload()
        assert.same({ RED, BLUE }, look())
        second:unload()
        assert.same({ RED, RED }, look())
        rm:collect()
        assert.equal(1, #rm:resources())
      end
    )
  end

  it("comes before dyes and trimming, and keeps no canvas", function()
    local rm, world = rig.game({
      ["a.png"] = support.png(4, 2, { 0, 0, 0, 0 }),
      ["badge.png"] = support.png(1, 1, GREEN),
    })
    local sprite = rm:sprite("a.xml")
    local set = rm:get("imageset", "a.png|G:#0000ff", { width = 2, height = 2, trim = true })
    assert.equal(0, set:frame(2).w)
    assert(world.mod([[mod:patch("a.*", function(image, ctx)
      image:paste(ctx:get("badge.png"), 3, 1) end, { as = "image" })]]))
    rm:update()
    local frame = set:frame(2)
    assert.same({ 1, 1, BLUE }, { frame.w, frame.ox, { frame.image:pixel(frame.x, frame.y) } })
    assert.equal(1, sprite:steps("stand")[2].w)
    for _, resource in ipairs(rm:resources()) do
      assert.is_false(resource.type == "image" and resource.id:find("width") ~= nil, resource.id)
    end
  end)

  it("may return another picture, and works behind a script's format", function()
    local rm = rig.game({ ["a.grey"] = "" })
    rm:register("image", {
      extensions = { "grey" },
      load = function(ctx, _, params)
        assert.same({}, params)
        return ctx:image(1, 1, "\255\0\0\255")
      end,
    })
    rm:patch("a.grey", function(image, ctx)
      local wider = ctx:image(3, 1)
      wider:paste(image, 0, 0)
      wider:paste(ctx:image(1, 1, "\0\0\255\255"), 2, 0)
      return wider
    end, IMAGE)
    rm:patch("a.grey", function(image)
      image:set_pixel(1, 0, 0, 255, 0)
    end, IMAGE)
    assert.equal("\255\0\0\255\0\255\0\255\0\0\255\255", rm:image("a.grey"):pixels())
    rm:patch("a.png", tostring, IMAGE)
    rig.fails("invalid", "must return one or nothing, not a string", rm:image("a.png"))
  end)

  it("leaves nothing on a blank image that another patch draws the sheet on", function()
    local rm, world = rig.game()
    local first = world.mod(dot(0, { 0, 255, 0 }))
    rm:patch("a.png", function(image, ctx)
      local taller = ctx:get("image", "taller", { width = 4, height = 4 })
      taller:paste(image, 0, select(2, image:pixel(0, 0)) == 255 and 2 or 0)
      return taller
    end, IMAGE)
    local image = rm:image("a.png")
    assert.same(GREEN, { image:pixel(0, 2) })
    first:unload()
    rm:update()
    assert.same({ 0, 0, 0, 0 }, { image:pixel(0, 2) })
  end)

  it("fails with limit when memory runs out #faults", function()
    local count = support.faults.each("allocation", function(attempt)
      local rm, world = rig.game()
      assert(world.mod(dot(0, GREEN)))
      local ok, image, message, code = attempt(rm.get, rm, "a.png")
      assert(
        ok and (image or code == "limit" or message:find("memory")),
        tostring(message or image)
      )
      assert.same(GREEN, { rm:get("a.png"):pixel(0, 0) })
      rm:close()
    end)
    assert.is_true(count > 10)
  end)
end)

describe("a patch's ctx.name", function()
  it("is the file's own spelling, however the file was asked for", function()
    local rm = rig.game({ ["items/Sword.json"] = "{}" })
    rm:patch("items/*.json", function(item, ctx)
      item.name = ctx.name
    end)
    assert.equal("items/Sword.json", rm:get("Items/sword.json").value.name)
  end)
end)

describe("a patch that matches no file", function()
  for name, nearest in pairs({
    ["items/swrod.json"] = "items/sword.json",
    ["item/sword.json"] = "items/sword.json",
    ["sword.json"] = "items/sword.json",
    ["itmes/*.json"] = "items/sword.json",
    ["items/*.jsn"] = "items/sword.json",
    ["nothing/like/it"] = false,
  }) do
    it("warns, for " .. name, function()
      local rm, world = rig.game({ ["items/sword.json"] = "{}" }, { strict = true })
      assert(world.mod(("\nmod:patch('%s', print)"):format(name)))
      local hint = nearest and ("; did you mean '%s'?"):format(nearest) or ""
      local message = ("[mod m1] mod.lua:2: the patch of %s matches no file%s"):format(name, hint)
      assert.same({ { level = "warning", message = message } }, world.log)
      assert(rm:patch(name, print))
      assert.equal(2, #world.log)
    end)
  end

  it("is not warned of if a later mod brings the file", function()
    local rm, world = rig.game()
    world.make("a", {}, "mod:patch('new.json', print) mod:patch('n*', print)")
    world.make("b", {}, nil, { ["new.json"] = "{}" })
    world.set({ "a", "b" })
    assert.same({}, world.log)
    rm:patch("a.png", print)
    assert.truthy(world:logged('pass { as = "image" }'))
  end)
end)

describe('with bad_patch = "skip", a patch that raises', function()
  it("is left out with all that it has done, and logged", function()
    local rm, world = rig.game(
      { ["a.json"] = '{ "n": "" }' },
      { bad_patch = "skip", limits = rig.LIMITS }
    )
    local script = [[
      local function after(ctx) %s end
      mod:patch("a.json", function(data, ctx) data.n = data.n .. mod.id after(ctx) end)
      mod:patch("a.xml", function(root, ctx)
        root[2].attr.name = root[2].attr.name .. mod.id after(ctx) end)
      mod:patch("a.thing", function(text, ctx)
        after(ctx) return text .. mod.id end, { as = "text" })
      mod:patch("a.png", function(image, ctx)
        image:set_pixel(mod.id:sub(2) - 1, 0, 0, 0, 255) after(ctx) end, { as = "image" })]]
    for _, ending in ipairs({ "", "ctx:get('json', 'missing')", "while true do end", "" }) do
      assert(world.mod(script:format(ending)))
    end
    assert.equal("m1m4", rm:get("a.json").value.n)
    assert.equal("thingm1m4", rm:get("text", "a.thing").value)
    assert.same({ "stand", "standm1m4" }, rm:sprite("a.xml"):actions())
    local blue, red = "\0\0\255\255", "\255\0\0\255"
    assert.equal(blue .. red .. red .. blue, rm:image("a.png"):pixels(0, 0, 4, 1))
    assert.matches(
      "^a.json: in a patch: %[mod m2%] .*\n\tthe patch is left out$",
      world.log[1].message
    )
    assert.truthy(world:logged("a.png: in a patch: [mod m3] mod.lua:1:"))
    rig.raises('"fail" or "skip"', rm.configure, rm, { bad_patch = true })
  end)
end)
