/* Late libraries: those that are slow to load and that most programs never need, so the module does
 * not link them. Code calls one through a struct of pointers to its functions, after library_load.
 *
 * A build that defines LINKS_ALL_LIBRARIES has the linker fill in those structs, and loads nothing.
 */
#pragma once

#include "base/error.h"

#include <stdatomic.h>
#include <stddef.h>

struct library {
    const char *name;           /* how the name of its file begins, such as "liblzma" */
    const char *rival;          /* for process_load_library */
    const char *const *symbols; /* ended by NULL */
    void *functions;            /* the struct, with a pointer for each symbol in turn */
    atomic_bool is_loaded;
};

/* Any thread may call, as often as it likes. Fails with `io`, and the next call tries again. */
bool library_load(struct library *library, struct error *error);

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names that are being declared. */
#define LIBRARY_POINTER(function) __typeof__(function) *function;
#define LIBRARY_SYMBOL(function) #function,
#ifdef LINKS_ALL_LIBRARIES
#define LIBRARY_ADDRESS(function) function,
#else
#define LIBRARY_ADDRESS(function) NULL,
#endif

/* For a header. EACH(X) is a macro that applies X to each function that we call. This declares the
 * struct `calls`, which is used as in `calls.function(...)`, and `calls_library`, which loads it.
 */
#define DECLARE_LIBRARY(calls, EACH)                                                               \
    extern struct calls##_functions { EACH(LIBRARY_POINTER) } calls;                               \
    extern struct library calls##_library

#define DEFINE_LIBRARY(calls, EACH, name, rival)                                                   \
    struct calls##_functions calls = {EACH(LIBRARY_ADDRESS)};                                      \
    struct library calls##_library = {                                                             \
        name, rival, (const char *const[]){EACH(LIBRARY_SYMBOL) NULL}, &calls, false}
/* NOLINTEND(bugprone-macro-parentheses) */
