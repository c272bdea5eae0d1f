/* libzip over a file that is open already. It is a late library, since it brings OpenSSL. */
#pragma once

#include "base/library.h"
#include "vfs/disk.h"

#include <zip.h>

#define LIBZIP_FUNCTIONS(X)                                                                        \
    X(zip_compression_method_supported)                                                            \
    X(zip_discard)                                                                                 \
    X(zip_error_code_system)                                                                       \
    X(zip_error_code_zip)                                                                          \
    X(zip_error_fini)                                                                              \
    X(zip_error_init)                                                                              \
    X(zip_error_set)                                                                               \
    X(zip_error_strerror)                                                                          \
    X(zip_error_to_data)                                                                           \
    X(zip_fclose)                                                                                  \
    X(zip_file_get_error)                                                                          \
    X(zip_file_get_external_attributes)                                                            \
    X(zip_fopen_index)                                                                             \
    X(zip_fread)                                                                                   \
    X(zip_get_error)                                                                               \
    X(zip_get_num_entries)                                                                         \
    X(zip_open_from_source)                                                                        \
    X(zip_source_free)                                                                             \
    X(zip_source_function_create)                                                                  \
    X(zip_source_seek_compute_offset)                                                              \
    X(zip_stat_index)

/* Ready once zip_reader_open has given a reader. */
DECLARE_LIBRARY(libzip, LIBZIP_FUNCTIONS);

/* A reader with a position of its own, for one thread at a time; zip_discard closes it. */
zip_t *zip_reader_open(struct slice file, struct error *error);

bool fail_with_zip_error(struct error *error, zip_error_t *cause);
