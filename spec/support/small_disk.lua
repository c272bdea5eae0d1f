-- A disk that really fills up: a tmpfs, which only the program under test sees.
local shell = require("spec.support.shell")
local skip = require("spec.support.skip")

local small_disk = {}

-- "." stays the folder underneath the mount, and "$PWD" leads into the tmpfs.
local SCRIPT = [[
  free=$1; shift
  mount -t tmpfs -o size=1m none "$PWD" && cp -a . "$PWD" || exit 99
  head -c "$free" /dev/zero >"$PWD/.free"
  cat /dev/zero >"$PWD/.filler" 2>/dev/null
  rm "$PWD/.free"
  (cd "$PWD" && exec "$@"); status=$?
  rm "$PWD/.filler" && find . -mindepth 1 -delete && cp -a "$PWD/." . && exit $status
  exit 99
]]

--- Like `shell.run` in `folder`, whose disk has only `free` bytes left, in whole pages.
function small_disk.run(folder, free, ...)
  return shell.run { "unshare", "-rm", "sh", "-c", SCRIPT, "sh", free, cwd = folder.path, ... }
end

--- Like busted's `it`, but reported as skipped where a user may not mount.
function small_disk.it(title, body)
  local busted = require("busted")
  local probe = { "unshare", "-rm", "mount", "-t", "tmpfs", "none", "/tmp" }
  if not skip.ON_WINDOWS and select(2, shell.run(probe)) == 0 then
    busted.it(title, body)
  else
    busted.pending(title .. " (skipped: 'unshare -rm' cannot mount here)")
  end
end

return small_disk
