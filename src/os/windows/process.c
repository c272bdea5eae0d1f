#include "os/process.h"

#include "os/windows/native.h"

#include <stdlib.h>

char *process_variable(const char *name) {
    wchar_t *key = widen(name);
    DWORD count = key ? GetEnvironmentVariableW(key, NULL, 0) : 0;
    wchar_t *value = count > 0 ? calloc(count, sizeof *value) : NULL;
    char *utf8 =
        value && GetEnvironmentVariableW(key, value, count) < count ? narrow(value, -1) : NULL;
    free(value);
    free(key);
    return utf8;
}

char *process_cache_folder(void) {
    char *chosen = process_variable("LOCALAPPDATA");
    char *folder = chosen && *chosen ? os_absolute_path(chosen) : NULL;
    free(chosen);
    return folder;
}

bool process_ready_terminal(void) {
    SetConsoleOutputCP(CP_UTF8);
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* A DLL names the file of each function that it imports, so it has no rivals. */
void *process_load_library(const char *file, const char *rival) {
    (void)rival;
    wchar_t *name = widen(file);
    HMODULE library = name ? LoadLibraryW(name) : NULL;
    if (name && !library)
        fail_as_windows();
    free(name);
    return library;
}

void *process_find_symbol(void *library, const char *name) {
    errno = ENOSYS;
    return (void *)GetProcAddress(library, name);
}

const char *process_loading_problem(void) {
    return errno == ENOSYS ? "it lacks a function" : "it is missing, or so is one that it needs";
}
