-- Images that are kept as indices and a palette.
local helpers = require("spec.types.image_support")
local support = require("spec.support")

local WIDTH, HEIGHT = 157, 131
local COUNT = WIDTH * HEIGHT

--- So many colours, with runs of odd lengths. Some are greys, and some lie under alpha 0.
local function painter(colors)
  return function(x, y)
    local color = (y % 3 == 0 and math.floor(x / 19) or x + WIDTH * y) % colors
    local low, high = color % 256, math.floor(color / 256)
    return low, high == 0 and low or high, high == 0 and low or 7, color % 5 == 1 and 0 or 255
  end
end

local files = {}
local function file(colors)
  files[colors] = files[colors] or support.png(WIDTH, HEIGHT, painter(colors))
  return files[colors]
end

local function dyed(red)
  return ("a.png|W:#%02x0000"):format(red)
end

--- What that dye makes of a painter's pixels.
local function reddened(paint, red)
  return function(x, y)
    local r, g, b, a = paint(x, y)
    if a > 0 and r == g and g == b then
      return math.floor(r * red / 255), 0, 0, a
    end
    return r, g, b, a
  end
end

local function sum_of_rows(rm)
  local bytes = 0
  for _, row in ipairs(rm:resources()) do
    bytes = bytes + row.bytes
  end
  return bytes
end

describe("an image", function()
  for colors, bytes in pairs { [1] = 1, [256] = 1, [257] = 2, [1300] = 2, [COUNT] = 4 } do
    it(("of %d colours takes %d bytes a pixel, and is exact"):format(colors, bytes), function()
      local rm, world = support.manager { ["a.png"] = file(colors) }
      local paint = painter(colors)
      local image, wanted = assert(rm:image("a.png")), helpers.rgba(WIDTH, HEIGHT, paint)
      assert.near(bytes, image.bytes / COUNT, bytes < 4 and 0.6 or 0)
      assert.is_true(wanted == image:pixels())
      assert.same({ paint(156, 130) }, { image:pixel(156, 130) })
      assert.equal("", image:pixels(3, 4, 0, 5))
      local part = helpers.rgba(41, 7, function(x, y)
        return paint(x + 9, y + 2)
      end)
      assert.equal(part, image:pixels(9, 2, 41, 7))

      local blank = rm:get("image", "blank", { width = 41, height = 7 })
      blank:paste(image, -9, -2)
      assert.equal(part, blank:pixels())
      assert(image:save(world:file("saved.png")))
      assert.is_true(wanted == rm:image("saved.png"):pixels())
      assert.is_true(
        helpers.rgba(WIDTH, HEIGHT, reddened(paint, 99)) == rm:image(dyed(99)):pixels()
      )
    end)
  end

  it("is exact though its colours come only at the end", function()
    local function paint(x, y)
      return painter(y < 100 and 300 or COUNT)(x, y)
    end
    local image = support.manager({ ["a.png"] = support.png(WIDTH, HEIGHT, paint) }):image("a.png")
    assert.equal(COUNT * 4, image.bytes)
    assert.is_true(helpers.rgba(WIDTH, HEIGHT, paint) == image:pixels())
  end)

  it("is compact whether a script made it or it was interlaced", function()
    local pixels = helpers.rgba(WIDTH, HEIGHT, painter(9))
    local rm = support.manager {
      ["a.png"] = support.png(WIDTH, HEIGHT, painter(9), { interlace = true }),
      ["b.raw"] = pixels,
    }
    rm:register("image", {
      extensions = { "raw" },
      load = function(ctx, name)
        return ctx:image(WIDTH, HEIGHT, ctx:read(name))
      end,
    })
    for _, name in ipairs { "a.png", "b.raw" } do
      assert.near(1, rm:image(name).bytes / COUNT, 0.01)
      assert.is_true(pixels == rm:image(name):pixels())
    end
  end)
end)

describe("the dyes of a compact image", function()
  local rm, world

  before_each(function()
    rm, world = support.manager { ["a.png"] = file(200) }
  end)

  it("count their indices once, until the last of them goes", function()
    local images = { rm:image("a.png") }
    for red = 1, 5 do
      world:advance(10)
      rm:update()
      images[red + 1] = rm:image(dyed(red))
    end
    for left = #images, 1, -1 do
      assert.equal(COUNT + (left + 1) * 200 * 4, rm:stats().bytes)
      assert.equal(rm:stats().bytes, sum_of_rows(rm))
      table.remove(images, left % 2 == 0 and 1 or left):release("now")
    end
    assert.equal(0, rm:stats().bytes)
  end)

  it("are collected with the bytes that they held", function()
    for red = 1, 5 do
      rm:image(dyed(red)):release()
    end
    local bytes = rm:stats().bytes
    assert.same({ 5, bytes }, { rm:collect() })
  end)

  it("read the file once while one of them lives, and no longer #faults", function()
    local first = rm:image(dyed(1))
    local was_read, _, second = support.faults.call("read", 1, rm.image, rm, dyed(2))
    assert.is_false(was_read)
    first:release("now")
    second:release("now")
    assert.is_true((support.faults.call("read", 1, rm.image, rm, dyed(3))))
  end)

  it("turn to RGBA one by one, for a pointer that then stays", function()
    local images = { rm:image(dyed(1)), rm:image(dyed(2)), rm:image(dyed(3)) }
    for _, index in ipairs { 1, 3, 2 } do
      local image = images[index]
      local pixels, version = image:pixels(), image.version
      local address, pitch = image:pointer()
      assert.same({ WIDTH * 4, COUNT * 4, version }, { pitch, image.bytes, image.version })
      assert.is_true(pixels == image:pixels() and address == image:pointer())
      assert.equal(rm:stats().bytes, sum_of_rows(rm))
    end
    assert.equal(3 * COUNT * 4, rm:stats().bytes)
  end)

  it("share again after a reload", function()
    rm:configure { watch = true }
    local plain, red = rm:image("a.png"), rm:image(dyed(9))
    world:write("a.png", file(100))
    rm:update()
    assert.is_true(helpers.rgba(WIDTH, HEIGHT, painter(100)) == plain:pixels())
    assert.is_true(helpers.rgba(WIDTH, HEIGHT, reddened(painter(100), 9)) == red:pixels())
    assert.equal(COUNT + 3 * 100 * 4, rm:stats().bytes)
  end)

  it("read the file for a reload, though it seems unchanged #faults", function()
    local image = rm:image("a.png")
    assert.is_true((support.faults.call("read", 1, image.reload, image)))
  end)

  it("come and go on workers #threads", function()
    rm = support.manager({ ["a.png"] = file(300) }, { threads = 3 })
    local held = {}
    for round = 1, 200 do
      local old = held[round % 3]
      held[round % 3] = rm:request("image", dyed(round))
      rm:update()
      if old then
        assert(round % 2 == 0 or old:wait())
        old:release("now")
      end
    end
    assert(rm:wait())
    assert.equal(COUNT * 2 + 4 * 300 * 4, rm:stats().bytes)
  end)

  it("are right or a limit when memory runs out #faults", function()
    local grid = { width = 80, height = 40, trim = true }
    world:write("a.png", file(300))
    local function look(handle, _, code)
      assert(handle or code == "limit", code)
      return handle
        and support.image_crc(handle.type == "image" and handle or handle:frame(1).image)
    end
    local function get_all(manager)
      return {
        look(manager:image(dyed(1))),
        look(manager:image(dyed(2))),
        look(manager:get("imageset", dyed(1), grid)),
      }
    end
    local wanted = get_all(rm)
    local count = support.faults.each("allocation", function(attempt)
      local manager = support.manager({}, { world.path })
      local ok, got = attempt(get_all, manager)
      assert(ok or got:find("not enough memory"), got)
      for i = 1, ok and #wanted or 0 do
        assert.equal(wanted[i], got[i] or wanted[i])
      end
      manager:close()
    end)
    assert.is_true(count > 30)
  end)
end)
