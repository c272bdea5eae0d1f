/* Between UTF-8 and the paths that Windows takes. Every path passes through native_path, so that is
 * the one place where devices and streams are refused. */
#include "os/windows/native.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SLASHES "/\\"

wchar_t *widen(const char *utf8) {
    int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, utf8, -1, NULL, 0);
    wchar_t *wide = count > 0 ? malloc((size_t)count * sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, utf8, -1, wide, count);
    else
        errno = count > 0 ? ENOMEM : EINVAL;
    return wide;
}

char *narrow(const wchar_t *wide, int count) {
    int size = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, count, NULL, 0, NULL, NULL);
    char *utf8 = size > 0 ? calloc((size_t)size + 1, 1) : NULL;
    if (utf8)
        WideCharToMultiByte(CP_UTF8, 0, wide, count, utf8, size, NULL, NULL);
    else
        errno = size > 0 ? ENOMEM : EINVAL;
    return utf8;
}

static bool is_slash(char c) {
    return c == '/' || c == '\\';
}

static bool spells(const char *name, size_t length, const char *word) {
    return strlen(word) == length && _strnicmp(name, word, length) == 0;
}

/* An extension, and spaces before it, make no difference to Windows. */
static bool is_device(const char *name, size_t length) {
    const char *dot = memchr(name, '.', length);
    length = dot ? (size_t)(dot - name) : length;
    while (length > 0 && name[length - 1] == ' ')
        length--;
    static const char *const devices[] = {"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$", NULL};
    for (const char *const *device = devices; *device; device++)
        if (spells(name, length, *device))
            return true;
    if (length < 4 || !(spells(name, 3, "COM") || spells(name, 3, "LPT")))
        return false;
    return (length == 4 && name[3] >= '0' && name[3] <= '9') || spells(name + 3, length - 3, "¹") ||
           spells(name + 3, length - 3, "²") || spells(name + 3, length - 3, "³");
}

static bool is_allowed(const char *name, size_t length) {
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)name[i] < ' ' || strchr("<>:\"|?*", name[i]))
            return false;
    return !is_device(name, length);
}

/* Windows drops the dots and spaces that end a name, which could turn one into `..`. */
bool is_plain_name(const char *name, size_t length) {
    return length > 0 && !strchr(". ", name[length - 1]) && is_allowed(name, length);
}

static bool all_parts(const char *path, bool (*test)(const char *, size_t)) {
    while (*(path += strspn(path, SLASHES))) {
        size_t length = strcspn(path, SLASHES);
        if (!test(path, length))
            return false;
        path += length;
    }
    return true;
}

/* What follows the drive or the server. NULL for a path among the devices, as in `\\.\COM1`. */
static const char *skip_root(const char *path) {
    if (!is_slash(path[0]) || !is_slash(path[1]))
        return path[0] && path[1] == ':' ? path + 2 : path;
    size_t length = strcspn(path + 2, SLASHES);
    return length == 0 || (length == 1 && strchr(".?", path[2])) ? NULL : path + 2 + length;
}

static wchar_t *full_path(const wchar_t *path) {
    enum {
        ROOM = 6 /* for the prefix */
    };
    DWORD count = GetFullPathNameW(path, 0, NULL, NULL);
    wchar_t *full = count > 0 ? malloc((ROOM + count) * sizeof *full) : NULL;
    DWORD length = full ? GetFullPathNameW(path, count, full + ROOM, NULL) : 0;
    if (length == 0 || length >= count) {
        errno = count > 0 && !full ? ENOMEM : ENOENT;
        free(full);
        return NULL;
    }
    while (full[ROOM + length - 1] == '\\' && full[ROOM + length - 2] != ':')
        full[ROOM + --length] = 0;
    if (full[ROOM] == '\\') {
        wmemcpy(full, L"\\\\?\\UNC", 7);
    } else {
        wmemcpy(full, L"\\\\?\\", 4);
        wmemmove(full + 4, full + ROOM, length + 1);
    }
    return full;
}

/* Takes the prefix `\\?\` off a path on a drive or a share, in place. */
static char *without_prefix(char *path) {
    if (!is_slash(path[0]) || !is_slash(path[1]) || path[2] != '?' || !is_slash(path[3]))
        return path;
    if (path[4] && path[5] == ':')
        memmove(path, path + 4, strlen(path + 4) + 1);
    else if (_strnicmp(path + 4, "UNC", 3) == 0 && is_slash(path[7]))
        memmove(path + 1, path + 7, strlen(path + 7) + 1);
    return path;
}

wchar_t *native_path(const char *path) {
    char *plain = _strdup(path);
    const char *rest = plain ? skip_root(without_prefix(plain)) : NULL;
    errno = plain ? EINVAL : ENOMEM;
    wchar_t *wide = rest && all_parts(rest, is_allowed) ? widen(plain) : NULL;
    wchar_t *full = wide ? full_path(wide) : NULL;
    free(wide);
    free(plain);
    return full;
}

wchar_t *native_place(const struct os_place *place, size_t *start) {
    errno = EINVAL;
    wchar_t *name = all_parts(place->name, is_plain_name) ? widen(place->name) : NULL;
    wchar_t *folder = name ? native_path(place->folder) : NULL;
    *start = folder ? wcslen(folder) : 0;
    wchar_t *path = folder ? malloc((*start + wcslen(name) + 2) * sizeof *path) : NULL;
    if (path) {
        wchar_t *end = wmemcpy(path, folder, *start) + *start;
        if (*name && end[-1] != '\\')
            *end++ = '\\';
        for (const wchar_t *at = name; (*end++ = *at == '/' ? '\\' : *at);)
            at++;
    } else if (errno == EINVAL) {
        errno = ENOENT;
    }
    free(folder);
    free(name);
    return path;
}

/* Frees `path`, which may be NULL. */
static char *portable_path(wchar_t *path) {
    char *utf8 = path ? narrow(path, -1) : NULL;
    free(path);
    for (char *at = utf8; at && (at = strchr(at, '\\'));)
        *at = '/';
    return utf8 ? without_prefix(utf8) : NULL;
}

char *os_absolute_path(const char *path) {
    return portable_path(native_path(path));
}

/* Some drivers cannot tell a file's final path, and then the absolute one has to do. */
char *os_real_path(const char *path) {
    wchar_t *native = native_path(path);
    struct os_file file;
    if (!open_native(native, 0, SHARE_ALL, OPEN_EXISTING, 0, &file)) {
        free(native);
        return NULL;
    }
    DWORD count = GetFinalPathNameByHandleW(handle_of(file), NULL, 0, 0) + 1;
    wchar_t *real = malloc(count * sizeof *real);
    DWORD length = real ? GetFinalPathNameByHandleW(handle_of(file), real, count, 0) : 0;
    os_close(&file);
    bool is_known = length > 0 && length < count;
    free(is_known ? native : real);
    return portable_path(is_known ? real : native);
}
