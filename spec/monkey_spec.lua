local shell = require("spec.support.shell")
local support = require("spec.support")

describe("random calls to the whole interface", function()
  it("never crash or hang, and blame only their caller", function()
    local rounds = support.is_slow and 8 or 24
    local output = shell.check { shell.lua, "spec/monkey/main.lua", 1, rounds, cwd = shell.root }
    assert.is_true(tonumber(output:match("(%d+) calls succeeded")) > 50 * rounds, output)
  end)
end)
