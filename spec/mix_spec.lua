local shell = require("spec.support.shell")

describe("a random game on real threads and the real clock #threads", function()
  it("comes to equal a fresh load after each round", function()
    local output = shell.check { shell.lua, "spec/mix/main.lua", 1, 4, cwd = shell.root }
    assert.truthy(output:find("4 rounds came to rest", 1, true), output)
  end)
end)
