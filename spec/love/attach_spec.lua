local game = require("spec.love.game")

local function run(main, files, options)
  files["main.lua"] = [[
    local resman, backend = require("resman"), require("resman.love")
    local rm = resman.new()
  ]] .. main .. " love.event.quit()"
  options = options or {}
  options.conf = game.HEADLESS
  return (game.run(files, options))
end

describe("attach, with a root that only a pack has,", function()
  local ATTACH = 'backend.attach(rm, { root = "assets" }) '
  local SHOW = 'print(rm.assets.greeting, rm:read("@hello"))'

  local function pack(prefix)
    return game.pack {
      [prefix .. "greeting.txt"] = "packed",
      [prefix .. "resources.json"] = '{ "hello": { "name": "greeting.txt" } }',
    }
  end

  for kind, prefix in pairs { ["that folder"] = "assets/", ["that folder's files"] = "" } do
    game.it("takes an earlier pack of " .. kind, function()
      local beside = { ["game.pack"] = pack(prefix) }
      local main = 'assert(rm:mount("game.pack")) ' .. ATTACH .. SHOW
      assert.equal("packed\tpacked\n", run(main, {}, { beside = beside }))
    end)

    game.it("takes a later pack of " .. kind .. " from inside the game", function()
      local main = ATTACH .. 'assert(rm:mount("data/game.pack", { nested = true })) ' .. SHOW
      for _, form in ipairs(game.FORMS) do
        local files = { ["data/game.pack"] = pack(prefix) }
        assert.equal("packed\tpacked\n", run(main, files, { form = form }))
      end
    end)
  end

  game.it("raises if there is no pack that could have it", function()
    local output = run('print(pcall(backend.attach, rm, { root = "asets" }))', {})
    assert.matches("^false\tmain.lua:3: cannot mount .*: it has no folder 'asets'", output)
  end)
end)

describe("attach", function()
  game.it("follows the save folder when the game moves it", function()
    local main = [[
      backend.attach(rm)
      love.filesystem.write("old.txt", "old")
      love.filesystem.setIdentity("other")
      love.filesystem.write("new.txt", "new")
      print(rm:exists("old.txt"), rm:read("new.txt"))
    ]]
    assert.equal("false\tnew\n", run(main, {}))
  end)
end)
