-- What a loader does with data in memory, with listings and with links.
local support = require("spec.support")

local RED = support.png(3, 2, { 255, 0, 0, 255 })

local function register(rm, type_name, load, extension)
  return rm:register(type_name, { extensions = extension and { extension }, load = load })
end

for _, threads in ipairs { 0, 2 } do
  describe("ctx:decode, with threads = " .. threads .. " #threads", function()
    local rm, world

    before_each(function()
      rm, world = support.manager({ ["a.box"] = "BOX" .. RED }, { threads = threads })
    end)

    local function decode(...)
      local arguments = { ... }
      local undo = register(rm, "decoded", function(ctx)
        return { ctx:decode(arguments[1], arguments[2], arguments[3]) }
      end)
      local handle, message = rm:get("decoded", "a.box")
      local results = handle and handle.value or { nil, message }
      if handle then
        handle:release("now")
      end
      undo()
      return results[1], results[2], results[3]
    end

    it("parses JSON and XML, small and large", function()
      assert.same({ a = { 1, "b" } }, (decode("json", '\239\187\191{ "a": [1, "b"] }')))
      assert.is_false((decode("json", "false")))
      assert.equal(20001, #decode("json", "[" .. ("1,"):rep(20000) .. "1]"))
      local node = decode("xml", "<a x='1'>" .. ("\n<b/>"):rep(5000) .. "</a>")
      assert.same({ "1", 5000, "a.box", 3 }, { node.attr.x, #node, node.file, node[2].line })
    end)

    it("returns a failure, which does not fail the load", function()
      for _, format in ipairs { "json", "xml", "image" } do
        for _, data in ipairs { "", "{ junk", ("<"):rep(20000) } do
          local value, message, code = decode(format, data)
          assert.same({ nil, "invalid" }, { value, code })
          assert.matches("^a%.box[^\n]*$", message)
        end
      end
      assert.equal("limit", select(3, decode("json", ("["):rep(5000))))
      rm = support.manager({}, { threads = threads, limits = { image_pixels = 5 } })
      assert.equal("limit", select(3, decode("image", RED)))
      assert.matches("takes no most bytes", (select(2, decode("json", "1", 5))))
      assert.matches("image, json or xml, not 'png'", (select(2, decode("png", RED))))
    end)

    it("gives an image that lives, reloads and goes with the value", function()
      register(rm, "model", function(ctx, name)
        return { skin = assert(ctx:decode("image", ctx:read(name):sub(4))) }
      end)
      local model = rm:get("model", "a.box")
      assert.same({ 3, 2 }, { model.value.skin:size() })
      assert.same({ model.value.skin }, model:dependencies())

      support.collect()
      register(rm, "image", error) -- takes every name, so all images are reloaded
      rm:update()
      assert.same({ 255, 0, 0, 255 }, { model.value.skin:pixel(2, 1) })

      world:write("a.box", "BOX" .. support.png(1, 1, { 0, 0, 255, 255 }))
      assert(model:reload())
      assert.same({ 0, 0, 255, 255 }, { model.value.skin:pixel(0, 0) })
      local skin = model.value.skin
      model:release()
      rm:collect()
      support.collect()
      assert.same({ 0, {} }, { rm:stats().bytes, world.log })
      assert.matches("freed with the resource that made it", (select(2, skin:load())))
    end)

    it("gives one that an image's loader can return, to be dyed and cut", function()
      register(rm, "image", function(ctx, name)
        return ctx:decode("image", ctx:read(name):sub(4))
      end, "box")
      local image = assert(rm:image("a.box|R:#00ff00"))
      assert.same({ 0, 255, 0, 255 }, { image:pixel(0, 0) })
      assert.equal(1, #rm:resources())
      assert.equal(6, #rm:imageset("a.box", 1, 1))
    end)
  end)
end

describe("two image loaders in Lua", function()
  local rm, world

  before_each(function()
    rm, world = support.manager { ["a.grey"] = "\1\2", ["a.png"] = RED }
    register(rm, "image", function(ctx, name)
      local row = ctx:read(name)
      return ctx:image(#row, 1, (row:gsub(".", "%0%0%0\255")))
    end, "grey")
  end)

  local function mirror(ctx)
    local image, row = ctx:next(), {}
    for x = image:size() - 1, 0, -1 do
      row[#row + 1] = image:pixels(x, 0, 1, 1)
    end
    return ctx:image(#row, 1, table.concat(row))
  end

  it("chain through ctx:next, which gives an image from either kind of loader", function()
    register(rm, "image", mirror)
    local image = assert(rm:image("a.grey"))
    assert.same({ "\2\2\2\255\1\1\1\255", 1 }, { image:pixels(), #rm:resources() })
    assert.same({ 3, 1 }, { rm:image("a.png"):size() })

    local undo = register(rm, "image", mirror)
    rm:update()
    assert.equal(1, (image:pixel(0, 0)))
    undo()
    world:write("a.grey", "\3\4\255")
    assert(image:reload())
    assert.equal(255, (image:pixel(0, 0)))
    assert.same({ 255, 0, 0, 255 }, { rm:image("a.grey|W:#ff0000"):pixel(0, 0) })
    assert.same({}, world.log)
  end)

  it("can pass the image on as it is", function()
    register(rm, "image", function(ctx)
      return ctx:next()
    end)
    assert.same({ 2, 1 }, { rm:image("a.grey"):size() })
    assert.equal(2, #rm:get("imageset", "a.grey", { width = 1, height = 1, trim = true }))
    assert.equal("not_found", select(3, rm:image("b.grey")))
  end)
end)

describe("ctx:list", function()
  it("reloads the resource when a matching file comes or goes", function()
    local rm, world = support.manager({ ["maps/a.txt"] = "" }, { watch = true })
    register(rm, "index", function(ctx, _, params)
      return table.concat(ctx:list(params.glob), " ")
    end)
    local index = rm:get("index", "any", { glob = "maps/**/*.txt" })
    local function becomes(text)
      local deadline = os.time() + 30
      while index.value ~= text and os.time() < deadline do
        world:advance(1)
        rm:update()
      end
      assert.equal(text, index.value)
    end
    becomes("maps/a.txt")
    world:write("maps/new/b.txt", "")
    becomes("maps/a.txt maps/new/b.txt")
    local mod = support.folder { ["maps/c.txt"] = "" }
    assert(rm:mount(mod.path))
    becomes("maps/a.txt maps/c.txt maps/new/b.txt")
    assert(os.remove(world:file("maps/a.txt")))
    becomes("maps/c.txt maps/new/b.txt")
    assert.equal("denied", select(3, rm:get("index", "any", { glob = "../*" })))
  end)
end)

describe("ctx:link", function()
  local rm, world, loads

  before_each(function()
    rm, world = support.manager { ["a.room"] = "b.room", ["b.room"] = "a.room", ["c.room"] = "no" }
    loads = {}
    register(rm, "room", function(ctx, name, params)
      loads[#loads + 1] = name
      local door = ctx:link(ctx:text(name), params)
      return { name = name, door = door, peek = params.peek and door.value }
    end, "room")
  end)

  it("loads only when it is used, so that rooms can form a ring", function()
    local a = assert(rm:get("a.room"))
    local door = a.value.door
    assert.same({ "room:b.room", "unloaded", {} }, { door.id, door.state, a:dependencies() })
    assert.same({ "a.room" }, loads)
    assert.is_true(door.value.door == a and door.value.door.value == a.value)
    assert.same({ "a.room", "b.room" }, loads)
  end)

  it("keeps nothing alive, and loads again after its target is freed", function()
    local a = rm:get("a.room")
    local door = a.value.door
    assert.equal("b.room", door.value.name)
    rm:update()
    rm:update()
    rm:collect()
    assert.same({ "unloaded", "b.room" }, { door.state, door.value.name })
    a:release()
    rm:update()
    rm:update()
    rm:collect()
    assert.same({}, rm:resources())
  end)

  it("can be held, and loaded in the background", function()
    local a = rm:get("a.room")
    local b = a.value.door:retain():request()
    assert(rm:wait())
    assert.same({ "loaded", 1 }, { b.state, b.refcount })
  end)

  it("shows its target's reloads, and is not reloaded with it", function()
    local a = rm:get("a.room")
    local b, version = a.value.door:retain():load(), a.version
    world:write("b.room", "b.room")
    assert(b:reload())
    assert.is_true(a.value.door.value.door == b and a.version == version)
  end)

  it("fails when it is used if the file is missing, and at once for a bad name", function()
    world:write("a.room", "missing.room")
    assert.equal("not_found", select(3, rm:get("a.room").value.door:load()))
    assert.equal("not_found", select(3, rm:get("c.room")))
  end)

  it("becomes a dependency if the loader itself uses it", function()
    assert.equal("cycle", select(3, rm:get("a.room", { peek = true })))
  end)
end)
