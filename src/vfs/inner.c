#include "vfs/inner.h"

#include "vfs/internal.h"
#include "vfs/zip_directory.h"
#include "vfs/zip_records.h"

#include <string.h>

static struct slice slice_of(struct buffer bytes) {
    return (struct slice){.memory = bytes, .size = bytes.size};
}

static uint64_t open_inner(struct vfs *vfs, const char *label, struct slice slice,
                           const struct opening *opening, struct error *error) {
    struct source *source = source_open_inner(label, slice, opening, error);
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
    return open_inner(vfs, label, slice_of(copy), opening, error);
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

/* The size and the checksum tell that the zip on disk still has the file that was found. */
static bool narrow_to_entry(struct slice *slice, const struct file *file, struct error *error) {
    struct zip_directory directory = {0};
    const struct zip_entry *entry =
        zip_directory_read(&directory, *slice, error)
            ? zip_directory_find(&directory, file->path, strlen(file->path))
            : NULL;
    uint64_t start = 0;
    bool is_stored = entry && entry->method == METHOD_STORE && entry->stored_size == entry->size &&
                     entry->size == file->stamp.size && entry->crc == file->stamp.identity &&
                     zip_directory_locate(&directory, entry, &start, error) &&
                     start <= directory.file.size && entry->size <= directory.file.size - start;
    if (is_stored) {
        slice->start = directory.file.start + start;
        slice->size = entry->size;
    }
    zip_directory_clear(&directory);
    return is_stored;
}

/* Opens the stretch of a zip on disk in which the file lies uncompressed. False if there is none,
 * for whatever reason: reading the file then tells what is wrong. */
static bool find_stored(const struct file *file, struct slice *slice) {
    if (file->source->is_inner)
        return false;
    struct error ignored = {0};
    bool is_open = slice_open(slice, file->source->location, &ignored);
    bool is_found = is_open && narrow_to_entry(slice, file, &ignored);
    if (is_open && !is_found)
        slice_close(slice);
    error_clear(&ignored);
    return is_found;
}

uint64_t vfs_open_nested(struct vfs *vfs, const char *label, const struct file *file,
                         const struct opening *opening, struct error *error) {
    if (file->source->type->is_live)
        return vfs_add(vfs, label, mount_in_place(label, file, opening, error), error);
    struct slice stored;
    if (find_stored(file, &stored))
        return open_inner(vfs, label, stored, opening, error);
    struct buffer bytes = {0};
    if (!file_read(file, opening->limits->file_bytes, NULL, &bytes, error))
        return vfs_add(vfs, label, NULL, error);
    return open_inner(vfs, label, slice_of(bytes), opening, error);
}
