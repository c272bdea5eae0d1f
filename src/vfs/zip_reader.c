#include "vfs/zip_reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

DEFINE_LIBRARY(libzip, LIBZIP_FUNCTIONS, "libzip");

/* libzip reads in small pieces, which would each be a system call. */
enum {
    BLOCK_SIZE = 32 * 1024
};

struct input {
    struct slice file;
    zip_error_t error;
    uint64_t block_start, block_size;
    uint8_t block[BLOCK_SIZE];
};

static zip_int64_t read_input(struct input *input, uint8_t *bytes, uint64_t count) {
    uint64_t done = 0;
    while (done < count) {
        uint64_t offset = input->file.position - input->block_start;
        if (offset >= input->block_size) {
            struct slice ahead = input->file;
            int64_t got = slice_read(&ahead, input->block, BLOCK_SIZE);
            input->block_start = input->file.position;
            input->block_size = got > 0 ? (uint64_t)got : 0;
            if (got < 0) {
                libzip.zip_error_set(&input->error, ZIP_ER_READ, errno);
                return -1;
            }
            if (got == 0)
                break;
            offset = 0;
        }
        uint64_t size = input->block_size - offset;
        size = size < count - done ? size : count - done;
        memcpy(bytes + done, input->block + offset, size);
        input->file.position += size;
        done += size;
    }
    return (zip_int64_t)done;
}

static zip_int64_t serve(void *context, void *data, zip_uint64_t size, zip_source_cmd_t command) {
    struct input *input = context;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_OPEN:
    case ZIP_SOURCE_CLOSE:
        input->file.position = 0;
        return 0;
    case ZIP_SOURCE_READ:
        return read_input(input, data, size);
    case ZIP_SOURCE_SEEK: {
        zip_int64_t position = libzip.zip_source_seek_compute_offset(
            input->file.position, input->file.size, data, size, &input->error);
        if (position < 0)
            return -1;
        input->file.position = (uint64_t)position;
        return 0;
    }
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)input->file.position;
    case ZIP_SOURCE_STAT:
        ((zip_stat_t *)data)->size = input->file.size;
        ((zip_stat_t *)data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR:
        return libzip.zip_error_to_data(&input->error, data, size);
    case ZIP_SOURCE_FREE:
        free(input);
        return 0;
    default:
        libzip.zip_error_set(&input->error, ZIP_ER_OPNOTSUPP, 0);
        return -1;
    }
}

zip_t *zip_reader_open(struct slice file, struct error *error) {
    if (!library_load(&libzip_library, error))
        return NULL;
    struct input *input = calloc(1, sizeof *input);
    zip_source_t *source = input ? libzip.zip_source_function_create(serve, input, NULL) : NULL;
    if (!source) {
        free(input);
        fail_out_of_memory(error);
        return NULL;
    }
    input->file = file;
    libzip.zip_error_init(&input->error);
    zip_error_t cause;
    libzip.zip_error_init(&cause);
    zip_t *reader = libzip.zip_open_from_source(source, ZIP_RDONLY, &cause);
    if (!reader) {
        fail_with_zip_error(error, &cause);
        libzip.zip_source_free(source);
    }
    libzip.zip_error_fini(&cause);
    return reader;
}

bool fail_with_zip_error(struct error *error, zip_error_t *cause) {
    switch (libzip.zip_error_code_zip(cause)) {
    case ZIP_ER_MEMORY:
        return fail_out_of_memory(error);
    case ZIP_ER_READ:
        return fail_with_errno(error, libzip.zip_error_code_system(cause));
    default:
        return fail(error, ERROR_INVALID, "%s", libzip.zip_error_strerror(cause));
    }
}
