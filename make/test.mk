# The specs, plain and under the sanitizers.

PACKAGES += lua-busted lua-filesystem zlib1g-dev
DEV_PACKAGES += p7zip-full love xvfb xauth luarocks libc6-dbg

NATIVE_SOURCES := spec/support/native.c spec/support/$(SYSTEM)/native.c
$(call module,TEST_MODULES,spec/native,$(NATIVE_SOURCES) $(OS_SOURCES),zlib)
$(call module,TEST_MODULES,spec/idle_clock,spec/support/$(SYSTEM)/idle_clock.c,)

# A sanitized core is linked so that specs can make its calls fail: see spec/support/faults.c.
ifneq ($(SANITIZE)$(COVERAGE),)
WRAPPED := $(shell awk -F', ' '/^WRAP/ { print $$2 }' spec/support/faults.c)
WRAPPED += XML_ParserCreate
$(call module,TEST_MODULES,resman/core,spec/support/faults.c,$(CORE_LIBRARIES))
$(OUT)/resman/core.so: MODULE_LDFLAGS += $(WRAPPED:%=-Wl,--wrap=%)
endif

# Tags choose the specs for each kind of build.
TAGS_ := --exclude-tags=faults
TAGS_address := --exclude-tags=plain
TAGS_thread := --exclude-tags=plain --tags=threads

.PHONY: test sanitize run
test: test-modules
	$Q$(OUT)/lua $(LUA_FLAGS) spec/support/run.lua $(TAGS_$(SANITIZE)) $(BUSTED_FLAGS) $(SPEC)

sanitize: | $(AFTER_SETUP)
	$Q$(MAKE) test SANITIZE=address
	$Q$(MAKE) test SANITIZE=thread

run: test-modules
	$Q$(OUT)/lua $(SCRIPT)
