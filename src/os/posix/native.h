/* What the files of the POSIX side share. Flags and modes are those of the system's calls. */
#pragma once

#include "os/files.h"

#include <sys/types.h>

bool inspect_at(int folder, const char *path, int flags, struct os_info *info);
bool open_at(int folder, const char *path, int flags, mode_t mode, struct os_file *file);

/* Opens the folder that holds `path`. */
bool open_folder_of(const char *path, int flags, mode_t mode, struct os_file *file);

/* So that a new name survives a power cut. Not every file system can, and none needs to. */
void flush_folder_of(const char *path);
