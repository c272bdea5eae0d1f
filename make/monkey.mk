# Long runs of what the specs run briefly: random calls, a random game, and the limits at their real
# sizes.

SEED ?= 1
ROUNDS ?= 1000

.PHONY: monkey mix limits
monkey mix: test-modules
	$Q$(OUT)/lua spec/$@/main.lua $(SEED) $(ROUNDS) $(if $(V),--verbose)

limits:
	$QRESMAN_FULL_LIMITS=1 $(MAKE) test SPEC=spec/limits_spec.lua
