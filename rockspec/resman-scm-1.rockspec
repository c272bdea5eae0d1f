rockspec_format = "3.0"
package = "resman"
version = "scm-1"

-- For `luarocks make`, in a clone. `make rock` writes a copy that names the repository.
source = { url = "git+file://." }

description = {
  summary = "A resource manager for Lua games",
  detailed = [[
    Ask for an image, a sprite or a type of your own by name. resman loads it, in the background
    if you like, shares it, reloads it when its file changes, and frees it once nobody uses it.
    The C libraries are found with pkg-config; `make setup` installs or lists them.
    Only the `resman` command needs argparse: `luarocks install argparse`, or the system's.
  ]],
  license = "MIT",
  labels = { "game", "love" },
}

supported_platforms = { "linux", "macosx", "windows" }

-- 5.1 stands for LuaJIT. argparse is not listed: the library works without it, and LuaRocks cannot
-- see the system's copy, so it would make every build go online. The command asks for it by name.
dependencies = { "lua >= 5.1, ~= 5.2, ~= 5.3, < 5.5" }

build = {
  type = "make",
  variables = {
    BUILD = "build/rock",
    CFLAGS = "$(CFLAGS)",
    LUA = "$(LUA)",
    LUA_CFLAGS = "-I$(LUA_INCDIR)",
    INSTALL_CMOD = "$(LIBDIR)",
    INSTALL_LMOD = "$(LUADIR)",
    ROCK_BIN = "$(BINDIR)",
    ROCK_TREE_BIN = "$(SCRIPTS_DIR)",
  },
  -- A Windows module names the DLL that it takes Lua from.
  platforms = { windows = { variables = { LUA_LIBS = "$(LUA_LIBDIR)/$(LUALIB)" } } },
  copy_directories = { "docs" },
}
