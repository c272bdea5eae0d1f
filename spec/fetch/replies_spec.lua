-- The replies that HTTP allows a server, and some that it does not.
local download = require("resman.fetch.download")
local http = require("spec.support.http")
local native = require("spec.native")
local support = require("spec.support")

support.skip.without("resman.curl", support.skip.rest)

local TEXT = ("0123456789"):rep(2000)
local ZIP = support.zip { ["a.txt"] = TEXT }

-- A zlib stream of one stored block, which is HTTP's coding "deflate".
local function deflated(bytes)
  local low, high = 1, 0
  for at = 1, #bytes do
    low = (low + bytes:byte(at)) % 65521
    high = (high + low) % 65521
  end
  local function pair(number)
    return string.char(math.floor(number / 256), number % 256)
  end
  local sizes = pair(#bytes):reverse() .. pair(65535 - #bytes):reverse()
  return "\120\1\1" .. sizes .. bytes .. pair(high) .. pair(low)
end

local CODED, DEFLATE = deflated(ZIP), { ["Content-Encoding"] = "deflate" }

describe("rm:fetch #threads", function()
  local patience = download.patience
  local rm, world, cache

  before_each(function()
    download.patience = { timeout = 20, pause = 0, in_a_row = 4, in_all = 20 }
    cache = support.folder()
    rm, world = require("spec.mods.rig").game { ["a.txt"] = "old" }
  end)

  after_each(function()
    download.patience = patience
  end)

  local function fetch(plan, options, file)
    local server = http.serve(ZIP, plan)
    options = options or {}
    options.sha256, options.cache = rm._core.sha256(file or ZIP), cache.path
    return rm:fetch(server.url, options), server
  end

  local function expect_mounted(plan, requests)
    cache = support.folder()
    local pending, server = fetch(plan)
    assert.same({ true }, { pending:wait() })
    assert.equal(TEXT, rm:read("a.txt"))
    assert.same(requests, requests and server.requests())
    return server
  end

  local function expect_failure(plan, code, cause, count)
    cache = support.folder()
    local pending, server = fetch(plan)
    local _, message, actual = pending:wait()
    assert.matches(cause, message)
    assert.same({ code, count }, { actual, #server.requests() })
  end

  it("with mount = false leaves any file in the cache", function()
    local calls = 0
    local pending = fetch({ { body = "no archive" } }, {
      mount = false,
      on_done = function()
        calls = calls + 1
      end,
    }, "no archive")
    assert.same({ true, 1, 1 }, { pending:wait(), calls, (pending:progress()) })
    assert.equal("no archive", cache:read(pending.path:match("[^/]*$")))
    assert.is_true(fetch({ {} }, { mount = false }):wait())
    assert.equal("old", rm:read("a.txt"))
  end)

  it("with under_mods leaves the mods on top", function()
    local pending = fetch({ {} }, { under_mods = true })
    local mod = world.mod { ["a.txt"] = "a mod's" }
    assert.is_true(pending:wait())
    assert.equal("a mod's", rm:read("a.txt"))
    mod:unload()
    assert.equal(TEXT, rm:read("a.txt"))
  end)

  describe("and content codings:", function()
    it("asks for none, from the server and from proxies", function()
      local heads = expect_mounted({ { success = 203 } }, { 0 }).heads()
      assert.matches("Accept-Encoding: identity\n", heads, 1, true)
      assert.matches("Cache-Control: no-transform\n", heads, 1, true)
    end)

    it("undoes one that comes all the same", function()
      expect_mounted({ { body = CODED, fields = DEFLATE } }, { 0 })
    end)

    it("does not join a range of coded bytes to plain ones", function()
      local coded = { body = CODED, fields = DEFLATE }
      expect_mounted({ { cut = 100 }, coded }, { 0, 100, 0 })
    end)

    it("takes the bytes as they are if the label is wrong", function()
      for _, label in ipairs { "gzip", "UTF-8" } do
        expect_mounted({ { fields = { ["content-encoding"] = label } } }, { 0, 0 })
      end
    end)

    it("takes them as they are if the hash is of those", function()
      assert.is_true(fetch({ { body = CODED, fields = DEFLATE } }, { mount = false }, CODED):wait())
    end)

    it("fails if the hash is of neither", function()
      expect_failure({ { body = deflated("other"), fields = DEFLATE } }, "invalid", "SHA", 2)
      expect_failure({ { status = 404, fields = DEFLATE } }, "not_found", "404", 1)
    end)
  end)

  describe("and Retry-After:", function()
    local function asks(status, value)
      return { status = status, location = "/b", fields = { ["Retry-After"] = value } }
    end

    for _, status in ipairs { 429, 503, 302 } do
      it("makes no request before the time is up, after " .. status, function()
        local start = native.now()
        expect_mounted({ asks(status, "1"), {} }, { 0, 0 })
        assert.is_true(native.now() - start >= 1)
      end)
    end

    it("fails at once if that is far off, in seconds or as a date", function()
      expect_failure({ asks(503, "3600") }, "io", "503, and asks to try again in 3600 s", 1)
      expect_failure({ asks(302, "3600") }, "io", "302, and asks to try again in 3600 s", 1)
      local date = os.date("!%a, %d %b %Y %H:%M:%S GMT", os.time() + 86400)
      expect_failure({ asks(429, date) }, "io", "try again in 8%d%d%d%d s", 1)
    end)

    it("ignores a time that has passed, or is none", function()
      local plan = { asks(503, "Sun, 06 Nov 1994 08:49:37 GMT"), asks(503, "soon"), {} }
      expect_mounted(plan, { 0, 0, 0 })
    end)

    it("can be cancelled while it waits", function()
      local pending, server = fetch { asks(429, "100") }
      repeat
        assert.is_false(rm:wait(0.01))
      until server.requests()[1]
      rm:close()
      assert.equal("cancelled", select(3, pending:wait()))
    end)
  end)

  describe("and replies that stop short:", function()
    it("resumes one that has no length", function()
      local plan = { { no_length = true, cut = 3000 }, { no_length = true, cut = 3000 }, {} }
      expect_mounted(plan, { 0, 3000, 6000 })
    end)

    it("tries again after one that ends in its header, or right after it", function()
      local plan = { { cut = 10 }, { cut_head = 30 }, { no_length = true, cut = 0 }, {} }
      expect_mounted(plan, { 0, 10, 10, 10 })
      expect_mounted({ { no_length = true, cut = 0 }, {} }, { 0, 0 })
    end)

    it("still tells a wrong file that has no length by its hash", function()
      local wrong = { body = "wrong", no_length = true }
      expect_failure({ wrong }, "invalid", "SHA", 4)
      wrong.ignores_range = true
      expect_failure({ wrong }, "invalid", "SHA", 4)
      expect_failure({ { body = "" } }, "invalid", "SHA", 1)
    end)

    it("goes on through any number of short ranges", function()
      for _, total in ipairs { #ZIP, "*" } do
        local server = expect_mounted { { at_most = 500, total = total } }
        assert.equal(math.ceil(#ZIP / 500), #server.requests())
      end
    end)

    it("gives up on ranges that get no further", function()
      expect_failure({ { from = 0, at_most = 500 } }, "io", "ended after 500 bytes", 5)
    end)

    it("joins a range that starts too early, and starts over after one that is late", function()
      expect_mounted({ { cut = 3000 }, { from = 1024 } }, { 0, 3000 })
      expect_mounted({ { cut = 3000 }, { from = 0 } }, { 0, 3000 })
      expect_mounted({ { cut = 3000 }, { from = 4096 } }, { 0, 3000, 0 })
    end)
  end)
end)
