/* Archives that are no zip, through PhysFS. Its state belongs to the whole process and perhaps to
 * the host, so we start it only if nobody has, never stop it, change none of its settings, and give
 * each archive a name and a mount point that nobody else uses. */
#include "os/thread.h"
#include "vfs/archive.h"
#include "vfs/solid/solid.h"

#include <physfs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST_FOLDER = 64
};

struct physfs_archive {
    struct archive archive;
    struct slice file;
    struct stamp stamp;  /* of the whole archive */
    struct solid *solid; /* NULL unless it is a 7z */
    char name[64];       /* its mount point too */
};

struct input {
    PHYSFS_Io io;
    struct slice file;
};

static struct slice *file_of(PHYSFS_Io *io) {
    return &((struct input *)io)->file;
}

static PHYSFS_sint64 input_read(PHYSFS_Io *io, void *bytes, PHYSFS_uint64 count) {
    int64_t got = slice_read(file_of(io), bytes, count);
    if (got < 0)
        PHYSFS_setErrorCode(PHYSFS_ERR_IO);
    return got;
}

static int input_seek(PHYSFS_Io *io, PHYSFS_uint64 position) {
    file_of(io)->position = position;
    return 1;
}

static PHYSFS_sint64 input_tell(PHYSFS_Io *io) {
    return (PHYSFS_sint64)file_of(io)->position;
}

static PHYSFS_sint64 input_length(PHYSFS_Io *io) {
    return (PHYSFS_sint64)file_of(io)->size;
}

static PHYSFS_Io *input_duplicate(PHYSFS_Io *io) {
    struct input *copy = malloc(sizeof *copy);
    if (!copy) {
        PHYSFS_setErrorCode(PHYSFS_ERR_OUT_OF_MEMORY);
        return NULL;
    }
    *copy = *(struct input *)io;
    copy->file.position = 0;
    return &copy->io;
}

static void input_destroy(PHYSFS_Io *io) {
    free(io);
}

static const PHYSFS_Io input_methods = {
    .read = input_read,
    .seek = input_seek,
    .tell = input_tell,
    .length = input_length,
    .duplicate = input_duplicate,
    .destroy = input_destroy,
};

static bool fail_in_physfs(struct error *error) {
    PHYSFS_ErrorCode code = PHYSFS_getLastErrorCode();
    if (code == PHYSFS_ERR_OUT_OF_MEMORY)
        return fail_out_of_memory(error);
    return fail(error, code == PHYSFS_ERR_IO ? ERROR_IO : ERROR_INVALID,
                "the archive is damaged (%s)", code ? PHYSFS_getErrorByCode(code) : "cut off");
}

static struct stamp current_stamp(const struct physfs_archive *physfs) {
    struct os_info info = {0};
    if (!physfs->file.memory.bytes)
        os_inspect_open(physfs->file.file, &info);
    struct stamp stamp = disk_stamp(&info);
    stamp.modified = 0; /* renaming or deleting it leaves the bytes alone */
    return stamp;
}

static bool read_member(const char *path, const struct buffer *bytes, struct error *error) {
    PHYSFS_File *file = PHYSFS_openRead(path);
    if (!file)
        return fail_in_physfs(error);
    PHYSFS_getLastErrorCode(); /* opening leaves one behind for each mount that it passed over */
    bool ok = PHYSFS_readBytes(file, bytes->bytes, bytes->size) == (PHYSFS_sint64)bytes->size ||
              fail_in_physfs(error);
    PHYSFS_close(file);
    return ok;
}

static bool physfs_archive_read(struct source *source, const char *path,
                                const struct reading *reading, struct error *error) {
    const struct physfs_archive *physfs = (struct physfs_archive *)source;
    if (!stamps_equal(current_stamp(physfs), physfs->stamp))
        return fail(error, ERROR_IO, "the archive was overwritten while it was in use");
    uint64_t size = archive_member(&physfs->archive, path)->status.stamp.size;
    if (!reading_begin(reading, size, error))
        return false;
    if (solid_read(physfs->solid, path, size, reading->bytes))
        return true;
    struct text full = {0};
    text_add(&full, "%s/%s", physfs->name, path);
    bool ok =
        full.failed ? fail_out_of_memory(error) : read_member(full.chars, reading->bytes, error);
    text_clear(&full);
    return ok;
}

static void destroy(struct physfs_archive *physfs) {
    if (PHYSFS_isInit())
        PHYSFS_unmount(physfs->name);
    solid_close(physfs->solid);
    archive_clear(&physfs->archive);
    free(physfs);
}

static void physfs_archive_close(struct source *source) {
    struct physfs_archive *physfs = (struct physfs_archive *)source;
    slice_close(&physfs->file);
    destroy(physfs);
}

static const struct source_type physfs_type = {
    .list = archive_list,
    .stamp = archive_stamp,
    .read = physfs_archive_read,
    .close = physfs_archive_close,
};

struct survey {
    struct physfs_archive *physfs;
    int depth;
    bool ok; /* false if memory ran out */
};

static PHYSFS_EnumerateCallbackResult add_member(void *context, const char *folder,
                                                 const char *part) {
    struct survey *survey = context;
    struct physfs_archive *physfs = survey->physfs;
    struct text path = {0};
    text_add(&path, "%s/%s", folder, part);
    PHYSFS_Stat info = {.filetype = PHYSFS_FILETYPE_OTHER};
    survey->ok = !path.failed;
    if (survey->ok && *part && PHYSFS_stat(path.chars, &info)) {
        struct stamp stamp = {.size = (uint64_t)info.filesize, .identity = physfs->stamp.identity};
        if (info.filetype == PHYSFS_FILETYPE_REGULAR) {
            survey->ok = archive_add(&physfs->archive, path.chars + strlen(physfs->name), stamp, 0);
        } else if (info.filetype == PHYSFS_FILETYPE_DIRECTORY && survey->depth < DEEPEST_FOLDER) {
            survey->depth++;
            PHYSFS_enumerate(path.chars, add_member, survey);
            survey->depth--;
        }
    }
    text_clear(&path);
    return survey->ok ? PHYSFS_ENUM_OK : PHYSFS_ENUM_STOP;
}

/* PHYSFS_init is the one call that PhysFS does not guard against other threads. */
static bool start_physfs(struct error *error) {
    static struct lock lock = {LOCK_INITIAL};
    lock_take(&lock);
    bool ok = PHYSFS_isInit() || PHYSFS_init(NULL);
    lock_release(&lock);
    return ok || fail(error, ERROR_IO, "PhysFS could not start");
}

static bool mount(struct physfs_archive *physfs, struct error *error) {
    PHYSFS_Io *io = input_duplicate(&(struct input){input_methods, physfs->file}.io);
    if (!io || !PHYSFS_mountIo(io, physfs->name, physfs->name, 1)) {
        free(io);
        return fail_in_physfs(error);
    }
    struct survey survey = {.physfs = physfs, .ok = true};
    if (!PHYSFS_enumerate(physfs->name, add_member, &survey))
        return fail_in_physfs(error);
    return survey.ok || fail_out_of_memory(error);
}

struct source *physfs_archive_open(struct slice file, struct error *error) {
    if (!start_physfs(error))
        return NULL;
    struct physfs_archive *physfs = calloc(1, sizeof *physfs);
    if (!physfs) {
        fail_out_of_memory(error);
        return NULL;
    }
    physfs->archive.source.type = &physfs_type;
    physfs->file = file;
    physfs->stamp = current_stamp(physfs);
    (void)snprintf(physfs->name, sizeof physfs->name, "resman-%p-archive", (void *)physfs);
    if (!mount(physfs, error)) {
        destroy(physfs);
        return NULL;
    }
    physfs->solid = solid_open(file);
    return &physfs->archive.source;
}
