#include "types/aseprite/values.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum property_type {
    MIXED, /* of a vector whose items each state their own */
    BOOLEAN,
    INT8,
    UINT8,
    INT16,
    UINT16,
    INT32,
    UINT32,
    INT64,
    UINT64,
    FIXED_POINT,
    FLOAT32,
    FLOAT64,
    STRING,
    POINT,
    SIZE,
    RECTANGLE,
    VECTOR,
    MAP,
    UUID,
};

static json_t *check_kept(const struct ase_values *values, int status, json_t *value) {
    if (status != 0 && !values->input->error->code)
        fail_out_of_memory(values->input->error);
    return status == 0 ? value : NULL;
}

static json_t *put_named(const struct ase_values *values, json_t *object, struct ase_string key,
                         json_t *value) {
    return check_kept(values, json_object_setn_new_nocheck(object, key.chars, key.length, value),
                      value);
}

json_t *ase_put(const struct ase_values *values, json_t *object, const char *key, json_t *value) {
    return put_named(values, object, (struct ase_string){key, strlen(key)}, value);
}

json_t *ase_add(const struct ase_values *values, json_t *array, json_t *value) {
    return check_kept(values, json_array_append_new(array, value), value);
}

static bool goes_on(const struct ase_values *values) {
    return !values->chunk->data.ran_out && !values->input->error->code;
}

json_t *ase_json_string(struct ase_string string) {
    return json_stringn_nocheck(string.chars, string.length);
}

/* `pattern` has "xx" for each byte. */
static json_t *take_hex(struct cursor *data, const char *pattern) {
    char spelled[40];
    size_t length = strlen(pattern);
    memcpy(spelled, pattern, length + 1);
    for (char *at = spelled; (at = strchr(at, 'x')); at += 2) {
        int byte = take_byte(data);
        at[0] = "0123456789abcdef"[byte >> 4];
        at[1] = "0123456789abcdef"[byte & 15];
    }
    return json_stringn_nocheck(spelled, length);
}

json_t *take_color(struct cursor *data, bool has_alpha) {
    return take_hex(data, has_alpha ? "#xxxxxxxx" : "#xxxxxxff");
}

json_t *take_longs(const struct ase_values *values, const char *keys) {
    json_t *object = json_object();
    for (; *keys; keys++)
        put_named(values, object, (struct ase_string){keys, 1},
                  json_integer(take_long(&values->chunk->data)));
    return object;
}

/* JSON has no infinity and no NaN. */
static json_t *real_or_null(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *take_integer(struct cursor *data, enum property_type type) {
    int bytes = 1 << (type - INT8) / 2;
    bool is_signed = (type - INT8) % 2 == 0;
    uint64_t bits = take_number(data, bytes), sign = (uint64_t)1 << (8 * bytes - 1);
    if (is_signed)
        return json_integer((json_int_t)((bits ^ sign) - sign));
    return bits > INT64_MAX ? json_real((double)bits) : json_integer((json_int_t)bits);
}

static json_t *take_value(const struct ase_values *values, enum property_type type, size_t depth);

static json_t *take_vector(const struct ase_values *values, size_t depth) {
    struct cursor *data = &values->chunk->data;
    json_t *array = json_array();
    uint32_t count = take_dword(data);
    for (int type = take_word(data); count > 0 && goes_on(values); count--)
        ase_add(values, array, take_value(values, type == MIXED ? take_word(data) : type, depth));
    return array;
}

static void read_map(const struct ase_values *values, json_t *object, size_t depth) {
    struct cursor *data = &values->chunk->data;
    for (uint32_t count = take_dword(data); count > 0 && goes_on(values); count--) {
        struct ase_string key = take_string(data);
        put_named(values, object, key, take_value(values, take_word(data), depth));
    }
}

static json_t *take_value(const struct ase_values *values, enum property_type type, size_t depth) {
    const struct ase_input *input = values->input;
    struct cursor *data = &values->chunk->data;
    if ((type == VECTOR || type == MAP) && depth >= input->limits->nesting) {
        ase_fail(input, values->chunk->place, ERROR_LIMIT,
                 "properties are nested deeper than limits.nesting (%zu)", input->limits->nesting);
        return NULL;
    }
    if (type >= INT8 && type <= UINT64)
        return take_integer(data, type);
    union {
        uint32_t dword;
        uint64_t qword;
        float single;
        double twice;
    } bits;
    switch (type) {
    case BOOLEAN:
        return json_boolean(take_byte(data));
    case FIXED_POINT:
        return json_real(take_long(data) / 65536.0);
    case FLOAT32:
        bits.dword = take_dword(data);
        return real_or_null(bits.single);
    case FLOAT64:
        bits.qword = take_number(data, 8);
        return real_or_null(bits.twice);
    case STRING:
        return ase_json_string(take_string(data));
    case POINT:
        return take_longs(values, "xy");
    case SIZE:
        return take_longs(values, "wh");
    case RECTANGLE:
        return take_longs(values, "xywh");
    case VECTOR:
        return take_vector(values, depth + 1);
    case MAP: {
        json_t *object = json_object();
        read_map(values, object, depth + 1);
        return object;
    }
    case UUID:
        return take_hex(data, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx");
    default:
        ase_fail(input, values->chunk->place, ERROR_INVALID, "a property has the unknown type %d",
                 (int)type);
        return NULL;
    }
}

struct id {
    char digits[sizeof "4294967295"];
};

static struct id take_id(struct cursor *data) {
    struct id id;
    (void)snprintf(id.digits, sizeof id.digits, "%" PRIu32, take_dword(data));
    return id;
}

void ase_read_extensions(const struct ase_values *values) {
    struct cursor *data = &values->chunk->data;
    uint32_t count = take_dword(data);
    for (take_bytes(data, 8); count > 0 && goes_on(values); count--) {
        struct id id = take_id(data);
        take_bytes(data, 8);
        ase_put(values, values->extensions, id.digits, ase_json_string(take_string(data)));
    }
}

/* The artist's own come first in a file. Those of an extension go under its name. */
static void read_properties(const struct ase_values *values, json_t *properties) {
    struct cursor *data = &values->chunk->data;
    take_bytes(data, 4); /* their size */
    for (uint32_t count = take_dword(data); count > 0 && goes_on(values); count--) {
        struct id id = take_id(data);
        const char *name = json_string_value(json_object_get(values->extensions, id.digits));
        if (strcmp(id.digits, "0") == 0)
            read_map(values, properties, 0);
        else
            ase_put(values, properties, name ? name : id.digits, take_value(values, MAP, 0));
    }
}

void ase_read_user_data(const struct ase_values *values, json_t *owner) {
    enum {
        HAS_TEXT = 1,
        HAS_COLOR = 2,
        HAS_PROPERTIES = 4,
    };
    struct cursor *data = &values->chunk->data;
    uint32_t flags = take_dword(data);
    if (flags & HAS_TEXT)
        ase_put(values, owner, "data", ase_json_string(take_string(data)));
    if (flags & HAS_COLOR)
        ase_put(values, owner, "color", take_color(data, true));
    if (flags & HAS_PROPERTIES)
        read_properties(values, ase_put(values, owner, "properties", json_object()));
}
