-- Solid 7z archives, as 7-Zip writes them.
local examples = require("spec.support.examples")
local support = require("spec.support")

local shell = support.shell

local function it_with_7z(title, body)
  examples.it_with({ "7z" }, title, body)
end

--- Bytes that do not compress.
local function noise(seed, count)
  local bytes = {}
  for i = 1, count do
    seed = seed * 48271 % 2147483647
    bytes[i] = string.char(seed % 256)
  end
  return table.concat(bytes)
end

local function files_of(count, size)
  local files = { ["empty.bin"] = "", ["größe/猫.bin"] = "wide" }
  for i = 1, count do
    files[("%d/%d.bin"):format(i % 3, i)] = noise(i, size + i)
  end
  return files
end

--- The path of an archive of these files, made with those switches.
local function archive(files, ...)
  local path = support.folder({}):file("a.7z")
  local words = { "7z", "a", path, ".", ... }
  words.cwd, words.env = support.folder(files).path, { LC_ALL = "C.UTF-8" }
  shell.check(words)
  return path
end

local read = support.read

--- How many bytes this process has read from any file.
local function bytes_read()
  return tonumber(read("/proc/self/io"):match("rchar: (%d+)"))
end

local function mounted(path, options)
  local rm = support.manager({}, options)
  assert(rm:mount(path))
  return rm
end

describe("a solid 7z", function()
  local FILES = files_of(40, 3000)

  for kind, switches in pairs {
    ["LZMA2"] = {},
    ["LZMA, with a plain header"] = { "-m0=lzma", "-mhc=off" },
    ["several blocks"] = { "-ms=15f" },
    ["a block for each file"] = { "-ms=off" },
    ["the filter for sounds"] = { "-mf=Delta:4" },
    ["the filter for programs"] = { "-mf=BCJ" },
  } do
    it_with_7z("is read whole, in any order, for one pass: " .. kind, function()
      local path = archive(FILES, (table.unpack or unpack)(switches))
      local rm, size, before = mounted(path), #read(path), bytes_read()
      for name, bytes in pairs(FILES) do
        assert.equal(bytes, rm:read(name))
      end
      local passes = (bytes_read() - before) / size -- one over the archive, one over the spool
      assert.is_true(passes > 1 and passes < 2.5, passes)
    end)
  end

  it_with_7z("is left to PhysFS where liblzma cannot read it", function()
    for _, switch in ipairs { "-mf=BCJ2", "-m0=copy" } do
      local rm = mounted(archive(FILES, switch))
      for name, bytes in pairs(FILES) do
        assert.equal(bytes, rm:read(name))
      end
    end
  end)

  it_with_7z("serves several workers at once #threads", function()
    local rm, handles = mounted(archive(FILES, "-ms=15f"), { threads = 4 }), {}
    for name in pairs(FILES) do
      handles[name] = rm:request("blob", name)
    end
    for name, handle in pairs(handles) do
      assert.equal(FILES[name], assert(handle:wait()).value)
    end
  end)

  it_with_7z("never gives wrong bytes, whichever byte is damaged", function()
    local files = files_of(3, 20)
    local bytes, failures = read(archive(files, "-mhc=off")), 0
    local rm, world = support.manager({})
    for at = 33, #bytes do
      local path = world:file(at .. ".7z")
      world:write(
        at .. ".7z",
        bytes:sub(1, at - 1) .. string.char((bytes:byte(at) + 1) % 256) .. bytes:sub(at + 1)
      )
      if rm:mount(path) then
        for name, wanted in pairs(files) do
          local got, _, code = rm:read(name)
          assert.is_true(got == wanted or code == "invalid", name)
          failures = failures + (got and 0 or 1)
        end
        rm:unmount(path)
      end
    end
    assert.is_true(failures > 0)
  end)

  for _, kind in ipairs { "allocation", "read" } do
    it_with_7z("gives the right bytes or a failure when a call fails #faults: " .. kind, function()
      local files = files_of(3, 20)
      local path = archive(files)
      local count = support.faults.each(kind, function(attempt)
        local rm = support.manager({})
        local ok, bytes = attempt(function()
          return rm:mount(path) and rm:read("1/1.bin")
        end)
        assert.is_true(not ok or not bytes or bytes == files["1/1.bin"])
        rm:close()
      end)
      assert.is_true(count > 3)
    end)
  end
end)
