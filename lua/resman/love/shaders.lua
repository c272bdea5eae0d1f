-- The `shader` type.
local attempt = require("resman.gfx.attempt")
local module = require("resman.love.module")

local love = rawget(_G, "love")

return {
  extensions = { "glsl", "frag", "vert" },
  load = function(ctx, name)
    local code = ctx:text(name)
    return (
      attempt(name, "invalid", function()
        return module("graphics").newShader(love.filesystem.newFileData(code, name))
      end)
    )
  end,
}
