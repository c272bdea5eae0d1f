local download = require("resman.fetch.download")
local http = require("spec.support.http")
local lfs = require("lfs")
local native = require("spec.native")
local small_disk = require("spec.support.small_disk")
local support = require("spec.support")

support.skip.without("resman.curl", support.skip.rest)

local shell = support.shell
local TEXT = ("0123456789"):rep(2000)
local ZIP = support.zip { ["a.txt"] = TEXT }

describe("rm:fetch #threads", function()
  local patience = download.patience
  local hash, rm, world, cache

  setup(function()
    local folder = support.folder { zip = ZIP }
    hash = shell.check({ "sha256sum", folder:file("zip") }):match("^%x+")
  end)

  before_each(function()
    download.patience = { timeout = 20, pause = 0, in_a_row = 4, in_all = 20 }
    cache = support.folder()
    rm, world = support.manager { ["a.txt"] = "old" }
  end)

  after_each(function()
    download.patience = patience
  end)

  local function fetch(url, options)
    options = options or {}
    options.sha256, options.cache = options.sha256 or hash, options.cache or cache.path
    return rm:fetch(url, options)
  end

  -- The size of each file in the cache, by extension.
  local function cached()
    local sizes = {}
    for name in lfs.dir(cache.path) do
      if name:find("^%x") then
        sizes[name:match("%a*$")] = lfs.attributes(cache:file(name), "size")
      end
    end
    return sizes
  end

  local function expect_mounted(plan, requests)
    local server = http.serve(ZIP, plan)
    assert.same({ true }, { fetch(server.url):wait() })
    assert.equal(TEXT, rm:read("a.txt"))
    assert.same({ pack = #ZIP }, cached())
    assert.same(requests, server.requests())
  end

  local function expect_failure(plan, code, cause, requests)
    local server = http.serve(ZIP, plan)
    local ok, message, actual = fetch(server.url):wait()
    assert.same({ nil, code }, { ok, actual })
    assert.matches("cannot fetch " .. server.url .. ": ", message, 1, true)
    assert.matches(cause, message)
    assert.same({ "old", requests }, { rm:read("a.txt"), #server.requests() })
    assert.is_nil(cached().pack)
  end

  local function wait_for_bytes(pending, count)
    while select(2, pending:progress()) < count do
      assert.is_false(rm:wait(0.005))
    end
  end

  it("mounts in a wait, reloads what the pack overrides, and calls on_done once", function()
    local text, calls = rm:get("a.txt"), {}
    local pending = fetch(http.serve(ZIP, { {} }).url, {
      sha256 = hash:upper(),
      cache = cache.path .. "/new/folder",
      on_done = function(...)
        calls[#calls + 1] = { ... }
      end,
    })
    assert.same({ "old", 0, 0 }, { rm:read("a.txt"), #calls, (pending:progress()) })
    assert.is_true(rm:wait())
    assert.equal(TEXT, text.value)
    pending:cancel()
    rm:update()
    assert.is_true(pending:wait())
    assert.same({ 1, 1, true }, { #calls, #calls[1], calls[1][1] == pending })
    assert.equal(cache:file("new/folder/" .. hash .. ".pack"), pending.path)
    assert.is_true(rm:unmount(pending.path))
  end)

  it("follows a slow reply from update, though nothing refers to the download", function()
    local seen = {}
    fetch(http.serve(ZIP, { { pieces = 5 } }).url, {
      on_progress = function(...)
        seen[#seen + 1] = { ... }
      end,
    })
    support.collect()
    while not seen[1] or seen[#seen][1] < 1 do
      download.nap(1)
      rm:update()
    end
    assert.same({ 1, #ZIP, #ZIP }, seen[#seen])
    for i = 2, #seen do
      assert.is_true(seen[i - 1][1] <= seen[i][1] and seen[i - 1][1] < 1)
    end
    assert.equal(TEXT, rm:read("a.txt"))
  end)

  it("resumes after each cut, for as long as it gets further", function()
    expect_mounted({ { cut = 3000 } }, { 0, 3000, 6000, 9000, 12000, 15000, 18000 })
  end)

  it("starts over with a server that ignores ranges", function()
    expect_mounted({ { cut = 3000 }, { ignores_range = true } }, { 0, 3000 })
  end)

  it("takes a reply without a length", function()
    expect_mounted({ { no_length = true } }, { 0 })
  end)

  it("tries again after 503, and keeps the error page out", function()
    expect_mounted({ { cut = 10 }, { status = 503 }, { status = 429 }, {} }, { 0, 10, 10, 10 })
  end)

  it("follows a redirect, with its range", function()
    expect_mounted({ { cut = 10 }, { status = 302, location = "/b" }, {} }, { 0, 10, 10 })
  end)

  it("starts over if the part that it found was bad", function()
    cache:write(hash .. ".part", "junk")
    expect_mounted({ {} }, { 4, 0 })
  end)

  it("starts over if the part that it found was too long", function()
    cache:write(hash .. ".part", ZIP .. "!")
    expect_mounted({ {} }, { #ZIP + 1, 0 })
  end)

  it("needs no request for a part that is whole", function()
    cache:write(hash .. ".part", ZIP)
    expect_mounted({ {} }, {})
  end)

  it("replaces a cached copy that is damaged", function()
    cache:write(hash .. ".pack", (ZIP:gsub("789", "788", 1)))
    expect_mounted({ {} }, { 0 })
  end)

  it("fails at once for 404 and 403", function()
    expect_failure({ { status = 404 } }, "not_found", "answered 404", 1)
    expect_failure({ { status = 403 } }, "denied", "answered 403", 1)
    assert.same({}, cached())
  end)

  it("bounds its tries, in a row and in all", function()
    expect_failure({ { status = 503 } }, "io", "answered 503", 4)
    expect_failure({ { cut = 1 } }, "io", "remaining", 20)
  end)

  it("times out", function()
    download.patience.timeout, download.patience.in_a_row = 0.05, 2
    local _, message, code = fetch(http.serve(ZIP, { { silent = true } }).url):wait()
    assert.matches("timed out", message)
    assert.equal("io", code)
  end)

  it("keeps nothing with a wrong hash", function()
    expect_failure({ { body = ZIP .. "!" } }, "invalid", "SHA%-256 is %x+, not " .. hash, 1)
    assert.same({}, cached())
  end)

  describe("over HTTPS", function()
    local function serve_trusted(plan)
      local server, before = http.serve(ZIP, plan), os.getenv("SSL_CERT_FILE")
      native.setenv("SSL_CERT_FILE", server.certificate)
      support.defer(function()
        rm:close() -- no thread may be reading the environment
        native.setenv("SSL_CERT_FILE", before)
      end)
      return server
    end

    it("downloads, and resumes, from a server that SSL_CERT_FILE vouches for", function()
      local server = serve_trusted { { cut = 3000 }, {}, tls = "IP:127.0.0.1" }
      assert.same({ true }, { fetch(server.url):wait() })
      assert.same({ TEXT, { 0, 3000 } }, { rm:read("a.txt"), server.requests() })
    end)

    it("refuses a certificate that nobody vouches for", function()
      expect_failure({ {}, tls = "IP:127.0.0.1" }, "denied", "certificate", 0)
    end)

    it("refuses a trusted certificate for another host", function()
      local server = serve_trusted { {}, tls = "DNS:other.invalid" }
      local _, message, code = fetch(server.url):wait()
      assert.matches("subject name", message)
      assert.same({ "denied", {} }, { code, server.requests() })
    end)
  end)

  it("allows only HTTP and HTTPS, in redirects too", function()
    local file = "file://" .. support.folder():write("a.zip", ZIP)
    local other = http.serve(ZIP, { {} })
    for _, url in ipairs { file, (other.url:gsub("^http", "ftp")) } do
      assert.equal("denied", select(3, fetch(url):wait()))
      expect_failure({ { status = 302, location = url } }, "denied", "rotocol", 1)
    end
    assert.equal("denied", select(3, fetch(other.url:sub(#"http://" + 1)):wait()))
    assert.equal("invalid", select(3, fetch(other.url .. "\0"):wait()))
    assert.same({}, other.requests())
    expect_failure({ { status = 302, location = "/again" } }, "limit", "redirects", 11)
  end)

  it("keeps passwords and tokens out of messages", function()
    local url = http.serve(ZIP, { { status = 404 } }).url
    local _, message = fetch(url:gsub("//", "//me:secret@") .. "?token=secret"):wait()
    assert.equal("cannot fetch " .. url .. ": the server answered 404", message)
  end)

  it("can be cancelled, and resumed later", function()
    local server, codes = http.serve(ZIP, { { stall = 5000 }, {} }), {}
    local pending = fetch(server.url, {
      on_done = function(_, _, code)
        codes[#codes + 1] = code
      end,
    })
    wait_for_bytes(pending, 5000)
    assert.same({ 5000 / #ZIP, 5000, #ZIP }, { pending:progress() })
    pending:cancel()
    assert.same({}, codes)
    assert.equal("cancelled", select(3, pending:wait()))
    assert.same({ { "cancelled" }, "old" }, { codes, (rm:read("a.txt")) })
    assert.is_true(fetch(server.url):wait())
    assert.same({ 0, 5000 }, server.requests())
  end)

  it("is cancelled by close", function()
    local code
    local pending = fetch(http.serve(ZIP, { { stall = 5000 } }).url, {
      on_done = function(...)
        code = select(3, ...)
      end,
    })
    wait_for_bytes(pending, 5000)
    rm:close()
    assert.same({ "cancelled", "cancelled" }, { code, (select(3, pending:wait())) })
    assert.same({ part = 5000 }, cached())
  end)

  it("lets one download of a file wait for another", function()
    local server = http.serve(ZIP, { { pieces = 4 } })
    local first, second = fetch(server.url), fetch(server.url)
    assert.same({ true, true }, { second:wait(), first:wait() })
    assert.same({ { 0 }, { pack = #ZIP } }, { server.requests(), cached() })
  end)

  it("lets callbacks fetch, raise and close, but not wait", function()
    local url = http.serve(ZIP, { {} }).url
    fetch(url, {
      on_done = function()
        local inner = fetch(url, {
          on_done = function()
            rm:close()
          end,
        })
        inner:wait()
      end,
    })
    assert.is_true(rm:wait())
    assert.matches("in on_done of http.*cannot be called from", world.log[1].message)
    assert.error_matches(function()
      fetch(url)
    end, "closed")
  end)

  it("fails for a file that cannot be mounted, or a cache that cannot be made", function()
    local sha256 = shell.check({ "sha256sum", world:file("a.txt") }):match("^%x+")
    local url = http.serve("old", { {} }).url
    assert.matches("cannot mount", select(2, fetch(url, { sha256 = sha256 }):wait()))
    for _, folder in ipairs { world:file("a.txt"), cache:file(("x/"):rep(3000)) } do
      assert.equal("io", select(3, fetch(url, { cache = folder }):wait()))
    end
  end)

  it("mounts an encrypted pack with its key, which a cached copy needs too", function()
    local key, game = ("k"):rep(32), support.folder { ["a.txt"] = "secret" }
    local output = world:file("a.pack")
    assert(require("resman.pack").write { sources = { game.path }, output = output, key = key })
    local server = http.serve(world:read("a.pack"), { {} })
    local sha256 = shell.check({ "sha256sum", output }):match("^%x+")
    assert.equal("denied", select(3, fetch(server.url, { sha256 = sha256 }):wait()))
    assert.is_true(fetch(server.url, { sha256 = sha256, key = key }):wait())
    assert.same({ "secret", { 0 } }, { rm:read("a.txt"), server.requests() })
  end)

  it("needs a hash", function()
    for _, options in ipairs { {}, { sha256 = "abc" }, { sha256 = "../" .. hash:sub(4) } } do
      assert.error_matches(function()
        rm:fetch("", options)
      end, "fetch needs the file's sha256")
    end
  end)

  it("uses a cache of the first release, with no server for what is finished", function()
    shell.check { "cp", "-R", "spec/fetch/cache/.", cache.path }
    local server = http.serve(shell.check { "cat", "spec/fetch/farewell.zip" }, { {} })
    local part = "70eb5d160595d1619e53773dd191f45e10b1e46070a96c48ef46b2d443029115"
    local pack = "491aa00a586a11f643da3399484670eb0b21f11ccc89b9d5867974bad0a72c5a"
    assert.is_true(fetch(server.url, { sha256 = part }):wait())
    assert.same({ { 50 }, "goodbye\n" }, { server.requests(), (rm:read("farewell.txt")) })
    server.stop()
    assert.equal("io", select(3, fetch(server.url):wait()))
    assert.is_true(fetch(server.url, { sha256 = pack }):wait())
    assert.equal("hello from the cache\n", rm:read("greeting.txt"))
  end)

  describe("in a process", function()
    -- `prelude` is for the shell, and `code` runs once `rm` and `pending` are there.
    local function run(url, prelude, code)
      local script = world:write("main.lua", [[
        local rm = require("resman").new()
        assert(not package.loaded["resman.curl"])
        if arg[3] then
          package.cpath = ""
        end
        local pending = rm:fetch(arg[1], { sha256 = arg[2] })
      ]] .. code)
      local line = prelude .. ' "$@" $EXTRA; exit $?'
      local env = { XDG_CACHE_HOME = cache.path }
      cache:link("resman", cache.path)
      return shell.run { "sh", "-c", line, "sh", shell.lua, script, url, hash, env = env }
    end

    it("that is killed leaves a part to resume #plain", function()
      local server = http.serve(ZIP, { { stall = 5000 }, {} })
      local code = [[
        repeat rm:wait(0.005) until select(2, pending:progress()) == 5000
        os.execute("kill -9 $PPID")]]
      assert.equal(128 + 9, select(2, run(server.url, "", code)))
      assert.same({ part = 5000 }, cached())
      assert.is_true(fetch(server.url):wait())
      assert.same({ 0, 5000 }, server.requests())
    end)

    it("that may not write so much fails, and leaves a part to resume #uncounted", function()
      local server = http.serve(ZIP, { {} })
      local output = run(server.url, "ulimit -f 2;", "print(pending:wait())")
      assert.matches("^nil\t.*cannot write .*%.part: File too large\tio\n$", output)
      assert.is_true(fetch(server.url):wait())
      assert.same({ 0, 1024 }, server.requests())
    end)

    small_disk.it("whose disk fills up fails, and leaves a part to resume #plain", function()
      local server = http.serve(ZIP, { {} })
      local code = 'print(require("resman").new():fetch(%q, { sha256 = %q, cache = "." }):wait())'
      local output = small_disk.run(cache, 8192, shell.lua, "-e", code:format(server.url, hash))
      assert.matches("^nil\t.*cannot write .*%.part: No space left on device\tio\n$", output)
      assert.is_true(fetch(server.url):wait())
      assert.same({ 0, 8192 }, server.requests())
    end)

    it("that ends in the middle exits cleanly", function()
      local server = http.serve(ZIP, { { stall = 5000 } })
      assert.same({ "", 0 }, { run(server.url, "", "rm:wait(0.02)") })
    end)

    it("without the native module names the package", function()
      local output = run(http.serve(ZIP, { {} }).url, "EXTRA=no-module;", "print(pending:wait())")
      assert.matches("^nil\t[^\n]*install libcurl4%-openssl%-dev[^\n]*\tio\n$", output)
    end)
  end)
end)
