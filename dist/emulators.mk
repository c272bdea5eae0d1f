# Lets `make test FOR=PLATFORM` run the specs: Windows under wine, and ARM64 Linux under qemu-user.

TESTING := $(BUILT)/testing-$(LUA)
INTERPRETER := $(TESTING)/lua$(if $(filter windows,$(TARGET_OS)),.exe)

$(OUT)/lua: FORCE $(OUT)/flags $(INTERPRETER) $(OUT)/lfs.so
	@$(call update_from,dist/write-launcher $(FOR) '$(INTERPRETER)' $(LUA_VERSION) '$(OUT)' '$(DIST_CACHE)')
	@chmod +x $@

ifeq ($(TARGET_OS),windows)
$(OUT)/lua: $(INTERPRETER).manifest
$(INTERPRETER).manifest: spec/support/windows/utf8.manifest $(INTERPRETER)
	$Qcp $< $@
endif

# The oldest glibc that the module is said to run on.
ifeq ($(FOR),linux-arm64)
$(OUT)/lua: | $(DIST_CACHE)/arm64-glibc
$(DIST_CACHE)/arm64-glibc:
	$Qmicromamba create --quiet --yes --no-deps --prefix '$(abspath $@)' --channel conda-forge \
	    sysroot_linux-aarch64=2.17
endif

$(OUT)/lfs.so: LIBRARIES := luafilesystem
$(OUT)/lfs.so: $(BUILT)/luafilesystem.a | libraries
	$Q$(LINK_MODULE) $(BUILT)/luafilesystem/src/lfs.c.o $(SYSTEM_LIBS_$(TARGET_OS)) -o $@
$(BUILT)/luafilesystem.a: | lua-source

# Each interpreter is built by its own Makefile, in a copy of its sources.
luajit.make := amalg CCOPT=-O1 HOST_CC=cc BUILDMODE=$(if $(filter windows,$(TARGET_OS)),dynamic,static)
luajit.make.windows := TARGET_SYS=Windows CC='$(CC)' TARGET_STRIP=true TARGET_SHLDFLAGS=-static-libgcc
# As little stack as LÖVE's own love.exe has.
luajit.make.windows += TARGET_LDFLAGS=-Wl,--stack,1048576
luajit.make.linux := CC='$(CC)' TARGET_AR='$(linux.ar) rcs' TARGET_STRIP=true TARGET_LIBS=-lunwind
lua5.4.make := CC='$(CC)' MYCFLAGS=-O1
lua5.4.make.windows := mingw MYLDFLAGS=-static-libgcc
lua5.4.make.linux := linux AR='$(linux.ar) rcs' RANLIB=true

$(INTERPRETER): | lua-source
	@echo "LIB  $(LUA) for $(FOR)"
	$Qrm -rf $(@D) && mkdir -p $(@D) && cp -R $(call source_of,$(LUA)) $(@D)/source
	$Qenv -u CFLAGS -u LDFLAGS MAKEFLAGS= make -C $(@D)/source/src $($(LUA).make) \
	    $($(LUA).make.$(TARGET_OS)) >$(@D)/log 2>&1 || { cat $(@D)/log; exit 1; }
	$Qcp -R $(wildcard $(call source_of,$(LUA))/src/jit) $(@D)/source/src/lua.h $(@D)
	$Qfind $(@D)/source/src -name '*.dll' -exec cp {} $(@D) \;
	$Qcp $(@D)/source/src/$(LUA:5.4=)$(suffix $@) $@

# Its folder is named for its recipe, since dates say nothing in a cache that checkouts share.
WINDOWS_LOVE = $(BUILT)/love-$(firstword $(shell cat dist/love-for-tests/* | cksum))

.PHONY: windows-love
windows-love: $(INTERPRETER) | libraries
	@$(call fetch,love) && $(call fetch,freetype) && mkdir -p $(WINDOWS_LOVE)
	@[ -f $(WINDOWS_LOVE)/love.exe ] || { echo "LIB  love for $(FOR)"; \
	    $(MAKE) $(if $(V),,-s) -C $(WINDOWS_LOVE) -f '$(CURDIR)/dist/love-for-tests/Makefile' CC='$(CC)' \
	    CXX=$(MINGW)-g++-posix LOVE=$(call source_of,love) SDL=$(call source_of,SDL2) \
	    FREETYPE=$(call source_of,freetype) LUAJIT=$(call source_of,luajit) ZLIB=$(call source_of,zlib) \
	    ARCHIVES='$(call libs_of,physfs zlib) $(LUA_LIBS)'; }
	$Qmkdir -p $(OUT)/love && cp $(WINDOWS_LOVE)/love.exe $(TESTING)/lua51.dll $(OUT)/love

# Windows has no resman.sdl, so the specs that both back ends share run there in LÖVE alone.
.PHONY: test-in-love
test-in-love: test-modules windows-love
	$Qdist/write-launcher $(FOR) '$(abspath $(OUT))/love/love.exe' $(LUA_VERSION) '$(OUT)' '$(DIST_CACHE)' >$(OUT)/love/run
	$Qsh $(OUT)/love/run spec/backends/in_love --tags=back_end --exclude-tags=faults $(BUSTED_FLAGS) spec/backends
