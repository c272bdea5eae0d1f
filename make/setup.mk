# The only targets that install anything on the machine.

# Programs that Debian does not have. They are pinned because each version formats or warns anew.
CONDA_TOOLS := stylua=2.5.2 lua-language-server=3.17.1
TOOLS := $(BUILD)/tools

.PHONY: setup setup-dev
setup:
	@scripts/install-packages $(sort $(PACKAGES))

setup-dev: setup
	@scripts/install-packages $(sort $(DEV_PACKAGES))
	@scripts/install-tools '$(TOOLS)' $(CONDA_TOOLS)
	@$(MAKE) $(BUILD)/sdl3/lib/libSDL3.so.0

# For spec/sdl3_spec.lua, which only loads it, and so needs none of its drivers.
$(BUILD)/sdl3/lib/libSDL3.so.0:
	@echo "Installing SDL3 from conda-forge into $(BUILD)/sdl3"
	@micromamba create --quiet --yes --no-deps --prefix '$(abspath $(BUILD))/sdl3' \
	    --channel conda-forge sdl3 libiconv || echo "Without it, its spec is skipped."
