# The `resman` command, and installation, which the rock uses too.

PACKAGES += lua-argparse

PREFIX ?= /usr/local
INSTALL_CMOD ?= $(PREFIX)/lib/lua/$(LUA_VERSION)
INSTALL_LMOD ?= $(PREFIX)/share/lua/$(LUA_VERSION)
INSTALL_BIN ?= $(PREFIX)/bin
# The rock puts a Lua script here instead, and LuaRocks writes a command for it into ROCK_TREE_BIN.
ROCK_BIN ?=

LUA_MODULES := $(patsubst lua/%,%,$(shell find lua -name '*.lua'))

# The command of this build, which needs no installing.
all: $(OUT)/bin/resman
$(OUT)/bin/resman: FORCE $(OUT)/flags
	@mkdir -p $(@D)
	@$(call update_from,scripts/write-command '$(abspath $(OUT))/lua' '$(CURDIR)/lua' '$(abspath $(OUT))' so)
	@chmod +x $@

# Each interpreter's command has a name of its own, so that both can be installed. `resman` is a copy
# of Lua 5.4's, or of LuaJIT's where there is no other.
OWN_COMMAND := resman-$(if $(filter 5.4,$(LUA_VERSION)),lua5.4,luajit)
# $(call add_command,FILE,FOLDER,FOLDER_THAT_USERS_RUN_IT_FROM)
add_command = mkdir -p "$2" && install -m 755 $1 "$2/$(OWN_COMMAND)" && \
    if [ $(LUA_VERSION) = 5.4 ] || [ ! -e "$3/resman" ]; then install -m 755 $1 "$2/resman"; fi

# $(call put,MODE,FILE,DESTINATION) is `install -D`, which macOS lacks.
put = to="$(DESTDIR)$3" && mkdir -p "$${to%/*}" && install -m $1 $2 "$$to"
MODULE_SUFFIX := $(if $(filter windows,$(TARGET_OS)),dll,so)

.PHONY: install uninstall
install: all
	$Qfor name in $(MODULES:$(OUT)/%.so=%); do \
	    $(call put,755,$(OUT)/$$name.so,$(INSTALL_CMOD)/$$name.$(MODULE_SUFFIX)) || exit; done
	$Qfor file in $(LUA_MODULES); do $(call put,644,lua/$$file,$(INSTALL_LMOD)/$$file) || exit; done
	$Qfor file in annotations/*.lua; do $(call put,644,$$file,$(INSTALL_LMOD)/resman/$$file) || exit; done
ifneq ($(ROCK_BIN),)
	$Q$(call add_command,lua/resman/cli/main.lua,$(ROCK_BIN),$(ROCK_TREE_BIN))
else ifneq ($(INSTALL_BIN),)
	$Qscripts/write-command '$(LUA)' "$(INSTALL_LMOD)" "$(INSTALL_CMOD)" $(MODULE_SUFFIX) >$(OUT)/bin/installed
	$Q$(call add_command,$(OUT)/bin/installed,$(DESTDIR)$(INSTALL_BIN),$(DESTDIR)$(INSTALL_BIN))
endif
	@echo "Installed in $(DESTDIR)$(INSTALL_CMOD) and $(DESTDIR)$(INSTALL_LMOD)"

# If `resman` was this interpreter's, the other's command takes its place.
uninstall:
	rm -rf "$(DESTDIR)$(INSTALL_CMOD)/resman" "$(DESTDIR)$(INSTALL_LMOD)/resman"
	$Qcommand="$(DESTDIR)$(INSTALL_BIN)/resman" own="$(DESTDIR)$(INSTALL_BIN)/$(OWN_COMMAND)"; \
	if [ ! -e "$$own" ] || cmp -s "$$own" "$$command"; then rm -f "$$command"; fi; \
	rm -f "$$own"; \
	for other in "$$command-lua5.4" "$$command-luajit"; do \
	    if [ -e "$$other" ] && [ ! -e "$$command" ]; then cp "$$other" "$$command"; fi; done

# The rockspec of the checkout can only be built in place. This one names the repository, so that
# LuaRocks can clone it and pack a rock.
ROCK_URL ?= git+file://$(CURDIR)
.PHONY: rock
rock: export ROCK_URL := $(ROCK_URL)
rock:
	$Qmkdir -p $(BUILD) && cp rockspec/resman-scm-1.rockspec $(BUILD)
	$Q$(LUA) -e 'print(("\nsource.url = %q"):format(os.getenv("ROCK_URL")))' >>$(BUILD)/resman-scm-1.rockspec
	$Qcd $(BUILD) && luarocks pack resman-scm-1.rockspec
