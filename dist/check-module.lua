-- Fails unless a module is self-contained: it exports only its entry point, and takes nothing from
-- outside but Lua and what every such system has. Linkers leave this unchecked, since Lua's
-- functions must stay undefined. Usage: lua5.4 check-module.lua linux|windows|macos FILE
local system, path = ...

local NEWEST_GLIBC = 17
local SYSTEM_LIBRARIES = {
  linux = { "^libc%.so", "^libm%.so", "^libdl%.so", "^libpthread%.so", "^librt%.so", "^ld%-linux" },
  windows = { "^kernel32%.", "^advapi32%.", "^shell32%.", "^user32%.", "^msvcrt%.", "^lua5[14]%." },
  macos = { "^/usr/lib/libsystem%.", "^/usr/lib/libiconv%." },
}

local function output_of(command)
  local pipe = assert(io.popen("LC_ALL=C " .. command .. " '" .. path:gsub("'", "'\\''") .. "'"))
  local output = pipe:read("a")
  assert(pipe:close())
  return output
end

local function all(text, pattern)
  local found = {}
  for match in text:gmatch(pattern) do
    found[#found + 1] = match
  end
  return found
end

-- Each reader gives the exports, the libraries, and the imports that none of those supplies.
local read = {}

function read.linux()
  local loose = {}
  for _, symbol in ipairs(all(output_of("nm -D --undefined-only"), " U (%S+)")) do
    local version = tonumber(symbol:match("@GLIBC_2%.(%d+)"))
    if not version or version > NEWEST_GLIBC then
      loose[#loose + 1] = symbol
    end
  end
  local libraries = all(output_of("readelf -d"), "%(NEEDED%)[^[]*%[(.-)%]")
  return all(output_of("nm -D --defined-only"), "(%S+)\n"), libraries, loose
end

function read.windows()
  local headers = output_of("x86_64-w64-mingw32-objdump -p")
  local names = headers:match("%[Ordinal/Name Pointer%] Table(.-\n)\n") or ""
  return all(names, "%] (%S+)"), all(headers, "DLL Name: (%S+)"), {}
end

-- GNU's tools do not read Mach-O. Its numbers are those of <mach-o/loader.h> and <mach-o/nlist.h>.
function read.macos()
  local LC_SYMTAB, LC_LOAD_DYLIB, DYNAMIC_LOOKUP = 0x2, 0xC, 0xFE
  local bytes, exports, libraries, loose = output_of("cat"), {}, {}, {}
  local at = 33
  for _ = 1, string.unpack("<I4", bytes, 17) do
    local command, size, offset, count, names = string.unpack("<I4I4I4I4I4", bytes, at)
    if command == LC_LOAD_DYLIB then
      libraries[#libraries + 1] = string.unpack("z", bytes, at + offset)
    end
    for i = 0, command == LC_SYMTAB and count - 1 or -1 do
      local name, kind, library = string.unpack("<I4BxxB", bytes, offset + i * 16 + 1)
      local is_external, is_defined = kind % 2 == 1, kind % 16 > 1 -- N_EXT and N_TYPE
      local list = is_defined and exports or library == DYNAMIC_LOOKUP and loose
      name = string.unpack("z", bytes, names + name + 1):sub(2)
      -- The linker defines these two for the module's own header.
      if is_external and list and name ~= "_mh_dylib_header" and name ~= "__dso_handle" then
        list[#list + 1] = name
      end
    end
    at = at + size
  end
  return exports, libraries, loose
end

local faults = {}

local function allow_only(patterns, names, complaint)
  for _, name in ipairs(names) do
    local is_allowed = false
    for _, pattern in ipairs(patterns) do
      is_allowed = is_allowed or name:lower():find(pattern)
    end
    faults[#faults + 1] = not is_allowed and complaint .. name or nil
  end
end

local exports, libraries, loose = read[system]()
allow_only({ "^luaopen_resman_" }, exports, "it exports ")
allow_only(SYSTEM_LIBRARIES[system], libraries, "it needs the library ")
allow_only({ "^lual?_" }, loose, "it needs the function ")
faults[#faults + 1] = not exports[1] and "it has no entry point" or nil

if faults[1] then
  io.stderr:write(path, " is not self-contained:\n  ", table.concat(faults, "\n  "), "\n")
  os.exit(1)
end
