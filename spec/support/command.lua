-- The `resman` command of this build, run as a process.
local shell = require("spec.support.shell")

local command = {}

command.path = shell.command

--- Runs it in a scratch folder. Returns what it printed, and its exit status.
function command.run(folder, ...)
  return shell.run { command.path, cwd = folder.path, ... }
end

--- The value of some JSON, by the core's parser.
function command.parse(text)
  local rm = require("resman").new { threads = 0 }
  local value, problem = rm._core.parse_json(text, "the output")
  rm:close()
  return assert(value, problem and problem .. "\n" .. text)
end

--- Runs it with --json. Returns the value that it printed, and its exit status.
function command.json(folder, name, ...)
  local output, status = command.run(folder, name, "--json", ...)
  return command.parse(output), status
end

--- Runs it where no file can grow past 512 bytes. A write then fails as on a full disk, or, with
--- `dies`, kills the process on the spot.
function command.run_cramped(folder, dies, ...)
  local script = (dies and "" or "trap '' XFSZ; ") .. 'ulimit -c 0; ulimit -f 1; "$@"; exit $?'
  return shell.run { "sh", "-c", script, "sh", command.path, cwd = folder.path, ... }
end

--- Sprite XML with the imageset on line 2, and a frame of that cell on line 4.
function command.sprite(src, cell)
  return ([[<sprite>
<imageset name="base" src="%s" width="4" height="4"/>
<action name="stand" imageset="base"><animation>
<frame index="%d"/>
</animation></action></sprite>]]):format(src, cell or 0)
end

--- A script for --require, with a type whose files name an icon and perhaps a sound.
command.ITEM_TYPE = [[
return function(rm)
  rm:register("item", { extensions = { "item" }, load = function(ctx, name)
    local item = ctx:json(name)
    local icon = ctx:get("texture", ctx:resolve(item.icon))
    return { icon, item.sound and ctx:get(item.sound) }
  end })
end]]

return command
