-- File names are bytes, while JSON and terminals want UTF-8.
local first_non_utf8 = require("resman.core").system.first_non_utf8

local utf8 = {}

---Replaces each byte that is no part of a character.
---@param text string
---@param replace fun(byte: string): string
---@return string
function utf8.repair(text, replace)
  local pieces, start, stray = {}, 1, first_non_utf8(text)
  while stray do
    pieces[#pieces + 1] = text:sub(start, stray - 1) .. replace(text:sub(stray, stray))
    start, stray = stray + 1, first_non_utf8(text, stray + 1)
  end
  return table.concat(pieces) .. text:sub(start)
end

---@param text string
---@return boolean
function utf8.is_valid(text)
  return not first_non_utf8(text)
end

return utf8
