#include "os/process.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#define CACHES_AT_HOME "/Library/Caches"
#else
#define CACHES_AT_HOME "/.cache"
#endif

/* On macOS every library keeps to the ones that it was linked with. */
#ifndef RTLD_DEEPBIND
#define RTLD_DEEPBIND 0
#endif

char *process_variable(const char *name) {
    const char *value = getenv(name);
    return value ? strdup(value) : NULL;
}

char *process_cache_folder(void) {
    const char *chosen = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (chosen && chosen[0] == '/')
        return strdup(chosen);
    char *folder = NULL;
    return home && *home && asprintf(&folder, "%s" CACHES_AT_HOME, home) >= 0 ? folder : NULL;
}

bool process_ready_terminal(void) {
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

/* Deep binding also passes over a malloc that the program has replaced, so it is only for when
 * there is no other way. */
void *process_load_library(const char *file, const char *rival) {
    bool has_rival = rival && dlsym(RTLD_DEFAULT, rival);
    return dlopen(file, RTLD_LAZY | RTLD_LOCAL | (has_rival ? RTLD_DEEPBIND : 0));
}

void *process_find_symbol(void *library, const char *name) {
    return dlsym(library, name);
}

const char *process_loading_problem(void) {
    return dlerror();
}
