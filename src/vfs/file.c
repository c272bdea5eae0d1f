#include "vfs/archive.h"

#include <inttypes.h>
#include <stdlib.h>

void file_spell_identity(struct text *out, const struct file *file) {
    text_add(out, "%" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 " %s", file->stamp.mount,
             file->stamp.size, file->stamp.modified, file->stamp.identity, file->name);
}

bool file_has_same_stamp(const struct file *file) {
    if (!file->source->type->is_live)
        return true;
    struct status now = {0};
    struct error error = {0};
    bool is_there = file->source->type->stamp(file->source, file->path, &now, &error);
    error_clear(&error);
    now.stamp.mount = file->stamp.mount;
    return is_there && stamps_equal(now.stamp, file->stamp);
}

bool file_is_as_found(const struct file *file) {
    return !file->is_fresh_but_heard && file_has_same_stamp(file);
}

bool fail_in_file(const struct file *file, struct error *error) {
    if (file->source->type->is_live)
        return fail(error, error->code, "%s: %s", file->name, error_message(error));
    atomic_fetch_add(&file->member->unserved, 1); /* this outlasts file_close */
    return fail(error, error->code, "%s (in %s): %s", file->name, file->source->location,
                error_message(error));
}

static bool read_from_source(const struct file *file, const struct reading *reading,
                             struct error *error) {
    struct source *source = file->source;
    struct buffer *bytes = reading->bytes;
    *bytes = (struct buffer){0};
    if (source->type->read(source, file->path, reading, error) &&
        (reading->count < SIZE_MAX || refuse_lfs_pointer(bytes->bytes, bytes->size, error)))
        return true;
    buffer_release(bytes);
    return fail_in_file(file, error);
}

bool file_read(const struct file *file, size_t max_bytes, struct pool *pool, struct buffer *bytes,
               struct error *error) {
    /* Otherwise an edit just after this read could keep the stamp, and never be noticed. */
    if (file->source->type->is_live && !file->is_fresh_but_heard)
        disk_let_stamp_age(file->stamp);
    return read_from_source(file, &(struct reading){SIZE_MAX, max_bytes, pool, bytes}, error);
}

bool file_read_start(const struct file *file, size_t count, size_t max_bytes, struct buffer *bytes,
                     struct error *error) {
    return read_from_source(file, &(struct reading){count, max_bytes, NULL, bytes}, error);
}

void file_close(struct file *file) {
    if (file->member)
        atomic_fetch_sub(&file->member->unserved, 1);
    source_release(file->source);
    free(file->name);
    free(file->path);
    *file = (struct file){0};
}
