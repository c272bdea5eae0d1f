# The `resman` command, and installation, which the rock uses too.

PACKAGES += lua-argparse

PREFIX ?= /usr/local
INSTALL_CMOD ?= $(PREFIX)/lib/lua/$(LUA_VERSION)
INSTALL_LMOD ?= $(PREFIX)/share/lua/$(LUA_VERSION)
# Empty for the rock, since LuaRocks writes a command of its own.
INSTALL_BIN ?= $(PREFIX)/bin

LUA_MODULES := $(patsubst lua/%,%,$(shell find lua -name '*.lua'))

# The command of this build, which needs no installing.
all: $(OUT)/bin/resman
$(OUT)/bin/resman: FORCE $(OUT)/flags
	@mkdir -p $(@D)
	@$(call update_from,scripts/write-command '$(abspath $(OUT))/lua' '$(CURDIR)/lua' '$(abspath $(OUT))')
	@chmod +x $@

.PHONY: install uninstall
install: all
	$Qfor file in $(MODULES:$(OUT)/%=%); do \
	    install -D -m 755 $(OUT)/$$file "$(DESTDIR)$(INSTALL_CMOD)/$$file" || exit; done
	$Qfor file in $(LUA_MODULES); do \
	    install -D -m 644 lua/$$file "$(DESTDIR)$(INSTALL_LMOD)/$$file" || exit; done
	$Qinstall -D -m 644 -t "$(DESTDIR)$(INSTALL_LMOD)/resman/annotations" annotations/*.lua
ifneq ($(INSTALL_BIN),)
	$Qscripts/write-command '$(LUA)' "$$(realpath -ms "$(INSTALL_LMOD)")" \
	    "$$(realpath -ms "$(INSTALL_CMOD)")" >$(OUT)/bin/installed
	$Qinstall -D -m 755 $(OUT)/bin/installed "$(DESTDIR)$(INSTALL_BIN)/resman"
endif
	@echo "Installed in $(DESTDIR)$(INSTALL_CMOD) and $(DESTDIR)$(INSTALL_LMOD)"

uninstall:
	rm -rf "$(DESTDIR)$(INSTALL_CMOD)/resman" "$(DESTDIR)$(INSTALL_LMOD)/resman"
	rm -f "$(DESTDIR)$(INSTALL_BIN)/resman"
