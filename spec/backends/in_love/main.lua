-- A game that runs busted with its arguments, so that the specs tagged #back_end get LÖVE's.
function love.load(arguments)
  _G.arg, arguments[0] = arguments, "busted"
  require("spec.support.run")
  love.event.quit()
end
