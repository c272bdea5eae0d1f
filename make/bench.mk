# The benchmarks, and the C program that is their baseline.

PACKAGES += unzip

$(OUT)/bench/plain_loader: bench/plain_loader.c $(OUT)/flags
	@mkdir -p $(@D)
	@echo "CC   $<"
	$Q$(COMPILE) $(call cflags_of,SDL2_image) $< $(LDFLAGS) $(call libs_of,SDL2_image) -o $@

$(call module,BENCH_MODULES,bench/baselines,bench/baselines.c,)
$(call module,BENCH_MODULES,bench/pixels,bench/pixels.c,libpng)

.PHONY: bench
bench: test-modules $(BENCH_MODULES) $(OUT)/bench/plain_loader
	$Q$(OUT)/lua bench/run.lua $(RUNS:%=--runs=%) $(ONLY)
