local command = require("spec.support.command")
local support = require("spec.support")

local PNG = support.png(8, 4, { 255, 0, 0, 255 })
local sprite = command.sprite

local function check(files, ...)
  return command.run(support.folder(files), "check", ".", ...)
end

local function lines(...)
  return table.concat({ ... }, "\n") .. "\n"
end

describe("resman check", function()
  it("passes sound files", function()
    local output, status = check { ["a.xml"] = sprite("a.png|W"), ["a.png"] = PNG, notes = "" }
    assert.same({ "2 resources checked, 0 errors, 0 warnings\n", 0 }, { output, status })
  end)

  it("gives each fault once, with its file and line", function()
    local output, status = check {
      ["a.png"] = PNG,
      ["case.xml"] = sprite("A.png"),
      ["cell.xml"] = sprite("a.png", 2),
      ["dye.xml"] = sprite("a.png|R:#12"),
      ["dye2.xml"] = "<!-- a.png|R:#12 -->\n" .. sprite("a.png|R:#12"),
      ["lost.xml"] = sprite("lost.png"),
      ["user.xml"] = '<sprite><include file="lost.xml"/></sprite>',
    }
    local dye = "warning: a.png|R:#12: the colour '12' is not 6 hex digits"
    assert.equal(
      lines(
        "case.xml:2: warning: A.png: the file is spelled a.png; mind the case and the accents",
        "cell.xml:4: warning: <frame>: index 2 is outside the imageset, which has 2 cells",
        "dye.xml:2: " .. dye,
        "dye2.xml:3: " .. dye,
        "lost.xml:2: error: lost.png: file not found in '.'",
        "7 resources checked, 1 error, 4 warnings"
      ),
      output
    )
    assert.equal(1, status)
  end)

  it("reports sounds and fonts that are junk", function()
    support.skip.without("resman.sdl.native")
    local examples = support.manager({}, { support.shell.root .. "/examples/assets" })
    local sound, font = examples:read("sounds/hit.wav"), examples:read("ui.ttf")
    local files = { ["good.wav"] = sound, ["misnamed.ogg"] = sound, ["good.ttf"] = font }
    assert.same({ "3 resources checked, 0 errors, 0 warnings\n", 0 }, { check(files) })

    files = { ["cut.wav"] = sound:sub(1, 20), ["cut.ttf"] = font:sub(1, 100) }
    for _, extension in ipairs { "ogg", "WAV", "mp3", "flac", "xm", "ttf", "otf" } do
      files["junk." .. extension] = ("this is junk\n"):rep(500)
    end
    local output, status = check(files)
    for name in pairs(files) do
      local kind = name:find("tf$") and "font" or "sound"
      assert.matches(("%s: error: not a %s that can be read"):format(name, kind), output, 1, true)
    end
    assert.equal(1, status)
  end)

  it("reports a BMFont file that is junk, or lacks its page", function()
    local font = 'info size=8\npage id=0 file="%s"\nchar id=97 width=1 height=1\n'
    local output, status = check {
      ["page.png"] = PNG,
      ["good.fnt"] = font:format("page.png"),
      ["lost.fnt"] = font:format("none.png"),
      ["junk.fnt"] = "this is junk",
    }
    assert.matches("junk.fnt: error: not a BMFont file", output, 1, true)
    assert.matches("none.png", output, 1, true)
    assert.matches(", 2 errors", output, 1, true)
    assert.equal(1, status)
  end)

  it("fails for warnings only under --strict", function()
    local files = { ["a.png"] = PNG, ["a.xml"] = sprite("a.png", 2) }
    assert.equal(0, select(2, check(files)))
    local output, status = check(files, "--strict")
    assert.matches("^a.xml:4: error: <frame>", output)
    assert.equal(1, status)
  end)

  it("reports files that cannot be parsed or decoded", function()
    local files = { ["a.png"] = "no", ["b.json"] = "{\n,", ["c.xml"] = "<a>\n\n</b>" }
    local places = {}
    for i, found in ipairs(command.json(support.folder(files), "check", ".").findings) do
      places[i] = { found.file, found.line, found.severity }
    end
    assert.same(
      { { "a.png", nil, "error" }, { "b.json", 2, "error" }, { "c.xml", 3, "error" } },
      places
    )
  end)

  local MOVES = [[<sprite><action name="walk" imageset="base"><animation>
    <frame index="1"/><jump action="stand"/></animation></action></sprite>]]

  it("judges an included file as part of its includer", function()
    local including = sprite("%s"):gsub("</sprite>", '<include file="moves.xml"/>%0')
    local output = check {
      ["moves.xml"] = MOVES,
      ["resources.json"] = '{ "moves": { "name": "moves.xml" } }',
      ["big.png"] = PNG,
      ["big.xml"] = including:format("big.png"),
      ["small.png"] = support.png(4, 4, { 0, 0, 0, 255 }),
      ["small.xml"] = including:format("small.png"),
    }
    assert.equal(
      lines(
        "moves.xml:2: warning: <frame>: index 1 is outside the imageset, which has 1 cells"
          .. " (as part of small.xml)",
        "7 resources checked, 0 errors, 1 warning"
      ),
      output
    )
    assert.matches("^moves.xml:1: warning: .*unknown imageset", (check { ["moves.xml"] = MOVES }))
  end)

  it("finds the frames that only a variant pushes outside, in included files too", function()
    local function with_variants(count, text)
      return (text:gsub("<sprite", ('%%0 variants="%d" variant_offset="1"'):format(count), 1))
    end
    local three = '<frame index="0"/>\n<frame index="1"/>\n<frame index="2"/>'
    local output = check {
      ["a.png"] = PNG,
      ["fits.xml"] = with_variants(2, sprite("a.png")),
      ["many.xml"] = with_variants(3, sprite("a.png"):gsub("<frame.-/>", three)),
      ["moves.xml"] = with_variants(2, MOVES),
      ["user.xml"] = sprite("a.png"):gsub("</sprite>", '<include file="moves.xml"/>%0'),
    }
    local last = "warning: <sprite>: its last variant, %d, has frames outside the imageset, on "
    assert.equal(
      lines(
        "many.xml:1: " .. last:format(2) .. "lines 4, 5",
        "many.xml:6: warning: <frame>: index 2 is outside the imageset, which has 2 cells",
        "moves.xml:1: " .. last:format(1) .. "line 2 (as part of user.xml)",
        "5 resources checked, 0 errors, 3 warnings"
      ),
      output
    )
  end)

  it("follows a game's own types, through those of a back end", function()
    local output = check({
      ["types.lua"] = command.ITEM_TYPE,
      ["items/a.png"] = PNG,
      ["hit.ogg"] = "",
      ["items/good.item"] = '{ "icon": "a.png", "sound": "hit.ogg" }',
      ["items/mute.item"] = '{ "icon": "a.png",\n\n"sound": "miss.ogg" }',
      ["items/plain.item"] = '{ "name": "grab.png",\n"icon": "b.png" }',
    }, "--require", "types.lua")
    assert.equal(
      lines(
        "items/mute.item:3: error: miss.ogg: file not found in '.'",
        "items/plain.item:2: error: items/b.png: file not found in '.'",
        "5 resources checked, 2 errors, 0 warnings"
      ),
      output
    )
  end)

  it("reports rings", function()
    local output = check({
      ["types.lua"] = [[return function(rm)
        rm:register("link", { extensions = { "link" }, load = function(ctx, name)
          return ctx:get("link", ctx:text(name))
        end })
      end]],
      ["a.link"] = "b.link",
      ["b.link"] = "a.link",
      ["c.xml"] = '<sprite>\n<include file="c.xml"/></sprite>',
    }, "--require", "types.lua")
    assert.matches("^a.link[:%d]* error: [^\n]*a.link[^\n]*b.link", output)
    assert.matches("\nc.xml:2: warning: c.xml is already included", output)
  end)

  it("loads ids, with their params", function()
    local output = check {
      ["a.png"] = PNG,
      ["a.xml"] = sprite("a.png"):gsub("<sprite", '%0 variants="9" variant_offset="1"'),
      ["b.xml"] = sprite("@nobody"),
      ["level.dat"] = "",
      ["resources.json"] = [[{ "level": { "name": "level.dat" },
        "gone": { "name": "gone.png" },
        "odd": { "name": "a.png", "type": "odd" },
        "ninth": { "name": "a.xml", "params": { "variant": 8 } } }]],
    }
    assert.matches("^a.xml:4: warning: [^\n]*index 8 [^\n]*%(as part of @ninth%)\n", output)
    assert.matches("\nb.xml:2: error: no id @nobody is defined\n", output)
    assert.matches("\nresources.json:2: error: gone.png: file not found", output)
    assert.matches("\nresources.json:3: error: [^\n]*no type 'odd'", output)
    assert.matches("3 errors, 1 warning\n$", output)
  end)

  it("finds the same after index has given every file an id", function()
    local folder = support.folder {
      ["types.lua"] = command.ITEM_TYPE,
      ["a.png"] = PNG,
      ["dye.xml"] = sprite("a.png|R:#12", 2),
      ["items/a.item"] = '{ "icon": "a.png" }',
      ["broken.json"] = "{",
    }
    local before = command.json(folder, "check", ".", "--require", "types.lua").findings
    assert.equal(4, #before)
    command.run(folder, "index", ".")
    assert.same(before, command.json(folder, "check", ".", "--require", "types.lua").findings)
  end)

  it("lists unused files, which an id from index does not make used", function()
    local folder = support.folder {
      ["a.xml"] = sprite("A.png"),
      ["a.png"] = PNG,
      ["b.xml"] = sprite("@b"),
      ["b.png"] = PNG,
      ["c.png"] = PNG,
      ["notes.md"] = "",
      ["resources.json"] = [[{ "a": { "name": "a.xml" },
        "b": { "name": "b.png", "hash": "0" }, "c": { "name": "c.png", "hash": "0" } }]],
    }
    local result, status = command.json(folder, "check", ".", "--unused")
    assert.same({ { "b.xml", "c.png", "notes.md" }, 0 }, { result.unused, status })
  end)

  it("takes several sources, of which the last wins", function()
    local folder = support.folder {
      ["game/a.xml"] = sprite("a.png"),
      ["game/a.png"] = "broken",
      ["mod.zip"] = support.zip { ["a.png"] = PNG },
    }
    assert.equal(0, select(2, command.run(folder, "check", "game", "mod.zip")))
    assert.equal(1, select(2, command.run(folder, "check", "mod.zip", "game")))
  end)

  it("keeps names as text", function()
    local name = '\27[2J\n"%s\194\155\255é.json'
    local folder = support.folder { [name] = "{" }
    local output = command.run(folder, "check", ".")
    assert.equal([[\x1b[2J\x0a"%s\xc2\x9b\xffé.json]], output:match("^(.-):1: error"))
    local finding = command.json(folder, "check", ".").findings[1]
    assert.equal(name:gsub("\255", "\239\191\189"), finding.file)
  end)

  support.corpus.it("finds what is broken in a real game, in bounded memory #plain", function()
    local folder = support.folder {
      ["peak.lua"] = [[return function(rm)
        local close = rm.close
        function rm.close()
          assert(io.open("peak", "w")):write(require("spec.native").peak_rss())
          close(rm)
        end
      end]],
    }
    local zip = support.corpus.path("tmw.zip")
    local result, status = command.json(folder, "check", zip, "--require", "peak.lua")
    assert.equal(1, status)
    assert.is_true(tonumber(folder:read("peak")) < 500e6)

    local errors, outside, in_variants = {}, {}, {}
    for _, found in ipairs(result.findings) do
      errors[found.file] = found.severity == "error" and found.line and found.message or nil
      if found.message:find("outside the imageset") and found.file:find("^graphics/sprites/") then
        local list = found.message:find("its last variant") and in_variants or outside
        list[#list + 1] = found.file:match("[^/]*$") .. ":" .. found.line
      end
    end
    local count = 0
    for _, row in ipairs(support.corpus.rows("tmw-expected.tsv")) do
      local file = row[2]:match("^[^|]*")
      if row[1] == "X" and row[4] ~= file then
        assert.matches(row[4] .. ": file not found", errors[file], 1, true)
        count = count + 1
      end
    end
    assert.equal(12, count)
    assert.same(
      { 18, "neutral.xml:117", "halifax.xml:6", "portal_32x64-01.xml:6" },
      { #outside, outside[1], outside[17], outside[18] }
    )
    assert.same(
      { 34, "axe-chop-female.xml:2", "zombie.xml:2" },
      { #in_variants, in_variants[1], in_variants[34] }
    )
  end)
end)
