-- Versions, and the ranges of them that a manifest may name. A version is any text: those that
-- begin with numbers are ordered by them, and all others come before those.
local version = {}

---Suffixes that come before the release that they are attached to. Any other, as in "1.0b", is
---taken for a later fix.
local EARLY = { "^%-", "^%W*alpha", "^%W*beta", "^%W*rc", "^%W*pre", "^%W*dev" }

---@class resman.Version.Parts
---@field [integer] number
---@field stage -1|0|1 before the release, the release itself, or after it
---@field suffix string in a form that sorts as text

---@param text string?
---@return resman.Version.Parts
local function parse(text)
  local numbers, suffix = (text or ""):lower():match("^%s*v?([%d.]*)%s*([^+]*)")
  local parts = { stage = suffix == "" and 0 or 1 }
  for number in numbers:gmatch("%d+") do
    parts[#parts + 1] = tonumber(number)
  end
  for _, pattern in ipairs(EARLY) do
    parts.stage = parts[1] and suffix:find(pattern) and -1 or parts.stage
  end
  parts.suffix = suffix:gsub("%d+", function(digits)
    return ("0"):rep(20 - #digits) .. digits
  end)
  return parts
end

---@param a resman.Version.Parts
---@param b resman.Version.Parts
---@return number difference below 0 if `a` is older
local function compare(a, b)
  if not (a[1] and b[1]) and #a ~= #b then
    return #a - #b
  end
  for i = 1, math.max(#a, #b) do
    if (a[i] or 0) ~= (b[i] or 0) then
      return (a[i] or 0) - (b[i] or 0)
    end
  end
  if a.stage ~= b.stage or a.suffix == b.suffix then
    return a.stage - b.stage
  end
  return a.suffix < b.suffix and -1 or 1
end

---@param a string?
---@param b string?
---@return boolean
function version.is_older(a, b)
  return compare(parse(a), parse(b)) < 0
end

---Whether `actual` is at least `bound`, and has the same first `count` numbers.
---@param actual resman.Version.Parts
---@param bound resman.Version.Parts
---@param count integer
---@return boolean
local function is_in_series(actual, bound, count)
  for i = 1, math.min(count, #bound) do
    if (actual[i] or 0) ~= bound[i] then
      return false
    end
  end
  return compare(actual, bound) >= 0
end

---For each comparison, whether it admits an older version, the same, and a newer one.
local ADMITS = {
  [""] = { same = true },
  ["="] = { same = true },
  ["=="] = { same = true },
  ["<"] = { older = true },
  ["<="] = { older = true, same = true },
  [">"] = { newer = true },
  [">="] = { same = true, newer = true },
  ["!="] = { older = true, newer = true },
}

---Whether a range may name a version so. Anything else is a slip, or another tool's notation, such
---as "1.2+" for "at least 1.2"; to take it for a version would give a wrong answer in silence.
---@param text string
---@return boolean
local function is_bound(text)
  local without_build = text:gsub("%+%w[%w.-]*$", "")
  return without_build:find("^v?%d[%w._-]*$") ~= nil and not (text .. "."):find("%.x?%.")
end

---@param term string as in ">=1.2"
---@param actual resman.Version.Parts
---@return boolean? holds nil if the term makes no sense
local function test(term, actual)
  local operator, text = term:lower():match("^([<>=!^~]*)(.*)$")
  local series = text:match("^(v?[%d.]-)%.[x*][.x*]*$")
  local bound = parse(series or text)
  local holds
  if term == "*" then
    return true
  elseif not is_bound(series or text) then
    return nil
  elseif term:find("^%d+$") or term:find("^[%d.]+%-%d+%.%d") then
    return nil -- "1" could mean 1.0, 1.x or at least 1, and "1.0-2.0" all between the two
  elseif operator == "~" then
    holds = is_in_series(actual, bound, 2)
  elseif operator == "^" then
    holds = is_in_series(actual, bound, bound[1] ~= 0 and 1 or bound[2] ~= 0 and 2 or 3)
  elseif ADMITS[operator] then
    local difference = series and is_in_series(actual, bound, #bound) and 0
      or compare(actual, bound)
    holds = ADMITS[operator][difference < 0 and "older" or difference > 0 and "newer" or "same"]
  else
    return nil
  end
  return actual[1] ~= nil and holds == true
end

---@param range string
---@param actual string?
---@return boolean? is_in
local function evaluate(range, actual)
  local parts, is_in = parse(actual), false
  range = range:gsub("([<>=^~])%s+", "%1"):gsub("([%w*])([<>!])", "%1 %2")
  for alternative in (range .. "||"):gmatch("(.-)||") do
    local all_hold, count = true, 0
    for term in alternative:gmatch("[^%s,]+") do
      local holds = test(term, parts)
      if holds == nil then
        return nil
      end
      all_hold, count = all_hold and holds, count + 1
    end
    if count == 0 then
      return nil
    end
    is_in = is_in or all_hold
  end
  return is_in
end

---By range and version, until the next collection: most mods of a set ask for the same few.
local answers = setmetatable({}, { __mode = "v" })

---Whether a version is in a range. One without numbers is only in "*".
---@param range string?
---@param actual string?
---@return boolean? is_in nil if `range` is none
function version.is_in(range, actual)
  if not range or not range:find("%S") then
    return true
  end
  local key = range .. "\0" .. (actual or "")
  local answer = answers[key] or { evaluate(range, actual) }
  answers[key] = answer
  return answer[1]
end

return version
