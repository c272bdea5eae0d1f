# The programs in examples/, and the art that they use.

.PHONY: demo streaming play play-love hello adopted embed art play-picture for-love

IN_EXAMPLES = cd examples && "$(abspath $(OUT))/lua"

demo: all
	$Q$(IN_EXAMPLES) demo.lua "$(abspath $(BUILD))/demo.png"

streaming: all
	$Q$(IN_EXAMPLES) streaming.lua

play: all
	$Q$(IN_EXAMPLES) play.lua

# $(call finding,FOLDER) lets another program's Lua find the build in that folder.
finding = LUA_PATH="$(CURDIR)/lua/?.lua;$(CURDIR)/lua/?/init.lua;;" LUA_CPATH="$(abspath $1)/?.so;;"

# LÖVE runs on LuaJIT, whatever LUA says.
for-love: | $(AFTER_SETUP)
	$Q$(MAKE) LUA=luajit SANITIZE= $(BUILD)/luajit/resman/core.so

play-love: for-love
	$Qcd examples && $(call finding,$(BUILD)/luajit) love .

hello adopted: for-love
	$Q$(call finding,$(BUILD)/luajit) love examples/$@

HOST_OBJECTS := $(call objects_of,examples/embed/host.c)
$(HOST_OBJECTS): LIBRARIES := sdl2
$(OUT)/host: $(HOST_OBJECTS)
	@echo "LINK $@"
	$Q$(CC) $(LTO) $(CFLAGS) $(SANITIZE_FLAGS) $(LDFLAGS) $^ \
	    $(call libs_of,$(LUA_PACKAGE) sdl2) -o $@
test-modules: $(if $(FOR),,$(OUT)/host)

embed: all $(OUT)/host
	$Qcd examples && $(call finding,$(OUT)) "$(abspath $(OUT))/host"

art: $(OUT)/lua $(OUT)/spec/native.so
	$Q$(OUT)/lua examples/art/make.lua examples

play-picture: all
	$Qcd examples && SDL_AUDIODRIVER=dummy ../scripts/on-display "$(abspath $(OUT))/lua" \
	    -l examples.art.picture play.lua
