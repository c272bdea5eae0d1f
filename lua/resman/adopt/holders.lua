-- A game may keep a texture only through a sprite batch, a mesh, a particle system or a shader, and
-- a font only as the current one. LÖVE then keeps the thing but not its Lua object, without which
-- it could not follow its file. So we keep that, for as long as its holder does.
local intercept = require("resman.love.intercept")

local metatables = debug.getregistry()

local held = setmetatable({}, { __mode = "k" })

---@param holder any
---@param texture any
local function remember(holder, texture)
  if type(holder) == "userdata" then
    held[holder] = texture
  end
end

---A shader holds a list of textures for each uniform.
---@param shader any
---@param name any
---@param ... any
local function remember_uniform(shader, name, ...)
  if type((...)) == "userdata" and type(shader) == "userdata" and type(name) == "string" then
    local uniforms = held[shader] or {}
    local images = uniforms[name] or {}
    held[shader], uniforms[name] = uniforms, images
    for i = 1, select("#", ...) do
      local value = select(i, ...)
      images[i] = getmetatable(value) == metatables.Image and value
    end
  end
end

---@param graphics table love.graphics
return function(graphics)
  for _, type_name in ipairs({ "Mesh", "ParticleSystem", "SpriteBatch" }) do
    intercept.before(metatables[type_name], "setTexture", remember)
  end
  intercept.before(metatables.Shader, "send", remember_uniform)
  intercept.after(graphics, "newSpriteBatch", remember)
  intercept.after(graphics, "newParticleSystem", remember)
  intercept.after(metatables.ParticleSystem, "clone", function(clone, original)
    remember(clone, held[original])
  end)

  local function remember_font(font)
    held[graphics] = font
  end
  intercept.before(graphics, "setFont", remember_font)
  intercept.before(graphics, "reset", remember_font)
  intercept.after(graphics, "setNewFont", remember_font)
end
