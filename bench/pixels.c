/* What the benchmarks of images do with pixels. */
#include "base/pixel_loan.h"

#include <lauxlib.h>
#include <lua.h>
#include <png.h>

/* expand(source) writes all of an image's RGBA, a band at a time, as an upload does. */
static int expand(lua_State *L) {
    static uint8_t band[1 << 20];
    const struct pixel_source *source = lua_touserdata(L, 1);
    int most = (int)sizeof band / (source->width * 4);
    for (int y = 0; y < source->height; y += most)
        source->write_rows(source, y, source->height - y < most ? source->height - y : most, band);
    return 0;
}

/* write_png(path, rgba, width, height, channels) has libpng save those channels of the pixels, with
 * its usual filters. */
static int write_png(lua_State *L) {
    static const png_uint_32 formats[] = {PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB};
    static const int picks[][3] = {{1}, {1, 3}, {0, 1, 2}};
    const char *path = luaL_checkstring(L, 1), *rgba = luaL_checkstring(L, 2);
    size_t channels = (size_t)luaL_checkinteger(L, 5);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)luaL_checkinteger(L, 3),
                       .height = (png_uint_32)luaL_checkinteger(L, 4),
                       .format = formats[channels - 1]};
    size_t count = (size_t)image.width * image.height;
    char *samples = lua_newuserdata(L, count * channels);
    for (size_t i = 0; i < count * channels; i++)
        samples[i] = rgba[i / channels * 4 + (size_t)picks[channels - 1][i % channels]];
    if (!png_image_write_to_file(&image, path, 0, samples, 0, NULL))
        return luaL_error(L, "%s: %s", path, image.message);
    return 0;
}

__attribute__((visibility("default"))) int luaopen_bench_pixels(lua_State *L) {
    static const luaL_Reg functions[] = {{"expand", expand}, {"write_png", write_png}, {0}};
    luaL_newlib(L, functions);
    return 1;
}
