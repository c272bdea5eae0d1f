#include "vfs/output.h"

#include <errno.h>
#include <string.h>

static bool fail_to_write(const struct output *output, struct error *error) {
    const char *path = output->path.chars;
    if (errno == ENOMEM)
        return fail_out_of_memory(error);
    if (errno == EEXIST && output->draft.kind == DRAFT_SECRET)
        return fail(error, ERROR_DENIED, "%s: exists already, and is left as it is", path);
    return fail(error, ERROR_IO, "%s: cannot be written: %s", path,
                errno == EISDIR ? "not a regular file" : os_describe(errno));
}

bool output_open(struct output *output, const char *path, enum draft_kind kind,
                 struct error *error) {
    *output = (struct output){0};
    text_add_bytes(&output->path, path, strlen(path));
    if (output->path.failed)
        return fail_out_of_memory(error);
    return draft_open(&output->draft, path, kind) || fail_to_write(output, error);
}

bool output_write(struct output *output, const void *bytes, size_t size, struct error *error) {
    output->size += size;
    return os_append(output->draft.file, bytes, size) || fail_to_write(output, error);
}

bool output_commit(struct output *output, struct error *error) {
    return draft_commit(&output->draft) || fail_to_write(output, error);
}

void output_close(struct output *output) {
    draft_close(&output->draft);
    text_clear(&output->path);
    *output = (struct output){0};
}

bool output_file(const char *path, enum draft_kind kind, const void *bytes, size_t size,
                 struct error *error) {
    struct output output;
    bool ok = output_open(&output, path, kind, error) &&
              output_write(&output, bytes, size, error) && output_commit(&output, error);
    output_close(&output);
    return ok;
}
