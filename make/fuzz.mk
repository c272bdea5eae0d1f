# The fuzzers in spec/fuzz, for libFuzzer. Each runs from its seeds and what earlier runs have found.

DEV_PACKAGES += clang libclang-rt-dev

FUZZ ?= names dyes sprites aseprite exports packs tiles worlds images solid
FUZZ_FLAGS ?= -max_total_time=$(or $(FUZZ_SECONDS),60)

.PHONY: fuzz
fuzz: | $(AFTER_SETUP)
	$Q$(MAKE) CC=clang LUA=lua5.4 SANITIZE=fuzzer $(FUZZ:%=fuzz-%)

ifeq ($(SANITIZE),fuzzer)
SANITIZE_FLAGS := $(SANITIZE_address) -fsanitize=fuzzer-no-link $(SANITIZE_FLAGS)
SANITIZE_FLAGS += -gline-tables-only
FUZZ_OBJECTS := $(call objects_of,$(wildcard spec/fuzz/*.c))
-include $(FUZZ_OBJECTS:.o=.d)
$(FUZZ_OBJECTS): LIBRARIES := $(CORE_LIBRARIES)

# Linked from an archive, a target can stand in for a part of the core.
$(OUT)/core.a: $(call objects_of,$(CORE_SOURCES) spec/support/native.c spec/support/posix/native.c)
	$Qrm -f $@ && $(AR) qcs $@ $^
$(OUT)/core.a: LIBRARIES = $(CORE_LIBRARIES)

$(OUT)/aseprite $(OUT)/dyes $(OUT)/images $(OUT)/solid $(OUT)/scripts: $(OUT)/%: $(OUT)/objects/spec/fuzz/%.o $(OUT)/core.a
	@echo "LINK $@"
	$Q$(CC) $(SANITIZE_FLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ \
	    $(call libs_of,$(CORE_LIBRARIES) $(LUA_PACKAGE)) -o $@

# $(call fuzz_script,NAME) sets up `scripts` for spec/fuzz/NAME.lua.
fuzz_script = LUA_PATH_5_4='lua/?.lua;lua/?/init.lua;?.lua;;' FUZZ_SCRIPT=spec/fuzz/$1.lua

.PHONY: seeds
seeds: $(OUT)/scripts
	$Qrm -rf $(OUT)/seeds $(OUT)/scratch && mkdir -p $(OUT)/seeds $(OUT)/scratch
	$Q$(call fuzz_script,seeds) SEEDS=$(OUT)/seeds $<

fuzz-%: seeds $(OUT)/aseprite $(OUT)/dyes $(OUT)/images $(OUT)/solid
	@mkdir -p $(OUT)/found/$*
	$Q$(call fuzz_script,$*) TMPDIR=$(OUT)/scratch $(OUT)/$(if $(wildcard spec/fuzz/$*.c),$*,scripts) \
	    -max_len=4096 -timeout=25 -detect_leaks=0 -print_final_stats=1 -dict=$(OUT)/seeds/$*.words \
	    -artifact_prefix=$(OUT)/$*- $(FUZZ_FLAGS) $(or $(FUZZ_INPUT),$(OUT)/found/$* $(OUT)/seeds/$*)
endif
