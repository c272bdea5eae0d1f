function love.errorhandler(message)
  print(debug.traceback(tostring(message)))
  os.exit(1)
end

function love.conf(settings)
  settings.identity = "resman-specs"
  settings.window.width, settings.window.height = 16, 16
end
