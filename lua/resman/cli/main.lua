#!/usr/bin/env lua
-- The script that starts the `resman` command.

---@param word string
---@return string
local function quote(word)
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

-- For a 5.1 tree LuaRocks may choose the plain interpreter, while 5.1 here stands for LuaJIT.
if _VERSION == "Lua 5.1" and not rawget(_G, "jit") then
  local words =
    { "LUA_PATH=" .. quote(package.path), "LUA_CPATH=" .. quote(package.cpath), "luajit" }
  for i = 0, #arg do
    words[#words + 1] = quote(arg[i])
  end
  ---@type any
  local waited = os.execute(table.concat(words, " ")) -- allowed: no module can load here
  os.exit(waited % 256 == 0 and math.floor(waited / 256) or 1)
end

os.exit(require("resman.cli")(arg), true)
