---@meta

---@alias resman.Direction
---| "default" | "up" | "down" | "left" | "right"
---| "upleft" | "upright" | "downleft" | "downright"

---@alias resman.StepKind "frame" | "pause" | "end" | "jump" | "goto" | "label" | "event"

--- Shared and read-only. Only a frame step has the fields of a frame.
---@class resman.Step: resman.Frame
---@field kind resman.StepKind
---@field chance integer 0 to 100
---@field duration number seconds; 0 holds
---@field target? string the action of a jump, or the name of a label or event
---@field data? any of an event

---@class resman.Sprite: resman.Handle
---@field meta table what its loader and tag handlers put there
local Sprite = {}

--- The actions that are defined for that hp, sorted.
---@param hp? number
---@return string[]
function Sprite:actions(hp) end

--- The directions that the action has an animation for.
---@param action string
---@param hp? number
---@return resman.Direction[]
function Sprite:directions(action, hp) end

--- What would play, after fallbacks; nil for an unknown action.
---@param action string
---@param direction? resman.Direction
---@param hp? number
---@return resman.Step[]?
function Sprite:steps(action, direction, hp) end

---@return integer[] levels from the lowest
function Sprite:hp_levels() end

---@param options? { seed?: number }
---@return resman.Animator
function Sprite:animator(options) end

---@class resman.Animator
---@field action string
---@field direction resman.Direction
---@field finished boolean
---@field index integer? the step that shows, from 1
local Animator = {}

---@param action string
---@param direction? resman.Direction
---@return boolean known
function Animator:play(action, direction) end

---@param direction resman.Direction
function Animator:face(direction) end

---@param percent number
function Animator:set_hp(percent) end

--- Starts the current action again.
function Animator:reset() end

--- Goes to the start of a step of the current animation.
---@param index integer from 1
function Animator:seek(index) end

---@param factor number multiplies the time that `update` passes; 0 pauses
function Animator:set_speed(factor) end

---@param dt number seconds
function Animator:update(dt) end

---@return resman.Frame? frame nil when nothing shows
function Animator:frame() end

---@param event string `end`, `loop`, or the name of an event step
---@param listener fun(data: any, name: string)
---@return fun() undo
function Animator:on(event, listener) end

---@param when? "now"
function Animator:release(when) end

---@class resman.Core
local core = {}

--- A draft is the native half of a builder.
---@return userdata? draft, string? message, string? code
function core.new_draft() end

---@param draft userdata
---@param src string
---@return string? filled, string? message, string? code
function core.draft_source(draft, src) end

---@param draft userdata
---@param set string
---@return integer? count
---@return integer? columns
function core.draft_cells(draft, set) end

---@param draft userdata
---@param x number
---@param y number
function core.draft_shift(draft, x, y) end

---@param draft userdata
---@param set string
---@param imageset resman.Handle
---@param ox integer
---@param oy integer
---@return true? ok, string? message, string? code
function core.draft_imageset(draft, set, imageset, ox, oy) end

---@param draft userdata
---@param action string
---@param direction string
---@param hp integer
---@param hold? boolean
---@return true? ok, string? message, string? code
function core.draft_animation(draft, action, direction, hp, hold) end

---@param draft userdata
---@param chance integer
---@param duration number
---@param flip_x boolean
---@param ox integer
---@param oy integer
---@param set string
---@param cell integer
---@return true? ok, string? message, string? code
function core.draft_cell(draft, chance, duration, flip_x, ox, oy, set, cell) end

---@param draft userdata
---@param chance integer
---@param duration number
---@param flip_x boolean
---@param ox integer
---@param oy integer
---@param image resman.Handle
---@param x integer
---@param y integer
---@param w integer
---@param h integer
---@return true? ok, string? message, string? code
function core.draft_frame(draft, chance, duration, flip_x, ox, oy, image, x, y, w, h) end

---@param draft userdata
---@param chance integer
---@param duration number
---@param kind string
---@param target string?
---@param data integer
---@return true? ok, string? message, string? code
function core.draft_step(draft, chance, duration, kind, target, data) end

---@param draft userdata
---@param name string
---@param data integer
---@return true? ok, string? message, string? code
function core.draft_event(draft, name, data) end

---@param draft userdata
---@return true? ok, string? message, string? code
function core.draft_build(draft) end

---@param value any
---@return boolean ended
function core.draft_done(value) end
