-- For `love resman`, which runs the command: see main.lua. A game never reads this file.
local love = rawget(_G, "love")

function love.conf(settings)
  settings.identity, settings.window = "resman", nil
  for name in pairs(settings.modules) do
    settings.modules[name] = false
  end
end

-- There is no window to show an error in.
function love.errorhandler(message)
  io.stderr:write("resman: ", tostring(message), "\n")
  os.exit(1)
end
