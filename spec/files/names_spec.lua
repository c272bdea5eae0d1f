local support = require("spec.support")

local COMPOSED, DECOMPOSED = "caf\195\169", "cafe\204\129"

local function code_of(value, _, code)
  assert.is_nil(value)
  return code
end

describe("names", function()
  it("are normalised", function()
    local core = support.manager()._core
    for name, expected in pairs {
      ["/a\\b//./c/../d/"] = "a/b/d",
      ["a/.."] = "",
      ["..a/.../b.."] = "..a/.../b..",
      ["./a.png|W:#fff;../x//"] = "a.png|W:#fff;../x//",
      ["a.png|"] = "a.png",
    } do
      assert.equal(expected, core.normalise(name))
    end
    assert.equal("a/c|x", core.resolve("a/b/f.xml|p/q", "../c|x"))
    assert.equal("c", core.resolve("a/b/f.xml", "/c"))
    assert.equal("denied", code_of(core.resolve("a/f.xml", "../../c")))
  end)

  it("never reach outside the mounts", function()
    local rm = support.manager()
    local outer = support.folder { ["secret.txt"] = "", ["in/a.txt"] = "" }
    assert(rm:mount(outer:file("in")))
    assert.equal("denied", code_of(rm:read("../secret.txt")))
    assert.equal("denied", code_of(rm:read("a\\..\\..\\secret.txt")))
    assert.equal("denied", code_of(rm:list("../*")))
    assert.equal("not_found", code_of(rm:read(outer:file("secret.txt"))))
    assert.equal("invalid", code_of(rm:read("a.txt\0.png")))
    assert.is_false(rm:exists("../secret.txt"))
  end)

  it("are limited in length", function()
    local rm = support.manager({}, { limits = { name_bytes = 20 } })
    assert.equal("not_found", code_of(rm:read(("a"):rep(20))))
    local _, message, code = rm:read(("a"):rep(21))
    assert.equal("limit", code)
    assert.matches("name_bytes", message)
  end)

  for _, kind in ipairs { "folder", "zip" } do
    describe("in a " .. kind, function()
      local function manager(files)
        local zip = kind == "zip" and support.folder():write("a.zip", support.zip(files))
        return support.manager({ ["base.txt"] = "base" }, { zip or support.folder(files).path })
      end

      it("match in any letter case, with a warning", function()
        local twin = support.skip.ON_WINDOWS and "maps" or "art"
        local rm, world = manager { ["Art/My Hero.TXT"] = "hero", [twin .. "/other.txt"] = "" }
        assert.equal("hero", assert(rm:get("text", "art/my hero.txt")).value)
        rm:update()
        assert.truthy(world:logged("Art/My Hero.TXT"))
        assert.equal("", rm:read(twin .. "/OTHER.txt"))
        assert.truthy(
          world:logged(("%s/OTHER.txt: the file is spelled %s/other.txt"):format(twin, twin))
        )
      end)

      it("match whether or not accents are composed", function()
        local rm = manager { [DECOMPOSED .. "/a"] = "one", ["b/" .. COMPOSED] = "two" }
        assert.equal("one", rm:read(COMPOSED .. "/a"))
        assert.equal("two", rm:read("b/CAFE\204\129"))
        assert.is_false(rm:exists("b/cafe"))
      end)

      it("prefer the exact spelling, and name both of two others", function()
        if kind == "folder" then
          support.skip.on_windows("a folder there cannot hold names that differ only in case")
        end
        local rm = manager { ["d/Hero.txt"] = "one", ["D/HERO.txt"] = "two" }
        assert.equal("two", rm:read("D/HERO.txt"))
        local _, message, code = rm:read("d/hero.txt")
        assert.equal("invalid", code)
        assert.matches("D/HERO.txt or d/Hero.txt", message, 1, true)
      end)

      it("override a lower mount's in another case", function()
        assert.equal("mod", manager({ ["Base.TXT"] = "mod" }):read("base.txt"))
      end)

      it("may hold a colon, and stand for files only", function()
        local rm = manager { ["d/12:30.txt"] = "noon" }
        assert.equal("noon", rm:read("d/12:30.txt|suffix"))
        assert.equal("no", rm._core.head("d/12:30.txt", 2))
        assert.equal("noon", rm._core.head("d/12:30.txt", 99))
        assert.is_false(rm:exists("d"))
        assert.is_false(rm:exists(""))
      end)
    end)
  end
end)

describe("rm:list", function()
  it("matches stars within a part, and any folders for two", function()
    local lower = { ["a.png"] = "", ["d/b.png"] = "", ["d/e/c.png"] = "", ["d/(1)%.txt"] = "" }
    local rm = support.manager(lower, { support.folder({ ["a.png"] = "", aba = "" }).path })
    for pattern, expected in pairs {
      ["*"] = "a.png aba",
      ["**/*.png"] = "a.png d/b.png d/e/c.png",
      ["/d/**/*.png"] = "d/b.png d/e/c.png",
      ["d/**"] = "d/(1)%.txt d/b.png d/e/c.png",
      ["*/*/*"] = "d/e/c.png",
      ["**/**/e/**/c*"] = "d/e/c.png",
      ["d/(1)%.*"] = "d/(1)%.txt",
      ["a*a"] = "aba",
      ["ab*ba"] = "",
      ["a?png"] = "",
      ["d"] = "",
      ["nowhere/*"] = "",
    } do
      assert.equal(expected, table.concat(rm:list(pattern), " "), pattern)
    end
  end)

  it("finishes on patterns that make a backtracking matcher hang", function()
    local name = ("a/"):rep(30) .. ("a"):rep(200)
    local rm = support.manager { [name] = "" }
    assert.same({}, rm:list(("**/a/"):rep(15) .. ("*a"):rep(50) .. "*b"))
    assert.same({ name }, rm:list(("**/a/"):rep(15) .. ("*a"):rep(50)))
  end)
end)
