---@meta

--- What `attach` returns. Its functions are called with a dot.
---@class resman.Gfx
local gfx = {}

--- Draws an image, texture, frame, animator or compound. Nil, or what still loads, draws nothing.
---@param thing any
---@param x? number
---@param y? number
---@param r? number clockwise in radians
---@param sx? number
---@param sy? number
---@param ox? number with `oy`, the point of the thing that is put at `x, y`
---@param oy? number
---@param kx? number shear
---@param ky? number
function gfx.draw(thing, x, y, r, sx, sy, ox, oy, kx, ky) end

--- What a `SpriteBatch` needs: `batch:add(quad, x + ox, y + oy)`. Nil if nothing shows.
---@param thing resman.Frame|resman.Animator|nil
---@return any texture
---@return any quad shared, so do not change it
---@return number ox
---@return number oy
function gfx.quad(thing) end

---@param map any
---@param x? number
---@param y? number
---@param time? number
function gfx.draw_map(map, x, y, time) end

---@param map any
---@param layer any
---@param x? number
---@param y? number
---@param time? number
---@param first_row? integer
---@param last_row? integer
function gfx.draw_layer(map, layer, x, y, time, first_row, last_row) end

--- Draws the objects of a layer or group that show a tile.
---@param map any
---@param layer any
---@param x? number
---@param y? number
---@param time? number
function gfx.draw_objects(map, layer, x, y, time) end

---@param font any a font or its handle
---@param text string|number
---@param x? number
---@param y? number
---@param r? number
---@param g? number
---@param b? number
---@param a? number
function gfx.text(font, text, x, y, r, g, b, a) end

---@param name any or a handle or a value from `rm.assets`
---@param options? resman.PlayOptions
---@return resman.Voice? voice
---@return string? message
---@return resman.Code? code
function gfx.play(name, options) end

---@class resman.Window: resman.Gfx
local window = {}

---@param r? number
---@param g? number
---@param b? number
---@param a? number
function window.clear(r, g, b, a) end

--- Shows what was drawn, and waits for the next frame.
---@return number dt seconds since the last call
function window.present() end

---@return fun(): string?, any, any, any, any events
function window.poll() end

--- Writes what has been drawn since the last `present` as a PNG.
---@param path string
---@return true? ok
---@return string? message
---@return resman.Code? code
function window.screenshot(path) end

function window.close() end
