# The folder that a game copies, with a module for each platform: see docs/shipping.md.

DIST_PACKAGES := gcc-mingw-w64-x86-64-posix dpkg-dev lua5.4 zip
# Only for the specs on those platforms.
DIST_PACKAGES += g++-mingw-w64-x86-64-posix wine wine64 qemu-user
ZIG_RELEASE := zig=0.15.2

DIST_TO ?= $(BUILD)/dist
DIST_FOLDER := $(DIST_TO)/resman

# Unless DIST names some, all that can be built.
dist_platforms = $(or $(subst $(COMMA), ,$(DIST)),$(foreach name,$(PLATFORMS),$(if $($(name).cc),$(name))))
dist_left_out = $(if $(DIST),,$(filter-out $(dist_platforms),$(PLATFORMS)))

.PHONY: setup-dist dist
setup-dist:
	@scripts/install-packages $(DIST_PACKAGES)
	@mkdir -p '$(DIST_CACHE)'
	@flock '$(DIST_CACHE)' scripts/install-tools '$(DIST_TOOLS)' $(ZIG_RELEASE)

# A make of its own, so that it sees the compilers that `make setup-dist dist` has just installed.
dist: | $(filter setup-dist,$(MAKECMDGOALS))
	$Q$(MAKE) dist-folder

.PHONY: dist-folder
dist-folder:
	$(if $(strip $(dist_platforms)),,$(error No compiler for any platform is installed: run 'make setup-dist'))
	$(foreach name,$(filter-out $(PLATFORMS),$(dist_platforms)),\
	    $(error There is no platform '$(name)'. There are: $(PLATFORMS)))
	$Qrm -rf '$(DIST_FOLDER).draft' && mkdir -p '$(DIST_FOLDER).draft/licenses'
	$Qcp -R lua/resman/. dist/folder/. annotations '$(DIST_FOLDER).draft'
	$Qcp LICENSE '$(DIST_FOLDER).draft/licenses/resman.txt'
	$Qfor platform in $(dist_platforms); do \
	    $(MAKE) add-to-folder FOR=$$platform LUA=luajit SANITIZE= FOLDER='$(DIST_FOLDER).draft' || exit; done
	$Qrm -rf '$(DIST_FOLDER)' '$(DIST_FOLDER).zip' && mv '$(DIST_FOLDER).draft' '$(DIST_FOLDER)'
	$Qcd '$(DIST_TO)' && zip -qrX resman.zip resman
	@echo "Wrote $(DIST_FOLDER) and $(DIST_FOLDER).zip, with:"
	@cd '$(DIST_FOLDER)/native' && for module in */*; do \
	    printf '  %-12s %5d KB\n' "$${module%/*}" $$(($$(wc -c <"$$module") / 1000)); done
	$(if $(dist_left_out),@echo "Left out for want of a compiler: $(dist_left_out). Run 'make setup-dist'.")

DIST_SPECS = spec/dist/folder.lua spec/dist/example.lua
DIST_SPECS += $(if $(filter linux-x64,$(dist_platforms)),spec/tutorial_spec.lua)

# Runs the folder in LÖVE, for each of its platforms that has one here. This machine's build for
# LuaJIT drives those games, and draws what they are held against.
.PHONY: test-dist
test-dist: dist
	$(if $(filter windows-x64,$(dist_platforms)),$Q$(MAKE) windows-love FOR=windows-x64 LUA=luajit)
	$QRESMAN_DIST='$(abspath $(DIST_FOLDER))' WINEPREFIX='$(abspath $(DIST_CACHE))/wine' \
	    RESMAN_WINDOWS_LOVE='$(abspath $(BUILD))/luajit-windows-x64/love' \
	    $(MAKE) test LUA=luajit SPEC='$(or $(SPEC),$(DIST_SPECS))'
