-- What the command line may say.
local argparse = require("argparse")
local console = require("resman.cli.console")

local VERSION = "scm-1"

---@param parser table
---@param name string
---@param summary string
---@return table command
local function add_command(parser, name, summary)
  return parser:command(name):summary(summary):description(summary .. ".")
end

---@param command table
---@return table command
local function with_sources(command)
  command
    :argument("sources", "Folders, archives or packs; later ones win.")
    :args("+")
    :argname("SOURCE")
  command
    :option("--require", "A Lua file that returns function(rm), to register the game's types.")
    :argname("FILE")
    :count("*")
  command:option("--key-file", "The key of encrypted packs."):argname("FILE")
  return command
end

---argparse has no argument after a repeated one, so NAME arrives as the last source.
---@param command table with all its options
---@param name string
local function show_name_in_usage(command, name)
  command:usage(command:get_usage() .. " " .. name)
end

---@param command table
---@return table flag
local function add_json(command)
  return command:flag("--json", "Print JSON.")
end

---@param command table
local function add_mods(command)
  command:option("--mod", "A mod to load over the game; later ones win."):argname("PATH"):count("*")
end

---@param parser table
local function add_commands(parser)
  local check =
    with_sources(add_command(parser, "check", "Load everything, and list what is wrong"))
  check:flag("--strict", "Count warnings as errors.")
  check:flag("--unused", "Also list the files that nothing refers to.")
  add_mods(check)
  add_json(check)

  local explain = add_command(parser, "explain", "Show where a file comes from, and who patches it")
  add_mods(with_sources(explain))
  add_json(explain)
  show_name_in_usage(explain, "NAME")

  local deps = add_command(parser, "deps", "Show what a file needs, or what needs it")
  with_sources(deps):flag("--reverse", "Show what needs it.")
  deps:mutex(deps:flag("--dot", "Print a graph for Graphviz."), add_json(deps))
  show_name_in_usage(deps, "NAME")

  local index = add_command(parser, "index", "Give each file an id that follows it when it moves")
  index:argument("folder", "Where resources.json is kept."):argname("FOLDER")
  index:flag("--prune", "Drop the ids of files that are gone.")
  add_json(index)

  local sheet = add_command(parser, "sheet", "Draw every animation of a sprite, or a map, as a PNG")
  with_sources(sheet)
  sheet:option("-o --output", "The picture to write."):argname("FILE"):count(1)
  sheet:option("--level", "Which level of a world to draw; by default, the first."):argname("LEVEL")
  sheet:flag("--objects", "Draw the tiles of a map's objects too.")
  show_name_in_usage(sheet, "NAME")

  local view = add_command(parser, "view", "Browse and play resources in a window")
  show_name_in_usage(with_sources(view), "[NAME]")

  local pack = with_sources(add_command(parser, "pack", "Make one file that loads fast"))
  pack:option("-o --output", "The pack to write; --key-file encrypts it."):argname("FILE"):count(1)
  pack:flag("--keep-sources", "Keep the image files beside their compiled form.")
  pack:option("--base", "Write only what differs from this pack."):argname("PACK")
  pack:option("--exclude", "Leave out the files that match."):argname("GLOB"):count("*")
  pack:flag("--report", "List the bytes by folder and by type, and the largest files.")
  add_json(pack)

  local keygen = add_command(parser, "keygen", "Make a key for encrypting packs")
  keygen:argument("file", "Where to write it; it must not exist."):argname("FILE")
end

---Prints the usage and exits with 2 if the words are wrong.
---@param words string[]
---@return table args
return function(words)
  local parser = argparse("resman", "Checks, indexes, shows and packs a game's resources.")
    :epilog("Exit status: 0 if all is well, 1 for errors, 2 for wrong usage.")
    :command_target("command")
    :help_max_width(100)
  parser:flag("--version", "Show the version and exit."):action(function()
    local jit = rawget(_G, "jit")
    print(("resman %s (%s)"):format(VERSION, jit and jit.version or _VERSION))
    os.exit(0)
  end)
  add_commands(parser)

  function parser.error(command, message)
    io.stderr:write(command:get_usage(), "\n\nresman: ", console.printable(message), "\n")
    os.exit(2)
  end

  local args = parser:parse(words)
  if args.deps or args.sheet or args.explain then
    args.name = table.remove(args.sources)
    args.sources[1] = args.sources[1] or args.explain and "." or nil
    if not args.sources[1] then
      console.fail(args.command .. " needs a SOURCE and a NAME", 2)
    end
  end
  return args
end
