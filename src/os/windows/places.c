/* The functions of files.h that take a place. */
#include "os/windows/native.h"

#include <stdlib.h>
#include <string.h>

/* A symbolic link or a junction. Other reparse points, such as OneDrive's, are the file itself. */
static bool is_link(const wchar_t *path) {
    DWORD attributes = GetFileAttributesW(path);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return false;
    WIN32_FIND_DATAW data = {0};
    HANDLE search = FindFirstFileW(path, &data);
    if (search != INVALID_HANDLE_VALUE)
        FindClose(search);
    return data.dwReserved0 == 0 || IsReparseTagNameSurrogate(data.dwReserved0);
}

/* The place's path, for the caller to free. NULL on failure. */
static wchar_t *reach(const struct os_place *place) {
    size_t start = 0;
    wchar_t *path = native_place(place, &start);
    for (wchar_t *end = path ? path + start : NULL; path && place->is_contained && *end;) {
        end += 1 + wcscspn(end + 1, L"\\");
        wchar_t next = *end;
        *end = 0;
        if (is_link(path)) {
            free(path);
            errno = ELOOP;
            return NULL;
        }
        *end = next;
    }
    return path;
}

bool os_inspect_in(const struct os_place *place, struct os_info *info) {
    wchar_t *path = reach(place);
    bool ok = inspect_native(path, info);
    free(path);
    return ok;
}

bool os_open_in(const struct os_place *place, struct os_file *file) {
    wchar_t *path = reach(place);
    bool ok = open_native(path, GENERIC_READ, SHARE_ALL, OPEN_EXISTING, 0, file);
    free(path);
    return ok;
}

static HANDLE find_first(const struct os_place *place, WIN32_FIND_DATAW *data) {
    wchar_t *path = reach(place);
    size_t length = path ? wcslen(path) : 0;
    wchar_t *pattern = path ? malloc((length + 3) * sizeof *pattern) : NULL;
    HANDLE search = INVALID_HANDLE_VALUE;
    if (pattern) {
        wmemcpy(pattern, path, length + 1);
        wmemcpy(pattern + length - (path[length - 1] == '\\'), L"\\*", 3);
        search = FindFirstFileExW(pattern, FindExInfoBasic, data, FindExSearchNameMatch, NULL,
                                  FIND_FIRST_EX_LARGE_FETCH);
        if (search == INVALID_HANDLE_VALUE)
            fail_as_windows();
    }
    free(pattern);
    free(path);
    return search;
}

bool os_list(const struct os_place *place, os_visitor visit, void *context) {
    WIN32_FIND_DATAW data;
    HANDLE search = find_first(place, &data);
    if (search == INVALID_HANDLE_VALUE)
        return false;
    bool goes_on = true;
    do {
        char name[3 * MAX_PATH];
        bool is_file =
            !(data.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT));
        if (WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, data.cFileName, -1, name,
                                sizeof name, NULL, NULL) &&
            is_plain_name(name, strlen(name)))
            goes_on = visit(context, name, is_file);
    } while (goes_on && FindNextFileW(search, &data));
    bool ok = !goes_on || GetLastError() == ERROR_NO_MORE_FILES || fail_as_windows();
    FindClose(search);
    return ok;
}
