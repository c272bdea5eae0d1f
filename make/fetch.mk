# The native half of rm:fetch. Without libcurl it is left out, and all else works.

PACKAGES += libcurl4-openssl-dev libsodium-dev
# For the specs' server.
PACKAGES += lua-socket lua-sec openssl

FETCH_LIBRARIES := libcurl libsodium

ifneq ($(AFTER_SETUP)$(shell $(PKG_CONFIG) --exists $(FETCH_LIBRARIES) 2>/dev/null && echo found),)
$(call module,MODULES,resman/curl,$(wildcard src/fetch/*.c) $(OS_SOURCES),$(FETCH_LIBRARIES))
$(OUT)/resman/curl.so: MODULE_LDFLAGS := -pthread
endif
