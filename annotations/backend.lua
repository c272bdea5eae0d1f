---@meta

--- A back end's primitives, for lua/resman/gfx. They raise on failure. What they make has those
--- methods of LÖVE's `Image`, `Source` and `Font` that resman calls.
---@class resman.Device
---@field can_draw boolean
local device = {}

---@param width integer
---@param height integer
---@param old any a texture of that size whose pixels are to be replaced
---@return any draft
function device.begin_texture(width, height, old) end

---@param draft any
---@param loan userdata
---@param address lightuserdata of a `struct pixel_source`
---@param first integer
---@param count integer
function device.write_rows(draft, loan, address, first, count) end

---@param draft any
---@param old any
---@param filter string
---@param wrap string
---@return any texture
function device.finish_texture(draft, old, filter, wrap) end

---@param texture any that no script has seen
function device.free_texture(texture) end

---@param value any
---@return boolean
function device.is_texture(value) end

---@return any quad
function device.new_quad() end

--- Like `Quad:setViewport`.
function device.set_quad(quad, x, y, w, h, texture_width, texture_height) end

--- Like `love.graphics.draw`.
function device.draw(texture, quad, x, y, r, sx, sy, ox, oy) end

--- Like `gfx.text`, with a font that is loaded.
function device.text(font, text, x, y, r, g, b, a) end

--- Multiplies the colour of what follows. Without arguments, ends that.
---@param r? number
---@param g? number
---@param b? number
---@param a? number
function device.tint(r, g, b, a) end

---@return number left
---@return number top
---@return number right
---@return number bottom
function device.visible() end

---@param bytes string
---@param file string
---@return any sound
---@return integer size
function device.new_sound(bytes, file) end

---@param bytes string
---@param file string
---@return any music
function device.new_music(bytes, file) end

---@param bytes string
---@param file string
---@param size integer
---@return any font
function device.new_font(bytes, file, size) end

--- What maps are drawn with. Quads of one texture that follow each other become one draw call.
---@class resman.Painter
---@field visible fun(): number, number, number, number as the device's
---@field tint fun(r?: number, g?: number, b?: number, a?: number) as the device's
local painter = {}

---@param image resman.Image
---@return resman.ImageRecord? texture nil while the image loads
function painter.texture(image) end

--- Fills the box `x, y, w, h` with the part `u, v, uw, vh`, flipped as Tiled does it.
---@param texture resman.ImageRecord
---@param u number
---@param v number
---@param uw number
---@param vh number
---@param x number
---@param y number
---@param w number
---@param h number
---@param flip_h? boolean
---@param flip_v? boolean
---@param flip_d? boolean
---@param r? number then turns it about the box's centre
function painter.quad(texture, u, v, uw, vh, x, y, w, h, flip_h, flip_v, flip_d, r) end

---@param thing any
---@return boolean also for nil
function painter.is_loading(thing) end

---@class resman.Core
local core = {}

--- See src/bind/types/drawing.h for these.
---@param image resman.Image
---@param visitor function
function core.visit_pixels(image, visitor) end

---@param visitor function?
function core.set_uploader(visitor) end

---@param value any
---@return resman.ImageRecord?
function core.peek_image(value) end

---@param value any
---@return resman.Frame|false|nil
function core.shown_frame(value) end

--- See src/bind/types/animator.h.
---@param make function
function core.index_animators(make) end
