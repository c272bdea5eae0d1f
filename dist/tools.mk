# Libraries that only tests need, in the form of libraries.mk.

luafilesystem.debian := lua-filesystem 1.8.0
luafilesystem.files := src/lfs.c
luafilesystem.flags = $(call interface_of,$(LUA)) -fvisibility=default

# For love-for-tests/.
love.debian := love 11.4
freetype.debian := freetype 2.12.1+dfsg
