-- A real HTTP server on the loopback address, for as long as one spec.
local cleanup = require("spec.support.cleanup")
local folder = require("spec.support.folder")
local native = require("spec.native")
local shell = require("spec.support.shell")

local http = {}

for _, name in ipairs { "http_proxy", "https_proxy", "all_proxy" } do
  native.setenv(name, nil)
  native.setenv(name:upper(), nil)
end

local function spell(value)
  if type(value) ~= "table" then
    return type(value) == "string" and ("%q"):format(value) or tostring(value)
  end
  local fields = {}
  for key, field in pairs(value) do
    fields[#fields + 1] = ("[%s] = %s"):format(spell(key), spell(field))
  end
  return "{" .. table.concat(fields, ", ") .. "}"
end

local function make_certificate(home, name)
  local line = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1"
    .. ' -keyout key -out certificate -subj /CN=resman -addext "subjectAltName=$0"'
  shell.check { "sh", "-c", line, name, cwd = home.path }
end

--- Serves `body` at every path. `plan` lists the replies in turn, and its last is repeated; with
--- `plan.tls` the server has a self-signed certificate for that name. A reply may have:
---   status, location   instead of 200
---   body               instead of the usual one
---   cut, stall         how many bytes it sends before it hangs up, or falls silent
---   silent             not even a status
---   pieces             how many it is sent in, with pauses
---   cut_head           how many bytes of its header it sends before it hangs up
---   fields             more header fields, by name
---   success            the status of a whole file, instead of 200
---   from, at_most      where a range starts, whatever was asked for, and its most bytes
---   total              what a range gives as the file's size
---   ignores_range, no_length
--- Returns the `url`, `requests()` (the offset that each asked for), `heads()` (all their lines),
--- `stop()`, and the path of the `certificate`.
function http.serve(body, plan)
  local home = folder { body = body, ["plan.lua"] = "return " .. spell(plan) }
  if plan.tls then
    make_certificate(home, plan.tls)
  end
  home:link("server.lua", shell.root .. "/spec/support/http_server.lua")
  shell.check { "mkfifo", "port", cwd = home.path }
  native.setenv("SERVER_HOME", home.path)
  local line = 'cd "$SERVER_HOME" && exec env -u LUA_PATH -u LUA_CPATH lua5.4 server.lua'
  local input = assert(io.popen(line, "w"))

  local server = { certificate = home:file("certificate") }
  function server.stop()
    if io.type(input) == "file" then
      input:close()
    end
  end
  cleanup.defer(server.stop)

  function server.heads()
    return home:read("heads")
  end

  function server.requests()
    local offsets = {}
    for offset in home:read("log"):gmatch("%d+") do
      offsets[#offsets + 1] = tonumber(offset)
    end
    return offsets
  end

  local port = shell.check { "cat", "port", cwd = home.path, timeout = 30 }
  server.url = ("%s://127.0.0.1:%d/a.pack"):format(plan.tls and "https" or "http", port)
  return server
end

return http
