-- What an adopted game gains. adopt_calls_spec.lua has what must stay the same.
local game = require("spec.love.game")
local rig = require("spec.backends.rig")
local support = require("spec.support")

local RED, GREEN, BLUE = { 255, 0, 0, 255 }, { 0, 255, 0, 255 }, { 0, 0, 255, 255 }

local function square(color, side)
  return support.png(side or 80, side or 80, color)
end

--- With 16 bits a channel, which LÖVE decodes itself.
local function deep(color)
  return support.png(
    2,
    2,
    { color[1] * 257, color[2] * 257, color[3] * 257, 65535 },
    { depth = 16 }
  )
end

local SHADER = "vec4 effect(vec4 c, Image t, vec2 u, vec2 p) { return vec4(%s, 1); }"

-- The body of a spec runs as a coroutine, a step in each frame of LÖVE's own love.run.
local PREAMBLE = [[
local log = {}
local function note(_, line) log[#log + 1] = line end
local rm, gfx = require("resman.love").adopt { log = note, %s }
local graphics, filesystem = love.graphics, love.filesystem

local function equal(expected, actual)
  if expected ~= actual then
    error(("expected %%s, got %%s\n%%s"):format(expected, actual, table.concat(log, "\n")), 2)
  end
end

local function name_of(r, g, b)
  return r > 0.5 and "red" or g > 0.5 and "green" or b > 0.5 and "blue" or "black"
end

local function color(thing)
  if thing:typeOf("ImageData") then
    return name_of(thing:getPixel(0, 0))
  end
  local canvas = graphics.newCanvas(2, 2)
  canvas:renderTo(function() graphics.draw(thing) end)
  return color(canvas:newImageData())
end

local function read(path)
  return assert(io.open(path, "rb")):read("*a")
end

local function write(path, bytes)
  local file = assert(io.open(path, "wb"))
  assert(file:write(bytes)) file:close()
end

--- Saves a file from the working directory over one of the game's.
local function edit(name, replacement)
  write(filesystem.getSource() .. "/" .. name, read(replacement))
end

--- Lets frames pass until the manager has nothing left to do.
--- On Windows an edit counts once the file has stayed the same for a moment.
local function settle()
  local quiet, earliest = 0, love.timer.getTime() + (jit.os == "Windows" and 0.3 or 0)
  repeat
    coroutine.yield()
    local stats = rm:stats()
    quiet = stats.loading + stats.reloading > 0 and 0 or quiet + 1
  until quiet >= 3 and love.timer.getTime() >= earliest
end

local body = coroutine.wrap(function() %s
  print("done") love.event.quit() coroutine.yield()
end)
function love.update() body() end
]]

local function play(options, body, files, run_options)
  run_options = run_options or {}
  run_options.beside = run_options.beside or {}
  for name, bytes in pairs {
    ["green.png"] = square(GREEN),
    ["blue.png"] = square(BLUE),
    ["large.png"] = square(BLUE, 90),
    ["junk"] = "junk",
  } do
    run_options.beside[name] = bytes
  end
  files = files or {}
  files["hero.png"] = square(RED)
  files["main.lua"] = PREAMBLE:gsub("\n%-%-%-[^\n]*", ""):gsub("\n", " "):format(options, body)
  local output, home = game.run(files, run_options)
  assert.equal("done\n", output)
  return home
end

describe("an adopted game", function()
  game.it("has objects of its own from each call", function()
    play(
      "",
      [[
      local one, other = graphics.newImage("hero.png"), graphics.newImage("hero.png")
      one:setFilter("nearest")
      one:release()
      equal("linear", other:getFilter())
      equal("red", color(other))
      love.image.newImageData("hero.png"):setPixel(0, 0, 0, 1, 0, 1)
      equal("red", color(love.image.newImageData("hero.png")))
    ]]
    )
  end)

  game.it("shows an edit in the objects that it has, which keep their settings", function()
    play(
      "watch = true",
      [[
      local image = graphics.newImage("hero.png", { mipmaps = true })
      local twin, gone = graphics.newImage("/hero.png"), graphics.newImage("hero.png")
      local pixels, deep = love.image.newImageData("hero.png"), graphics.newImage("deep.png")
      image:setWrap("repeat")
      gone:release()
      for _, name in ipairs { "green", "blue" } do
        edit("hero.png", name .. ".png")
        edit("deep.png", "deep " .. name)
        settle()
        for _, thing in ipairs { image, twin, pixels, deep } do equal(name, color(thing)) end
      end
      equal("repeat", image:getWrap())
      equal(0, #log)
      equal(0, rm:stats().bytes)
    ]],
      { ["deep.png"] = deep(RED) },
      { beside = { ["deep green"] = deep(GREEN), ["deep blue"] = deep(BLUE) } }
    )
  end)

  game.it("shows an edit in a texture that only a batch, a mesh or a shader holds", function()
    play(
      "watch = true",
      [[
      local batch = graphics.newSpriteBatch(graphics.newImage("hero.png"))
      local mesh = graphics.newMesh { { 0, 0 }, { 9, 0 }, { 0, 9 } }
      batch:add()
      mesh:setTexture(graphics.newImage("hero.png"))
      local shader = graphics.newShader("uniform Image skin;"
        .. "vec4 effect(vec4 c, Image t, vec2 u, vec2 p) { return Texel(skin, u); }")
      shader:send("skin", graphics.newImage("hero.png"))
      collectgarbage() collectgarbage()
      edit("hero.png", "green.png")
      settle()
      equal("green", color(batch))
      equal("green", color(mesh))
      graphics.setShader(shader)
      equal("green", color(graphics.newCanvas(2, 2)))
    ]]
    )
  end)

  game.it("shows an edit in an image made from image data, unless it altered that", function()
    play(
      "watch = true",
      [[
      local plain = graphics.newImage(love.image.newImageData("hero.png"))
      local pixels = love.image.newImageData("hero.png")
      pixels:setPixel(1, 1, 0, 0, 0, 0)
      local altered = graphics.newImage(pixels)
      collectgarbage() collectgarbage()
      edit("hero.png", "green.png")
      settle()
      equal("green", color(plain))
      equal("red", color(altered))
      equal(1, #log)
      assert(log[1]:find("altered pixels"), log[1])
      local later = graphics.newImage(pixels)
      edit("hero.png", "blue.png")
      settle()
      equal("blue", color(later))
    ]]
    )
  end)

  game.it("keeps its picture through a bad edit", function()
    play(
      "watch = true",
      [[
      local image = graphics.newImage("hero.png")
      edit("hero.png", "junk")
      settle()
      equal("red", color(image))
      equal(1, #log)
      assert(log[1]:find("^hero.png: Could not decode"), log[1])
      edit("hero.png", "green.png")
      settle()
      equal("green", color(image))
    ]]
    )
  end)

  game.it("logs one line for a file whose objects cannot change", function()
    support.skip.without_audio()
    local files =
      { ["a.wav"] = rig.wav(1), ["a.glsl"] = SHADER:format("1, 0, 0"), ["a.ttf"] = rig.FONT }
    local beside = { wav = rig.wav(2), glsl = SHADER:format("0, 1, 0"), ttf = rig.FONT .. "\0" }
    play(
      "watch = true",
      [[
      local held = {
        graphics.newImage("hero.png"), graphics.newImage("hero.png"), graphics.newShader("a.glsl"),
        love.audio.newSource("a.wav", "stream"), love.sound.newSoundData("a.wav"),
      }
      graphics.setNewFont("a.ttf", 8)
      collectgarbage() collectgarbage()
      for i, name in ipairs { "hero.png", "a.wav", "a.glsl", "a.ttf" } do
        edit(name, i == 1 and "large.png" or name:sub(3))
        settle()
        equal(i, #log)
        equal(name, log[i]:match("^(%S+) has changed, .* the next call gets the new file$"))
      end
      equal("red", color(held[1]))
      equal(90, graphics.newImage("hero.png"):getWidth())
      equal(2, love.audio.newSource("a.wav", "static"):getDuration())
    ]],
      files,
      { beside = beside }
    )
  end)

  game.it("keeps the current font to tell of its edit, and no earlier one", function()
    play(
      "watch = true",
      [[
      local seen = setmetatable({ graphics.setNewFont("a.ttf", 8) }, { __mode = "v" })
      graphics.setFont(graphics.newFont("a.ttf", 9))
      collectgarbage() collectgarbage()
      equal(nil, seen[1])
      edit("a.ttf", "ttf")
      settle()
      equal(1, #log)
      graphics.reset()
      collectgarbage()
      settle()
      equal(0, #rm:resources())
    ]],
      { ["a.ttf"] = rig.FONT },
      { beside = { ttf = rig.FONT .. "\0" } }
    )
  end)

  game.it("may pass one picture after another through a file of its own", function()
    play(
      "watch = true",
      [[
      local images = {}
      for _, name in ipairs { "green", "blue" } do
        filesystem.write("scratch.png", read(name .. ".png"))
        images[name] = graphics.newImage("scratch.png")
        settle()
      end
      filesystem.remove("scratch.png")
      settle()
      for name, image in pairs(images) do equal(name, color(image)) end
      equal(0, #log)
    ]]
    )
  end)

  game.it("refills sound data of the same length", function()
    local loud = rig.wav(1):gsub("\128\128\128\128", "\255\255\255\255")
    play(
      "watch = true",
      [[
      local samples = love.sound.newSoundData("a.wav")
      edit("a.wav", "loud.wav")
      settle()
      equal(1, samples:getSample(100))
    ]],
      { ["a.wav"] = rig.wav(1) },
      { beside = { ["loud.wav"] = loud } }
    )
  end)

  game.it("does not get back what it has saved over its later painting", function()
    play(
      "watch = true",
      [[
      local pixels = love.image.newImageData("hero.png")
      local image = graphics.newImage(pixels)
      pixels:encode("png", "hero.png")
      pixels:setPixel(0, 0, 0, 0, 1, 1)
      image:replacePixels(pixels)
      settle()
      equal("blue", color(image))
      equal("blue", color(pixels))
    ]]
    )
  end)

  for _, form in ipairs(game.FORMS) do
    game.it("follows a mod in and out, as a " .. form, function()
      local beside = { ["mod/hero.png"] = square(GREEN), ["mod/broken.png"] = "junk" }
      play(
        "",
        [[
        local image = graphics.newImage("hero.png")
        local mod = assert(rm:load_mod("mod"))
        equal("green", color(graphics.newImage("hero.png")))
        settle()
        equal("green", color(image))
        mod:unload()
        settle()
        equal("red", color(image))
        equal(0, #log)

        assert(rm:load_mod("mod"))
        equal("blue", color(graphics.newImage("broken.png")))
        assert(log[1]:find("^broken.png from mod is left out"), log[1])
      ]],
        { ["broken.png"] = square(BLUE) },
        { form = form, beside = beside }
      )
    end)
  end

  game.it("takes a mod's loader of images", function()
    local script = [[
      local mod = ...
      mod:register("image", { extensions = { "png" }, load = function(ctx)
        local width, height = ctx:next():size()
        return ctx:image(width, height, ("\0\0\255\255"):rep(width * height))
      end })
    ]]
    play(
      "",
      [[
      local image = graphics.newImage("hero.png")
      assert(rm:load_mod("mod"))
      settle()
      equal("blue", color(image))
      equal("blue", color(graphics.newImage("small.png")))
    ]],
      { ["small.png"] = square(RED, 2) },
      { beside = { ["mod/mod.lua"] = script } }
    )
  end)

  game.it("takes a patch of an image, and loses it again", function()
    play(
      "",
      [[
      local image, small = graphics.newImage("hero.png"), graphics.newImage("small.png")
      local undo = rm:patch("*.png", function(picture, ctx)
        local width, height = picture:size()
        return ctx:image(width, height, ("\0\0\255\255"):rep(width * height))
      end, { as = "image" })
      settle()
      equal("blue blue", color(image) .. " " .. color(small))
      equal("blue", color(graphics.newImage("small.png")))
      undo()
      settle()
      equal("red red", color(image) .. " " .. color(small))
    ]],
      { ["small.png"] = square(RED, 2) }
    )
  end)

  game.it("puts the save folder above mods, and takes no Lua from them", function()
    local mod = support.zip {
      ["slot.txt"] = "mod's",
      ["hero.png"] = square(GREEN),
      ["level.lua"] = "return 'mod'",
      ["Other.LUA"] = "",
      ["extra/new.lua"] = "",
      ["extra/new.txt"] = "new",
      ["extra/._new.txt"] = "",
    }
    play(
      "watch = true",
      [[
      assert(rm:load_mod("mod.zip"))
      local image = graphics.newImage("hero.png")
      equal("mod's", filesystem.read("slot.txt"))
      filesystem.write("slot.txt", "saved")
      equal("saved", filesystem.read("slot.txt"))
      equal("saved", rm:read("slot.txt"))
      filesystem.write("hero.png", read("blue.png"))
      assert(rm:mount("mod.zip"))
      settle()
      equal("blue", color(image))

      equal("return 'game'", filesystem.read("level.lua"))
      equal("return 'game'", filesystem.read("/level.lua/"))
      equal("game", require("level"))
      equal(nil, filesystem.getInfo("other.lua") or filesystem.newFileData("extra/new.lua"))
      equal("new.txt", table.concat(filesystem.getDirectoryItems("extra")))
      equal("conf.lua extra hero.png level.lua main.lua slot.txt",
        table.concat(filesystem.getDirectoryItems(""), " "))

      filesystem.setIdentity("other")
      equal("mod's", filesystem.read("slot.txt"))
      settle()
      equal("green", color(image))
    ]],
      { ["level.lua"] = "return 'game'" },
      { beside = { ["mod.zip"] = mod } }
    )
  end)

  game.it("sees a mod through LÖVE's older questions, and loses no folder to it", function()
    play(
      "",
      [[
      love.setDeprecationOutput(false)
      assert(rm:load_mod("mod"))
      local function answers(path)
        return ("%s %s %s"):format(
          filesystem.exists(path), filesystem.isFile(path), filesystem.isDirectory(path))
      end
      equal("true true false", answers("new/a.txt"))
      equal("true false true", answers("new"))
      equal("false false false", answers("new/a.lua"))
      equal("true false true", answers("art"))
      equal("directory", filesystem.getInfo("art").type)
    ]],
      { ["art/a.txt"] = "" },
      { beside = { ["mod/new/a.txt"] = "", ["mod/new/a.lua"] = "", ["mod/art"] = "a file" } }
    )
  end)

  game.it("reads what love.filesystem.mount has added", function()
    local saved = { ["extra.zip"] = support.zip { ["hero.png"] = square(BLUE) } }
    play(
      "",
      [[
      assert(filesystem.mount("extra.zip", ""))
      equal("blue", color(graphics.newImage("hero.png")))
      assert(filesystem.unmount("extra.zip"))
      equal("red", color(graphics.newImage("hero.png")))
    ]],
      {},
      { saved = saved }
    )
  end)

  game.it("keeps nothing for what it drops, and makes no save folder", function()
    local home = play(
      "watch = true",
      [[
      local seen = setmetatable({}, { __mode = "v" })
      ;(function()
        seen[1], seen[2] = graphics.newImage("hero.png"), love.audio.newSource("a.wav", "static")
      end)()
      equal(0, rm:stats().bytes)
      collectgarbage()
      settle()
      equal(nil, next(seen))
      equal(0, #rm:resources())
    ]],
      { ["a.wav"] = rig.wav(1), ["resources.json"] = "[ 'not resman's' ]" }
    )
    assert.is_nil(require("lfs").attributes(home:file("love/game")))
  end)

  game.it("has preloaded files decoded before their calls, and hands them over", function()
    support.skip.without_audio()
    local files =
      { ["a.wav"] = rig.wav(1), ["music/b.wav"] = rig.wav(1), ["old.png"] = square(RED) }
    play(
      'preload = { "*.png", "**/*.wav", "*.ogg" }',
      [[
      equal("preload: no file matches *.ogg", log[1])
      settle()
      equal(2 * 80 * 80 * 4 + 8000, rm:stats().bytes)
      equal("red", color(graphics.newImage("hero.png")))
      equal(1, love.audio.newSource("a.wav", "static"):getDuration())
      edit("old.png", "green.png")
      equal("green", color(graphics.newImage("old.png")))
      equal(0, rm:stats().bytes)
    ]],
      files
    )
  end)

  game.it("takes root and filter, and a pack that alone has the root", function()
    local pack = game.pack { ["assets/art/slime.png"] = square(GREEN) }
    play(
      '"game.pack", root = "assets", filter = "nearest"',
      [[
      local image = graphics.newImage("assets/art/slime.png")
      equal("green", color(image))
      equal("nearest", image:getFilter())
      equal("green", color(rm.assets.art.slime))
      equal("directory", filesystem.getInfo("assets").type)
      equal("assets", filesystem.getDirectoryItems("")[1])
      equal("red", color(graphics.newImage("hero.png")))
      assert(gfx.draw)
    ]],
      { ["game.pack"] = pack },
      { form = ".love file", beside = { ["game.pack"] = game.pack { ["stray.txt"] = "" } } }
    )
  end)

  game.it("patches a pack's image, and knows the size and the time of its files", function()
    play(
      '"game.pack"',
      [[
      local image = graphics.newImage("slime.png")
      rm:patch("slime.png", function(sheet) sheet:set_pixel(0, 0, 0, 0, 255) end, { as = "image" })
      settle()
      equal("blue", color(image))
      equal("blue", color(graphics.newImage("slime.png")))
      local info = filesystem.getInfo("notes.txt")
      equal(5, info.size)
      equal(1, math.floor((os.time() - info.modtime) / 86400 + 0.5)) -- scratch files are a day old
    ]],
      {},
      {
        beside = {
          ["game.pack"] = game.pack { ["slime.png"] = square(GREEN), ["notes.txt"] = "hello" },
        },
      }
    )
  end)

  game.it("may call LÖVE from a loader or a callback, and after closing the manager", function()
    play(
      "watch = true",
      [[
      rm:register("card", { load = function(_, name) return graphics.newImage(name) end })
      local card, late = assert(rm:get("card", "hero.png")), nil
      rm:request("blob", "hero.png", nil, { on_done = function()
        late = { graphics.newImage("hero.png"), graphics.newImage("hero.png") }
      end })
      settle()
      edit("hero.png", "green.png")
      settle()
      equal("green", color(card.value))
      equal("green", color(late[2]))
      equal(rm, require("resman.love").adopt())
      rm:close()
      coroutine.yield()
      equal("green", color(graphics.newImage("hero.png")))
    ]]
    )
  end)
end)

describe("adopt", function()
  local COUNTING = [[
    local rm = require("resman.love").adopt()
    local update, updates = rm.update, 0
    function rm.update() updates = updates + 1 update(rm) end
  ]]

  for title, loop in pairs {
    ["that draws"] = "love.event.pump() love.event.pump() love.graphics.present()",
    ["that only steps"] = "love.timer.step() love.timer.sleep(0)",
    ["that only pumps"] = "love.event.pump()",
  } do
    game.it("updates once a frame in a love.run " .. title, function()
      local main = COUNTING
        .. ([[
        function love.run()
          for frame = 1, 12 do
            updates = frame == 3 and 0 or updates
            %s
          end
          print(updates)
          return function() return 0 end
        end
      ]]):format(loop)
      local conf = title ~= "that draws" and game.HEADLESS or nil
      assert.equal("10\n", (game.run({ ["main.lua"] = main }, { conf = conf })))
    end)
  end

  game.it("lets a game assign to any of Lua's globals", function()
    local main = [[
      local rm = require("resman.love").adopt { watch = true }
      local print, pcall, collect, graphics = print, pcall, collectgarbage, love.graphics
      local for_love = { _G = _G, love = love, tostring = tostring, xpcall = xpcall }
      for name in pairs(_G) do _G[name] = for_love[name] or 0 end
      local image = graphics.newImage("a.png")
      print(pcall(function() graphics.newImage("conf.lua") end))
      print(rm:load_mod("mod").id, rm:get("lua", "data.lua").value[1], rm.assets.a:getWidth())
      collect()
      graphics.present()
      print(rm:wait(), image:getWidth())
      function love.run() return function() return 0 end end
    ]]
    local files = { ["main.lua"] = main, ["a.png"] = square(RED), ["data.lua"] = "return { 7 }" }
    local beside = { ["mod/a.png"] = square(BLUE), ["mod/mod.lua"] = "assert(type(next({ 1 })))" }
    local output = game.run(files, { beside = beside, conf = "debug = true" })
    assert.matches("^false\tmain.lua:6: Could not decode[^\n]*\nmod\t7\t80\ntrue\t80\n$", output)
  end)

  game.it("may be called in conf.lua, before LÖVE has its modules", function()
    local main = [[
      print(love.graphics.newImage("a.png"):getWidth(), love.filesystem.read("slot"))
      love.event.quit()
    ]]
    local output = game.run({ ["main.lua"] = main }, {
      conf = 'require("resman.love").adopt { "mod", preload = "*.png" }',
      beside = { ["mod/a.png"] = square(RED), ["mod/slot"] = "mod's" },
      saved = { slot = "saved" },
    })
    assert.equal("80\tsaved\t5\n", output)
  end)

  game.it("does without modules, and takes up one that the game loads later", function()
    local main = [[
      require("resman.love").adopt { "mod", preload = "*.png" }
      print(love.image, love.sound)
      print(require("love.image").newImageData("a.png"):getWidth())
      love.event.quit()
    ]]
    local conf = game.HEADLESS
      .. " for _, name in ipairs { 'image', 'sound', 'thread', 'font', "
      .. "'video', 'timer' } do t.modules[name] = false end"
    local options = { conf = conf, beside = { ["mod/a.png"] = square(RED) } }
    assert.equal("nil\tnil\n80\n", (game.run({ ["main.lua"] = main }, options)))
  end)

  game.it("works again after a restart with loads under way", function()
    local files = { ["a.wav"] = rig.wav(20) }
    for i = 1, 20 do
      files[i .. ".png"] = square(RED, 300)
    end
    files["main.lua"] = [[
      local rm = require("resman.love").adopt { watch = true, preload = "*.*" }
      local round = #(love.filesystem.read("rounds") or "") + 1
      love.filesystem.append("rounds", "x")
      print(round, love.graphics.newImage("7.png"):getWidth())
      rm:update()
      love.event.quit(round < 3 and "restart" or 0)
    ]]
    assert.equal("1\t300\n2\t300\n3\t300\n", (game.run(files)))
  end)

  game.it("gives a gfx whose errors from LÖVE are at the caller's line", function()
    local main = [[
      local _, gfx = require("resman.love").adopt()
      local font, image = love.graphics.getFont(), love.graphics.newCanvas()
      image:release()
      print(select(2, pcall(function() gfx.text(font, "\255") end)))
      print(select(2, pcall(function() gfx.text(font, "a", "left") end)))
      print(select(2, pcall(function() gfx.draw(image) end)))
      local canvas = love.graphics.newCanvas()
      print(select(2, pcall(function() gfx.draw(canvas, 0, 0, 0, 1, 1, 0, 0, {}) end)))
      love.graphics.setCanvas(canvas)
      print(select(2, pcall(function() gfx.draw(canvas) end)))
      love.graphics.setCanvas()
      love.event.quit()
    ]]
    local output = game.run { ["main.lua"] = main }
    assert.matches("^main.lua:4: UTF%-8.*\nmain.lua:5: bad arg.*\nmain.lua:6: Cannot use", output)
    assert.matches("\nmain.lua:8: kx must be a number.*\nmain.lua:10: Cannot render", output)
  end)

  game.it("raises at the caller's line, and shows no path of resman's", function()
    local main = [[
      local adopt = require("resman.love").adopt
      print(select(2, pcall(function() adopt { wach = true } end)))
      print(select(2, pcall(function() adopt { preload = 5 } end)))
      print(select(2, pcall(function() adopt { "no.pack" } end)))
      adopt()
      print(select(2, xpcall(function() love.sound.newSoundData("conf.lua") end, debug.traceback)))
      love.event.quit()
    ]]
    local output = game.run({ ["main.lua"] = main }, { conf = game.HEADLESS })
    assert.matches("^main.lua:2: [^\n]*'wach'[^\n]*watch", output)
    assert.matches("\nmain.lua:3: [^\n]*preload must be a string", output)
    assert.matches("\nmain.lua:4: cannot mount no.pack", output)
    assert.matches("\nmain.lua:6: ", output)
    assert.not_matches("resman/", output)
  end)
end)
