-- A program: an HTTP server on the loopback address, which spec/support/http.lua starts in a
-- folder of its own. It tells its port, and ends when its input does, or after a minute.
local socket = require("socket")

local plan = dofile("plan.lua")
local body = assert(io.open("body", "rb")):read("*a")
local log = assert(io.open("log", "w"))
local heads = assert(io.open("heads", "w"))
local stalled = {}

-- The status, the header fields and the bytes for a request of the file.
local function select_range(reply, from)
  local bytes = reply.body or body
  if from and from >= #bytes then
    return 416, "", ""
  elseif reply.ignores_range or not (from or reply.at_most) then
    return reply.success or 200, "", bytes
  end
  from = reply.from or from or 0
  local to = math.min(#bytes, from + (reply.at_most or #bytes))
  local range = ("Content-Range: bytes %d-%d/%s\r\n"):format(from, to - 1, reply.total or #bytes)
  return 206, range, bytes:sub(from + 1, to)
end

local function send(client, reply, from)
  local status, headers, bytes = reply.status, "", "an error page"
  if not status then
    status, headers, bytes = select_range(reply, from)
  elseif reply.location then
    headers = "Location: " .. reply.location .. "\r\n"
  end
  if not reply.no_length then
    headers = headers .. "Content-Length: " .. #bytes .. "\r\n"
  end
  for name, value in pairs(reply.fields or {}) do
    headers = headers .. name .. ": " .. value .. "\r\n"
  end
  local head = ("HTTP/1.1 %d Reply\r\nConnection: close\r\n%s\r\n"):format(status, headers)
  client:send(head:sub(1, reply.cut_head))
  bytes = bytes:sub(1, reply.cut_head and 0 or reply.cut or reply.stall)
  local piece = math.max(1, math.ceil(#bytes / (reply.pieces or 1)))
  for at = 1, #bytes, piece do
    socket.sleep(at > 1 and 0.03 or 0)
    client:send(bytes, at, math.min(at + piece - 1, #bytes))
  end
end

local function with_tls(client)
  local settings = { mode = "server", protocol = "any", key = "key", certificate = "certificate" }
  local secure = assert(require("ssl").wrap(client, settings))
  secure:settimeout(10)
  return secure:dohandshake() and secure or nil
end

local function serve(client)
  client:settimeout(10)
  client = not plan.tls and client or with_tls(client)
  local line, from = client and client:receive(), nil
  while line and line ~= "" do
    heads:write(line, "\n"):flush()
    from = from or tonumber(line:match("^Range: bytes=(%d+)%-$") or "")
    line = client:receive()
  end
  if not line then
    return
  end
  log:write(from or 0, "\n"):flush()
  local reply = plan[2] and table.remove(plan, 1) or plan[1]
  if not reply.silent then
    send(client, reply, from)
  end
  if reply.stall or reply.silent then
    stalled[#stalled + 1] = client
  else
    client:close()
  end
end

local server = assert(socket.bind("127.0.0.1", 0))
assert(io.open("port", "w")):write((select(2, server:getsockname()))):close()

local input = {
  getfd = function()
    return 0
  end,
}
local deadline = socket.gettime() + 60
while socket.gettime() < deadline do
  local ready = socket.select({ server, input }, nil, 1)
  if ready[input] then
    break
  elseif ready[server] then
    serve(assert(server:accept()))
  end
end
