#include "os/draft.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NAMES_TRIED = 1000
};

bool draft_find_name(struct draft *draft, bool (*claim)(struct draft *)) {
    size_t size = strlen(draft->target) + sizeof ".999.tmp";
    draft->name = malloc(size);
    int cause = draft->name ? EEXIST : ENOMEM;
    for (int i = 0; i < NAMES_TRIED && cause == EEXIST; i++) {
        (void)snprintf(draft->name, size, "%s.%d.tmp", draft->target, i);
        if (claim(draft))
            return true;
        cause = errno;
    }
    free(draft->name);
    draft->name = NULL;
    errno = cause;
    return false;
}

void draft_close(struct draft *draft) {
    if (draft->target)
        os_close(&draft->file);
    if (draft->name)
        os_remove(draft->name);
    free(draft->name);
    free(draft->target);
    *draft = (struct draft){0};
}
