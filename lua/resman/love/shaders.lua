-- The `shader` type.
local attempt = require("resman.gfx.attempt")
local check = require("resman.support.check")
local failure = require("resman.support.failure")
local module = require("resman.love.module")
local settings = require("resman.gfx.settings")

---@param rm resman.Manager
---@param device resman.LoveDevice
---@return resman.Definition
---@return resman.Kind
return function(rm, device)
  local kind = { probe = "getWarnings" }

  function kind.read(ctx, name, params)
    if params.vertex ~= nil then
      attempt(name, "invalid", check.string, params.vertex, "params of shader: vertex")
    end
    local codes = { ctx:text(name) }
    if params.vertex then
      local beside = not ctx:exists(params.vertex) and ctx:resolve(params.vertex)
      codes[2] = ctx:text(beside and ctx:exists(beside) and beside or params.vertex)
    end
    return codes, rm._core.checksum(table.concat(codes, "\0"))
  end

  local function compile(codes, name)
    local graphics, new_file = module("graphics"), module("filesystem").newFileData
    if not device.can_draw() then
      failure.raise("a shader needs a window, and there is none", "io")
    end
    return graphics.newShader(new_file(codes[1], name), codes[2] and new_file(codes[2], name))
  end

  function kind.make(_, name, params, codes)
    local files = params.vertex and ("%s with %s"):format(name, params.vertex) or name
    local shader = attempt(files, "invalid", compile, codes, name)
    settings.record(shader, { "send", "sendColor" }, true)
    return shader
  end

  return { extensions = { "glsl", "frag", "vert" } }, kind --[[@as resman.Kind]]
end
