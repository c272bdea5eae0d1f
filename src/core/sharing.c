#include "core/sharing.h"

#include "core/content.h"
#include "core/load.h"

void load_share(struct load *load, struct shared_bytes *shared) {
    struct content *content = load->content;
    if (list_is_empty(&shared->holders))
        content->bytes += shared->bytes;
    content->shared = shared;
    list_init(&content->in_shared);
    list_append(&shared->holders, &content->in_shared);
}

const struct shared_bytes *load_old_share(const struct load *load) {
    const struct content *old = load->content->owner->previous;
    return old ? old->shared : NULL;
}

void sharing_end(struct content *content) {
    struct shared_bytes *shared = content->shared;
    if (!shared)
        return;
    bool was_first = shared->holders.next == &content->in_shared;
    content->shared = NULL;
    list_remove(&content->in_shared);
    if (was_first && !list_is_empty(&shared->holders)) {
        struct content *heir = CONTAINER_OF(shared->holders.next, struct content, in_shared);
        content_resize(content, content->bytes - shared->bytes);
        content_resize(heir, heir->bytes + shared->bytes);
    }
}
