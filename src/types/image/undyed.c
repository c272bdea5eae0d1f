#include "types/image/undyed.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

struct undyed {
    struct memo_item item;
    struct image image;
    struct shared_bytes shared;
    char key[];
};

char *undyed_key(const struct file *file, struct grid grid, const struct ase_request *aseprite) {
    struct text key = {0};
    text_add(&key, "image %d %d %d %d ", grid.width, grid.height, grid.margin, grid.spacing);
    ase_request_spell(aseprite, &key);
    file_spell_identity(&key, file);
    return text_take(&key);
}

static bool copy_cells(struct atlas *to, const struct atlas *from) {
    if (!from->cells)
        return true;
    *to = *from;
    to->cells = malloc((from->count + 1) * sizeof *to->cells);
    if (to->cells)
        memcpy(to->cells, from->cells, from->count * sizeof *to->cells);
    return to->cells != NULL;
}

/* RGBA is not shared, since a dye changes every pixel of it. */
static bool copy(struct image *to, const struct image *from) {
    struct error error = {0};
    bool done = copy_cells(&to->atlas, &from->atlas) &&
                (bitmap_is_compact(&from->bitmap)
                     ? bitmap_share(&to->bitmap, &from->bitmap, &error)
                     : bitmap_copy_as_rgba(&to->bitmap, &from->bitmap, &error));
    if (!done)
        image_clear(to);
    error_clear(&error);
    return done;
}

static void destroy(struct memo_item *item) {
    struct undyed *undyed = (struct undyed *)item;
    image_clear(&undyed->image);
    free(undyed);
}

void undyed_remember(struct memo *memo, const char *key, struct image *image) {
    size_t key_size = strlen(key) + 1, bytes = image_bytes(image);
    bool is_compact = bitmap_is_compact(&image->bitmap);
    struct undyed *undyed =
        is_compact || bytes <= MEMO_BYTES ? calloc(1, sizeof *undyed + key_size) : NULL;
    if (!undyed || !copy(&undyed->image, image)) {
        free(undyed);
        return;
    }
    undyed->item.key = memcpy(undyed->key, key, key_size);
    undyed->item.bytes = undyed->shared.bytes = bytes;
    undyed->item.destroy = destroy;
    list_init(&undyed->shared.holders);
    if (is_compact) {
        image->undyed = undyed;
        memo_show(memo, &undyed->item);
    } else {
        memo_add(memo, &undyed->item);
        memo_release(&undyed->item);
    }
}

bool undyed_recall(struct memo *memo, const char *key, bool takes_copies, struct image *image) {
    struct undyed *undyed = (struct undyed *)memo_find(memo, key);
    if (!undyed)
        return false;
    bool is_compact = bitmap_is_compact(&undyed->image.bitmap);
    bool done = (is_compact || takes_copies) && copy(image, &undyed->image);
    if (done && is_compact)
        image->undyed = undyed;
    else
        undyed_release(undyed);
    return done;
}

void undyed_withdraw(struct shared_bytes *shared) {
    if (shared)
        memo_hide(&CONTAINER_OF(shared, struct undyed, shared)->item);
}

struct shared_bytes *undyed_shared_bytes(struct undyed *undyed) {
    return &undyed->shared;
}

void undyed_release(struct undyed *undyed) {
    memo_release(&undyed->item);
}
