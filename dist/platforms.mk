# The platforms of `make dist`, and the compiler for each.

PLATFORMS := windows-x64 linux-x64 linux-arm64 macos-arm64 macos-x64

DIST_CACHE ?= $(BUILD)/dist-cache
DIST_CFLAGS ?= -O2
DIST_TOOLS := $(DIST_CACHE)/tools

# $(call program,NAMES) is the first of them that is installed.
program = $(firstword $(foreach name,$1,$(shell command -v '$(name)')))

MINGW := x86_64-w64-mingw32
ZIG = $(call program,$(abspath $(DIST_TOOLS))/bin/zig zig)

# A compiler that is not installed is empty.
zig_for = $(ZIG:%=% cc -target $1 -g0 -fno-sanitize=undefined)
windows-x64.cc = $(call program,$(MINGW)-gcc $(MINGW)-gcc-posix)
linux-x64.cc = $(call zig_for,x86_64-linux-gnu.2.17)
linux-arm64.cc = $(call zig_for,aarch64-linux-gnu.2.17)
macos-arm64.cc = $(call zig_for,aarch64-macos.11.0)
macos-x64.cc = $(call zig_for,x86_64-macos.10.13)

windows.ar = $(MINGW)-ar
linux.ar = $(ZIG) ar
macos.ar = $(ZIG) ar --format=darwin

system_of = $(firstword $(subst -, ,$1))
