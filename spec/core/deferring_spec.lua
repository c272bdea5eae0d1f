local support = require("spec.support")

local function manager(files)
  local rm = support.manager(files)
  rm:register("draft", {
    extensions = { "draft", "sketch" },
    defers = true,
    load = function(ctx, name)
      return assert(ctx:text(name):match("^draft .*"), "no draft")
    end,
  })
  return rm
end

describe("a loader that defers", function()
  it("neither wins a stem nor makes a tie", function()
    local assets = manager({ ["a.txt"] = "text", ["a.draft"] = "draft a" }).assets
    assert.equal("text", assets.a)
    assert.equal("draft a", assets["a.draft"])
  end)

  it("leaves its whole name to a file that has that as its stem", function()
    local assets = manager({ ["a.draft.txt"] = "text", ["a.draft"] = "draft a" }).assets
    assert.equal("text", assets["a.draft"])
  end)

  it("has a stem that no other file has a type for, and ties with its like", function()
    local files = { ["a.draft"] = "draft a", ["a.odd"] = "", ["b.draft"] = "", ["b.sketch"] = "" }
    local assets = manager(files).assets
    assert.equal("draft a", assets.a)
    assert.error_matches(function()
      return assets.b
    end, "could be b.draft or b.sketch")
  end)

  it("is passed over by a glob that does not spell its extension or type", function()
    local rm = manager { ["a.txt"] = "text", ["a.draft"] = "draft a", ["b.sketch"] = "broken" }
    local group = rm:group()
    for _, glob in ipairs { "*", "**", "*.*", "a.*" } do
      assert.equal(1, #group:add(glob))
    end
    assert.equal("draft a", group:add("*.draft")[1].value)
    assert.equal("draft a", group:add("*.d*", { type = "draft" })[1].value)
    assert.is_true(group:wait())
  end)
end)
