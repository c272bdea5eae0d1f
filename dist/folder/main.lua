-- The `resman` command, for those who have LÖVE and no Lua: `love path/to/resman check assets`.
-- On Windows, lovec.exe is the LÖVE that prints to a console. A game never runs this file.
require("support.home")

package.preload.argparse = function()
  return require("resman.cli.argparse")
end
package.loaded["resman.cli.view"] = function()
  require("resman.cli.console").fail("view needs a system build, which has resman.sdl")
end
-- A script of --require finds the game's modules from the working directory, as in the game.
package.path = "./?/init.lua;" .. package.path

os.exit(require("resman.cli")(rawget(_G, "love").arg.parseGameArguments(arg)))
