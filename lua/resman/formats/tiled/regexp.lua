-- The regular expressions that find a world's maps. Lua's patterns have no alternatives, and can
-- take for ever on a short name. This tries each state at each position at most once.

---A step of the search. One with no `next` is the end of a match.
---@class resman.RegexpState
---@field next? resman.RegexpState
---@field other? resman.RegexpState to try if `next` leads nowhere
---@field bytes? table<integer, boolean> one of which it takes
---@field anchor? "^"|"$"
---@field mark? integer 2n - 1 where capture n starts, and 2n where it ends

---Makes the states of a part of the expression, given the state that follows it.
---@alias resman.RegexpPart fun(after: resman.RegexpState): resman.RegexpState

---@class resman.RegexpParser
---@field text string
---@field at integer
---@field captures integer
---@field work integer

local MOST_CHARACTERS, MOST_WORK = 255, 2000

local CLASSES = { d = "%d", D = "%D", s = "%s", S = "%S", w = "[%w_]", W = "[^%w_]" }
local QUANTIFIERS = { ["*"] = { 0 }, ["+"] = { 1 }, ["?"] = { 0, 1 } }

---Moves past `pattern` if that comes next.
---@param parser resman.RegexpParser
---@param pattern string
---@return string? matched
local function take(parser, pattern)
  local matched = parser.text:match("^" .. pattern, parser.at)
  parser.at = parser.at + #(matched or "")
  return matched
end

---@param parser resman.RegexpParser
---@return any never
local function refuse(parser)
  local rest = parser.text:sub(parser.at, parser.at + 9)
  return error(rest == "" and "it ends too soon" or ("'%s' is not understood"):format(rest), 0)
end

---Adds a character, or a class such as \d, to a set.
---@param parser resman.RegexpParser
---@param bytes table<integer, boolean>
---@return integer? byte if it was a single one
local function add_member(parser, bytes)
  local class = take(parser, "\\[dDsSwW]")
  if class then
    for byte = 0, 255 do
      bytes[byte] = bytes[byte] or string.char(byte):find(CLASSES[class:sub(2)]) ~= nil
    end
    return nil
  end
  local byte = (take(parser, "\\%W") or take(parser, "[^\\]") or refuse(parser)):byte(-1)
  bytes[byte] = true
  return byte
end

---What is between square brackets, or else a single member.
---@param parser resman.RegexpParser
---@return table<integer, boolean>
local function parse_set(parser)
  local bytes, opening = {}, take(parser, "%[%^?") or take(parser, "%.")
  if not opening then
    add_member(parser, bytes)
  end
  while opening and opening ~= "." and not (next(bytes) and take(parser, "%]")) do
    local first = add_member(parser, bytes)
    if first and parser.text:find("^%-[^%]]", parser.at) and take(parser, "%-") then
      for byte = first, add_member(parser, bytes) or refuse(parser) do
        bytes[byte] = true
      end
    end
  end
  for byte = 0, (opening == "[^" or opening == ".") and 255 or -1 do
    bytes[byte] = not bytes[byte]
  end
  return bytes
end

local parse_alternatives

---@param parser resman.RegexpParser
---@return resman.RegexpPart
local function parse_group(parser)
  local is_capture = not take(parser, "%?:")
  take(parser, "%?P?<[%w_]+>")
  parser.captures = parser.captures + (is_capture and 1 or 0)
  local last_mark, inner = parser.captures * 2, parse_alternatives(parser)
  if not take(parser, "%)") then
    refuse(parser)
  end
  return not is_capture and inner
    or function(after)
      return { mark = last_mark - 1, next = inner({ mark = last_mark, next = after }) }
    end
end

---@param parser resman.RegexpParser
---@return resman.RegexpPart
local function parse_atom(parser)
  if take(parser, "%(") then
    return parse_group(parser)
  elseif parser.text:find("^[*+?]", parser.at) then
    refuse(parser)
  end
  local anchor = take(parser, "[$^]")
  local bytes = not anchor and parse_set(parser) or nil
  return function(after)
    return { anchor = anchor, bytes = bytes, next = after }
  end
end

---@param parser resman.RegexpParser
---@return number? least nil if no quantifier comes next
---@return number? most nil for any number
local function parse_quantifier(parser)
  local sign = QUANTIFIERS[take(parser, "[*+?]")]
  if sign then
    return sign[1], sign[2]
  end
  local least, comma, most = (take(parser, "{%d+,?%d*}") or ""):match("(%d+)(,?)(%d*)")
  return least and tonumber(least), least and tonumber(comma == "" and least or most)
end

---@param parser resman.RegexpParser
---@return resman.RegexpPart
local function parse_repetition(parser)
  local atom = parse_atom(parser)
  local least, most = parse_quantifier(parser)
  if not least then
    least, most = 1, 1
  end
  local is_lazy = take(parser, "%?")
  local function once(after)
    parser.work = parser.work + 1
    return parser.work <= MOST_WORK and atom(after) or error("it repeats too much", 0)
  end
  local function fork(state, more, done)
    state.next, state.other = is_lazy and done or more, is_lazy and more or done
    return state
  end
  return function(after)
    local state = most and after or {}
    if not most then
      fork(state, once(state), after)
    end
    for _ = least + 1, most or 0 do
      state = fork({}, once(state), after)
    end
    for _ = 1, least do
      state = once(state)
    end
    return state
  end
end

---@param parser resman.RegexpParser
---@return resman.RegexpPart
function parse_alternatives(parser)
  local parts = {}
  while parser.text:find("^[^|)]", parser.at) do
    parts[#parts + 1] = parse_repetition(parser)
  end
  local others = take(parser, "|") and parse_alternatives(parser)
  return function(after)
    local state = after
    for i = #parts, 1, -1 do
      state = parts[i](state)
    end
    return others and { next = state, other = others(after) } or state
  end
end

---@param first resman.RegexpState
---@param name string
---@return table? marks a chain of `{ mark, position, earlier }`, or nil if nothing matches
local function search(first, name)
  local tried, pending = {}, {}
  for at = #name + 1, 1, -1 do
    tried[at], pending[#pending + 1] = {}, { first, at, {} }
  end
  while pending[1] do
    local attempt = table.remove(pending)
    local state, at, marks = attempt[1], attempt[2], attempt[3]
    while not tried[at][state] do
      tried[at][state] = true
      if not state.next then
        return marks
      elseif state.bytes and not state.bytes[name:byte(at)] then
        break
      elseif state.anchor and at ~= (state.anchor == "^" and 1 or #name + 1) then
        break
      end
      pending[#pending + 1] = state.other and { state.other, at, marks }
      marks = state.mark and { state.mark, at, marks } or marks
      state, at = state.next, state.bytes and at + 1 or at
    end
  end
end

---Raises a plain reason if the text is wrong, or uses more than the common syntax.
---@param text string
---@return fun(name: string): string[]? match gives the captures, if the text is found in a name
---@return integer captures
return function(text)
  if #text > MOST_CHARACTERS then
    error(("it has more than %d characters"):format(MOST_CHARACTERS), 0)
  end
  local parser = { text = text, at = 1, captures = 0, work = 0 }
  local whole = parse_alternatives(parser)
  local first = parser.at > #text and whole({}) or refuse(parser)
  return function(name)
    local marks, positions, captures = search(first, name), {}, {}
    if not marks then
      return nil
    end
    while marks[1] do
      positions[marks[1]], marks = positions[marks[1]] or marks[2], marks[3]
    end
    for i = 1, parser.captures do
      captures[i] = name:sub(positions[2 * i - 1] or 1, (positions[2 * i] or 1) - 1)
    end
    return captures
  end,
    parser.captures
end
