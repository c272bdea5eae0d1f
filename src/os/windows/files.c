#include "os/windows/native.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_AT_ONCE = 1 << 30,
    MOVES_TRIED = 20,
    MILLISECONDS_BETWEEN_MOVES = 10,
};

/* How to find a file again that was let go of. */
struct os_bookmark {
    wchar_t *path;
    uint64_t device, number;
};

int last_error_as_errno(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_DELETE_PENDING:
    case ERROR_CANT_RESOLVE_FILENAME:
        return ENOENT;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_TOO_MANY_OPEN_FILES:
        return EMFILE;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    default:
        return EIO;
    }
}

const char *os_describe(int number) {
    switch (number) {
    case EINVAL:
        return "Windows allows no file of that name";
    case EBUSY:
        return "Another program is using the file";
    case ESTALE:
        return "The file was replaced or removed while it was in use";
    case ECANCELED:
        return "Operation canceled";
    default:
        return strerror(number);
    }
}

/* A NULL `path` fails with errno as it is. */
bool open_native(const wchar_t *path, DWORD access, DWORD sharing, DWORD creation, DWORD flags,
                 struct os_file *file) {
    *file = OS_NO_FILE;
    if (!path)
        return false;
    flags |= creation == OPEN_EXISTING ? FILE_FLAG_BACKUP_SEMANTICS : 0; /* it may be a folder */
    file->handle = (intptr_t)CreateFileW(path, access, sharing, NULL, creation, flags, NULL);
    return os_is_open(*file) || fail_as_windows();
}

static bool open_path(const char *path, DWORD access, DWORD sharing, DWORD creation,
                      struct os_file *file) {
    wchar_t *native = native_path(path);
    bool ok = open_native(native, access, sharing, creation, 0, file);
    free(native);
    return ok;
}

static bool inspect_handle(HANDLE handle, struct os_info *info) {
    BY_HANDLE_FILE_INFORMATION data;
    if (!GetFileInformationByHandle(handle, &data))
        return fail_as_windows();
    bool is_folder = data.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    *info = (struct os_info){
        .kind = is_folder ? OS_FOLDER : OS_FILE,
        .size = join_halves(data.nFileSizeHigh, data.nFileSizeLow),
        .device = data.dwVolumeSerialNumber,
        .number = join_halves(data.nFileIndexHigh, data.nFileIndexLow),
        .written = nanoseconds(data.ftLastWriteTime),
        .changed = nanoseconds(data.ftLastWriteTime),
    };
    return true;
}

static bool inspect_by_opening(const wchar_t *path, struct os_info *info) {
    struct os_file file;
    bool ok = open_native(path, FILE_READ_ATTRIBUTES, SHARE_ALL, OPEN_EXISTING, 0, &file) &&
              inspect_handle(handle_of(file), info);
    os_close(&file);
    return ok;
}

/* A plain file is not opened, since an editor could not replace it in that instant. The time of its
 * creation stands in for its number. */
bool inspect_native(const wchar_t *path, struct os_info *info) {
    WIN32_FILE_ATTRIBUTE_DATA data;
    if (!path || !GetFileAttributesExW(path, GetFileExInfoStandard, &data))
        return path && fail_as_windows();
    if (data.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT))
        return inspect_by_opening(path, info);
    *info = (struct os_info){
        .kind = OS_FILE,
        .size = join_halves(data.nFileSizeHigh, data.nFileSizeLow),
        .number = nanoseconds(data.ftCreationTime),
        .written = nanoseconds(data.ftLastWriteTime),
        .changed = nanoseconds(data.ftLastWriteTime),
    };
    return true;
}

bool os_inspect(const char *path, struct os_info *info) {
    wchar_t *native = native_path(path);
    bool ok = inspect_native(native, info);
    free(native);
    return ok;
}

bool os_identify(const char *path, struct os_info *info) {
    wchar_t *native = native_path(path);
    bool ok = inspect_by_opening(native, info);
    free(native);
    return ok;
}

/* The caller closes `file`. */
static bool reopen(const struct os_bookmark *bookmark, struct os_file *file, struct os_info *info) {
    if (!open_native(bookmark->path, GENERIC_READ, SHARE_ALL, OPEN_EXISTING, 0, file))
        return errno == ENOENT && fail_as(ESTALE);
    return inspect_handle(handle_of(*file), info) &&
           ((info->device == bookmark->device && info->number == bookmark->number) ||
            fail_as(ESTALE));
}

bool os_inspect_open(struct os_file file, struct os_info *info) {
    if (!file.bookmark)
        return inspect_handle(handle_of(file), info);
    bool ok = reopen(file.bookmark, &file, info);
    os_close(&file);
    return ok;
}

void os_make_folders(const char *path) {
    wchar_t *way = native_path(path);
    if (!way)
        return;
    for (wchar_t *slash = way + 4; (slash = wcschr(slash + 1, '\\'));) {
        *slash = 0;
        CreateDirectoryW(way, NULL);
        *slash = '\\';
    }
    CreateDirectoryW(way, NULL);
    free(way);
}

bool os_open(const char *path, struct os_file *file) {
    return open_path(path, GENERIC_READ, SHARE_ALL, OPEN_EXISTING, file);
}

FILE *os_open_stream(const char *path) {
    struct os_file file;
    int descriptor = os_open(path, &file) ? _open_osfhandle(file.handle, _O_RDONLY) : -1;
    FILE *stream = descriptor >= 0 ? _fdopen(descriptor, "rb") : NULL;
    if (descriptor < 0)
        os_close(&file);
    else if (!stream)
        _close(descriptor);
    return stream;
}

bool os_let_go(struct os_file *file, const char *path) {
    struct os_info info;
    wchar_t *native = os_inspect_open(*file, &info) ? native_path(path) : NULL;
    struct os_bookmark *bookmark = native ? malloc(sizeof *bookmark) : NULL;
    if (!bookmark) {
        free(native);
        return false;
    }
    *bookmark = (struct os_bookmark){native, info.device, info.number};
    os_close(file);
    file->bookmark = bookmark;
    return true;
}

bool os_open_temporary(struct os_file *file) {
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH + 1];
    *file = OS_NO_FILE;
    if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"res", 0, path))
        return fail_as_windows();
    return open_native(path, GENERIC_READ | GENERIC_WRITE, 0, CREATE_ALWAYS,
                       FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, file);
}

/* Sharing it with no other writer is the lock. */
bool os_open_locked(const char *path, struct os_file *file) {
    return open_path(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE,
                     OPEN_ALWAYS, file);
}

static DWORD at_once(uint64_t count) {
    return count < MOST_AT_ONCE ? (DWORD)count : MOST_AT_ONCE;
}

static OVERLAPPED position(uint64_t offset) {
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

int64_t os_read(struct os_file file, uint64_t offset, void *bytes, uint64_t count) {
    if (file.bookmark) {
        struct os_info info;
        int64_t got =
            reopen(file.bookmark, &file, &info) ? os_read(file, offset, bytes, count) : -1;
        os_close(&file);
        return got;
    }
    uint64_t done = 0;
    for (DWORD got = 1; done < count && got > 0; done += got) {
        OVERLAPPED at = position(offset + done);
        if (!ReadFile(handle_of(file), (char *)bytes + done, at_once(count - done), &got, &at) &&
            GetLastError() != ERROR_HANDLE_EOF) {
            fail_as_windows();
            return -1;
        }
    }
    return (int64_t)done;
}

bool os_append(struct os_file file, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        OVERLAPPED end = position(UINT64_MAX);
        DWORD written = 0;
        if (!WriteFile(handle_of(file), (const char *)bytes + done, at_once(count - done), &written,
                       &end))
            return fail_as_windows();
        done += written;
    }
    return true;
}

bool os_truncate(struct os_file file, uint64_t size) {
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)size};
    return SetFileInformationByHandle(handle_of(file), FileEndOfFileInfo, &end, sizeof end) ||
           fail_as_windows();
}

/* A file cannot be replaced while a virus scanner, or a game, has it open for a moment. */
bool move_file(const char *from, const char *to, DWORD flags) {
    wchar_t *source = native_path(from), *target = source ? native_path(to) : NULL;
    bool ok = false;
    for (int tries = 1; target; tries++) {
        ok = MoveFileExW(source, target, flags) || fail_as_windows();
        if (ok || (errno != EACCES && errno != EBUSY) || tries == MOVES_TRIED)
            break;
        Sleep(MILLISECONDS_BETWEEN_MOVES);
    }
    free(source);
    free(target);
    return ok;
}

bool os_replace(struct os_file file, const char *from, const char *to) {
    return (FlushFileBuffers(handle_of(file)) || fail_as_windows()) &&
           move_file(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

void os_remove(const char *path) {
    wchar_t *native = native_path(path);
    if (native)
        DeleteFileW(native);
    free(native);
}

void os_close(struct os_file *file) {
    int number = errno;
    if (file->bookmark)
        free(file->bookmark->path);
    else if (os_is_open(*file))
        CloseHandle(handle_of(*file));
    free(file->bookmark);
    *file = OS_NO_FILE;
    errno = number;
}
