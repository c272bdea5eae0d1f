# Libraries that only tests need, in the form of libraries.mk.

luafilesystem.debian := lua-filesystem 1.8.0
luafilesystem.files := src/lfs.c
luafilesystem.flags = $(call interface_of,$(LUA)) -fvisibility=default
