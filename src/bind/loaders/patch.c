#include "bind/loaders/patch.h"

#include "bind/handles/record.h"
#include "bind/loaders/script.h"
#include "bind/manager/manager.h"
#include "core/load.h"
#include "types/document/xml.h"

#include <stdlib.h>
#include <string.h>

/* A patched tree comes back as fields that each end in NUL, so that no script can change it while
 * it is read. An element is its tag, text, file, line and counts of attributes and children, then
 * each attribute's name and value, then its children. */
struct unpacker {
    struct xml_node *nodes;
    struct xml_attribute *attributes;
    const char *fields;
};

static const char *next_field(struct unpacker *from) {
    const char *field = from->fields;
    from->fields += strlen(field) + 1;
    return field;
}

static int next_number(struct unpacker *from) {
    return (int)strtol(next_field(from), NULL, 10);
}

static struct xml_node *unpack_node(struct unpacker *from) {
    struct xml_node *node = from->nodes++;
    *node = (struct xml_node){.attributes = from->attributes};
    node->tag = next_field(from);
    node->text = next_field(from);
    node->file = next_field(from);
    node->line = next_number(from);
    node->attribute_count = next_number(from);
    int children = next_number(from);
    for (int i = 0; i < node->attribute_count; i++, from->attributes++) {
        from->attributes->name = next_field(from);
        from->attributes->value = next_field(from);
    }
    for (const struct xml_node **link = &node->first_child; children > 0; children--) {
        struct xml_node *child = unpack_node(from);
        *link = child;
        link = &child->next;
    }
    return node;
}

/* One block that begins with the root, or NULL. */
static void *unpack(const char *fields, size_t length, size_t nodes, size_t attributes) {
    struct unpacker from = {0};
    from.nodes = malloc(nodes * sizeof *from.nodes + attributes * sizeof *from.attributes + length);
    if (!from.nodes)
        return NULL;
    from.attributes = (struct xml_attribute *)(from.nodes + nodes);
    from.fields = memcpy(from.attributes + attributes, fields, length);
    return unpack_node(&from);
}

struct patching {
    struct load *load;
    const char *name;
    bool as_text;
    void **patched;
};

static void call_patches(lua_State *L, void *context) {
    const struct patching *patching = context;
    struct error *error = load_error(patching->load);
    push_hook(L, "patch");
    push_load_record(L, patching->load);
    lua_pushstring(L, patching->as_text ? "text" : "xml");
    lua_pushstring(L, patching->name);
    lua_call(L, 3, 3);
    size_t length = 0;
    const char *fields = lua_tolstring(L, 1, &length);
    if (!fields) { /* it has failed, or has no patches after all */
        take_hook_failure(L, error);
        return;
    }
    *patching->patched = patching->as_text ? string_copy(fields, length)
                                           : unpack(fields, length, (size_t)lua_tointeger(L, 2),
                                                    (size_t)lua_tointeger(L, 3));
    if (!*patching->patched)
        fail_out_of_memory(error);
}

bool patch_file(struct load *load, const char *name, bool as_text, void **patched) {
    struct patching patching = {load, name, as_text, patched};
    return call_protected(manager_of(load->cache), call_patches, &patching, load_error(load)) &&
           !load_error(load)->code;
}
