# Links the libraries into the modules for the platform FOR: see compiler.mk.

# Every module hides all but its entry points, so that it shares no library with its host.
ONLY_NEEDED_linux := -s -Wl,--gc-sections -Wl,--version-script=dist/config/exports.map
ONLY_NEEDED_macos := -Wl,-x -Wl,-dead_strip
ONLY_NEEDED_windows := -s -static -Wl,--gc-sections -Wl,--exclude-all-symbols -Wl,--no-insert-timestamp
LINK_FLAGS_$(TARGET_OS) += $(ONLY_NEEDED_$(TARGET_OS))

ARCHIVES := $(call libs_of,$(CORE_LIBRARIES))

# A library's rules are read once its sources are there, and those of the libraries that it uses.
$(BUILT)/%.a: FORCE
	@$(call fetch,$*)
	@$(MAKE) $(if $(V),,-s) -f dist/library.mk NAME=$* FOR=$(FOR) LUA=$(LUA) \
	    DIST_CACHE='$(DIST_CACHE)'
$(foreach name,$(call libraries_for,$(CORE_LIBRARIES) $(TOOL_LIBRARIES)),\
    $(eval $(BUILT)/$(name).a: | $($(name).uses:%=$(BUILT)/%.a)))

.PHONY: libraries lua-source
libraries: $(ARCHIVES) lua-source $(if $(filter windows,$(TARGET_OS)),$(LUA_LIBS))
lua-source:
	@$(call fetch,$(LUA))

$(OUT)/flags: | libraries
$(MODULES) $(TEST_MODULES): $(ARCHIVES)
$(call objects_of,$(CORE_SOURCES)): $(ARCHIVES:.a=/recipe)
$(ARCHIVES:.a=/recipe): | libraries ;

# The names of Lua's functions are all that it takes to link to its DLL.
luajit.dll := lua51.dll
lua5.4.dll := lua54.dll
$(LUA_LIBS): | lua-source
	@mkdir -p $(@D)
	$Q{ echo EXPORTS; cd $(call source_of,$(LUA))/src && cat lua.h lauxlib.h lualib.h | \
	    grep -oE '\<lua(L|open)?_[a-z][a-z0-9_]*' | sort -u; } >$(@:.a=.def)
	$Qcd $(@D) && $(MINGW)-dlltool --dllname $($(LUA).dll) --input-def $(@:.a=.def) --output-lib $(@F)
