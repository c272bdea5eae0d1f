---@meta

--- A back end's primitives, for lua/resman/gfx. They raise on failure. What they make has those
--- methods of LÖVE's `Image`, `Source` and `Font` that resman calls.
---@class resman.Device
---@field update? fun() called once a frame
---@field drop_source? fun(source: any) told when a load lets go of a sound or music
local device = {}

---@return boolean whether there is a window just now
function device.can_draw() end

--- A *draft* holds pixels in the back end's own memory, until it becomes a texture or refills one.
---@param width integer
---@param height integer
---@param old any a texture of that size that the draft will refill
---@return any draft
function device.begin_draft(width, height, old) end

---@param draft any
---@param loan userdata
---@param address lightuserdata
---@param first integer
---@param count integer
function device.write_rows(draft, loan, address, first, count) end

--- For a loader, which it may suspend. A failure names the file.
---@param ctx resman.Context
---@param name string
---@param depth? 8|16
---@param params? table the image's
---@return any draft
function device.load_draft(ctx, name, depth, params) end

--- Uses up the draft.
---@param draft any
---@param options resman.TextureOptions
---@return any texture
---@return number bytes
function device.new_texture(draft, options) end

---@param texture any
---@param draft any
---@return boolean whether `refill` can take them
function device.fits(texture, draft) end

--- Uses up the draft.
---@param texture any
---@param draft any
function device.refill(texture, draft) end

---@param value any
---@return boolean
function device.is_texture(value) end

---@return any quad
function device.new_quad() end

--- Like `Quad:setViewport`, so `-x - w` in a texture of negative width is that part, mirrored.
function device.set_quad(quad, x, y, w, h, texture_width, texture_height) end

--- Like `draw`, for a quad whose edges may lie inside the texture's pixels.
function device.draw_tile(texture, quad, x, y, r, sx, sy, ox, oy) end

--- A position times the scale, plus the shift, is in the screen's pixels.
---@return number? scale_x nil if what is drawn is turned or sheared
---@return number scale_y
---@return number shift_x
---@return number shift_y
function device.pixel_grid() end

--- Whether the filter blends in pixels from beside a quad.
---@param texture any
---@return boolean when_shrinking
---@return boolean when_growing
function device.is_linear(texture) end

--- Like `love.graphics.draw`.
function device.draw(texture, quad, x, y, r, sx, sy, ox, oy, kx, ky) end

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

--- For a loader, like `load_draft`.
---@param ctx resman.Context
---@param bytes string
---@param file string
---@param most_seconds number
---@return any sound false if it is longer
---@return number size its bytes, or else its seconds
function device.new_sound(ctx, bytes, file, most_seconds) end

--- For a loader, like `load_draft`.
---@param ctx resman.Context
---@param bytes string
---@param file string
---@return any music
function device.new_music(ctx, bytes, file) end

---@param bytes string
---@param file string
---@param size integer
---@param hinting string
---@return any font
function device.new_font(bytes, file, size, hinting) end

---@param image resman.Image
---@param glyphs string
---@param spacing integer
---@return any font
function device.new_image_font(image, glyphs, spacing) end

---@param font resman.BitmapFont
---@return any font
function device.new_bitmap_font(font) end

---@class resman.LoveDevice: resman.Device
local love_device = {}

--- For a loader: runs a decoder of LÖVE's on a worker. See lua/resman/love/decoders.lua.
---@param ctx resman.Context
---@param decoder "image"|"samples"|"sound"|"music"
---@param bytes string
---@param file string
---@param most_seconds? number
---@return any object
---@return number size
function love_device.decode(ctx, decoder, bytes, file, most_seconds) end

--- For a loader: a new `ImageData` or `CompressedImageData`.
---@param ctx resman.Context
---@param name string
---@param depth? 8|16
---@param params? table the image's
---@return any data
function love_device.load_pixels(ctx, name, depth, params) end

---@param image resman.Image
---@return any data a new `ImageData`
function love_device.copy_pixels(image) end

---@param object any
---@param filter string|string[]
function love_device.set_filter(object, filter) end

--- What a manager knows of its back end.
---@class resman.Backend
---@field update fun() told of every frame, and once more after closing
---@field device resman.Device
---@field asset_types table<string, string> what `rm.assets` and `g:add` load in place of a type
---@field unclaimed_types table<string, string> by extension, for files that no loader claims
---@field never_drawn table<string, true> the types whose images are not uploaded

--- What maps are drawn with. Quads of one texture that follow each other become one draw call.
---@class resman.Painter
---@field begin? fun() called before each map or layer, since the transform may have changed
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
---@param never_drawn? table<string, true>
function core.set_uploader(visitor, never_drawn) end

---@param value any
---@return resman.ImageRecord?
function core.peek_image(value) end

---@param value any
---@return resman.Frame|false|nil
function core.shown_frame(value) end

--- See src/bind/types/animator.h.
---@param make function
function core.index_animators(make) end

--- See src/bind/loaders/lookout.c for these.
---@param dependency resman.Handle
---@return true? ok
---@return string? message
---@return string? code
function core.let_go(dependency) end

---@param dependency resman.Handle
function core.take_as_part(dependency) end

---@return userdata? lookout
---@return string? message
---@return string? code
function core.new_lookout() end

---@param lookout userdata
---@return boolean
function core.is_alerted(lookout) end

---@return boolean
function core.take_alert() end

---@param bytes string|lightuserdata
---@param size? number
---@return number
function core.checksum(bytes, size) end
