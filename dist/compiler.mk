# With FOR=PLATFORM, the Makefile builds self-contained modules for that platform. This part comes
# before its own settings, and module.mk after them.

include dist/libraries.mk dist/tools.mk

ifeq ($(filter $(FOR),$(PLATFORMS)),)
$(error There is no platform '$(FOR)'. There are: $(PLATFORMS))
endif

override CC := $($(FOR).cc)
ifeq ($(CC),)
$(error The compiler for $(FOR) is not installed: run 'make setup-dist')
endif

TARGET_OS := $(call system_of,$(FOR))
override CFLAGS := $(DIST_CFLAGS) $(filter -W%,$(CFLAGS))
LTO ?= $(if $(filter macos -O0,$(TARGET_OS) $(DIST_CFLAGS)),,-flto)

# Nothing comes from this machine, so the optional modules are left out.
override PKG_CONFIG := false
LUA_CFLAGS = $(call interface_of,$(LUA))
LUA_LIBS = $(BUILT)/$(LUA)-imports.a
cflags_of = $(LUA_CFLAGS) $(call interface_of,$(call libraries_for,$1))
libs_of = $(patsubst %,$(BUILT)/%.a,$(call libraries_for,$1))
