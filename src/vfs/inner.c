#include "vfs/inner.h"

#include "vfs/internal.h"

#include <string.h>

static uint64_t open_in_memory(struct vfs *vfs, const char *label, struct buffer bytes,
                               const struct opening *opening, struct error *error) {
    struct source *source = source_open_memory(label, bytes, opening, error);
    return vfs_add(vfs, label, source ? mount_over(source, label, error) : NULL, error);
}

uint64_t vfs_open_bytes(struct vfs *vfs, const char *label, const void *bytes, size_t size,
                        const struct opening *opening, struct error *error) {
    struct buffer copy = {0};
    if (!buffer_take(&copy, NULL, size)) {
        fail_out_of_memory(error);
        return vfs_add(vfs, label, NULL, error);
    }
    memcpy(copy.bytes, bytes, size);
    return open_in_memory(vfs, label, copy, opening, error);
}

static struct mount *mount_in_place(const char *label, const struct file *file,
                                    const struct opening *opening, struct error *error) {
    struct text path = {0};
    text_add(&path, "%s/%s", file->source->location, file->path);
    struct mount *mount = NULL;
    if (path.failed)
        fail_out_of_memory(error);
    else
        mount = mount_new(path.chars, label, opening, error);
    text_clear(&path);
    return mount;
}

uint64_t vfs_open_nested(struct vfs *vfs, const char *label, const struct file *file,
                         const struct opening *opening, struct error *error) {
    if (file->source->type->is_live)
        return vfs_add(vfs, label, mount_in_place(label, file, opening, error), error);
    struct buffer bytes = {0};
    if (!file_read(file, opening->limits->file_bytes, NULL, &bytes, error))
        return vfs_add(vfs, label, NULL, error);
    return open_in_memory(vfs, label, bytes, opening, error);
}
