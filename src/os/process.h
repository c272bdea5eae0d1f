/* What the process was started with, and the shared libraries that it loads. */
#pragma once

#include <stdbool.h>

/* Both return a string for the caller to free, or NULL if there is none. The second is the folder
 * in which the user's programs keep their caches. */
char *process_variable(const char *name);
char *process_cache_folder(void);

/* Readies the terminal, if there is one, for UTF-8 and escape sequences. Returns whether the
 * standard error goes to one that understands them. */
bool process_ready_terminal(void);

/* Loads a library for good; NULL on failure. `rival` may name a symbol of another library that has
 * functions of the same names. If that one is in the process, this one keeps to its own. */
void *process_load_library(const char *file, const char *rival);
void *process_find_symbol(void *library, const char *name);

/* Why one of those two has just failed. */
const char *process_loading_problem(void);
