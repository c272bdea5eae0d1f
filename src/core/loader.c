#include "core/load.h"
#include "os/clock.h"
#include "vfs/name.h"

#include <stdlib.h>
#include <string.h>

const char *load_name(const struct load *load) {
    return load->content->owner->name;
}

const char *load_params(const struct load *load) {
    return load->content->owner->params;
}

const struct limits *load_limits(const struct load *load) {
    return &load->cache->limits;
}

struct pool *load_pool(const struct load *load) {
    return load->cache->pool;
}

const char *load_root(const struct load *load) {
    return load->content->owner->type->settings.root;
}

struct error *load_error(struct load *load) {
    return &load->error;
}

enum step load_done(struct load *load, void *data, size_t bytes, void (*free_data)(void *)) {
    load->content->data = data;
    load->content->bytes = bytes;
    load->content->free_data = free_data;
    load->loader_is_done = true;
    return STEP_DONE;
}

void load_share(struct load *load, struct shared_bytes *shared) {
    struct content *content = load->content;
    if (list_is_empty(&shared->holders))
        content->bytes += shared->bytes;
    content->shared = shared;
    list_init(&content->in_shared);
    list_append(&shared->holders, &content->in_shared);
}

struct shared_bytes *load_old_share(const struct load *load) {
    const struct slot *current = &load->content->owner->current;
    return current->state == STATE_LOADED ? current->content->shared : NULL;
}

enum step load_lend(struct load *load, struct resource *lender) {
    load->content->lender = lender;
    return load_done(load, NULL, 0, NULL);
}

enum step load_fail(struct load *load, enum error_code code, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fail_with_list(&load->error, code, format, values);
    va_end(values);
    return STEP_FAILED;
}

bool load_warn(struct load *load, const char *format, ...) {
    struct error warning = {0};
    va_list values;
    va_start(values, format);
    fail_with_list(&warning, ERROR_INVALID, format, values);
    va_end(values);
    if (load->cache->strict || !warning.message) {
        error_move(&load->error, &warning);
        return false;
    }
    notice_warning(load->cache, "%s", warning.message);
    error_clear(&warning);
    return true;
}

bool load_should_pause(struct load *load) {
    load->turn.was_told_to_pause = clock_seconds() > load->cache->loads.deadline;
    return load->turn.was_told_to_pause;
}

bool load_should_pause_before(struct load *load, double seconds) {
    struct loads *loads = &load->cache->loads;
    load->turn.has_put_off = !load->turn.has_put_off && clock_seconds() + seconds > loads->deadline;
    loads->is_cut_short = load->turn.has_put_off;
    return load->turn.has_put_off;
}

enum step load_answer(const struct load *load) {
    if (load->error.code)
        return STEP_FAILED;
    if (load->loader_is_done)
        return STEP_DONE;
    if (load->next_stage.loader)
        return STEP_PAUSED;
    return load->job ? STEP_WORKING : STEP_WAITING;
}

static bool watch(struct load *load, enum topic_kind kind, const char *name, struct stamp stamp) {
    return watch_add(load->cache->vfs, &load->content->watches, kind, name, stamp) ||
           fail_out_of_memory(&load->error);
}

bool load_watch(struct load *load, enum topic_kind kind, const char *name) {
    return watch(load, kind, name, (struct stamp){0});
}

bool load_watch_found(struct load *load, enum topic_kind kind, const char *name) {
    return watch(load, kind, name, (struct stamp){.mount = 1});
}

static bool find(struct load *load, const char *path, struct file *file) {
    bool found = vfs_find(load->cache->vfs, path, file, &load->error);
    load->content->met_read_error |= !found && load->error.code == ERROR_IO;
    if (!watch(load, TOPIC_FILE, path, file->stamp) || !found)
        return false;
    return strcmp(path, file->name) == 0 ||
           load_warn(load, "%s: the file is spelled %s; mind the case and the accents", path,
                     file->name);
}

bool load_find(struct load *load, const char *name, struct file *file) {
    *file = (struct file){0};
    char *path = string_copy(name, name_path_length(name));
    bool found = path ? find(load, path, file) : fail_out_of_memory(&load->error);
    if (!found)
        file_close(file);
    free(path);
    return found;
}

bool load_expand_id(struct load *load, const char *name, struct text *out) {
    if (*name != '@')
        text_add(out, "%s", name);
    else if (!load->cache->host.expand_id(load->cache, name, out, &load->error))
        return false;
    return !out->failed || fail_out_of_memory(&load->error);
}

enum step load_work(struct load *load, struct job *job) {
    if (!job) {
        fail_out_of_memory(&load->error);
        return STEP_FAILED;
    }
    job_free(load->job);
    load->job = job;
    return STEP_WORKING;
}

struct job *load_finished_job(struct load *load) {
    struct job *job = load->finished_job;
    if (job)
        notice_remark(load->cache, job->remark.message);
    if (!job)
        fail(&load->error, ERROR_LOADER, "the loader was resumed before its file was read");
    else if (job->error.code)
        error_move(&load->error, &job->error);
    else
        return job;
    load->content->met_read_error |= load->error.code == ERROR_IO;
    /* Its result is unusable, and must not be handed out if the loader asks again. */
    workers_adopt(load->cache->workers, job);
    load->finished_job = NULL;
    return NULL;
}

struct resource *load_request(struct load *load, const char *type, const char *name,
                              const char *params) {
    struct cache *cache = load->cache;
    struct text normal = {0};
    struct resource *dependency = NULL;
    if (name_normalise(&normal, name, strlen(name), cache->limits.name_bytes, &load->error))
        dependency =
            lifetime_get(cache, type_find(cache, type), text_string(&normal), params, &load->error);
    text_clear(&normal);
    if (!dependency)
        return NULL;
    struct edge *edge = load_ask_for(load, dependency, &load->error);
    if (!edge)
        return NULL;
    lifetime_count_request(dependency);
    load_start_dependency(edge);
    return dependency;
}
