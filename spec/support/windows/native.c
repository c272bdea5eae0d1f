/* The Windows side of spec.native. The interpreter's manifest makes UTF-8 its code page, so the
 * narrow functions serve here. */
#include "bind/compat.h"

#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#include <psapi.h>

enum {
    TIMED_OUT = 124, /* as `timeout` has it */
    KILLED = 137,
};

static int fail(lua_State *L, const char *subject) {
    return luaL_error(L, "%s: Windows error %d", subject, (int)GetLastError());
}

static PROCESS_MEMORY_COUNTERS memory(void) {
    PROCESS_MEMORY_COUNTERS counters = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters;
}

static int rss(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)memory().WorkingSetSize);
    return 1;
}

static int peak_rss(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)memory().PeakWorkingSetSize);
    return 1;
}

static int make_folder(lua_State *L) {
    static int count;
    const char *pattern = luaL_checkstring(L, 1), *path;
    do {
        const char *unique = lua_pushfstring(L, "%d-%d", (int)GetCurrentProcessId(), count++);
        path = luaL_gsub(L, pattern, "XXXXXX", unique);
        lua_replace(L, -2);
        if (CreateDirectoryA(path, NULL))
            return 1;
        lua_pop(L, 1);
    } while (GetLastError() == ERROR_ALREADY_EXISTS);
    return fail(L, pattern);
}

/* The C library has a copy of the variables, and takes an empty value for none. */
static int set_variable(lua_State *L) {
    const char *name = luaL_checkstring(L, 1), *value = luaL_optstring(L, 2, NULL);
    _putenv_s(name, value ? value : "");
    SetEnvironmentVariableA(name, value);
    return 0;
}

static char last_words[1024];

static void CALLBACK give_up(void *context, BOOLEAN has_fired) {
    (void)context, (void)has_fired;
    (void)fprintf(stderr, "\n%s\n", last_words);
    (void)fflush(stderr);
    TerminateProcess(GetCurrentProcess(), TIMED_OUT);
}

static int deadline(lua_State *L) {
    static HANDLE timer;
    DWORD milliseconds = (DWORD)luaL_checkinteger(L, 1) * 1000;
    if (timer)
        DeleteTimerQueueTimer(NULL, timer, NULL);
    (void)snprintf(last_words, sizeof last_words, "%s", luaL_checkstring(L, 2));
    return CreateTimerQueueTimer(&timer, NULL, give_up, NULL, milliseconds, 0, 0)
               ? 0
               : fail(L, "timer");
}

static int die(lua_State *L) {
    (void)L;
    return TerminateProcess(GetCurrentProcess(), KILLED);
}

/* executable(): the path of this process's program. */
static int executable(lua_State *L) {
    char path[4096];
    lua_pushlstring(L, path, GetModuleFileNameA(NULL, path, sizeof path));
    return 1;
}

/* run(command line, folder, path for the output, seconds): the exit status. */
static int run(lua_State *L) {
    char *line = (char *)luaL_checkstring(L, 1);
    const char *folder = luaL_checkstring(L, 2), *output = luaL_checkstring(L, 3);
    DWORD milliseconds = (DWORD)luaL_checkinteger(L, 4) * 1000;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    STARTUPINFOA start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    start.hStdInput = CreateFileA("NUL", GENERIC_READ, 0, &inherited, OPEN_EXISTING, 0, NULL);
    start.hStdOutput = start.hStdError =
        CreateFileA(output, GENERIC_WRITE, FILE_SHARE_READ, &inherited, CREATE_ALWAYS, 0, NULL);
    PROCESS_INFORMATION child;
    BOOL has_started = CreateProcessA(NULL, line, NULL, NULL, TRUE, DETACHED_PROCESS, NULL, folder,
                                      &start, &child);
    CloseHandle(start.hStdInput);
    CloseHandle(start.hStdOutput);
    if (!has_started)
        return fail(L, line);
    if (WaitForSingleObject(child.hProcess, milliseconds) != WAIT_OBJECT_0) {
        TerminateProcess(child.hProcess, TIMED_OUT);
        WaitForSingleObject(child.hProcess, INFINITE);
    }
    DWORD status = 0;
    GetExitCodeProcess(child.hProcess, &status);
    CloseHandle(child.hProcess);
    CloseHandle(child.hThread);
    lua_pushinteger(L, status);
    return 1;
}

/* replace(from, to): renames, as os.rename does on POSIX. */
static int replace(lua_State *L) {
    const char *from = luaL_checkstring(L, 1), *to = luaL_checkstring(L, 2);
    lua_pushboolean(L, 1);
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 1 : fail(L, to);
}

/* save_exclusively(path, bytes [, meanwhile]): writes a file as many editors do, shared with
 * nobody. Calls `meanwhile` before it closes the file. */
static int save_exclusively(lua_State *L) {
    size_t size = 0;
    const char *path = luaL_checkstring(L, 1), *bytes = luaL_checklstring(L, 2, &size);
    HANDLE file = CreateFileA(path, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL);
    DWORD written;
    if (file == INVALID_HANDLE_VALUE || !WriteFile(file, bytes, (DWORD)size, &written, NULL))
        return fail(L, path);
    int status = lua_isfunction(L, 3) ? lua_pcall(L, 0, 0, 0) : 0;
    CloseHandle(file);
    return status == 0 ? 0 : lua_error(L);
}

const luaL_Reg system_functions[] = {
    {"rss", rss},
    {"peak_rss", peak_rss},
    {"mkdtemp", make_folder},
    {"setenv", set_variable},
    {"deadline", deadline},
    {"die", die},
    {"executable", executable},
    {"run", run},
    {"replace", replace},
    {"save_exclusively", save_exclusively},
    {NULL, NULL},
};
