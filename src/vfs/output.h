/* Writing a file, whole or not at all: see os/draft.h. Messages name the path. */
#pragma once

#include "base/error.h"
#include "os/draft.h"

/* Zero is none. */
struct output {
    struct draft draft;
    struct text path;
    uint64_t size;
};

bool output_open(struct output *output, const char *path, enum draft_kind kind,
                 struct error *error);
bool output_write(struct output *output, const void *bytes, size_t size, struct error *error);
bool output_commit(struct output *output, struct error *error);

/* Ends any output, and discards one that was not committed. */
void output_close(struct output *output);

/* All four in one. */
bool output_file(const char *path, enum draft_kind kind, const void *bytes, size_t size,
                 struct error *error);
