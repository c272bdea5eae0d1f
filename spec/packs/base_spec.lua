local rig = require("spec.packs.rig")
local support = require("spec.support")

describe("mounting a patch pack", function()
  local function pack(text, base, key)
    return (rig.pack({ ["a.txt"] = text }, { base = base, key = key }))
  end

  local function warnings(...)
    local _, world = rig.mount(...)
    local messages = {}
    for i, entry in ipairs(world.log) do
      assert.equal("warning", entry.level)
      messages[i] = entry.message
    end
    return table.concat(messages, "\n")
  end

  for _, key in ipairs { false, rig.KEY } do
    it("warns only over the wrong base" .. (key and ", encrypted" or ""), function()
      local base, other = pack("1.0", nil, key or nil), pack("other", nil, key or nil)
      local patch = pack("1.1", base, key or nil)
      assert.equal("", warnings(base, patch))
      local message = warnings(other, patch)
      assert.matches(patch .. ": this patch is not over its base", message, 1, true)
      assert.matches("another pack than " .. other, message, 1, true)
      assert.equal("1.1", rig.mount(other, patch):read("a.txt"))
    end)
  end

  it("follows a chain, past packs and folders that are no part of it", function()
    local base = pack("1.0")
    local first = pack("1.1", base)
    local second = pack("1.2", first)
    assert.equal("", warnings(base, pack("extra"), first, support.folder({}).path, second))
    assert.equal("", warnings(base, first, first))
    assert.matches(second, warnings(base, second), 1, true)
    assert.matches("no pack is mounted below it", warnings(first, base))
  end)

  it("warns of another patch for the same base in between", function()
    local base = pack("1.0")
    local first = pack("1.1", base)
    local message = warnings(base, first, pack("1.2", base))
    assert.matches("the patch " .. first .. " lies between", message, 1, true)
  end)

  it("looks for the base at its own mount point", function()
    local base = pack("1.0")
    local rm, world = rig.mount(base)
    assert(rm:mount(pack("1.1", base), { at = "elsewhere" }))
    assert.truthy(world:logged("not over its base"))
  end)

  it("finds the base wherever the manifest gives it, and nowhere else", function()
    local files = { base = "", ["resources.json"] = '{ "base": { "name": "base" } }' }
    local base = rig.pack(files)
    local output = support.folder({}):file("patch.pack")
    local sources = { support.folder({ ["a"] = "" }).path, support.folder({ ["A"] = "" }).path }
    assert(require("resman.pack").write { sources = sources, output = output, base = base })
    assert.equal("", warnings(base, output))
    assert.matches("not over its base", warnings(output))
  end)
end)
