#include "bind/loaders/document.h"

#include "bind/handles/record.h"
#include "bind/loaders/document_tables.h"
#include "bind/manager/manager.h"
#include "bind/object.h"
#include "types/document/codec.h"
#include "types/document/document.h"
#include "types/document/json.h"

#include <string.h>

void push_xml_node(lua_State *L, const struct xml_node *node) {
    push_xml_shell(L, node);
    int count = 0;
    for (const struct xml_node *child = node->first_child; child; child = child->next) {
        push_xml_node(L, child);
        lua_rawseti(L, -2, ++count);
    }
}

static void push_shell(lua_State *L, const struct document *document) {
    if (document->json)
        push_json_shell(L, document->json);
    else if (document->kind == DOCUMENT_XML)
        push_xml_shell(L, xml_root(document->xml));
    else
        lua_pushlstring(L, (const char *)document->bytes.bytes, document->bytes.size);
}

static bool move_document(struct move *move, const struct document *document) {
    if (document->json)
        return move_json(move, document->json);
    return document->kind != DOCUMENT_XML || move_xml(move, xml_root(document->xml));
}

/* After the value: the bytes read, which are nil until it is whole, and the order of its keys. */
static int push_progress(lua_State *L, const struct document *whole, int order) {
    if (whole)
        lua_pushinteger(L, (lua_Integer)whole->bytes_read);
    else
        lua_pushnil(L);
    if (order)
        lua_pushvalue(L, order);
    if (order && whole && whole->repeated_key)
        set_string(L, "repeated", json_string_value(whole->repeated_key));
    return order ? 3 : 2;
}

/* The script may catch the failure and go on, so it does not stay with the load. */
static int push_load_failure(struct call *call, struct load *load) {
    error_move(&call->error, load_error(load));
    return push_failure(call->L, &call->error);
}

static enum document_kind check_kind(lua_State *L, int index) {
    const char *name = check_string(L, index, "the kind");
    for (int kind = 0; document_kind_names[kind]; kind++)
        if (strcmp(name, document_kind_names[kind]) == 0)
            return (enum document_kind)kind;
    misuse(L, "'%s' is no kind of document", name);
}

static void free_job(void *job) {
    job_free(job);
}

/* The job is freed when the call ends. */
static bool run_job(struct call *call, struct job *job) {
    call->owned = job;
    call->free_owned = free_job;
    job->run(job);
    notice_remark(&call->manager->cache, job->remark.message);
    return !job->error.code;
}

static int start_document(struct call *call) {
    lua_State *L = call->L;
    enum document_kind kind = check_kind(L, 1);
    const char *name = check_string(L, 2, "the name");
    bool now = lua_toboolean(L, 3);
    size_t size = 0;
    const char *bytes = luaL_optlstring(L, 5, NULL, &size);
    struct move move = {.L = L};
    if (lua_toboolean(L, 4)) {
        lua_newtable(L);
        move.order = lua_gettop(L);
    }
    struct load *load = check_running_load(call);
    struct file file = {0};
    if (!bytes && !load_find(load, name, &file))
        return push_load_failure(call, load);

    struct job *job = bytes ? document_job_for_bytes(load, name, bytes, size, kind)
                            : document_job(load, &file, kind);
    if (!job || !now) {
        if (load_work(load, job) == STEP_FAILED)
            return push_load_failure(call, load);
        lua_pushboolean(L, true);
        return push_progress(L, NULL, move.order);
    }
    if (!run_job(call, job))
        return push_failure(L, &job->error);
    push_shell(L, document_of(job));
    move_document(&move, document_of(job));
    return push_progress(L, document_of(job), move.order);
}

static int take_document(struct call *call) {
    lua_State *L = call->L;
    struct load *load = check_running_load(call);
    struct job *job = load_finished_job(load);
    if (!job)
        return push_load_failure(call, load);
    const struct document *document = document_of(job);
    if (!document)
        misuse(L, "no document was started");
    struct move move = {.L = L, .load = load, .order = lua_istable(L, 2) ? 2 : 0};
    if (lua_istable(L, 1))
        lua_pushvalue(L, 1);
    else
        push_shell(L, document);
    if (move_document(&move, document))
        return push_progress(L, document, move.order);
    if (load_work(load, document_carry_over(job)) == STEP_FAILED)
        return push_load_failure(call, load);
    return push_progress(L, NULL, move.order);
}

static enum codec check_codec(lua_State *L, int index) {
    const char *name = check_string(L, index, "the format");
    for (int codec = 0; codec_names[codec]; codec++)
        if (strcmp(name, codec_names[codec]) == 0)
            return (enum codec)codec;
    misuse(
        L,
        "the format must be base64, csv, zlib, gzip, zstd, distinct, image, json or xml, not '%s'",
        name);
}

static int push_decoded(lua_State *L, const struct job *job) {
    const struct buffer *output = codec_output(job);
    if (!output)
        misuse(L, "no decoding was started");
    lua_pushlstring(L, (const char *)output->bytes, output->size);
    return 1;
}

static int start_decoding(struct call *call) {
    lua_State *L = call->L;
    enum codec codec = check_codec(L, 1);
    size_t size, max_bytes = check_size(L, 3, "the most bytes");
    const char *bytes = luaL_checklstring(L, 2, &size);
    bool now = lua_toboolean(L, 4) || !codec_is_heavy(codec, size, max_bytes);
    struct load *load = check_running_load(call);
    struct job *job = codec_job(codec, bytes, size, max_bytes, load_pool(load));
    if (job && now)
        return run_job(call, job) ? push_decoded(L, job) : push_failure(L, &job->error);
    if (load_work(load, job) == STEP_FAILED)
        return push_load_failure(call, load);
    lua_pushboolean(L, true);
    return 1;
}

static int take_decoded(struct call *call) {
    struct load *load = check_running_load(call);
    struct job *job = load_finished_job(load);
    return job ? push_decoded(call->L, job) : push_load_failure(call, load);
}

static int watch_file(struct call *call) {
    const char *name = check_string(call->L, 1, "the name");
    struct load *load = check_running_load(call);
    struct file file = {0};
    bool found = load_find(load, name, &file);
    file_close(&file);
    if (!found && load_error(load)->code != ERROR_NOT_FOUND)
        return push_load_failure(call, load);
    error_clear(load_error(load));
    lua_pushboolean(call->L, found);
    return 1;
}

static void free_json(void *value) {
    json_decref(value);
}

static int parse_json_string(struct call *call) {
    lua_State *L = call->L;
    const char *name = check_string(L, 2, "the name");
    if (lua_type(L, 1) != LUA_TSTRING)
        misuse(L, "the JSON must be a string, not %s", luaL_typename(L, 1));
    size_t size;
    const char *text = lua_tolstring(L, 1, &size);
    struct buffer bytes;
    if (buffer_take(&bytes, NULL, size)) {
        memcpy(bytes.bytes, text, size);
        call->owned =
            parse_json(&bytes, name, manager_limits(call->manager)->nesting, &call->error);
        buffer_release(&bytes);
    } else {
        fail_out_of_memory(&call->error);
    }
    if (!call->owned)
        return push_failure(L, &call->error);
    call->free_owned = free_json;
    push_json_shell(L, call->owned);
    move_json(&(struct move){.L = L}, call->owned);
    return 1;
}

const struct binding document_bindings[] = {
    {"start_document", start_document, NULL},
    {"take_document", take_document, NULL},
    {"start_decoding", start_decoding, NULL},
    {"take_decoded", take_decoded, NULL},
    {"watch_file", watch_file, NULL},
    {"parse_json", parse_json_string, NULL},
    {0},
};
