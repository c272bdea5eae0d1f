-- Reads the names of an export's frames. By default Aseprite names each one
-- "title (layer) #tag number.aseprite", with the layer and the tag only if the sheet is split by
-- them.
local frame_names = {}

---Frames in a row whose names differ only in their numbers.
---@class resman.FrameRun
---@field label string what their names share
---@field places table<integer, integer> by number: where the frame is in the export, from 0
---@field first integer the lowest number
---@field last integer
---@field count integer

local SOURCE_EXTENSIONS = { aseprite = true, ase = true, gif = true }

---@param name any
---@return string? label nil if Aseprite would not name a frame so
---@return integer? number
local function read_name(name)
  local stem, extension = tostring(name):match("^(.*)%.(%a+)$")
  if stem and SOURCE_EXTENSIONS[extension:lower()] then
    local label, digits = stem:match("^(.*) (%d%d?%d?%d?%d?)$")
    return label or stem, tonumber(digits or "0") --[[@as integer]]
  elseif tostring(name):find("^%d%d?%d?%d?%d?$") then -- as Phaser's users name them
    return "", tonumber(name) --[[@as integer]]
  end
end

---@param ctx resman.Context
---@param frames resman.ExportedFrame[]
---@return resman.FrameRun[]? nil if the names do not tell
function frame_names.find_runs(ctx, frames)
  local runs, run = {}, nil
  for i, frame in ipairs(frames) do
    local label, number = read_name(frame.name)
    if not (label and number) or run and run.label == label and number <= run.last then
      return nil
    elseif not run or run.label ~= label then
      run = { label = label, places = {}, first = number, count = 0 }
      runs[#runs + 1] = run
    end
    run.places[number], run.last, run.count = i - 1, number, run.count + 1
    ctx:yield()
  end
  return runs
end

---Splits a name of any form at its last number, as in "hero_07.png".
---@param name any
---@return string? rest which is equal for names that differ only in that number
---@return number? number
function frame_names.split_at_number(name)
  local after, digits, before = tostring(name):reverse():match("^(%D*)(%d+)(.*)$")
  if digits then
    return after .. "0" .. before, tonumber(digits:reverse())
  end
end

---Whether a name has `word` in it, and not as a part of a longer word or number.
---@param name any
---@param word string
---@return boolean
function frame_names.mentions(name, word)
  local padded = " " .. tostring(name) .. " "
  local first, last = padded:find(word, 2, true)
  if not first then
    return false
  end
  local following = word:find("%d$") and "^%d" or "^%a"
  return not padded:find("^%a", first - 1) and not padded:find(following, last + 1)
end

return frame_names
