-- What either interpreter has. The specs, which run on both, find a use of what one lacks.
std = "lua54+luajit"
max_line_length = 100
self = false

files["spec"] = { std = "+busted" }
files["spec/love"] = { std = "+love" }
files["spec/backends/in_love"] = { std = "+love" }
files["examples"] = { std = "+love" }

-- Declarations for the language server, without bodies.
files["annotations"] = { unused = false, unused_args = false }
