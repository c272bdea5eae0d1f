# The native half of resman.sdl. Without its libraries, everything else still builds and installs.

SDL_LIBRARIES := sdl2 SDL2_image SDL2_mixer SDL2_ttf

PACKAGES += libsdl2-mixer-dev libsdl2-ttf-dev
DEV_PACKAGES += xdotool

ifneq ($(AFTER_SETUP)$(shell $(PKG_CONFIG) --exists $(SDL_LIBRARIES) 2>/dev/null && echo found),)
$(call module,MODULES,resman/sdl/native,$(wildcard src/sdl/*.c) src/os/$(SYSTEM)/pin.c,$(SDL_LIBRARIES))
endif
