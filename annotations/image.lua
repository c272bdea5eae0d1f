---@meta

--- A rectangle of an image, and where to draw it.
---@class resman.Frame
---@field image resman.Image
---@field x integer
---@field y integer
---@field w integer 0 for a trimmed cell that is empty
---@field h integer
---@field ox number from the position to the rectangle's top-left corner
---@field oy number
---@field duration number seconds; 0 holds
---@field flip_x boolean

--- RGBA8 pixels with straight alpha. Positions count from 0.
---@class resman.Image: resman.Handle
local Image = {}

---@return integer width
---@return integer height
function Image:size() end

---@param x integer
---@param y integer
---@return integer red
---@return integer green
---@return integer blue
---@return integer alpha
function Image:pixel(x, y) end

--- A copy of all pixels, or those of a rectangle, row after row.
---@param x? integer
---@param y? integer
---@param width? integer
---@param height? integer
---@return string
function Image:pixels(x, y, width, height) end

--- Good while an owning handle is held and `version` is unchanged.
---@return lightuserdata pixels
---@return integer pitch bytes from one row to the next
function Image:pointer() end

--- Writes a PNG file.
---@param path string on disk, not in the mounts
---@return true? saved
---@return string? message
---@return string? code
function Image:save(path) end

--- Replaces a pixel of a blank image.
---@param x integer
---@param y integer
---@param red integer
---@param green integer
---@param blue integer
---@param alpha integer? 255 if left out
function Image:set_pixel(x, y, red, green, blue, alpha) end

--- Draws a frame, an image or a rectangle of an image over a blank image, blending by alpha.
---@param source resman.Image|resman.Frame
---@param x integer
---@param y integer
---@param source_x integer?
---@param source_y integer?
---@param width integer?
---@param height integer?
---@return true? drawn
---@return string? message
---@return string? code
function Image:paste(source, x, y, source_x, source_y, width, height) end

---@class resman.Imageset: resman.Handle
---@operator len: integer
local Imageset = {}

---@param number integer from 1, row by row
---@return resman.Frame
function Imageset:frame(number) end

--- What a loader of type `image` returns.
---@class resman.Pixels

---@class resman.Core
local core = {}

---@param width integer
---@param height integer
---@param rgba string
---@return resman.Pixels? pixels
---@return string? message
---@return string? code
function core.new_pixels(width, height, rgba) end

--- Hands the running load to the native loader, which applies its dye and grid to a copy of the
--- pixels.
---@param value any
---@return boolean? accepted false if `value` is neither pixels nor a handle; nil on failure
---@return string? message
---@return string? code
function core.finish_image(value) end

--- The same for the bytes of an image file.
---@param bytes string
---@return true? ok
---@return string? message
---@return string? code
function core.finish_image_file(bytes) end

--- Whether `new_pixels` made it.
---@param value any
---@return boolean
function core.is_pixels(value) end

--- A cell of an image that is an atlas, counted from 1. Nothing if it has no such cell.
---@param image resman.Image
---@param index integer
---@return integer? x
---@return integer y
---@return integer w
---@return integer h
---@return integer ox
---@return integer oy
function core.image_cell(image, index) end
