-- A mod's function can end up anywhere: in the game's tables, in its upvalues, among its
-- listeners. So each is given a first statement that, if no meter runs, calls it again under one.
-- The interpreter has accepted the script by then, so finding its functions takes no parser.

local PROLOGUE = " if not GUARDS.is_metered() then return GUARDS.guard_caller()(%s) end "

local LETTER = "A-Za-z0-9_\128-\255"
local HEADER = ("%%f[%s]function%%f[^%s]([^(]*)%%(([^)]*)%%)()"):format(LETTER, LETTER)

---@param source string
---@param at integer of a quote, a dash or a bracket
---@return integer? last position of the string or comment that starts there, if one does
local function end_of_text(source, at)
  local level = source:match("^%[(=*)%[", at) or source:match("^%-%-%[(=*)%[", at)
  local quote = source:match("^[\"']", at)
  if level then
    return (select(2, source:find("]" .. level .. "]", at, true)))
  elseif source:find("^%-%-", at) then
    return source:find("[\r\n]", at) or #source
  elseif quote then
    local found = source:find("[\\" .. quote .. "]", at + 1)
    while found and source:sub(found, found) == "\\" do
      found = source:find("[\\" .. quote .. "]", found + 2)
    end
    return found
  end
end

---@param source string
---@return string code with spaces in place of its strings and comments
local function code_alone(source)
  local parts, copied, at = {}, 0, source:find("[\"'[-]")
  while at do
    local last = end_of_text(source, at)
    if last then
      parts[#parts + 1], copied = source:sub(copied + 1, at - 1) .. (" "):rep(last - at + 1), last
    end
    at = source:find("[\"'[-]", (last or at) + 1)
  end
  return table.concat(parts) .. source:sub(copied + 1)
end

---@param code string
---@return string name that is nowhere in it
local function unused_name(code)
  local name = "_guards"
  for taken in code:gmatch("_guards_*") do
    name = #taken >= #name and taken .. "_" or name
  end
  return name
end

---What a prologue calls.
---@class resman.Guards
---@field is_metered fun(): boolean
---@field guard_caller fun(): function which calls the function that asked, under a meter

---Gives the source of a chunk that takes a resman.Guards and returns the script as a function.
---Every line keeps its number.
---@param source string which is known to compile
---@return string
return function(source)
  local code = code_alone(source)
  local name = unused_name(code)
  local prologue = PROLOGUE:gsub("GUARDS", name)
  local parts, copied = { ("local %s = ... return function(...) "):format(name) }, 0
  for title, parameters, body in code:gmatch(HEADER) do
    local arguments = parameters:gsub("%s", "")
    if title:find(":", 1, true) then
      arguments = arguments == "" and "self" or "self," .. arguments
    end
    parts[#parts + 1] = source:sub(copied + 1, body - 1) .. prologue:format(arguments)
    copied = body - 1
  end
  return table.concat(parts) .. source:sub(copied + 1) .. "\nend"
end
