# docs/building.md describes the targets and variables. Each file in make/ adds one feature.

FOR ?=
LUA ?= $(if $(FOR),luajit,lua5.4)
SANITIZE ?=
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

include dist/platforms.mk
ifneq ($(FOR),)
include dist/compiler.mk
else
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
TARGET_OS := $(if $(findstring -w64-,$(MACHINE)),windows,$(if $(findstring apple,$(MACHINE)),macos,linux))
endif

# The interpreter's name for pkg-config, and the version in its module folders.
LUA_PACKAGE ?= $(notdir $(LUA))
LUA_VERSION ?= $(if $(findstring luajit,$(LUA_PACKAGE))$(findstring 5.1,$(LUA_PACKAGE)),5.1,5.4)
LUA_CFLAGS ?= $(shell $(PKG_CONFIG) --cflags $(LUA_PACKAGE))

OUT := $(BUILD)/$(notdir $(LUA))$(SANITIZE:%=-%)$(FOR:%=-%)

# Lists that the files in make/ add to.
PACKAGES := build-essential pkg-config
DEV_PACKAGES :=
MODULES :=
TEST_MODULES :=
C_LIBRARIES :=

SANITIZE_address := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZE_thread := -fsanitize=thread
SANITIZE_FLAGS := $(if $(SANITIZE),$(SANITIZE_$(SANITIZE)) -O1 -fno-omit-frame-pointer)
LANGUAGE_FLAGS := -Isrc -std=c11 -D_GNU_SOURCE -Wall -Wextra
# A cache hit crosses five files. Builds that inject faults need the calls between files to stay.
LTO ?= $(if $(SANITIZE)$(COVERAGE),,-flto=auto)
CODE_FLAGS := -fPIC $(if $(filter macos,$(TARGET_OS)),,-fno-plt) -fvisibility=hidden $(LTO)
COMPILE = $(CC) $(LANGUAGE_FLAGS) $(CODE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZE_FLAGS)

# LuaJIT unloads a module before older finalizers have called into it, unless it is `nodelete`.
LINK_FLAGS_linux := -Wl,-z,nodelete
LINK_FLAGS_macos := -undefined dynamic_lookup
LINK_FLAGS_windows := -static-libgcc
LINK_MODULE = $(CC) -shared $(LINK_FLAGS_$(TARGET_OS)) $(LTO) $(CFLAGS) $(SANITIZE_FLAGS) $(LDFLAGS)

# Only on Windows does a module name the library that it takes Lua from.
LUA_LIBS ?= $(shell $(PKG_CONFIG) --libs $(LUA_PACKAGE))
SYSTEM_LIBS_linux := -lm
SYSTEM_LIBS_macos := -liconv
SYSTEM_LIBS_windows = $(LUA_LIBS) -lpsapi

# Libraries that pkg-config does not know on every system.
LIBS_OF_bzip2 := -lbz2
LIBS_OF_libgif := -lgif
known = $(strip $(foreach name,$1,$(if $(LIBS_OF_$(name)),,$(name))))

# These ask pkg-config only when a recipe runs, which in `make setup test` is after `setup`.
ask = $(if $(call known,$2),$(shell $(PKG_CONFIG) $1 $(call known,$2)))
cflags_of ?= $(patsubst -I%,-isystem %,$(LUA_CFLAGS) $(call ask,--cflags,$1))
libs_of ?= $(call ask,--libs,$1) $(foreach name,$1,$(LIBS_OF_$(name)))
AFTER_SETUP := $(filter setup setup-dev,$(MAKECMDGOALS))

objects_of = $(patsubst %.c,$(OUT)/objects/%.o,$1)

# $(call module,LIST,NAME,SOURCES,LIBRARIES) builds the Lua C module $(OUT)/NAME.so and adds it to
# LIST. LIBRARIES are names for pkg-config.
module = $(eval $(module_rules))
define module_rules
$1 += $(OUT)/$2.so
C_LIBRARIES += $4
$(OUT)/$2.so $(call objects_of,$3): LIBRARIES := $4
$(OUT)/$2.so: $(call objects_of,$3)
-include $(patsubst %.o,%.d,$(call objects_of,$3))
endef

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
MAKEFLAGS += --no-print-directory --no-builtin-rules
Q := $(if $(V),,@)

include $(sort $(wildcard make/*.mk))

.PHONY: all test-modules clean FORCE
all: $(MODULES) $(OUT)/lua
test-modules: all $(TEST_MODULES)

$(OUT)/objects/%.o: %.c $(OUT)/flags
	@mkdir -p $(@D)
	@echo "CC   $<"
	$Q$(COMPILE) $(call cflags_of,$(LIBRARIES)) -MMD -MP -c $< -o $@

$(OUT)/%.so:
	@mkdir -p $(@D)
	@echo "LINK $@"
	$Q$(LINK_MODULE) $(filter %.o,$^) $(call libs_of,$(LIBRARIES)) \
	    $(SYSTEM_LIBS_$(TARGET_OS)) $(MODULE_LDFLAGS) -o $@

# Writes what a command prints to the target, which keeps its date if that changes nothing.
update_from = new=$$($1) && { [ "$$new" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$new" >$@; }

# Other flags rebuild everything.
$(OUT)/flags: FORCE | $(AFTER_SETUP)
ifeq ($(FOR),)
	@$(PKG_CONFIG) --print-errors --exists $(call known,$(CORE_LIBRARIES)) \
	    $(if $(filter file,$(origin LUA_CFLAGS)),$(LUA_PACKAGE)) \
	    || { echo "Something that resman needs is missing: run 'make setup'." >&2; exit 1; }
endif
	@mkdir -p $(@D)
	@$(call update_from,echo $(COMPILE) $(LUA_CFLAGS) $(LDFLAGS))

ifneq ($(FOR),)
include dist/module.mk dist/emulators.mk
else
# The interpreter, set up to find this build from any folder.
$(OUT)/lua: FORCE $(OUT)/flags
	@$(call update_from,CC='$(CC)' scripts/write-launcher '$(LUA)' '$(OUT)' '$(SANITIZE)')
	@chmod +x $@
endif

clean:
	rm -rf $(dir $(wildcard $(BUILD)/*/flags))
