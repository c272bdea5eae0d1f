-- Real games' data, in the folder that RESMAN_CORPUS names.
local lfs = require("lfs")

local corpus = {}

local folder = os.getenv("RESMAN_CORPUS") or ""
corpus.present = folder ~= ""
corpus.SKIPPED = "skipped: RESMAN_CORPUS is not set"

function corpus.path(name)
  assert(corpus.present, corpus.SKIPPED)
  local path = (folder:find("^%a?:?/") and "" or lfs.currentdir() .. "/") .. folder .. "/" .. name
  assert(lfs.attributes(path))
  return path
end

--- The lines of a table, each as a list of its fields.
function corpus.rows(name)
  local rows = {}
  for line in io.lines(corpus.path(name)) do
    local fields = {}
    for field in (line .. "\t"):gmatch("([^\t]*)\t") do
      fields[#fields + 1] = field
    end
    rows[#rows + 1] = fields
  end
  return rows
end

--- Like busted's `it`, but without the corpus the spec is reported as skipped.
function corpus.it(title, body)
  local busted = require("busted")
  if corpus.present then
    busted.it(title .. " #corpus", body)
  else
    busted.pending(("%s #corpus (%s)"):format(title, corpus.SKIPPED))
  end
end

return corpus
