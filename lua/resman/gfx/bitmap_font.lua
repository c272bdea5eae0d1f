-- Reads a BMFont file, in its text or its XML form.
local failure = require("resman.support.failure")

---@class resman.Glyph
---@field page integer from 1
---@field x integer
---@field y integer
---@field width integer
---@field height integer
---@field xoffset integer
---@field yoffset integer
---@field xadvance integer

---@class resman.BitmapFont
---@field pages resman.Image[]
---@field line_height integer
---@field base integer
---@field glyphs table<integer, resman.Glyph> by code point
---@field kerning table<integer, table<integer, integer>> by the first and the second code point

---@alias resman.FontEntry { tag: string, line: integer, attributes: table<string, string> }

local GLYPH_FIELDS = { "x", "y", "width", "height", "xoffset", "yoffset", "xadvance" }
local MOST = 2 ^ 24

---@param text string
---@return resman.FontEntry[]
local function read_lines(text)
  local entries, number = {}, 0
  for line in (text:gsub("\r\n?", "\n") .. "\n"):gmatch("([^\n]*)\n") do
    local attributes = {}
    number = number + 1
    local unquoted = line:gsub('%f[%w](%w+)="([^"]*)"', function(key, value)
      attributes[key] = value
      return ""
    end)
    for key, value in unquoted:gmatch("%f[%w](%w+)=(%S+)") do
      attributes[key] = value
    end
    entries[#entries + 1] = { tag = line:match("%S+"), line = number, attributes = attributes }
  end
  return entries
end

---@param node resman.Node
---@param entries resman.FontEntry[]
---@return resman.FontEntry[]
local function read_nodes(node, entries)
  entries[#entries + 1] = { tag = node.tag, line = node.line, attributes = node.attr }
  for _, child in ipairs(node) do
    read_nodes(child, entries)
  end
  return entries
end

---@param name string
---@param entry resman.FontEntry
---@param format string
---@param ... any
local function refuse(name, entry, format, ...)
  failure.raise(("%s:%d: %s"):format(name, entry.line, format:format(...)), "invalid")
end

---@param name string
---@param entry resman.FontEntry
---@param key string
---@return integer 0 if it is missing
local function integer_of(name, entry, key)
  local number = tonumber(entry.attributes[key] or 0)
  if not (number and math.abs(number + 0.0) < MOST) then
    refuse(name, entry, "%s must be a number, got '%s'", key, entry.attributes[key])
  end
  return math.floor(
    (
      math.modf(number --[[@as number]])
    )
  )
end

---@param name string
---@param entry resman.FontEntry
---@param font resman.BitmapFont
---@param page_numbers table<integer, integer> by id
local function add_glyph(name, entry, font, page_numbers)
  local page_id, code = integer_of(name, entry, "page"), integer_of(name, entry, "id")
  local glyph = { page = page_numbers[page_id] }
  for _, key in ipairs(GLYPH_FIELDS) do
    glyph[key] = integer_of(name, entry, key)
  end
  if not glyph.page then
    refuse(name, entry, "there is no page %d", page_id)
  end
  local width, height = font.pages[glyph.page]:size()
  if glyph.width == 0 or glyph.height == 0 then
    glyph.x, glyph.y, glyph.width, glyph.height = 0, 0, 0, 0
  elseif
    math.min(glyph.x, glyph.y, glyph.width, glyph.height) < 0
    or glyph.x + glyph.width > width
    or glyph.y + glyph.height > height
  then
    refuse(name, entry, "character %d lies outside its page of %d x %d", code, width, height)
  end
  font.glyphs[code] = code >= 0 and glyph or nil -- -1 is a stand-in that LÖVE never draws
end

---@param ctx resman.Context
---@param name string
---@param bytes string
---@return resman.FontEntry[]
local function read_entries(ctx, name, bytes)
  if bytes:sub(1, 3) == "BMF" then
    failure.raise(name .. ": this is BMFont's binary form; export it as text or XML", "invalid")
  end
  local text = ctx:text(name)
  return text:find("^%s*<") and read_nodes(ctx:xml(name), {}) or read_lines(text)
end

---Its pages become dependencies of the load.
---@param ctx resman.Context
---@param name string
---@param bytes string of the file
---@return resman.BitmapFont
return function(ctx, name, bytes)
  local entries, page_numbers = read_entries(ctx, name, bytes), {}
  local font = { pages = {}, line_height = 0, base = 0, glyphs = {}, kerning = {} }
  for _, entry in ipairs(entries) do
    if entry.tag == "page" then
      local file = entry.attributes.file or refuse(name, entry, "the page names no file")
      table.insert(font.pages, ctx:request("image", ctx:resolve(file --[[@as string]])))
      page_numbers[integer_of(name, entry, "id")] = #font.pages
    end
  end
  for _, entry in ipairs(entries) do
    if entry.tag == "common" then
      font.line_height = integer_of(name, entry, "lineHeight")
      font.base = integer_of(name, entry, "base")
    elseif entry.tag == "char" then
      add_glyph(name, entry, font, page_numbers)
    elseif entry.tag == "kerning" then
      local first = integer_of(name, entry, "first")
      font.kerning[first] = font.kerning[first] or {}
      font.kerning[first][integer_of(name, entry, "second")] = integer_of(name, entry, "amount")
    end
  end
  if not next(font.glyphs) then
    failure.raise(name .. ": not a BMFont file: it defines no character", "invalid")
  elseif font.line_height <= 0 then
    for _, glyph in pairs(font.glyphs) do
      font.line_height = math.max(font.line_height, glyph.height)
    end
  end
  return font
end
