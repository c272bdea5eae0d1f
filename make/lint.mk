# Formatters, linters and the type check, on every source file or on FILES.

DEV_PACKAGES += clang-format clang-tidy lua-check

LINT_FILES = $(or $(FILES),$(shell find $(wildcard src lua annotations spec bench examples dist) -type f))
C_FILES = $(filter %.c %.h,$(LINT_FILES))
WINDOWS_FILES = $(filter src/os/windows/% spec/support/windows/%,$(C_FILES))
LUA_FILES = $(filter %.lua,$(LINT_FILES))
WITH_TOOLS = PATH="$(TOOLS)/bin:$$PATH"

# $(call on,FILES,COMMAND) runs the command on the files, if there are any.
on = $(if $1,$2 $1,true)

LINTS := lint-luacheck lint-stylua lint-clang-format lint-includes lint-system lint-calls
LINTS += lint-types lint-clang-tidy

.PHONY: lint format $(LINTS)
lint: $(LINTS)
$(LINTS) format: | $(AFTER_SETUP)

lint-luacheck:
	$Q$(call on,$(LUA_FILES),luacheck --quiet --no-color)

lint-stylua:
	$Q$(call on,$(LUA_FILES),$(WITH_TOOLS) stylua --check)

lint-clang-format:
	$Q$(call on,$(C_FILES),clang-format --dry-run --Werror)

lint-includes:
	$Q$(call on,$(filter src/%,$(C_FILES)),awk -f scripts/check-includes)

lint-system:
	$Q$(call on,$(filter src/% lua/%,$(C_FILES) $(LUA_FILES)),awk -f scripts/check-system)

lint-calls: $(call objects_of,$(wildcard src/core/*.c))
	$Qscripts/check-calls $^

# The language server always reads the whole project; .luarc.json says which part it judges.
lint-types:
	$Q$(if $(filter lua/% annotations/%,$(LUA_FILES)),$(WITH_TOOLS) lua-language-server --check=. \
	    --checklevel=Warning --logpath=$(abspath $(BUILD))/luals --metapath=$(abspath $(BUILD))/luals)

# $(call tidy,FILES,FLAGS)
tidy = echo $(filter %.c,$1) | xargs -r -n 1 -P "$$(nproc)" sh -c \
    'clang-tidy --quiet "$$0" -- $(LANGUAGE_FLAGS) -fno-caret-diagnostics $2'

# libsodium's own sources would be needed to read its file, and MinGW's headers for those of Windows.
lint-clang-tidy:
	$Q$(call tidy,$(filter-out $(WINDOWS_FILES) dist/config/libsodium/%,$(C_FILES)),\
	    -DLATE_FILES= $(call cflags_of,$(sort $(C_LIBRARIES))))
	$Q$(if $(windows-x64.cc),$(call tidy,$(WINDOWS_FILES),--target=$(MINGW) $(call cflags_of,)))

format:
	$Q$(call on,$(C_FILES),clang-format -i)
	$Q$(call on,$(LUA_FILES),$(WITH_TOOLS) stylua)
