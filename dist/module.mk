# Links the libraries into the modules for the platform FOR: see compiler.mk.

# Every module hides all but its entry points, so that it shares no library with its host.
ONLY_NEEDED_linux := -s -Wl,--gc-sections -Wl,--version-script=dist/config/exports.map
ONLY_NEEDED_macos := -Wl,-x -Wl,-dead_strip -Ldist/config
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

SUFFIX_linux := so
SUFFIX_macos := dylib
SUFFIX_windows := dll
NOTICED := $(call libraries_for,$(CORE_LIBRARIES)) argparse

define add_notice
$Qdist/write-notice '$(call source_of,$1)' $($1.notices) >'$(FOLDER)/licenses/$1.txt'
$Qprintf '%-12s %s\n' $1 "$$($(call version_of,$1))" >>'$(FOLDER)/licenses/index.txt'

endef

# For `make dist`: puts this platform's module into FOLDER, with all that comes from libraries.
.PHONY: add-to-folder
add-to-folder: $(OUT)/resman/core.so
	$Qlua5.4 dist/check-module.lua $(TARGET_OS) $<
	@$(call fetch,argparse)
	$Qmkdir -p '$(FOLDER)/native/$(FOR)'
	$Qcp $< '$(FOLDER)/native/$(FOR)/resman_core.$(SUFFIX_$(TARGET_OS))'
	$Qcp $(call source_of,argparse)/src/argparse.lua '$(FOLDER)/cli'
	$(foreach name,$(NOTICED),$(call add_notice,$(name)))
ifeq ($(TARGET_OS),windows)
	$Qdist/write-notice /usr/share/doc/mingw-w64-common \
	    'copyright:\\*|mingw-w64-crt/gdtoa|mingw-w64-libraries/winpthreads/[^t]' >'$(FOLDER)/licenses/mingw-w64.txt'
	$Qprintf '%-12s %s\n' mingw-w64 "$$(echo __MINGW64_VERSION_MAJOR.__MINGW64_VERSION_MINOR | \
	    $(CC) -E -P -include _mingw_mac.h - | tr -d ' \n'), its C runtime for Windows" >>'$(FOLDER)/licenses/index.txt'
endif
	$Qsort -fu -o '$(FOLDER)/licenses/index.txt' '$(FOLDER)/licenses/index.txt'
