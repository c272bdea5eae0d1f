#include "os/draft.h"

#include "os/windows/native.h"

#include <sddl.h>
#include <stdlib.h>
#include <string.h>

/* Windows then deletes the file when it is closed, also by the death of the process. */
static bool set_doomed(struct os_file file, bool is_doomed) {
    FILE_DISPOSITION_INFO disposition = {is_doomed};
    return SetFileInformationByHandle(handle_of(file), FileDispositionInfo, &disposition,
                                      sizeof disposition) ||
           fail_as_windows();
}

/* Another's draft refuses every call but a listing, since it is doomed. */
static bool is_listed(const wchar_t *path) {
    WIN32_FIND_DATAW data;
    HANDLE search = FindFirstFileW(path, &data);
    return search != INVALID_HANDLE_VALUE && FindClose(search);
}

/* A security descriptor that lets in this process's user alone, for LocalFree. NULL on failure. */
static void *for_this_user_alone(void) {
    HANDLE token;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return NULL;
    union {
        TOKEN_USER user;
        char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } found;
    DWORD size;
    char *user = NULL, rule[256];
    void *descriptor = NULL;
    if (GetTokenInformation(token, TokenUser, &found, sizeof found, &size) &&
        ConvertSidToStringSidA(found.user.User.Sid, &user)) {
        (void)snprintf(rule, sizeof rule, "D:P(A;;FA;;;%s)", user);
        ConvertStringSecurityDescriptorToSecurityDescriptorA(rule, SDDL_REVISION_1, &descriptor,
                                                             NULL);
    }
    LocalFree(user);
    CloseHandle(token);
    return descriptor;
}

static bool create_named(struct draft *draft) {
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
    if (draft->kind == DRAFT_SECRET && !(security.lpSecurityDescriptor = for_this_user_alone()))
        return fail_as(EACCES);
    wchar_t *path = native_path(draft->name);
    if (path) {
        draft->file.handle = (intptr_t)CreateFileW(path, GENERIC_WRITE | DELETE, SHARE_ALL,
                                                   &security, CREATE_NEW, 0, NULL);
        if (os_is_open(draft->file))
            set_doomed(draft->file, true);
        else if (!fail_as_windows() && is_listed(path))
            errno = EEXIST;
    }
    free(path);
    LocalFree(security.lpSecurityDescriptor);
    return os_is_open(draft->file);
}

/* Renaming over a link would replace the link. */
bool draft_open(struct draft *draft, const char *path, enum draft_kind kind) {
    *draft = (struct draft){.kind = kind, .file = OS_NO_FILE};
    struct os_info info;
    bool exists = os_inspect(path, &info);
    if (exists && (kind == DRAFT_SECRET || info.kind != OS_FILE))
        return fail_as(kind == DRAFT_SECRET ? EEXIST : EISDIR);
    draft->target = exists ? os_real_path(path) : os_absolute_path(path);
    return draft->target && draft_find_name(draft, create_named);
}

bool draft_commit(struct draft *draft) {
    bool flushes = draft->kind != DRAFT_QUICK;
    if (flushes && !FlushFileBuffers(handle_of(draft->file)))
        return fail_as_windows();
    if (!set_doomed(draft->file, false))
        return false;
    os_close(&draft->file);
    if (!move_file(draft->name, draft->target,
                   (flushes ? MOVEFILE_WRITE_THROUGH : 0) |
                       (draft->kind == DRAFT_SECRET ? 0 : MOVEFILE_REPLACE_EXISTING)))
        return false;
    free(draft->name);
    draft->name = NULL;
    return true;
}
