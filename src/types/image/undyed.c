#include "types/image/undyed.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

struct undyed {
    struct memo_item item;
    struct image image;
    char key[];
};

char *undyed_key(const struct file *file, struct grid grid) {
    struct text key = {0};
    text_add(&key, "image %d %d %d %d ", grid.width, grid.height, grid.margin, grid.spacing);
    file_spell_identity(&key, file);
    return text_take(&key);
}

static bool copy(struct image *to, const struct image *from) {
    struct error error = {0};
    if (from->atlas.cells)
        to->atlas = (struct atlas){calloc(from->atlas.count + 1, sizeof(struct cell)),
                                   from->atlas.count, from->atlas.columns};
    bool done = (to->atlas.cells || !from->atlas.cells) &&
                bitmap_copy_as_rgba(&to->bitmap, &from->bitmap, &error);
    if (!done)
        image_clear(to);
    else if (from->atlas.cells)
        memcpy(to->atlas.cells, from->atlas.cells, from->atlas.count * sizeof(struct cell));
    error_clear(&error);
    return done;
}

static void destroy(struct memo_item *item) {
    struct undyed *undyed = (struct undyed *)item;
    image_clear(&undyed->image);
    free(undyed);
}

void undyed_remember(struct memo *memo, const char *key, const struct image *image) {
    size_t key_size = strlen(key) + 1;
    struct undyed *undyed =
        image_bytes(image) <= MEMO_BYTES ? calloc(1, sizeof *undyed + key_size) : NULL;
    if (!undyed || !copy(&undyed->image, image)) {
        free(undyed);
        return;
    }
    undyed->item.key = memcpy(undyed->key, key, key_size);
    undyed->item.bytes = image_bytes(image);
    undyed->item.destroy = destroy;
    memo_add(memo, &undyed->item);
    memo_release(&undyed->item);
}

bool undyed_recall(struct memo *memo, const char *key, struct image *image) {
    struct memo_item *item = memo_find(memo, key);
    if (!item)
        return false;
    bool done = copy(image, &((struct undyed *)item)->image);
    memo_release(item);
    return done;
}
