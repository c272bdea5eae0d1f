#include "vfs/pack/manifest.h"

#include "vfs/pack/entry.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

enum {
    OLDEST_FORMAT = 1,
    FORMAT = 2, /* the one that we write */
};

static bool starts_with(const struct buffer *bytes, const char *start, size_t length) {
    return bytes->size >= length && memcmp(bytes->bytes, start, length) == 0;
}

static bool read_manifest(const struct zip_directory *directory, const struct key *key,
                          struct buffer *bytes, struct error *error) {
    const struct zip_entry *entry =
        zip_directory_find(directory, PACK_MANIFEST, strlen(PACK_MANIFEST));
    if (!entry)
        return fail(error, ERROR_INVALID, "the pack is damaged: it has no " PACK_MANIFEST);
    buffer_release(bytes);
    return pack_entry_read(directory, entry, key,
                           &(struct reading){SIZE_MAX, LARGEST_LISTING, NULL, bytes}, error) ||
           fail(error, error->code, PACK_MANIFEST ": %s", error_message(error));
}

/* Leaves NULL if it is not JSON. */
static bool parse(const struct buffer *manifest, json_t **root, struct error *error) {
    json_error_t cause;
    *root = json_loadb((const char *)manifest->bytes, manifest->size, 0, &cause);
    return *root || json_error_code(&cause) != json_error_out_of_memory ||
           fail_out_of_memory(error);
}

/* Leaves 0 if the manifest gives none. Parsing takes longer than all the rest of a mount, so the
 * way in which we begin a manifest is taken at its word. */
static bool find_format(const struct buffer *manifest, double *format, struct error *error) {
    for (int known = OLDEST_FORMAT; known <= FORMAT; known++) {
        char ours[] = "{\"format\":0,";
        *strchr(ours, '0') = (char)('0' + known);
        *format = known;
        if (starts_with(manifest, ours, sizeof ours - 1))
            return true;
    }
    json_t *root = NULL;
    bool ok = parse(manifest, &root, error);
    *format = json_number_value(json_object_get(root, "format"));
    json_decref(root);
    return ok;
}

/* To save parsing here too: most packs never say "base", and our patches mostly say it first. */
static bool find_base(const struct buffer *manifest, struct digest *base, struct error *error) {
    const char *text = (const char *)manifest->bytes;
    if (!strstr(text, "\"base\"") ||
        sscanf(text, "{\"format\":%*[0-9], \"base\": \"%64[0-9a-f]", base->hex) == 1)
        return true;
    json_t *root = NULL;
    bool ok = parse(manifest, &root, error);
    const char *hex = json_string_value(json_object_get(root, "base"));
    (void)snprintf(base->hex, sizeof base->hex, "%s", hex ? hex : "");
    json_decref(root);
    return ok;
}

static bool fail_unknown_format(double format, struct error *error) {
    return fail(error, ERROR_INVALID,
                "the pack is of format %g, and this version of resman reads only formats %d and %d",
                format, OLDEST_FORMAT, FORMAT);
}

static bool unlock(const struct zip_directory *directory, struct key *key, struct buffer *manifest,
                   struct error *error) {
    if (!starts_with(manifest, SEAL, strlen(SEAL) - 1)) {
        *key = (struct key){0};
        return true;
    }
    if (!starts_with(manifest, SEAL, strlen(SEAL)))
        return fail(error, ERROR_INVALID,
                    "the pack is encrypted in a format that this version of resman cannot read");
    if (!key->is_given)
        return fail(error, ERROR_DENIED, "the pack is encrypted, and no key was given");
    return read_manifest(directory, key, manifest, error);
}

bool manifest_admit(const struct zip_directory *directory, struct key *key, struct digest *base,
                    struct error *error) {
    struct buffer manifest = {0};
    double format = 0;
    bool ok = read_manifest(directory, &(struct key){0}, &manifest, error) &&
              unlock(directory, key, &manifest, error) && find_format(&manifest, &format, error) &&
              find_base(&manifest, base, error);
    buffer_release(&manifest);
    if (ok && format == 0)
        return fail(error, ERROR_INVALID, PACK_MANIFEST " gives no number for the pack's format");
    return ok &&
           (format == OLDEST_FORMAT || format == FORMAT || fail_unknown_format(format, error));
}

bool manifest_refuse_later(const struct zip_directory *directory, struct error *error) {
    if (!zip_directory_find(directory, PACK_MANIFEST, strlen(PACK_MANIFEST)))
        return true;
    struct buffer manifest = {0};
    double format = 0;
    bool ok = read_manifest(directory, &(struct key){0}, &manifest, error) &&
              find_format(&manifest, &format, error);
    buffer_release(&manifest);
    if (!ok && error->code != ERROR_INVALID)
        return false;
    error_clear(error);
    return format <= FORMAT || fail_unknown_format(format, error);
}
