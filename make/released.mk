# The specs and manual samples of the released commit, unchanged, against this tree's build.

# The release's Makefile builds nothing without libzip.
DEV_PACKAGES += git libzip-dev

RELEASE := f8b927c
RELEASED := $(OUT)/released-$(RELEASE)
RELEASED_OUT := build/$(notdir $(OUT))

# A copy of the release. Only its test tools are built; `lua/` and the modules are links to ours.
$(RELEASED)/unpacked: | $(AFTER_SETUP)
	$Qrm -rf $(@D) && mkdir -p $(@D)
	$Qgit archive --output=$(@D)/release.tar $(RELEASE)
	$Qtar -x -f $(@D)/release.tar -C $(@D)
	$Qrm -rf $(@D)/lua $(@D)/release.tar && touch $@

.PHONY: released
released: all $(RELEASED)/unpacked
	$Qln -sfn '$(CURDIR)/lua' $(RELEASED)/lua
	$Q$(MAKE) -s -C $(RELEASED) BUILD=build \
	    $(addprefix $(RELEASED_OUT)/,lua bin/resman spec/native.so host)
	$Qln -sfn '$(abspath $(OUT))/resman' $(RELEASED)/$(RELEASED_OUT)/resman
	$Qcd $(RELEASED) && $(RELEASED_OUT)/lua $(LUA_FLAGS) spec/support/run.lua \
	    --helper='$(CURDIR)/spec/support/released.lua' -Xhelper '$(CURDIR)/.ci/corrected' \
	    $(TAGS_$(SANITIZE)) --exclude-tags=faults $(BUSTED_FLAGS) $(SPEC)
