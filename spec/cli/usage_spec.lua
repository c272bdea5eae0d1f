local command = require("spec.support.command")
local examples = require("spec.support.examples")
local lfs = require("lfs")
local support = require("spec.support")

describe("the resman command", function()
  local folder
  setup(function()
    folder = support.folder {
      ["game/a.txt"] = "one",
      ["value.lua"] = "return 1",
      ["raises.lua"] = "return function() error('no luck') end",
      ["short.key"] = "abc",
    }
  end)

  it("has help and a version", function()
    local output, status = command.run(folder, "--help")
    assert.matches("check.*deps.*index.*sheet.*view.*pack.*keygen", output)
    assert.equal(0, status)
    assert.matches("^Usage: resman deps.* NAME\n", (command.run(folder, "deps", "--help")))
    local version
    for name in lfs.dir(support.shell.root .. "/rockspec") do
      version = version or name:match("^resman%-(.*)%.rockspec")
    end
    assert.matches("resman " .. version .. " (Lua", (command.run(folder, "--version")), 1, true)
  end)

  it("exits with 2 for wrong usage", function()
    for _, words in ipairs {
      {},
      { "chek" },
      { "check" },
      { "check", "game", "--fast" },
      { "deps", "game" },
      { "deps", "game", "a.txt", "--dot", "--json" },
      { "pack", "game" },
    } do
      local output, status = command.run(folder, (table.unpack or unpack)(words))
      assert.matches("resman: ", output)
      assert.equal(2, status, output)
    end
  end)

  it("exits with 1 and one line when it cannot start", function()
    for cause, words in pairs {
      ["nowhere"] = { "nowhere" },
      ["absent.lua"] = { "--require", "absent.lua" },
      ["value.lua must return a function"] = { "--require", "value.lua" },
      ["raises.lua:1: no luck"] = { "--require", "raises.lua" },
      ["absent.key"] = { "--key-file", "absent.key" },
      ["short.key is no key"] = { "--key-file", "short.key" },
    } do
      local output, status = command.run(folder, "check", "game", words[1], words[2] or "game")
      assert.matches("^resman: [^\n]*" .. cause .. "[^\n]*\n$", output)
      assert.equal(1, status)
    end
  end)

  it("says how to get argparse", function()
    local code = 'package.preload.argparse = error; os.exit(require("resman.cli") {}, true)'
    local output, status = support.shell.run { support.shell.lua, "-e", code }
    assert.matches("^resman: .*'luarocks %-%-lua%-version 5.%d install argparse'\n$", output)
    assert.equal(1, status)
  end)

  it("fails if its output is lost", function()
    local script = '"$0" check game >/dev/full'
    local output, status = support.shell.run { "sh", "-c", script, command.path, cwd = folder.path }
    assert.matches("^resman: cannot write the output", output)
    assert.equal(1, status)
  end)

  examples.it_with({ "script" }, "shows progress on a terminal, and wipes it", function()
    local env = { TERM = "xterm", SHELL = "/bin/sh", RESMAN = command.path }
    local output = support.shell.check {
      "script",
      "-qec",
      '"$RESMAN" check game',
      "/dev/null",
      cwd = folder.path,
      env = env,
    }
    assert.matches("\rloading %[#+%] 100%%\27%[K\r\27%[K1 resource checked", output)
  end)
end)
