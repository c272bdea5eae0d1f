-- `resman pack`
local console = require("resman.cli.console")
local pack = require("resman.pack")
local sources = require("resman.cli.sources")

local STAGES = { scan = "loading", write = "writing" }

local SECTIONS = { { "folders", "folder" }, { "types", "type" }, { "largest", "largest files" } }

---@param out resman.Console
---@param report resman.PackReport
local function print_report(out, report)
  for _, section in ipairs(SECTIONS) do
    out:print("")
    out:print(("%12s %12s %7s  %s"):format("in the pack", "unpacked", "files", section[2]))
    for _, row in ipairs(report[section[1]]) do
      out:print(("%12d %12d %7d  %s"):format(row.bytes, row.size, row.files, row.name))
    end
  end
end

---@param run resman.Run
---@return integer status
return function(run)
  local args, out = run.args, run.console
  local result = console.need(pack.write({
    sources = args.sources,
    output = args.output,
    key = sources.read_key(args.key_file),
    keep_sources = args.keep_sources,
    base = args.base,
    exclude = args.exclude,
    report = args.report,
    set_up = function(rm)
      sources.protect(rm, args, {})
      sources.add_types(rm, args.require)
    end,
    on_progress = function(stage, done, total)
      out:progress(STAGES[stage], done, total)
    end,
  }))
  if args.json then
    out:json(result)
    return 0
  end
  for _, warning in ipairs(result.warnings or {}) do
    out:complain("warning: " .. warning)
  end
  local parts = {
    console.counted(result.files, "file"),
    console.counted(result.images, "compiled image"),
    console.counted(result.bytes, "byte"),
    args.base and ("%d unchanged, %d removed"):format(result.unchanged, result.removed),
  }
  out:print(("%s: %s"):format(args.output, table.concat(parts, ", ")))
  if result.report then
    print_report(out, result.report)
  end
  return 0
end
