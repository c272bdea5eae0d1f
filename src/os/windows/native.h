/* What the files of the Windows side share. */
#pragma once

#include "os/files.h"

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <wchar.h>
#include <windows.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

int last_error_as_errno(void);

/* Both set errno and return false. The second goes by GetLastError. */
static inline bool fail_as(int number) {
    errno = number;
    return false;
}

static inline bool fail_as_windows(void) {
    return fail_as(last_error_as_errno());
}

/* These return a string for the caller to free, or NULL. A `count` of -1 reads up to the NUL. */
wchar_t *widen(const char *utf8);
char *narrow(const wchar_t *wide, int count);

/* An absolute path in the form `\\?\...`, which may be long and which Windows takes as it is. */
wchar_t *native_path(const char *path);

/* The same for a place. `start` becomes the length of the part that leads to its folder. */
wchar_t *native_place(const struct os_place *place, size_t *start);

/* Whether a file can have this name, which is one part of a path. */
bool is_plain_name(const char *name, size_t length);

bool open_native(const wchar_t *path, DWORD access, DWORD sharing, DWORD creation, DWORD flags,
                 struct os_file *file);
bool inspect_native(const wchar_t *path, struct os_info *info);

/* Takes MoveFileEx's flags. */
bool move_file(const char *from, const char *to, DWORD flags);

static inline HANDLE handle_of(struct os_file file) {
    return (HANDLE)file.handle; // NOLINT(performance-no-int-to-ptr)
}

/* From Windows' count of 100 ns since 1601. */
static inline uint64_t since_1970(uint64_t time) {
    const uint64_t start = 116444736000000000;
    return time > start ? (time - start) * 100 : 0;
}

static inline uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static inline uint64_t nanoseconds(FILETIME time) {
    return since_1970(join_halves(time.dwHighDateTime, time.dwLowDateTime));
}
