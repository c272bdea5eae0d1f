local rig = require("spec.core.rig")

describe("a Lua data file", function()
  local function get(source, options)
    return rig.new({ ["d/a.lua"] = source }, options):get("lua", "d/a.lua")
  end

  it("gives the table that it returns, however the file was saved", function()
    for _, start in ipairs { "", "\239\187\191", "#!/usr/bin/lua\r\n" } do
      local handle = assert(get(start .. "n = 2\r\nreturn { n * 2, name = ('a'):rep(n) } -- end"))
      assert.same({ 4, name = "aa" }, handle.value)
    end
    assert.is_nil(rawget(_G, "n"))
  end)

  it("is run only when its type is named, and reloads like any file", function()
    local rm, game = rig.new({ ["a.lua"] = "return { 1 }" }, { watch = true })
    rig.fails("invalid", "no type claims", rm:get("a.lua"))
    rig.raises("no type", rig.field, rm.assets, "a")
    assert.same({}, rm:group("level"):add("*"))
    local handle = rm:request("lua", "a.lua")
    assert.same({ 1 }, handle.value)
    game:write("a.lua", "return { 2 }")
    game:settle()
    assert.same({ 2 }, handle.value)
  end)

  it("has no globals, and shares none with another", function()
    local rm = rig.new {
      ["a.lua"] = "left = 1; return { _G, os, pairs, require, load, (''):len(), (''). dump }",
      ["b.lua"] = "return { left }",
    }
    assert.same({ [6] = 0 }, rm:get("lua", "a.lua").value)
    assert.same({}, rm:get("lua", "b.lua").value)
  end)

  it("fails with its file, line and cause", function()
    local function fails(code, start, source)
      local handle, message, actual = get(source)
      assert.same({ nil, start, code }, { handle, message:sub(1, #start), actual })
    end
    fails("invalid", "d/a.lua:2: ", "return {\n,")
    fails("invalid", "d/a.lua:2: attempt to", "\nreturn { math.pi }")
    fails("invalid", "d/a.lua: a data file must return a table, not nil", "")
    fails("invalid", "d/a.lua: a data file must return a table, not number", "return 1")
    fails("denied", "d/a.lua: a script must be source text", string.dump(load("return {}")))
    rig.fails("not_found", "b.lua", rig.new({}):get("lua", "b.lua"))
  end)

  it("is held to the limits of a mod, and so are its functions", function()
    local options = { limits = { mod_instructions = 100000, mod_bytes = 1000000 } }
    local endless = { "d/a.lua:1: the file ran", "limits.mod_instructions" }
    rig.fails("limit", endless, get("while true do end", options))
    rig.fails("limit", "limits.mod_bytes", get("return { ('x'):rep(1e8) }", options))
    local data = get("return { function(n) while n do end return 7 end }", options).value
    assert.equal(7, data[1]())
    rig.raises(endless, data[1], true)
  end)

  it("cannot write a file through an image that it is handed", function()
    local rm, game = rig.new { ["a.lua"] = "return { function(image, to) image:save(to) end }" }
    local image = rm:image("blank", { width = 1, height = 1 })
    rig.raises("denied", rm:get("lua", "a.lua").value[1], image, game:file("out.png"))
    assert.is_false(rm:exists("out.png"))
  end)

  it("gives way to a game's own type of that name", function()
    local rm = rig.new { ["a.script"] = "return {}" }
    rm:register("lua", {
      extensions = { "lua" },
      load = function()
        return "the game's"
      end,
    })
    assert.equal("the game's", rm:get("lua", "a.script").value)
  end)
end)
