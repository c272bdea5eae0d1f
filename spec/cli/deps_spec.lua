local command = require("spec.support.command")
local support = require("spec.support")

describe("resman deps", function()
  local folder
  setup(function()
    folder = support.folder {
      ["types.lua"] = command.ITEM_TYPE,
      ["a.png"] = support.png(4, 4, { 255, 0, 0, 255 }),
      ["a.xml"] = command.sprite("a.png"),
      ["b.xml"] = '<sprite><include file="a.xml"/></sprite>',
      ["lost.xml"] = command.sprite("lost.png"),
      ["resources.json"] = '{ "pet": { "name": "b.xml|#102030" } }',
    }
  end)

  local function deps(...)
    return command.run(folder, "deps", ".", ...)
  end

  it("shows what a name or an id needs", function()
    assert.same({ "@pet\n  b.xml\n    a.png\n    a.xml\n", 0 }, { deps("@pet") })
    assert.same({ "a.xml\n  a.png\n", 0 }, { deps("./a.xml|#102030") })
    assert.same({ "types.lua\n", 0 }, { deps("types.lua") })
  end)

  it("shows what needs a file, and each branch once", function()
    local tree = "a.png\n  a.xml\n    b.xml\n      @pet\n  b.xml (see above)\n"
    assert.same({ tree, 0 }, { deps("a.png", "--reverse") })
  end)

  it("shows missing files both ways", function()
    local output, status = deps("lost.xml")
    assert.matches("^lost.xml\n  lost.png %(missing%)\nresman: lost.xml:2: ", output)
    assert.equal(1, status)
    assert.same({ "lost.png (missing)\n  lost.xml\n", 0 }, { deps("lost.png", "--reverse") })
  end)

  it("fails for a name that nothing knows", function()
    local failure = { "resman: x.png: file not found in '.'\n", 1 }
    assert.same(failure, { deps("x.png") })
    assert.same(failure, { deps("x.png", "--reverse") })
  end)

  it("prints JSON", function()
    assert.same(
      { name = "a.xml", children = { { name = "a.png", children = {} } } },
      (command.json(folder, "deps", ".", "a.xml"))
    )
  end)

  it("prints DOT, with arrows to what is needed and names as text", function()
    folder:write('"&\27.item', '{ "icon": "a.png" }')
    local output = deps("a.png", "--reverse", "--dot", "--require", "types.lua")
    assert.matches('^digraph deps {\n.*  "b.xml" %-> "a.xml";\n.*}\n$', output)
    assert.matches([[  "\"&amp;\\x1b.item" -> "a.png";]], output, 1, true)
  end)
end)
