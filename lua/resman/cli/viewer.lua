-- The window of `resman view`: a list of names, and a preview of the chosen one.
local Lettering = require("resman.cli.lettering")
local console = require("resman.cli.console")
local names = require("resman.support.names")
local preview_of = require("resman.cli.previews")

local LIST_WIDTH, PAD, LINE, MOST_ZOOM = 300, 8, Lettering.HEIGHT + 4, 16
local HELP = "Type to filter.  Up, Down: file.  Left, Right: action.  Return: play.  "
  .. "Wheel: zoom.  Drag: move.  F5: find new files.  Esc: quit."

---@class resman.Viewer
---@field is_closed? boolean
---@field message? string the last that was logged
---@field package [any] any
local Viewer = { WIDTH = 1100, HEIGHT = 700 }

---@param rm resman.Manager
---@param gfx any
---@param first? string the name to show
---@return resman.Viewer
function Viewer.new(rm, gfx, first)
  local function paint(color)
    return console.need(rm:image("paint", { width = 1, height = 1, color = color }))
  end
  local self = setmetatable({
    rm = rm,
    gfx = gfx,
    letters = Lettering.new(rm, { 226, 230, 238 }),
    panel = paint({ 30, 33, 41, 255 }),
    highlight = paint({ 58, 92, 150, 255 }),
    width = Viewer.WIDTH,
    height = Viewer.HEIGHT,
    filter = "",
    first = first,
    mouse_x = Viewer.WIDTH,
  }, { __index = Viewer })
  rm:on("reloaded", function()
    self.message = nil
  end)
  self:find_names()
  return self
end

function Viewer:find_names()
  local rm, all, has_first = self.rm, {}, not self.first
  for _, file in ipairs(console.need(rm:list("**"))) do
    all[#all + 1] = rm:_infer_type(file) and names.literal(file) or nil
    has_first = has_first or all[#all] == self.first
  end
  for _, id in ipairs(rm:_list_ids()) do
    all[#all + 1] = "@" .. id
    has_first = has_first or all[#all] == self.first
  end
  if not has_first then
    table.insert(all, 1, self.first)
  end
  self.all = all
  self:apply_filter()
end

function Viewer:apply_filter()
  local listed, row = {}, 1
  for _, name in ipairs(self.all) do
    if name:lower():find(self.filter, 1, true) then
      listed[#listed + 1] = name
      row = name == (self.name or self.first) and #listed or row
    end
  end
  self.listed = listed
  self:choose(row)
end

function Viewer:drop_preview()
  if self.preview and self.preview.stop then
    self.preview.stop()
  end
  self.preview, self.version = nil, nil
end

---@param row integer
function Viewer:choose(row)
  self.row = math.max(1, math.min(row, #self.listed))
  local name, old = self.listed[self.row], self.handle
  if name and name ~= self.name then
    self:drop_preview()
    self.name, self.choice, self.zoom, self.pan_x, self.pan_y = name, 0, nil, 0, 0
    self.handle, self.message = self.rm:request(name)
    if old then
      old:release()
    end
  end
end

---@return integer first the row at the top of the list
---@return integer count how many fit
function Viewer:visible_rows()
  local count = math.max(1, math.floor(self.height / LINE) - 3)
  return self.row - (self.row - 1) % count, count
end

---@param key string
function Viewer:keypressed(key)
  local page = select(2, self:visible_rows())
  local rows = ({ up = -1, down = 1, pageup = -page, pagedown = page })[key]
  if rows then
    self:choose(self.row + rows)
  elseif (key == "left" or key == "right") and self.name then
    self.choice = self.choice + (key == "left" and -1 or 1)
    self:drop_preview()
  elseif key == "return" and self.preview and self.preview.play then
    self.preview.play()
  elseif key == "f5" then
    self:find_names()
  elseif key == "escape" then
    self.is_closed = true
  elseif #key == 1 or key == "backspace" then
    self.filter = #key == 1 and self.filter .. key or self.filter:sub(1, -2)
    self:apply_filter()
  end
end

---@param event string
function Viewer:on_event(event, a, b, c, d)
  if event == "quit" then
    self.is_closed = true
  elseif event == "resize" then
    self.width, self.height = a, b
  elseif event == "keypressed" then
    self:keypressed(a)
  elseif event == "mousepressed" and a < LIST_WIDTH and b >= 2 * LINE then
    self:choose(self:visible_rows() + math.floor(b / LINE) - 2)
  elseif event == "mousepressed" or event == "mousereleased" then
    self.is_dragging = event == "mousepressed" and self.name
  elseif event == "mousemoved" then
    self.mouse_x = a
    if self.is_dragging then
      self.pan_x, self.pan_y = self.pan_x + c, self.pan_y + d
    end
  elseif event == "wheelmoved" and b ~= 0 and self.mouse_x < LIST_WIDTH then
    self:choose(self.row + (b > 0 and -1 or 1))
  elseif event == "wheelmoved" and b ~= 0 and self.zoom then
    self.zoom = math.max(1 / MOST_ZOOM, math.min(self.zoom * (b > 0 and 2 or 0.5), MOST_ZOOM))
  end
end

---@param text string
---@param x number
---@param y number
function Viewer:write(text, x, y)
  self.letters:lay_out(text, function(letter, across)
    self.gfx.draw(letter, x + across, y)
  end)
end

---The largest power of two, up to 4, at which a preview fits.
---@param preview resman.Preview
---@return number
function Viewer:fitting_zoom(preview)
  local zoom, width, height = 4, self.width - LIST_WIDTH, self.height - 6 * LINE
  while zoom > 1 / MOST_ZOOM and (preview.width * zoom > width or preview.height * zoom > height) do
    zoom = zoom / 2
  end
  return zoom
end

---@param dt number
function Viewer:draw_preview(dt)
  local handle = self.handle
  if handle.version ~= self.version then
    self:drop_preview()
    self.version = handle.version
    self.preview = handle.state == "loaded" and preview_of(self.rm, self.gfx, handle, self.choice)
  end
  local preview = self.preview
  if preview and preview.draw then
    self.zoom = preview.zoom or self.zoom or self:fitting_zoom(preview)
    local x = math.floor((self.width + LIST_WIDTH - preview.width * self.zoom) / 2)
    local y = math.floor((self.height - preview.height * self.zoom) / 2)
    preview.draw(x + self.pan_x, y + self.pan_y, self.zoom, dt)
  end
end

---@return string[]
function Viewer:describe()
  local handle = self.handle
  local lines = { handle and ("%s  (%s, %s)"):format(self.name, handle.type, handle.state) }
  for line in (handle and handle.error or self.message or ""):gmatch("[^\n\t]+") do
    lines[#lines + 1] = line
  end
  for _, line in ipairs(self.preview and self.preview.lines or {}) do
    lines[#lines + 1] = line
  end
  return lines
end

function Viewer:draw_list()
  local gfx, first, count = self.gfx, self:visible_rows()
  gfx.draw(self.panel, 0, 0, 0, LIST_WIDTH, self.height)
  self:write(("Filter: %s_   (%d)"):format(self.filter, #self.listed), PAD, PAD)
  for row = first, math.min(first + count - 1, #self.listed) do
    local name, y = self.listed[row], (row - first + 2) * LINE
    if row == self.row then
      gfx.draw(self.highlight, 0, y, 0, LIST_WIDTH, LINE)
    end
    while self.letters:lay_out(name) > LIST_WIDTH - 2 * PAD do
      name = ".." .. name:sub(6)
    end
    self:write(name, PAD, y + 3)
  end
end

---@param dt number
function Viewer:draw(dt)
  local gfx = self.gfx
  gfx.clear(0.41, 0.44, 0.5)
  if self.handle then
    -- Such as a picture that is too large for a texture: the rest can still be browsed.
    local ok, problem = pcall(self.draw_preview, self, dt)
    if not ok then
      self.preview = nil
      self.rm:_log("error", tostring(problem))
    end
  end
  local lines = self:describe()
  gfx.draw(self.panel, LIST_WIDTH, 0, 0, self.width, #lines * LINE + PAD + 2)
  for i, line in ipairs(lines) do
    self:write(line:sub(1, 400), LIST_WIDTH + PAD, PAD + (i - 1) * LINE)
  end
  self:draw_list()
  gfx.draw(self.panel, 0, self.height - LINE, 0, self.width, LINE)
  self:write(HELP, PAD, self.height - LINE + 2)
end

return Viewer
