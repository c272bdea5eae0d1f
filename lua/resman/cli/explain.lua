-- `resman explain`
local console = require("resman.cli.console")
local sources = require("resman.cli.sources")

---@param id string?
---@return string
local function who(id)
  return id and "the mod " .. id or "the game"
end

---@param out resman.Console
---@param name string
---@param explanation resman.Explanation
---@param type_name string?
local function print_explanation(out, name, explanation, type_name)
  out:print(name)
  out:print(("  comes from %s (%s)"):format(who(explanation.mod), explanation.source))
  for _, source in ipairs(explanation.hidden) do
    out:print("  hides the one in " .. source)
  end
  for _, patch in ipairs(explanation.patches) do
    out:print("  is patched by " .. who(patch.mod))
  end
  if type_name then
    out:print(("  is read as %s, by a loader of %s"):format(type_name, who(explanation.loader)))
  end
end

---@param run resman.Run
---@return integer status
return function(run)
  local rm, name = sources.open(run), run.args.name
  local failures = sources.set_mods(run)
  local explanation = console.need(rm:explain(name))
  if run.args.json then
    run.console:json(explanation)
  else
    local target = name:sub(1, 1) == "@" and rm:_follow_id(name) or { name = name }
    print_explanation(run.console, name, explanation, target.type or rm:_infer_type(target.name))
  end
  return failures[1] and 1 or 0
end
