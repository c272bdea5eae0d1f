# The native module that every program needs.

LAYERS := base vfs core types bind
# The side of src/os that is built: posix or windows.
SYSTEM := $(if $(filter windows,$(TARGET_OS)),windows,posix)
OS_SOURCES := $(sort $(wildcard src/os/*.c src/os/$(SYSTEM)/*.c))
CORE_SOURCES := $(OS_SOURCES) $(sort $(wildcard $(LAYERS:%=src/%/*.c) $(LAYERS:%=src/%/*/*.c)))
CORE_LIBRARIES := physfs sdl2 SDL2_image expat zlib jansson libutf8proc libdeflate libpng
CORE_LIBRARIES += libgif libzstd libsodium liblzma bzip2

PACKAGES += lua5.4 liblua5.4-dev luajit libluajit-5.1-dev
PACKAGES += libphysfs-dev libsdl2-dev libsdl2-image-dev libexpat1-dev
PACKAGES += zlib1g-dev libbz2-dev libjansson-dev libutf8proc-dev libdeflate-dev libpng-dev
PACKAGES += libgif-dev libzstd-dev libsodium-dev liblzma-dev

$(call module,MODULES,resman/core,$(CORE_SOURCES),$(CORE_LIBRARIES))

# A build for this Linux loads these on first use, SDL2 with SDL2_image: see src/base/library.h.
LATE_LIBRARIES := SDL2_image liblzma
ifneq ($(FOR)$(filter-out linux,$(TARGET_OS))$(findstring LINKS_ALL_LIBRARIES,$(CPPFLAGS)),)
LANGUAGE_FLAGS += -DLINKS_ALL_LIBRARIES
else
$(OUT)/resman/core.so: LIBRARIES := $(filter-out $(LATE_LIBRARIES) sdl2,$(CORE_LIBRARIES))
$(call objects_of,src/base/library.c): $(OUT)/late-libraries
$(call objects_of,src/base/library.c): private LANGUAGE_FLAGS += \
    -DLATE_FILES='$(patsubst %,"%"$(COMMA),$(notdir $(shell cat $(OUT)/late-libraries)))'
endif
COMMA := ,

# Their paths, for library.c and for `make bundle`.
$(OUT)/late-libraries: FORCE $(OUT)/flags
	@$(call update_from,PKG_CONFIG='$(PKG_CONFIG)' scripts/find-libraries $(LATE_LIBRARIES))

# Compiles one file, to see its warnings while the rest does not build.
.PHONY: object
object: $(call objects_of,$(FILE))
