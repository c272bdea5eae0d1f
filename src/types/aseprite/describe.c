#include "types/aseprite/describe.h"

#include "base/array.h"
#include "types/aseprite/file.h"
#include "types/aseprite/values.h"

struct description {
    const struct ase_file *file;
    struct ase_values values;
    json_t *durations, *meta, *layers, *tags, *slices, *tilesets;

    /* A user data chunk belongs to what the chunks before it made. */
    enum {
        FOR_OWNER,
        FOR_CEL,   /* which is listed only once it has something to tell */
        FOR_TAGS,  /* one after another, from `next` on */
        FOR_TILES, /* the tileset `owner`, and then its tiles */
    } user_data;
    json_t *owner; /* may be NULL */
    const struct ase_cel *cel;
    size_t next;
};

static json_t *put(struct description *all, json_t *object, const char *key, json_t *value) {
    return ase_put(&all->values, object, key, value);
}

static json_t *add_object(struct description *all, json_t *array) {
    return ase_add(&all->values, array, json_object());
}

static json_t *list_in(struct description *all, json_t *object, const char *key) {
    json_t *list = json_object_get(object, key);
    return list ? list : put(all, object, key, json_array());
}

static bool goes_on(const struct description *all) {
    return !all->values.chunk->data.ran_out && !all->file->input.error->code;
}

static json_t *describe_layer(struct description *all) {
    const struct ase_layer *layers = all->file->layers;
    const struct ase_layer *layer = &layers[json_array_size(all->layers)];
    const char *type = layer->type == ASE_GROUP_LAYER     ? "group"
                       : layer->type == ASE_TILEMAP_LAYER ? "tilemap"
                       : layer->is_reference              ? "reference"
                       : layer->is_background             ? "background"
                       : layer->type == ASE_IMAGE_LAYER   ? "image"
                                                          : "unknown";
    json_t *made = add_object(all, all->layers);
    put(all, made, "name", ase_json_string(layer->name));
    put(all, made, "type", json_string(type));
    put(all, made, "visible", json_boolean(layer->is_visible));
    put(all, made, "opacity", json_integer(layer->opacity));
    put(all, made, "blendMode", json_string(blend_mode_names[layer->mode]));
    if (layer->parent != ASE_NO_LAYER) /* shared, since many layers may be in one group */
        put(all, made, "group",
            json_incref(json_object_get(json_array_get(all->layers, layer->parent), "name")));
    return made;
}

static json_t *describe_cel(struct description *all, const struct ase_cel *cel) {
    json_t *made = add_object(all, list_in(all, json_array_get(all->layers, cel->layer), "cels"));
    put(all, made, "frame", json_integer(cel->place.frame));
    if (cel->opacity != 255)
        put(all, made, "opacity", json_integer(cel->opacity));
    if (cel->z_index)
        put(all, made, "zIndex", json_integer(cel->z_index));
    return made;
}

static void describe_tag(struct description *all, struct ase_chunk *chunk) {
    static const char *const directions[] = {"forward", "reverse", "pingpong", "pingpong_reverse"};
    struct cursor *data = &chunk->data;
    int from = take_word(data), to = take_word(data);
    size_t direction = (size_t)take_byte(data);
    int repeats = take_word(data);
    take_bytes(data, 6);
    json_t *made = add_object(all, all->tags);
    put(all, made, "color", take_color(data, false));
    take_bytes(data, 1);
    struct ase_string name = take_string(data);
    put(all, made, "name", ase_json_string(name));
    put(all, made, "from", json_integer(from));
    put(all, made, "to", json_integer(to));
    put(all, made, "direction",
        json_string(directions[direction < COUNT_OF(directions) ? direction : 0]));
    if (repeats)
        put(all, made, "repeat", json_sprintf("%d", repeats));
    if (from > to || to >= all->file->header.frame_count)
        ase_fail(&all->file->input, chunk->place, ERROR_INVALID,
                 "the tag \"%.*s\" goes from frame %d to %d, but there are %d", (int)name.length,
                 name.chars, from + 1, to + 1, all->file->header.frame_count);
}

static json_t *describe_slice(struct description *all, struct cursor *data) {
    enum {
        HAS_CENTER = 1,
        HAS_PIVOT = 2,
    };
    uint32_t count = take_dword(data), flags = take_dword(data);
    take_bytes(data, 4);
    json_t *made = add_object(all, all->slices);
    put(all, made, "name", ase_json_string(take_string(data)));
    for (json_t *keys = list_in(all, made, "keys"); count > 0 && goes_on(all); count--) {
        json_t *key = add_object(all, keys);
        put(all, key, "frame", json_integer(take_dword(data)));
        put(all, key, "bounds", take_longs(&all->values, "xywh"));
        if (flags & HAS_CENTER)
            put(all, key, "center", take_longs(&all->values, "xywh"));
        if (flags & HAS_PIVOT)
            put(all, key, "pivot", take_longs(&all->values, "xy"));
    }
    return made;
}

static json_t *describe_tileset(struct description *all, struct cursor *data) {
    json_t *made = add_object(all, all->tilesets);
    take_bytes(data, 32);
    put(all, made, "name", ase_json_string(take_string(data)));
    return made;
}

static json_t *owner_of_user_data(struct description *all) {
    switch (all->user_data) {
    case FOR_CEL:
        return all->owner = all->owner || !all->cel ? all->owner : describe_cel(all, all->cel);
    case FOR_TAGS:
        return json_array_get(all->tags, all->next++);
    case FOR_TILES:
        return all->next++ == 0 ? all->owner : add_object(all, list_in(all, all->owner, "tiles"));
    default:
        return all->owner;
    }
}

static void expect_user_data(struct description *all, int kind, json_t *owner, size_t next) {
    all->user_data = kind;
    all->owner = owner;
    all->next = next;
}

static bool describe_chunk(void *context, struct ase_chunk *chunk) {
    struct description *all = context;
    struct cursor *data = &chunk->data;
    all->values.chunk = chunk;
    if (chunk->type == ASE_FRAME) {
        int milliseconds = all->file->frames[chunk->place.frame].milliseconds;
        ase_add(&all->values, all->durations, json_integer(milliseconds));
    } else if (chunk->type == ASE_LAYER) {
        expect_user_data(all, FOR_OWNER, describe_layer(all), 0);
    } else if (chunk->type == ASE_CEL) {
        const struct ase_cel *cel = all->cel =
            ase_cel_in(all->file, chunk->place.frame, take_word(data));
        bool is_unusual = cel && (cel->opacity != 255 || cel->z_index);
        expect_user_data(all, FOR_CEL, is_unusual ? describe_cel(all, cel) : NULL, 0);
    } else if (chunk->type == ASE_TAGS) {
        expect_user_data(all, FOR_TAGS, NULL, json_array_size(all->tags));
        int count = take_word(data);
        for (take_bytes(data, 8); count > 0 && goes_on(all); count--)
            describe_tag(all, chunk);
    } else if (chunk->type == ASE_SLICE) {
        expect_user_data(all, FOR_OWNER, describe_slice(all, data), 0);
    } else if (chunk->type == ASE_TILESET) {
        expect_user_data(all, FOR_TILES, describe_tileset(all, data), 0);
    } else if (chunk->type == ASE_EXTERNAL_FILES) {
        ase_read_extensions(&all->values);
    } else if (chunk->type == ASE_USER_DATA) {
        json_t *owner = owner_of_user_data(all);
        if (owner)
            ase_read_user_data(&all->values, owner);
    }
    return !all->file->input.error->code;
}

static void describe_file(const struct ase_file *file, json_t *root) {
    struct description all = {file, .values = {&file->input, NULL, json_object()}};
    all.durations = list_in(&all, root, "durations");
    all.owner = all.meta = put(&all, root, "meta", json_object());
    all.layers = list_in(&all, all.meta, "layers");
    all.tags = list_in(&all, all.meta, "frameTags");
    all.slices = list_in(&all, all.meta, "slices");
    all.tilesets = list_in(&all, all.meta, "tilesets");
    json_t *size = put(&all, all.meta, "size", json_object());
    put(&all, size, "w", json_integer(file->header.width));
    put(&all, size, "h", json_integer(file->header.height));
    if (!file->input.error->code)
        ase_walk(&file->input, &file->header, describe_chunk, &all);
    json_decref(all.values.extensions);
}

json_t *ase_describe(struct ase_input input) {
    struct ase_file file;
    json_t *root = json_object();
    if (ase_file_open(&file, input))
        describe_file(&file, root);
    ase_file_close(&file);
    if (!input.error->code)
        return root;
    json_decref(root);
    return NULL;
}
