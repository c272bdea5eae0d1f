#include "types/document/json.h"

#include "os/thread.h"
#include "types/document/encoding.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Where the string that opens at `quote` closes, or else where the text ends. */
static const char *string_end(const char *quote) {
    const char *at = quote + 1;
    while (*(at += strcspn(at, "\"\\")) == '\\')
        at += at[1] ? 2 : 1;
    return at;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_oversized_integer(const char *number, const char *end) {
    if (end - number < 19)
        return false;
    char *digits_end;
    errno = 0;
    (void)strtoll(number, &digits_end, 10);
    return errno == ERANGE && digits_end == end;
}

/* Checks the nesting before jansson recurses. Jansson also refuses integers past 64 bits, which Lua
 * reads as floats: if there are any, `amended` gets the text with those spelled as floats. */
static bool survey(const struct buffer *bytes, const char *name, size_t max_nesting,
                   struct text *amended, struct error *error) {
    const char *text = (const char *)bytes->bytes, *copied = text;
    size_t depth = 0;
    if (bytes->size == 0)
        return fail(error, ERROR_INVALID, "%s: the file is empty", name);
    for (const char *at = text; *at;) {
        const char *next = at + 1;
        if (*at == '"') {
            next = string_end(at);
            next += *next == '"';
        } else if (*at == '-' || is_digit(*at)) {
            next = at + strspn(at, "0123456789+-.eE");
            if (is_oversized_integer(at, next)) {
                text_add_bytes(amended, copied, (size_t)(next - copied));
                text_add(amended, ".0");
                copied = next;
            }
        } else if ((*at == ']' || *at == '}') && depth > 0) {
            depth--;
        } else if ((*at == '[' || *at == '{') && ++depth > max_nesting) {
            return fail(error, ERROR_LIMIT, "%s:%zu: nested deeper than limits.nesting (%zu)", name,
                        line_at(bytes->bytes, (size_t)(at - text)), max_nesting);
        }
        at = next;
    }
    if (copied != text)
        text_add_bytes(amended, copied, bytes->size - (size_t)(copied - text));
    return text_string(amended) || fail_out_of_memory(error);
}

/* Names the two habits from other languages that jansson's words leave unclear. `end` is just past
 * the token that it refused. */
static const char *hint(const char *text, size_t end) {
    if (end == 0)
        return "";
    char last = text[--end];
    if (last == '/')
        return " (JSON has no comments)";
    while (end > 0 && strchr(" \t\n", text[end - 1]))
        end--;
    bool after_comma = end > 0 && text[end - 1] == ',';
    return after_comma && (last == ']' || last == '}') ? " (remove the comma before it)" : "";
}

/* When jansson cannot grow a token, it drops a character and goes on. Only its allocator can tell
 * that this happened: errno cannot, because a malloc that succeeds may also set it. The allocator
 * serves the whole process, so ours passes each call on to the one that was there. */
static json_malloc_t next_allocator;
static _Thread_local bool has_run_out;

static void *allocate(size_t size) {
    void *block = next_allocator(size);
    if (!block)
        has_run_out = true;
    return block;
}

static void install_allocator(void) {
    static struct lock lock = {LOCK_INITIAL};
    lock_take(&lock);
    if (!next_allocator) {
        json_free_t free_block;
        json_get_alloc_funcs(&next_allocator, &free_block);
        json_set_alloc_funcs(allocate, free_block);
    }
    lock_release(&lock);
}

/* The string whose closing quote is just before `end`. Any quote inside it follows a backslash. */
static json_t *string_before(const char *text, size_t end) {
    size_t start = end - 2;
    while (text[start] != '"' || text[start - 1] == '\\')
        start--;
    return json_loadb(text + start, end - start, JSON_DECODE_ANY, NULL);
}

static json_t *load_noting(const char *text, size_t size, json_t **repeated,
                           json_error_t *problem) {
    size_t flags = JSON_DECODE_ANY | JSON_ALLOW_NUL;
    json_t *value =
        json_loadb(text, size, flags | (repeated ? JSON_REJECT_DUPLICATES : 0), problem);
    if (value || !repeated || has_run_out || json_error_code(problem) != json_error_duplicate_key)
        return value;
    *repeated = string_before(text, (size_t)problem->position);
    return json_loadb(text, size, flags, problem);
}

static json_t *load(const char *text, size_t size, const char *name, json_t **repeated,
                    struct error *error) {
    install_allocator();
    json_error_t problem;
    has_run_out = false;
    json_t *value = load_noting(text, size, repeated, &problem);
    if (has_run_out) {
        json_decref(value);
        fail_out_of_memory(error);
        return NULL;
    }
    if (!value)
        fail(error, ERROR_INVALID, "%s:%d: %s%s", name, problem.line, problem.text,
             hint(text, problem.position > 0 ? (size_t)problem.position : 0));
    return value;
}

json_t *parse_json(struct buffer *bytes, const char *name, size_t max_nesting,
                   struct error *error) {
    return parse_json_noting(bytes, name, max_nesting, NULL, NULL, error);
}

json_t *parse_json_noting(struct buffer *bytes, const char *name, size_t max_nesting,
                          json_t **repeated, struct error *remark, struct error *error) {
    struct text amended = {0};
    json_t *value = NULL;
    if (encoding_to_utf8(bytes, NULL, name, remark, error) &&
        survey(bytes, name, max_nesting, &amended, error))
        value = amended.length
                    ? load(amended.chars, amended.length, name, repeated, error)
                    : load((const char *)bytes->bytes, bytes->size, name, repeated, error);
    text_clear(&amended);
    return value;
}
