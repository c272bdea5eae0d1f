# A Windows LÖVE to run tests in, since no package has one. It is cut down so that it builds in two
# minutes: no optimisation, physics, video or network, a silent audio device, and WAV and FLAC only.
#
# This runs in an empty folder. LOVE, SDL, FREETYPE, LUAJIT and ZLIB are folders of sources, and
# ARCHIVES what is built already.

HERE := $(dir $(lastword $(MAKEFILE_LIST)))
FLAGS := -O0 -w -DNDEBUG -I$(HERE) -I$(SDL)/include -I$(FREETYPE)/include -I$(LUAJIT)/src -I$(ZLIB)
SDL_FLAGS := -include $(HERE)sdl_settings.h

# Files are compiled many at a time, since the compiler would spend most of its time on windows.h.
# $(call unit,NAME,FILES,FLAGS) joins some. A few names that two files have must then go or change.
unit = $(eval $(unit_rules))
define unit_rules
OBJECTS += $1.o
$1.o: patched
	printf '#undef instance\n#undef KEY_EXECUTE\n#include "%s"\n' $2 >$1
	$(if $(filter %.c,$1),$(CC),$(CXX)) $(FLAGS) $3 -c $1 -o $$@
endef

love.exe:

patched:
	cp -R $(LOVE)/src src
	sed -i -E '/define LOVE_ENABLE_(PHYSICS|VIDEO|ENET|LUASOCKET)/d' src/common/config.h
	sed -i -E 's/(physics|video) = true/\1 = false/' src/modules/love/boot.lua
	sed -i 's/<Windows.h>/<windows.h>/' src/common/memory.cpp
	sed -i '/openal\/Audio.h/d; s/audio::openal::Audio/audio::null::Audio/' src/modules/audio/wrap_Audio.cpp
	sed -i '/VorbisDecoder/d' src/modules/sound/lullaby/Sound.cpp
	sed -i '/^static const TBuiltInResource/,/^};/c static const TBuiltInResource defaultTBuiltInResource;' \
	    src/modules/graphics/ShaderStage.cpp
	for file in src/modules/*/wrap_*.cpp; do \
	    sed -i -E "s/([ &])(functions|types|ffifuncs)([][;,)]| =|$$)/\1\2_$$(basename $$file .cpp)\3/" $$file; done
	cp $(HERE)ShaderLang.h src/libraries/glslang/glslang/Public
	touch $@

sdl = $(wildcard $(patsubst %,$(SDL)/src/%.c,$1))
$(call unit,sdl-base.c,$(call sdl,SDL SDL_assert SDL_error SDL_guid SDL_hints SDL_list SDL_log \
    SDL_utils atomic/* cpuinfo/* file/* filesystem/windows/* loadso/windows/* locale/* \
    locale/windows/* power/* power/windows/* core/windows/SDL_windows),$(SDL_FLAGS))
$(call unit,sdl-threads.c,$(filter-out %_cv.c,$(call sdl,thread/* thread/windows/* timer/* \
    timer/windows/*)),$(SDL_FLAGS))
$(call unit,sdl-conditions.c,$(call sdl,thread/generic/SDL_syscond),$(SDL_FLAGS))
$(call unit,sdl-windows-conditions.c,$(call sdl,thread/windows/*_cv),$(SDL_FLAGS))
$(call unit,sdl-text.c,$(filter-out %mslibc.c,$(call sdl,stdlib/*)),$(SDL_FLAGS))
$(call unit,sdl-events.c,$(call sdl,events/SDL_[c-j]* events/SDL_keyboard events/SDL_[m-r]* \
    events/SDL_[t-z]*),$(SDL_FLAGS))
$(call unit,sdl-video.c,$(call sdl,video/*),$(SDL_FLAGS))
$(call unit,sdl-windows.c,$(filter-out %keyboard.c %window.c,$(call sdl,video/windows/*)),$(SDL_FLAGS))
$(call unit,sdl-window.c,$(call sdl,video/windows/*window video/windows/*keyboard),$(SDL_FLAGS))
$(call unit,sdl-render.c,$(call sdl,render/SDL_render),$(SDL_FLAGS))
$(call unit,sdl-controllers.c,$(call sdl,joystick/* joystick/dummy/*),$(SDL_FLAGS))
$(call unit,sdl-sensors.c,$(call sdl,haptic/* haptic/dummy/* sensor/* sensor/dummy/*),$(SDL_FLAGS))

FREETYPE_FLAGS := -DFT2_BUILD_LIBRARY -DFT_CONFIG_OPTION_SYSTEM_ZLIB -DFT_CONFIG_MODULES_H='"freetype_modules.h"'
$(foreach part,base/ftbase base/ftinit base/ftsystem base/ftdebug base/ftglyph base/ftbitmap \
    base/ftmm gzip/ftgzip sfnt/sfnt truetype/truetype psnames/psnames smooth/smooth raster/raster \
    autofit/autofit,$(call unit,freetype-$(notdir $(part)).c,$(FREETYPE)/src/$(part).c,$(FREETYPE_FLAGS)))

LOVE_FLAGS := $(SDL_FLAGS) -Isrc -Isrc/modules -Isrc/libraries -DLOVE_NO_MODPLUG -DLOVE_NOMPG123
LOVE_FLAGS += -DPHYSFS_DECL= -DSDL_MAIN_HANDLED -std=gnu++11 -fpermissive -Wa,-mbig-obj
in_love = $(patsubst $(LOVE)/%,%,$(wildcard $(addprefix $(LOVE)/src/,$1)))
modules = $(call in_love,$(patsubst %,modules/%.cpp,$1))
$(call unit,wuff.c,$(call in_love,libraries/Wuff/*.c))
$(foreach file,$(call in_love,$(patsubst %,libraries/%/*.c,lz4 xxHash lua53)),\
    $(call unit,$(notdir $(file)),$(file)))
$(foreach file,$(call in_love,$(patsubst %,libraries/%/*.cpp,ddsparse glad lodepng noise1234)),\
    $(call unit,$(notdir $(file)),$(file),$(LOVE_FLAGS)))

# As in LÖVE's own builds, SDL starts the program, and turns its arguments into UTF-8.
$(call unit,sdl-main.c,$(call sdl,main/windows/*),$(SDL_FLAGS))
$(call unit,main.cpp,$(call in_love,love.cpp modules/love/*.cpp),$(LOVE_FLAGS) -USDL_MAIN_HANDLED)
$(call unit,common.cpp,$(call in_love,common/*.cpp),$(LOVE_FLAGS))
$(call unit,files.cpp,$(call modules,data/* filesystem/* filesystem/physfs/* thread/* thread/sdl/* \
    timer/* math/*),$(LOVE_FLAGS))
$(call unit,input.cpp,$(call modules,joystick/* joystick/sdl/*Module joystick/sdl/Joystick \
    $(foreach name,keyboard mouse touch event window system,$(name)/* $(name)/sdl/*)),$(LOVE_FLAGS))
$(call unit,sound.cpp,$(call modules,audio/* audio/null/* sound/* sound/lullaby/FLAC* \
    sound/lullaby/Sound sound/lullaby/Wave*),$(LOVE_FLAGS))
$(call unit,image.cpp,$(call modules,image/* image/magpie/* font/* font/freetype/*),$(LOVE_FLAGS))
$(call unit,graphics.cpp,$(call modules,graphics/* video/VideoStream),$(LOVE_FLAGS))
$(call unit,opengl.cpp,$(call modules,graphics/opengl/*),$(LOVE_FLAGS))

love.exe: $(OBJECTS)
	$(CXX) -s -static $^ $(ARCHIVES) $(addprefix -l,gdi32 imm32 ole32 oleaut32 setupapi uuid version winmm) -o $@
