-- Runs every Lua sample in the manual. docs/building.md has the rules for writing one.
local examples = require("spec.support.examples")
local lfs = require("lfs")
local support = require("spec.support")

-- Its blocks are steps that build on each other, so tutorial_spec.lua runs them.
local TUTORIAL = "docs/tutorial.md"

-- On one line, so that the sample's line numbers are the page's.
local PREAMBLE = "resman = require('resman'); rm = resman.new { 'assets' }; "

local function pages()
  local list = { "README.md" }
  for name in lfs.dir("docs") do
    list[#list + 1] = name:match("%.md$") and "docs/" .. name or nil
  end
  table.sort(list)
  return list
end

local function samples(page)
  local list, number, open = {}, 0, nil
  for line in io.lines(page) do
    number = number + 1
    local kind = line:match("^%s*```lua%s*(.-)%s*$")
    if kind then
      open = { kind = kind, line = number, code = ("\n"):rep(number) }
      list[#list + 1] = open
    elseif line:match("^%s*```") then
      open = nil
    elseif open then
      open.code = open.code .. line .. "\n"
    end
  end
  return list
end

local function add_spec(title, kind, code)
  local needs_5_4 = code:find("<close>", 1, true) or code:find("<const>", 1, true)
  if kind == "love" then
    if jit then
      examples.it_with({ "love", "xvfb-run" }, title .. " #plain #love", function()
        examples.run_love(code, true)
      end)
    end
  elseif kind == "alone" then
    it(title, function()
      local folder = support.folder { ["main.lua"] = code }
      support.shell.check { support.shell.lua, "main.lua", cwd = folder.path }
    end)
  elseif kind == "window" then
    if not (jit and needs_5_4) then
      examples.it_with({ "xvfb-run" }, title .. " #plain", function()
        examples.run_lua(PREAMBLE .. code, true)
      end)
    end
  elseif not (jit and needs_5_4) then
    it(title, function()
      assert.equal("", kind, "a sample is marked 'lua', 'lua alone', 'lua love' or 'lua window'")
      if code:find("io.popen", 1, true) then
        support.skip.on_windows("the sample uses a POSIX shell")
      end
      examples.run_lua(PREAMBLE .. code)
    end)
  end
end

describe("the sample at", function()
  for _, page in ipairs(pages()) do
    for _, sample in ipairs(page == TUTORIAL and {} or samples(page)) do
      add_spec(("%s:%d runs"):format(page, sample.line), sample.kind, sample.code)
    end
  end
end)

--- The set of a page's headings, as a link spells them.
local function anchors(page)
  local set = {}
  for line in io.lines(page) do
    local heading = line:match("^#+ (.*)")
    if heading then
      local letters = heading:gsub("Ö", "ö"):lower():gsub("[^%w\128-\255 _-]", "")
      set[letters:gsub(" ", "-")] = true
    end
  end
  return set
end

describe("the manual", function()
  it("links only to files and headings that exist", function()
    local broken = {}
    for _, page in ipairs(pages()) do
      for line in io.lines(page) do
        for file, anchor in line:gsub("`.-`", ""):gmatch("%]%(([%w_./-]*)#?([^:)]*)%)") do
          local path = file == "" and page or (page:match("^.*/") or "") .. file
          if not (lfs.attributes(path) and (anchor == "" or anchors(path)[anchor])) then
            broken[#broken + 1] = ("%s links to %s#%s"):format(page, file, anchor)
          end
        end
      end
    end
    assert.same({}, broken)
  end)
end)
