-- Takes the places in resman's own source out of a message. They tell a game's author nothing, and
-- show a player the folders of the machine.
local check = require("resman.support.check")

local own_source = {}

local FOLDER = check.own_folder:sub(2)

-- Lua shows only the end of a long path, after three dots. So much of the folder is always left.
local SURE_END = FOLDER:sub(-20)

---@param text string
---@param at integer where SURE_END begins
---@return integer? start of the path, if it is one of resman's
local function start_of_path(text, at)
  local start, left = at, #FOLDER - #SURE_END
  while left > 0 and start > 1 and text:byte(start - 1) == FOLDER:byte(left) do
    start, left = start - 1, left - 1
  end
  if left == 0 then
    return start
  end
  return start > 3 and text:sub(start - 3, start - 1) == "..." and start - 3 or nil
end

---Drops each "file:line: " that is resman's, and each of resman's lines in a traceback.
---@param text string
---@return string
function own_source.hide(text)
  local at = text:find(SURE_END, 1, true)
  while at do
    local start = start_of_path(text, at)
    local after = start and text:match("^[%w_/\\]+%.lua:%d+: ?()", at + #SURE_END)
    if start and after then
      if start > 2 and text:sub(start - 2, start - 1) == "\n\t" then
        start, after = start - 2, text:find("\n", after, true) or #text + 1
      end
      text, at = text:sub(1, start - 1) .. text:sub(after), start - 1
    end
    at = text:find(SURE_END, at + 1, true)
  end
  return text
end

---Raises again what a library has raised, at the game's line if it was at one of resman's.
---@param problem any
function own_source.raise(problem)
  local hidden = type(problem) == "string" and own_source.hide(problem)
  error(hidden and hidden ~= problem and check.blame(hidden) or problem, 0)
end

return own_source
