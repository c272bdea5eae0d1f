# The native module that every program needs.

LAYERS := base vfs core types bind
CORE_SOURCES := $(sort $(wildcard $(LAYERS:%=src/%/*.c) $(LAYERS:%=src/%/*/*.c)))
CORE_LIBRARIES := physfs sdl2 SDL2_image expat libzip jansson libutf8proc libdeflate libpng
CORE_LIBRARIES += libgif libzstd libsodium liblzma

PACKAGES += lua5.4 liblua5.4-dev luajit libluajit-5.1-dev
PACKAGES += libphysfs-dev libsdl2-dev libsdl2-image-dev libexpat1-dev
PACKAGES += libzip-dev libjansson-dev libutf8proc-dev libdeflate-dev libpng-dev
PACKAGES += libgif-dev libzstd-dev libsodium-dev liblzma-dev

$(call module,MODULES,resman/core,$(CORE_SOURCES),$(CORE_LIBRARIES))

# These are loaded on first use, and SDL2 comes with SDL2_image: see src/base/library.h.
LATE_LIBRARIES := SDL2_image libzip liblzma
ifeq ($(findstring LINKS_ALL_LIBRARIES,$(CPPFLAGS)),)
$(OUT)/resman/core.so: LIBRARIES := $(filter-out $(LATE_LIBRARIES) sdl2,$(CORE_LIBRARIES))
endif

# Their paths, for library.c and for `make bundle`.
$(OUT)/late-libraries: FORCE $(OUT)/flags
	@$(call update_from,PKG_CONFIG='$(PKG_CONFIG)' scripts/find-libraries $(LATE_LIBRARIES))
$(call objects_of,src/base/library.c): $(OUT)/late-libraries
$(call objects_of,src/base/library.c): private LANGUAGE_FLAGS += \
    -DLATE_FILES='$(patsubst %,"%"$(COMMA),$(notdir $(shell cat $(OUT)/late-libraries)))'
COMMA := ,

# Compiles one file, to see its warnings while the rest does not build.
.PHONY: object
object: $(call objects_of,$(FILE))
