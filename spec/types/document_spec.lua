local helpers = require("spec.types.image_support")
local resman = require("resman")
local support = require("spec.support")

local fails, utf16 = helpers.fails, helpers.utf16
local MARK = "\239\187\191"

local function load(kind, bytes, options)
  local name = "a." .. kind
  local handle, message, code = support.manager({ [name] = bytes }, options):get(kind, name)
  if not handle then
    return nil, message, code
  end
  return handle.value
end

--- The ways that editors save a text in which `*` stands for é.
local function forms(text)
  local utf8, latin = text:gsub("%*", "é"), text:gsub("%*", "\233")
  return {
    ["UTF-8"] = utf8,
    ["UTF-8 with a mark"] = MARK .. utf8,
    ["CRLF"] = utf8:gsub("\n", "\r\n"),
    ["CR"] = utf8:gsub("\n", "\r"),
    ["Windows-1252"] = latin,
    ["UTF-16LE"] = "\255\254" .. utf16((latin:gsub("\n", "\r\n"))),
    ["UTF-16BE"] = "\254\255" .. utf16(latin, true),
    ["UTF-16LE without a mark"] = utf16(latin),
    ["UTF-16BE without a mark"] = utf16(latin, true),
    ["UTF-32LE"] = "\255\254\0\0" .. utf16(utf16(latin)),
  }
end

describe("a blob", function()
  it("is the file's bytes, whatever they are", function()
    for _, bytes in ipairs { "", MARK .. "a\r\n\0\255", ("large"):rep(500000) } do
      assert.is_true(bytes == load("blob", bytes))
    end
  end)
end)

describe("text", function()
  for form, bytes in pairs(forms("caf*\n\nend\n")) do
    it("is read from " .. form, function()
      assert.equal("café\n\nend\n", load("text", bytes))
    end)
  end

  it("has Windows' punctuation, and characters past 16 bits", function()
    assert.equal("“€”", load("text", "\147\128\148"))
    assert.equal("\240\159\152\128", load("text", "\255\254\61\216\0\222"))
  end)

  it("says once for each file that it is read as Windows-1252, also under strict", function()
    local rm, world = support.manager({
      ["a.json"] = '"caf\233"',
      ["b.xml"] = "<sprite><!-- caf\233 --></sprite>",
      ["declared.xml"] = '<?xml version="1.0" encoding="windows-1251"?><a>\228</a>',
      ["clean.txt"] = "café",
    }, { strict = true })
    for _ = 1, 2 do
      for _, load_as in ipairs {
        { "json", "a.json" },
        { "text", "a.json" },
        { "sprite", "b.xml" },
        { "xml", "b.xml" },
        { "xml", "declared.xml" },
        { "text", "clean.txt" },
      } do
        assert(rm:get(load_as[1], load_as[2])):release("now")
      end
    end
    assert.same({
      { level = "warning", message = "a.json: this is not UTF-8, and is read as Windows-1252" },
      { level = "warning", message = "b.xml: this is not UTF-8, and is read as Windows-1252" },
    }, world.log)
  end)

  it("may be empty", function()
    assert.same({ "", "" }, { load("text", ""), (load("text", MARK)) })
  end)

  it("is refused, with the line, rather than garbled", function()
    fails("invalid", "a.text:2: this is not UTF-8", load("text", "café\ncaf\233!"))
    fails("invalid", "a.text:2: this is not UTF-16LE", load("text", "\255\254a\0\n\0b"))
    fails("invalid", "Git LFS", load("text", helpers.LFS_POINTER))
  end)
end)

describe("JSON", function()
  for form, bytes in pairs(forms('{\n"caf*": [1, "*"]\n}')) do
    it("is read from " .. form, function()
      assert.same({ ["café"] = { 1, "é" } }, load("json", bytes))
    end)
  end

  it("has every kind of value, at the top too", function()
    local value = load("json", '{"a": [true, false, null, -1.5e1, "x\\u0000\\u00e9", {}], "a2": 1}')
    assert.same({ a = { true, false, resman.null, -15, "x\0é", {} }, a2 = 1 }, value)
    assert.is_false(load("json", "false"))
    assert.equal(resman.null, load("json", "null"))
  end)

  it("keeps integers whole, and reads those past 64 bits as floats", function()
    local value =
      load("json", '[7, 9007199254740993, -18446744073709551616, "99999999999999999999"]')
    assert.equal("7", tostring(value[1]))
    assert.same({ 7, 9007199254740993, -2 ^ 64, "99999999999999999999" }, value)
  end)

  it("names the line and cause of an error", function()
    fails("invalid", "a.json:3: ", load("json", '{\r\n"a": 1,\r\n}'))
    fails("invalid", "remove the comma", load("json", "[1,\n]"))
    fails("invalid", "no comments", load("json", '{ // the hero\n"a": 1 }'))
    fails("invalid", "near 'NaN'", load("json", "[NaN]"))
    fails("invalid", "a.json:1: end of file expected", load("json", "{} {}"))
    fails("invalid", "a.json:1: ", load("json", '["a\\'))
    fails("invalid", "empty", load("json", ""))
    fails("invalid", "Git LFS", load("json", helpers.LFS_POINTER))
  end)

  it("obeys the limit on nesting, which brackets in strings do not count toward", function()
    local options = { limits = { nesting = 2 } }
    assert.same({ { '"[[[\\' }, {} }, load("json", '[["\\"[[[\\\\"], []]', options))
    fails(
      "limit",
      "a.json:2: nested deeper than limits.nesting (2)",
      load("json", "[[\n[]]]", options)
    )
    fails("limit", "limits.nesting", load("json", ("["):rep(100000)))
    assert.truthy(load("json", ("["):rep(1000) .. ("]"):rep(1000), { limits = { nesting = 1000 } }))
  end)

  it("is a limit, never a shorter string, when jansson runs out of memory #faults", function()
    local long = ("words "):rep(20)
    local count = support.faults.each("library", function(attempt)
      local rm = support.manager { ["a.json"] = ('["%s", 15]'):format(long) }
      local ok, handle, message, code = attempt(rm.get, rm, "json", "a.json")
      assert(ok and (handle or code == "limit"), message)
      assert.same({ long, 15 }, (handle or rm:get("json", "a.json")).value)
      rm:close()
    end)
    assert.is_true(count > 5)
  end)

  it("can tell the order of its keys", function()
    local rm = support.manager { ["a.json"] = '{"z": {"10": 1, "9": 2}, "a": 3}' }
    rm:register("ordered", {
      load = function(_, name)
        local value, _, order = rm._core.start_document("json", name, true, true)
        return { order[value], order[value.z] }
      end,
    })
    assert.same({ { "z", "a" }, { "10", "9" } }, rm:get("ordered", "a.json").value)
  end)
end)

describe("XML", function()
  local function node(tag, line, text, attr, ...)
    return { tag = tag, line = line, text = text, attr = attr, file = "a.xml", ... }
  end

  it("is a tree of elements, each with its own text", function()
    assert.same(
      node(
        "a",
        1,
        "one <two> &",
        { x = "1<", y = "" },
        node("b", 1, "in", {}),
        node("c", 2, "", {})
      ),
      load("xml", '<a x="1&lt;" y="">one <b>in</b><![CDATA[<two>]]><!--\n--><c> </c> &amp;</a>')
    )
  end)

  for _, encoding in ipairs { "UTF-8", "ISO-8859-1", "windows-1252", "UTF-16" } do
    it(("is read in every form though it declares %s"):format(encoding), function()
      local text = ('<?xml version="1.0" encoding="%s"?>\n<a x="*">\n<b>*</b></a>'):format(encoding)
      for form, bytes in pairs(forms(text)) do
        assert.same(
          node("a", 2, "", { x = "é" }, node("b", 3, "é", {})),
          load("xml", bytes),
          form
        )
      end
    end)
  end

  it("is read in the code page that it declares", function()
    local text = "<?xml version='1.0' encoding='%s'?><a>\228\224</a>"
    assert.equal("да", load("xml", text:format("windows-1251")).text)
    assert.equal("Рёв", load("xml", "<?xml encoding='cp1251'?><a>\208\184\226</a>").text)
    fails("invalid", "'klingon' is unknown", load("xml", text:format("klingon")))
  end)

  it("may have blank lines and comments before its declaration", function()
    assert.equal(5, load("xml", MARK .. '\n <!-- ours -->\n<?xml\nversion="1.0"?>\n<a/>').line)
  end)

  it("names the line and cause of an error", function()
    fails("invalid", "a.xml:3: mismatched tag: <b> of line 2", load("xml", "<a>\n<b>\n</a>"))
    fails("invalid", "a.xml:2: cut off: <a> of line 1", load("xml", "<a>\n<b/>"))
    fails("invalid", "a.xml:1: duplicate attribute", load("xml", '<a x="1" x="2"/>'))
    fails("invalid", "empty", load("xml", ""))
    fails("invalid", "Git LFS", load("xml", helpers.LFS_POINTER))
  end)

  it("obeys the limit on nesting", function()
    local function nested(depth)
      return ("<a>"):rep(depth - 1) .. "<a/>" .. ("</a>"):rep(depth - 1)
    end
    assert.truthy(load("xml", nested(200)))
    fails("limit", "limits.nesting (200)", load("xml", nested(201)))
    assert.truthy(load("xml", nested(1000), { limits = { nesting = 1000 } }))
  end)

  it("expands its own entities, and reads no others", function()
    assert.equal("x", load("xml", '<!DOCTYPE a SYSTEM "a.dtd" [<!ENTITY e "x">]><a>&e;</a>').text)
    local path = support.folder():write("other.txt", "other")
    local text = ('<!DOCTYPE a [<!ENTITY e SYSTEM "%s">]><a>&e;</a>'):format(path)
    fails("invalid", "external entity", load("xml", text))
    fails("invalid", "external entity", load("xml", '<!DOCTYPE a SYSTEM "a.dtd"><a>&e;</a>'))
  end)

  it("is refused when its entities multiply, or are very many", function()
    local function chain(count, uses)
      local entities = { '<!ENTITY e0 "some characters">' }
      for i = 1, count do
        entities[i + 1] = ('<!ENTITY e%d "%s">'):format(i, ("&e" .. i - 1 .. ";"):rep(uses))
      end
      return ("<!DOCTYPE a [%s]><a>&e%d;</a>"):format(table.concat(entities), count)
    end
    fails("limit", "amplification", load("xml", chain(10, 10)))
    fails("limit", "limits.nesting", load("xml", chain(300, 1)))
  end)

  it("takes declared defaults for attributes, unless there are very many", function()
    local function declaring(count)
      return ("<!DOCTYPE a [%s]><a/>"):format(('<!ATTLIST a v CDATA "2">'):rep(count))
    end
    assert.equal("2", load("xml", declaring(1)).attr.v)
    fails("limit", "limits.nesting", load("xml", declaring(300)))
  end)
end)

describe("a document", function()
  it("obeys the limit on a file's size", function()
    fails("limit", "file_bytes", load("text", "12345", { limits = { file_bytes = 4 } }))
  end)

  it("that is missing or broken does not fail a loader that catches it", function()
    local rm = support.manager { ["bad.json"] = "{", ["a.txt"] = "fine" }
    rm:register("careful", {
      load = function(ctx, name)
        assert.is_false((pcall(ctx.json, ctx, "bad.json")))
        assert.is_false((pcall(ctx.json, ctx, "none.json")))
        return ctx:text(name)
      end,
    })
    assert.equal("fine", assert(rm:get("careful", "a.txt")).value)
  end)

  for kind, bytes in pairs {
    text = "caf\233",
    json = '["caf\233", 99999999999999999999]',
    xml = '<a x="caf\233"><b>' .. ("text"):rep(5000) .. "</b><c/></a>",
  } do
    it(("of type %s is a limit when memory runs out #faults"):format(kind), function()
      local expected = assert(load(kind, bytes))
      local count = support.faults.each("allocation", function(attempt)
        local rm = support.manager { ["a." .. kind] = bytes }
        local ok, handle, message, code = attempt(rm.get, rm, kind, "a." .. kind)
        assert(ok, handle)
        assert(handle or code == "limit", message)
        assert.same(expected, (handle or rm:get(kind, "a." .. kind)).value)
        rm:close()
      end)
      assert.is_true(count > 5)
    end)
  end
end)

describe("a slip of typing in XML", function()
  it("is named", function()
    for xml, hint in pairs {
      ['<a b="Salt & Pepper"/>'] = "write a & as &amp;",
      ["<a>R&D now</a>"] = "write a & as &amp;",
      ["<a>R&D</a>"] = "write a & as &amp;",
      ['<a b="?x=1&y=2"/>'] = "write a & as &amp;",
      ["<a>&nbsp;</a>"] = "XML knows only &amp;",
      ['<a b="1 < 2"/>'] = "as &lt;",
      ["<a>1 < 2</a>"] = "as &lt;",
      ["<a b=1/>"] = "value in quotes",
      ["<!-- a -- b --><a/>"] = "cannot have -- inside",
    } do
      local _, message, code = support.manager({ ["a.xml"] = xml }):get("a.xml")
      assert.equal("invalid", code)
      assert.matches(hint, message, 1, true)
    end
  end)
end)
