-- Tells files apart that share an extension. Each function is a loader's `detect`, or makes one.

local detect = {}

---What is left reads the same in UTF-8, UTF-16, UTF-32 and the one-byte encodings, as far as the
---file is ASCII.
---@param bytes string
---@return string
local function ascii(bytes)
  return (bytes:gsub("[^\1-\127]+", ""))
end

---Asks `classify` about the head, and about the whole file if it answers nil.
---@param classify fun(text: string): string|false|nil
---@param wanted string
---@return resman.Detect
local function detector(classify, wanted)
  return function(_, head, read_all)
    local kind = classify(ascii(head))
    if kind == nil then
      kind = classify(ascii(read_all()))
    end
    return kind == wanted
  end
end

---@param text string
---@return string? tag of the first element, past the declaration and comments
local function root_element(text)
  local at = 1
  while true do
    local start, _, opening = text:find("<(..?.?)", at)
    if not start then
      return nil
    elseif not opening:find("^[!?]") then
      return text:match("^<([^%s/>]*)[%s/>]", start)
    end
    at = text:find(opening == "!--" and "-->" or ">", start, true) or #text + 1
  end
end

---@param tag string
---@return resman.Detect
function detect.xml_root(tag)
  return detector(root_element, tag)
end

---@param text string
---@param at integer past an opening quote
---@return integer? position of the closing one
local function end_of_string(text, at)
  local found = text:find('["\\]', at)
  while found and text:sub(found, found) == "\\" do
    found = text:find('["\\]', found + 2)
  end
  return found
end

---Iterates over the keys in JSON that may be cut off: each one's depth, from 1, and its name. The
---end of an object or array comes as the depth that is left, without a name.
---@param text string
---@return fun(): integer?, string?
local function json_keys(text)
  local at, depth = 1, 0
  return function()
    while true do
      local start, _, sign = text:find('([%[%]{}"])', at)
      local stop = sign == '"' and end_of_string(text, start + 1) or sign ~= '"' and start
      if not stop then
        return nil
      end
      at = stop + 1
      if sign == "{" or sign == "[" then
        depth = depth + 1
      elseif sign ~= '"' then
        depth = depth - 1
        return depth
      elseif text:find("^%s*:", at) then
        return depth, text:sub(start + 1, stop - 1)
      end
    end
  end
end

local EXPORT_SECTIONS = { frames = true, meta = true, animations = true }

---Both tools write `frames`, each with a rectangle, and only Aseprite gives them a duration. Their
---`meta.app` would be surer, but it comes last, and other tools write the same layouts.
---@param text string
---@return "aseprite"|"texturepacker"|false|nil
local function exporter(text)
  if not text:find("^%s*{") then
    return false
  end
  local first, is_read = {}, false -- the first frame's keys, and whether it is over
  local section, field, has_size, has_image, is_foreign
  for depth, key in json_keys(text) do
    if depth == 1 and key then
      section, is_foreign = key, is_foreign or not EXPORT_SECTIONS[key]
    elseif section == "meta" then
      has_image = has_image or depth == 2 and key == "image"
    elseif section == "frames" and not is_read then
      if depth == 3 and key then
        field, first[key] = key, true
      end
      has_size = has_size or depth == 4 and field == "frame" and key == "w"
      is_read = depth <= 2 and not key
    end
    if is_read and not has_size then
      return false
    elseif is_read and (first.sourceSize or has_image) then
      return first.duration and "aseprite" or "texturepacker"
    end
  end
  if is_foreign and not next(first) then
    return false
  end
end

---@param tool "aseprite"|"texturepacker"
---@return resman.Detect
function detect.export(tool)
  return detector(exporter, tool)
end

---Phaser's form is `{ "textures": [{ "frames": [{ "frame": { "w": ...`, with other keys between.
---@param text string
---@return "multipack"|false|nil
local function multipack(text)
  if not text:find("^%s*{") then
    return false
  end
  local path = {}
  for depth, key in json_keys(text) do
    path[depth] = key or path[depth]
    if depth == 1 and key and key ~= "textures" and key ~= "meta" then
      return false
    elseif path[1] == "textures" and depth <= 2 and not key then
      return false -- the first texture is over
    elseif path[1] == "textures" and depth == 6 and key == "w" then
      if path[3] == "frames" and path[5] == "frame" then
        return "multipack"
      end
    end
  end
end

---@return resman.Detect
function detect.multipack()
  return detector(multipack, "multipack")
end

---Adobe's swatches and the scenes of 3ds Max are called .ase too. Any other such file is taken as
---Aseprite's, so that a damaged one is reported.
---@type resman.Detect
function detect.aseprite_file(name, head)
  local is_foreign = head:find("^ASEF") or head:find("^%*3DSMAX")
  return not (is_foreign and name:lower():find("%.ase$"))
end

---Other programs call their files .world too, and those that are not JSON are left alone. One that
---begins with a comment is taken for JSON, so that the comment is reported.
---@type resman.Detect
function detect.world(name, head)
  local first = head:match("[\33-\126]")
  return first == nil or first == "{" or first == "/" or name:lower():find("%.ldtk$") ~= nil
end

return detect
