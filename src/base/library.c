#include "base/library.h"

#ifdef LINKS_ALL_LIBRARIES

bool library_load(struct library *library, struct error *error) {
    (void)library, (void)error;
    return true;
}

#else

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

/* The build lists the files that the linker would have named, each with its version. */
static const char *file_of(const struct library *library) {
    static const char *const files[] = {LATE_FILES NULL};
    for (const char *const *file = files; *file; file++)
        if (strncmp(*file, library->name, strlen(library->name)) == 0)
            return *file;
    return library->name;
}

/* The library is never closed, since another manager may be using it. */
static bool open_library(const struct library *library, struct error *error) {
    void *handle = dlopen(file_of(library), RTLD_LAZY | RTLD_LOCAL), *function = handle;
    for (size_t i = 0; function && library->symbols[i]; i++) {
        function = dlsym(handle, library->symbols[i]);
        memcpy((void **)library->functions + i, &function, sizeof function);
    }
    return function || fail(error, ERROR_IO, "this needs %s, which cannot be loaded (%s)",
                            library->name, dlerror());
}

bool library_load(struct library *library, struct error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (library->is_loaded)
        return true;
    pthread_mutex_lock(&lock);
    bool is_loaded = library->is_loaded || open_library(library, error);
    library->is_loaded = is_loaded;
    pthread_mutex_unlock(&lock);
    return is_loaded;
}

#endif
