-- The calls that loading the module takes, with UTF-8 paths. On Windows, Lua's own take the ANSI
-- code page, in which a player's name may not be writable.
local ffi = require("ffi")

local ENTRY_POINT = "luaopen_resman_core"

if ffi.os ~= "Windows" then
  -- Under names of our own, since the game may declare the same functions in its way.
  ffi.cdef([[int resman_process_id(void) __asm__("getpid");]])
  return {
    process_id = ffi.C.resman_process_id,
    rename = os.rename,
    open_module = function(path)
      return package.loadlib(path, ENTRY_POINT)
    end,
  }
end

ffi.cdef([[
  int resman_process_id(void) __asm__("GetCurrentProcessId");
  int resman_last_error(void) __asm__("GetLastError");
  int resman_widen(unsigned, int, const char *, int, wchar_t *, int) __asm__("MultiByteToWideChar");
  int resman_move(const wchar_t *, const wchar_t *, int) __asm__("MoveFileExW");
  void *resman_load(const wchar_t *) __asm__("LoadLibraryW");
]])

local C, UTF8, REPLACE_EXISTING = ffi.C, 65001, 1

---@param path string
---@return userdata utf16
local function wide(path)
  local result = ffi.new("wchar_t[?]", #path + 1)
  C.resman_widen(UTF8, 0, (path:gsub("/", "\\")), #path, result, #path)
  return result
end

return {
  process_id = C.resman_process_id,
  rename = function(from, to)
    return C.resman_move(wide(from), wide(to), REPLACE_EXISTING) ~= 0
  end,
  open_module = function(path)
    local last_error = C.resman_last_error -- looking it up would change the error
    if C.resman_load(wide(path)) == nil then
      return nil, ("%s: Windows error %d"):format(path, last_error())
    end
    -- Windows knows a DLL that it has loaded by the last part of its path, which here is ASCII.
    return package.loadlib(path:match("[^/\\]*$"), ENTRY_POINT)
  end,
}
