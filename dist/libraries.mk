# The libraries inside a self-contained module. Each is compiled straight from its sources, with no
# configure step: only the files that resman needs, and the headers in config/ for settings.
#
# A library is named as its own releases are, which is how DIST_SOURCES names its folder.
#   .debian    the source package and its pinned version, and perhaps the library's folder in it
#   .files     patterns of the files to compile, but for those whose path has a word of .except in it
#   .joined    the same, compiled as one unit, where starting the compiler would take most time
#   .includes  the folders of its interface, and .defines what that needs
#   .flags     for compiling the library itself, in which $(source) is its folder
#              (.flags.FILE adds to them for one file)
#   .uses      other libraries
#   .prepare   a command that writes headers into $(made)
#   .notices   its licence texts, as write-notice takes them

# By the names that pkg-config has for them.
sdl2.library := SDL2
libutf8proc.library := utf8proc
libgif.library := giflib
libzstd.library := zstd
liblzma.library := xz

# Only surfaces and streams in memory. The module shares nothing with the SDL of its host.
SDL2.debian := libsdl2 2.26.5+dfsg
SDL2.files := src/file/SDL_rwops.c src/stdlib/SDL_string.c src/stdlib/SDL_stdlib.c
SDL2.files += $(patsubst %,src/video/SDL_%.c,blit blit_0 blit_1 blit_N blit_copy blit_slow bmp)
SDL2.files += $(patsubst %,src/video/SDL_%.c,fillrect pixels rect stretch surface)
SDL2.joined := src/SDL_list.c src/atomic/SDL_atomic.c src/stdlib/SDL_malloc.c src/stdlib/SDL_qsort.c
SDL2.includes := include
SDL2.defines := -include dist/config/SDL2/surfaces_only.h
SDL2.flags = -I$(source)/src -fno-strict-aliasing
SDL2.flags.SDL_stretch.c := -U__ARM_NEON
SDL2.notices := LICENSE.txt

# All formats but TIFF, AVIF and JPEG XL. It reads JPEG with stb_image, and resman reads PNG and GIF.
SDL2_image.debian := libsdl2-image 2.6.3+dfsg
SDL2_image.files := IMG*.c src/IMG*.c
SDL2_image.except := IMG_WIC.c IMG_xxx.c
SDL2_image.includes := . include
SDL2_image.flags := -DUSE_STBIMAGE -DSDL_IMAGE_USE_COMMON_BACKEND
SDL2_image.flags += -DSDL_IMAGE_SAVE_JPG=0 -DSDL_IMAGE_SAVE_PNG=0
SDL2_image.flags += $(patsubst %,-DLOAD_%,BMP JPG LBM PCX PNM QOI SVG TGA WEBP XCF XPM XV)
SDL2_image.uses := SDL2 libwebp
SDL2_image.notices := LICENSE.txt qoi.h nanosvg.h src/qoi.h src/nanosvg.h

libwebp.debian := libwebp 1.2.4
libwebp.files := src/dec/*.c src/demux/demux.c src/utils/*.c
libwebp.files += $(foreach part,alpha_processing cpu dec dec_clip_tables filters lossless rescaler \
    upsampling yuv,src/dsp/$(part).c src/dsp/$(part)_$(if $(filter %-x64,$(FOR)),sse2,neon).c)
libwebp.except := idec_dec.c writer_utils.c encode_utils.c /filters_utils.c levels_utils.c
libwebp.includes := src
libwebp.flags = -I$(source) -DWEBP_EXTERN=extern -DWEBP_REDUCE_SIZE
libwebp.notices := COPYING PATENTS

libpng.debian := libpng1.6 1.6.39
libpng.files := png*.c
libpng.except := pngtest.c pngpread.c
libpng.includes := .
# Older releases of it and of zlib take a current Clang for that of Mac OS 9.
libpng.flags := -DPNG_ARM_NEON_OPT=0 $(if $(filter macos-%,$(FOR)),-include math.h)
libpng.uses := zlib
libpng.prepare = cp $(source)/scripts/pnglibconf.h.prebuilt $(made)/pnglibconf.h
libpng.notices := LICENSE

giflib.debian := giflib 5.2.1
giflib.joined := dgif_lib.c gif_err.c gifalloc.c openbsd-reallocarray.c
giflib.includes := .
giflib.notices := COPYING openbsd-reallocarray.c

zlib.debian := zlib 1:1.2.13.dfsg
zlib.files := adler32.c compress.c crc32.c deflate.c inf*.c trees.c uncompr.c zutil.c
zlib.except := infback.c
zlib.includes := .
zlib.flags := -DHAVE_UNISTD_H
zlib.flags.zutil.c := -Dfdopen=fdopen
zlib.notices := zlib.h

libdeflate.debian := libdeflate 1.14
libdeflate.files := lib/*.c lib/$(if $(filter %-x64,$(FOR)),x86,arm)/*.c
libdeflate.includes := .
libdeflate.notices := COPYING

zstd.debian := libzstd 1.5.4+dfsg2
zstd.files := lib/common/*.c lib/compress/*.c lib/decompress/*.c lib/decompress/*.S
zstd.except := /debug.c /pool.c /threading.c /zstdmt_compress.c
zstd.includes := lib
zstd.defines := -DZSTDLIB_VISIBLE= -DZSTDERRORLIB_VISIBILITY= -DZSTDERRORLIB_VISIBLE=
# Its assembly hides its symbols on Linux alone, and is left out on Windows anyway.
zstd.flags := -DZSTD_TRACE=0 $(if $(filter macos-x64,$(FOR)),-DZSTD_DISABLE_ASM)
# Packs are written at a level that seldom or never uses these, and inlining makes them large.
$(foreach name,fast double_fast opt,$(eval zstd.flags.zstd_$(name).c := -DZSTD_NO_INLINE))
zstd.notices := LICENSE

xz.debian := xz-utils 5.4.1
xz.files := $(patsubst %,src/liblzma/%.c,common/common common/filter_common common/filter_decoder \
    lz/lz_decoder lzma/lzma_decoder lzma/lzma2_decoder delta/delta_common delta/delta_decoder \
    simple/simple_coder simple/simple_decoder simple/x86)
xz.includes := src/liblzma/api
xz.defines := -DLZMA_API_STATIC
xz.flags = $(addprefix -I$(source)/src/,common $(addprefix liblzma/,common check lz lzma \
    rangecoder delta simple))
xz.flags += $(patsubst %,-DHAVE_%,STDBOOL_H STDINT_H INTTYPES_H STRING_H LIMITS_H)
xz.flags += $(patsubst %,-DHAVE_DECODER_%,LZMA1 LZMA2 DELTA X86) -DHAVE_VISIBILITY=0
xz.notices := src/liblzma/api/lzma.h

bzip2.debian := bzip2 1.0.8
bzip2.joined := blocksort.c bzlib.c compress.c crctable.c decompress.c huffman.c randtable.c
bzip2.includes := .
bzip2.flags := -DBZ_NO_STDIO
bzip2.notices := LICENSE

physfs.debian := love 11.4 src/libraries/physfs
physfs.files := *.c src/*.c
physfs.except := _os2.c _qnx.c _android.c
physfs.includes := . src
physfs.defines := -DPHYSFS_DECL=
physfs.flags := -DPHYSFS_NO_CDROM_SUPPORT=1 $(if $(filter macos-%,$(FOR)),-DPHYSFS_PLATFORM_UNIX=1)
physfs.notices := LICENSE.txt ../../../debian/copyright:src/libraries/physfs

expat.debian := expat 2.5.0 expat
expat.files := lib/xmlparse.c lib/xmlrole.c lib/xmltok.c
expat.includes := lib
expat.defines := -DXML_STATIC
expat.notices := COPYING

jansson.debian := jansson 2.14
jansson.files := src/*.c
jansson.except := /pack_unpack.c /version.c
jansson.includes := src
jansson.flags := -DHAVE_CONFIG_H
jansson.notices := LICENSE

utf8proc.debian := utf8proc 2.8.0
utf8proc.files := utf8proc.c
utf8proc.includes := .
utf8proc.defines := -DUTF8PROC_STATIC
utf8proc.notices := LICENSE.md

# SHA-256, XChaCha20-Poly1305 and random bytes.
libsodium.debian := libsodium 1.0.18
libsodium.files := $(patsubst %,src/libsodium/%.c,sodium/codecs sodium/core sodium/runtime \
    sodium/utils randombytes/randombytes randombytes/sysrandom/* crypto_verify/* \
    crypto_verify/sodium/* crypto_hash/sha256/cp/* crypto_core/hchacha20/* \
    crypto_aead/xchacha20poly1305/* crypto_aead/xchacha20poly1305/sodium/* \
    crypto_onetimeauth/poly1305/* crypto_onetimeauth/poly1305/donna/* \
    crypto_stream/chacha20/* crypto_stream/chacha20/ref/*)
libsodium.includes := src/libsodium/include
libsodium.defines := -DSODIUM_STATIC
libsodium.flags = -I$(source)/src/libsodium/include/sodium -fno-strict-aliasing -fno-strict-overflow
libsodium.flags += -DCONFIGURED=1 -DNATIVE_LITTLE_ENDIAN -DHAVE_TI_MODE -DHAVE_INLINE_ASM
libsodium.flags += $(if $(filter windows-%,$(FOR)),,-DHAVE_PTHREAD)
libsodium.notices := LICENSE

# Lua files, for the command.
argparse.debian := lua-argparse 0.7.1
argparse.notices := LICENSE

# The headers of the interpreters. The rest of these is only for tests: see tools.mk.
luajit.debian := luajit 2.1.0~beta3+git20220320+dfsg
luajit.includes := src
lua5.4.debian := lua5.4 5.4.4
lua5.4.includes := src

# $(call with_uses,NAMES) adds what they use, each after its users.
with_uses = $(if $1,$(call last_of_each,$1 $(call with_uses,$(foreach name,$1,$($(name).uses)))))
last_of_each = $(if $1,$(filter-out $(call rest,$1),$(word 1,$1)) $(call last_of_each,$(call rest,$1)))
rest = $(wordlist 2,$(words $1),$1)
libraries_for = $(call with_uses,$(foreach name,$1,$(or $($(name).library),$(name))))

given_source = $(if $(DIST_SOURCES),$(lastword $(sort $(wildcard $(DIST_SOURCES)/$1-[0-9]*/))))
debian_source = $(DIST_CACHE)/sources/$(word 1,$($1.debian))-$(subst :,_,$(word 2,$($1.debian)))
source_of = $(abspath $(or $(call given_source,$1),$(call debian_source,$1)/$(word 3,$($1.debian))))

# A command that makes sure of a library's sources.
fetch = $(if $(call given_source,$1),true,dist/fetch-source '$(DIST_CACHE)' $1 $(wordlist 1,2,$($1.debian)))
# A command that prints its version.
version_of = $(if $(call given_source,$1),echo $(patsubst $1-%,%,$(notdir $(call source_of,$1))),\
    cat $(call debian_source,$1)/.origin)

# Each platform and optimisation has its own folder of them.
EMPTY :=
BUILT = $(abspath $(DIST_CACHE))/$(FOR)$(subst $(EMPTY) ,,$(filter -O%,$(DIST_CFLAGS)))

interface_of = $(foreach name,$1,$($(name).defines) $(addprefix -isystem ,$(BUILT)/$(name)/made \
    $(wildcard dist/config/$(name)) $(addprefix $(call source_of,$(name))/,$($(name).includes))))
