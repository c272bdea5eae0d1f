/* The POSIX side of spec.native. */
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
#include <unistd.h>

static int push_memory(lua_State *L, const char *field) {
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        return luaL_error(L, "/proc/self/status: %s", strerror(errno));
    uint64_t kibibytes = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, field, strlen(field)) == 0)
            kibibytes = strtoull(line + strlen(field), NULL, 10);
    fclose(status);
    lua_pushinteger(L, (lua_Integer)kibibytes * 1024);
    return 1;
}

/* rss(): resident bytes. */
static int rss(lua_State *L) {
    return push_memory(L, "VmRSS:");
}

static int peak_rss(lua_State *L) {
    return push_memory(L, "VmHWM:");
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

/* die(): ends the process on the spot, as a crash or a power cut would. */
static int die(lua_State *L) {
    (void)L;
    return raise(SIGKILL);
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

const luaL_Reg system_functions[] = {
    {"rss", rss},
    {"peak_rss", peak_rss},
    {"mkdtemp", make_folder},
    {"setenv", set_variable},
    {"deadline", deadline},
    {"die", die},
    {"block_heap", block_heap},
    {"fork", run_in_child},
    {NULL, NULL},
};
