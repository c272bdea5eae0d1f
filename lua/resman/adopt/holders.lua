-- A game may keep a texture only through a sprite batch, a mesh or a particle system. LÖVE then
-- keeps the texture but not its Lua object, without which it could not follow its file. So we keep
-- that, for as long as its holder lives.
local intercept = require("resman.love.intercept")

local textures = setmetatable({}, { __mode = "k" })

---@param holder any
---@param texture any
local function remember(holder, texture)
  if type(holder) == "userdata" then
    textures[holder] = texture
  end
end

---@param graphics table love.graphics
return function(graphics)
  local metatables = debug.getregistry()
  for _, type_name in ipairs({ "Mesh", "ParticleSystem", "SpriteBatch" }) do
    intercept.before(metatables[type_name], "setTexture", remember)
  end
  intercept.after(graphics, "newSpriteBatch", remember)
  intercept.after(graphics, "newParticleSystem", remember)
  intercept.after(metatables.ParticleSystem, "clone", function(clone, original)
    remember(clone, textures[original])
  end)
end
