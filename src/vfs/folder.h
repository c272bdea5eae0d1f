#pragma once

#include "vfs/source.h"

/* A source for the folder at its `location`, which it goes by afresh in every call. */
struct source *folder_open(bool contained, struct error *error);

/* Like the source's `list`, but it looks at nothing: it visits every name, as ENTRY_NONE. */
bool folder_list_names(struct source *source, const char *path, entry_visitor visit, void *context,
                       struct error *error);
