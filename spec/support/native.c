/* spec.native: what specs and benchmarks need that Lua lacks or is too slow for. */
#include "bind/compat.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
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

static int push_memory(lua_State *L, const char *field) {
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        return luaL_error(L, "/proc/self/status: %s", strerror(errno));
    uint64_t kibibytes = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, field, strlen(field)) == 0)
            kibibytes = strtoull(line + strlen(field), NULL, 10);
    fclose(status);
    return push_integer(L, kibibytes * 1024);
}

/* rss(): resident bytes. */
static int rss(lua_State *L) {
    return push_memory(L, "VmRSS:");
}

static int peak_rss(lua_State *L) {
    return push_memory(L, "VmHWM:");
}

/* now(): seconds on a monotonic clock. */
static int now(lua_State *L) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    lua_pushnumber(L, (double)time.tv_sec + (double)time.tv_nsec / 1e9);
    return 1;
}

/* sleep(seconds), for benchmarks that keep a frame rate. */
static int sleep_for(lua_State *L) {
    double seconds = luaL_checknumber(L, 1);
    if (seconds > 0) {
        time_t whole = (time_t)seconds;
        nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
    }
    return 0;
}

/* mkdtemp(template): the path of a new folder. */
static int make_folder(lua_State *L) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", luaL_checkstring(L, 1));
    if (!mkdtemp(path))
        return luaL_error(L, "%s: %s", path, strerror(errno));
    lua_pushstring(L, path);
    return 1;
}

/* setenv(name, value or nil) */
static int set_variable(lua_State *L) {
    const char *name = luaL_checkstring(L, 1), *value = luaL_optstring(L, 2, NULL);
    if (value ? setenv(name, value, 1) : unsetenv(name))
        return luaL_error(L, "%s: %s", name, strerror(errno));
    return 0;
}

static char last_words[1024];

static void give_up(int number) {
    ssize_t written = write(STDERR_FILENO, last_words, strlen(last_words));
    _exit(written < 0 ? EXIT_FAILURE : 128 + number);
}

/* deadline(seconds, message): ends the process with that message, unless called again before. */
static int deadline(lua_State *L) {
    alarm(luaL_checkinteger(L, 1));
    snprintf(last_words, sizeof last_words, "\n%s\n", luaL_checkstring(L, 2));
    signal(SIGALRM, give_up);
    return 0;
}

/* block_heap(): maps a page where malloc's heap would grow next. */
static int block_heap(lua_State *L) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *end = sbrk(0);
    end += -(uintptr_t)end % page;
    if (mmap(end, page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != end)
        return luaL_error(L, "mmap: %s", strerror(errno));
    return 0;
}

/* fork(action): calls it in a child process, and returns whether it ended there without an error.
 */
static int run_in_child(lua_State *L) {
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(20);
        _exit(lua_pcall(L, 0, 0, 0) != LUA_OK && fprintf(stderr, "%s\n", lua_tostring(L, -1)));
    }
    int status;
    lua_pushboolean(L, child > 0 && waitpid(child, &status, 0) == child && status == 0);
    return 1;
}

EXPORTED int luaopen_spec_native(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"crc32", string_crc},
        {"compress", string_compress},
        {"image_crc", image_crc},
        {"frame_crc", frame_crc},
        {"rss", rss},
        {"peak_rss", peak_rss},
        {"now", now},
        {"sleep", sleep_for},
        {"mkdtemp", make_folder},
        {"setenv", set_variable},
        {"deadline", deadline},
        {"block_heap", block_heap},
        {"fork", run_in_child},
        {NULL, NULL},
    };
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    return 1;
}
