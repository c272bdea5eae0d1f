#include "base/library.h"

#ifdef LINKS_ALL_LIBRARIES

bool library_load(struct library *library, struct error *error) {
    (void)library, (void)error;
    return true;
}

#else

#include "os/process.h"
#include "os/thread.h"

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
    void *handle = process_load_library(file_of(library), library->rival), *function = handle;
    for (size_t i = 0; function && library->symbols[i]; i++) {
        function = process_find_symbol(handle, library->symbols[i]);
        memcpy((void **)library->functions + i, &function, sizeof function);
    }
    return function || fail(error, ERROR_IO, "this needs %s, which cannot be loaded (%s)",
                            library->name, process_loading_problem());
}

bool library_load(struct library *library, struct error *error) {
    static struct lock lock = {LOCK_INITIAL};
    if (library->is_loaded)
        return true;
    lock_take(&lock);
    bool is_loaded = library->is_loaded || open_library(library, error);
    library->is_loaded = is_loaded;
    lock_release(&lock);
    return is_loaded;
}

#endif
