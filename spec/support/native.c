/* spec.native: what specs and benchmarks need that Lua lacks or is too slow for. */
#include "bind/compat.h"
#include "os/clock.h"

#include <stdint.h>
#include <string.h>
#include <zlib.h>

enum {
    PIXEL = 4,
    ALPHA = 3
};

static int push_integer(lua_State *L, uint64_t value) {
    lua_pushinteger(L, (lua_Integer)value);
    return 1;
}

/* crc32(bytes) */
static int string_crc(lua_State *L) {
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size);
    return push_integer(L, crc32_z(0, (const Bytef *)bytes, size));
}

/* compress(bytes): a zlib stream. */
static int string_compress(lua_State *L) {
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size);
    uLongf packed_size = compressBound(size);
    Bytef *packed = lua_newuserdatauv(L, packed_size, 0);
    if (compress(packed, &packed_size, (const Bytef *)bytes, size) != Z_OK)
        return luaL_error(L, "cannot compress");
    lua_pushlstring(L, (const char *)packed, packed_size);
    return 1;
}

/* inflate(bytes, size): from a bare Deflate stream. */
static int string_inflate(lua_State *L) {
    size_t packed_size, size = luaL_checkinteger(L, 2);
    const char *packed = luaL_checklstring(L, 1, &packed_size);
    Bytef *bytes = lua_newuserdatauv(L, size, 0);
    z_stream stream = {
        .next_in = (Bytef *)packed, .avail_in = packed_size, .next_out = bytes, .avail_out = size};
    int status =
        inflateInit2(&stream, -MAX_WBITS) == Z_OK ? inflate(&stream, Z_FINISH) : Z_MEM_ERROR;
    inflateEnd(&stream);
    if (status != Z_STREAM_END)
        return luaL_error(L, "cannot inflate");
    lua_pushlstring(L, (const char *)bytes, stream.total_out);
    return 1;
}

static const uint8_t *check_pixels(lua_State *L, int index) {
    luaL_checktype(L, index, LUA_TLIGHTUSERDATA);
    return lua_touserdata(L, index);
}

/* image_crc(pointer, pitch, width, height): with every pixel of alpha 0 set to zero. */
static int image_crc(lua_State *L) {
    const uint8_t *pixels = check_pixels(L, 1);
    size_t pitch = luaL_checkinteger(L, 2), row_size = luaL_checkinteger(L, 3) * PIXEL;
    size_t height = luaL_checkinteger(L, 4);
    uint8_t *row = lua_newuserdatauv(L, row_size, 0);
    uLong crc = 0;
    for (size_t y = 0; y < height; y++) {
        memcpy(row, pixels + y * pitch, row_size);
        for (size_t i = 0; i < row_size; i += PIXEL)
            if (!row[i + ALPHA])
                memset(row + i, 0, PIXEL);
        crc = crc32_z(crc, row, row_size);
    }
    return push_integer(L, crc);
}

/* frame_crc(pointer, pitch, x, y, w, h, ox, oy): of each run of visible pixels, with the place
 * where it is drawn. */
static int frame_crc(lua_State *L) {
    const uint8_t *pixels = check_pixels(L, 1);
    lua_Integer pitch = luaL_checkinteger(L, 2);
    lua_Integer left = luaL_checkinteger(L, 3), top = luaL_checkinteger(L, 4);
    lua_Integer width = luaL_checkinteger(L, 5), height = luaL_checkinteger(L, 6);
    lua_Integer ox = luaL_checkinteger(L, 7), oy = luaL_checkinteger(L, 8);
    uLong crc = 0;
    for (lua_Integer y = 0; y < height; y++) {
        const uint8_t *row = pixels + (top + y) * pitch + left * PIXEL;
        for (lua_Integer x = 0; x < width; x++) {
            lua_Integer start = x;
            while (x < width && row[x * PIXEL + ALPHA])
                x++;
            if (x == start)
                continue;
            const lua_Integer place[] = {ox + start, oy + y};
            crc = crc32_z(crc, (const Bytef *)place, sizeof place);
            crc = crc32_z(crc, row + start * PIXEL, (x - start) * PIXEL);
        }
    }
    return push_integer(L, crc);
}

/* now(): seconds on a monotonic clock. */
static int now(lua_State *L) {
    lua_pushnumber(L, clock_seconds());
    return 1;
}

/* sleep(seconds), for benchmarks that keep a frame rate. */
static int sleep_for(lua_State *L) {
    double seconds = luaL_checknumber(L, 1);
    if (seconds > 0)
        clock_nap(seconds);
    return 0;
}

/* The functions that differ between systems, in posix/ and windows/. */
extern const luaL_Reg system_functions[];

EXPORTED int luaopen_spec_native(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"crc32", string_crc},       {"compress", string_compress},
        {"inflate", string_inflate}, {"image_crc", image_crc},
        {"frame_crc", frame_crc},    {"now", now},
        {"sleep", sleep_for},        {NULL, NULL},
    };
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    luaL_setfuncs(L, system_functions, 0);
    return 1;
}
