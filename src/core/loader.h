/* All that a resource type sees of the core.
 *
 * A load is a series of steps on the main thread. Each does a little and answers why it stopped;
 * the core steps it again when that reason is gone. The same steps serve a blocking `get` and a
 * background `request`. Between two steps the load may be cancelled, so a loader keeps all that it
 * owns in its state, where `clear` finds it. */
#pragma once

#include "base/job.h"
#include "vfs/watch.h"

struct load;
struct resource;

enum step {
    STEP_DONE,
    STEP_FAILED,  /* load_error() says why */
    STEP_WAITING, /* for dependencies */
    STEP_WORKING, /* a job is with the workers */
    STEP_PAUSED,  /* has more to do, and lets others have a turn */
};

struct loader {
    size_t state_size; /* zeroed before the first step */
    enum step (*step)(struct load *, void *state);
    void (*clear)(void *state); /* however the load ended; may be NULL */
};

/* What is being loaded. The name is normalised and has its suffix; see core/params.h for params. */
const char *load_name(const struct load *load);
const char *load_params(const struct load *load);

/* These outlive every job, and any thread may use them. */
const struct limits *load_limits(const struct load *load);
struct pool *load_pool(const struct load *load);

/* The folder that the type's `root` option names, normalised. */
const char *load_root(const struct load *load);

/* ---- Ending ---- */

/* Hands over the data, which the core frees from here on. Answers STEP_DONE. The resource is
 * loaded once its dependencies are, and fails if one of those does. */
enum step load_done(struct load *load, void *data, size_t bytes, void (*free_data)(void *));

/* Answers STEP_FAILED. The message names the file; the core adds who asked for it. */
enum step load_fail(struct load *load, enum error_code code, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Where a function that takes an error puts it, before the step answers STEP_FAILED. Every
 * function below that returns false or NULL has done so. */
struct error *load_error(struct load *load);

/* Reports sloppy data. Under `strict` it fails the load instead, and returns false. */
bool load_warn(struct load *load, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether a long step should answer STEP_PAUSED, because the frame's time is used up. A load that
 * is told so lets its equals have their turn. */
bool load_should_pause(struct load *load);

/* The same, before a piece of work that cannot be split. If that does not fit, the frame's loading
 * ends here, and the answer is false the next time, when the work has a frame to itself. */
bool load_should_pause_before(struct load *load, double seconds);

/* Replaces the loader, whose state is cleared after this step, and returns the new one's state.
 * The step then answers STEP_PAUSED. */
void *load_hand_over(struct load *load, const struct loader *loader);

/* ---- Memory that several resources share ---- */

/* Its maker sets `bytes`, and initialises the list, which is then the main thread's. */
struct shared_bytes {
    size_t bytes;
    struct link holders;
};

/* After load_done: the data keeps `shared` alive, whose bytes count once for all that do. */
void load_share(struct load *load, struct shared_bytes *shared);

/* What the data shares that this load is to replace. NULL if nothing, or if it is no reload. */
struct shared_bytes *load_old_share(const struct load *load);

/* ---- Files ---- */

/* Finds the file of a normalised name, whose suffix is ignored, and watches it, found or not.
 * Warns if it is spelled in another case. To try elsewhere after `not_found`, clear the error. */
bool load_find(struct load *load, const char *name, struct file *file);

/* Reloads the resource when watch_announce is called with this topic. */
bool load_watch(struct load *load, enum topic_kind kind, const char *name);

/* The same for a name that has a meaning now. If it loses that, the resource counts as gone. */
bool load_watch_found(struct load *load, enum topic_kind kind, const char *name);

/* Adds `name` to `out` with a leading "@id" replaced by the name that it stands for. */
bool load_expand_id(struct load *load, const char *name, struct text *out);

/* ---- Jobs ---- */

/* Gives the job to the workers and answers STEP_WORKING; NULL stands for out of memory. */
enum step load_work(struct load *load, struct job *job);

/* In the step after load_work: the job, which the core frees when the step returns. NULL if the
 * job failed. */
struct job *load_finished_job(struct load *load);

/* ---- Dependencies ---- */

/* Starts loading a dependency. The pointer is good as long as this load and the data it makes. */
struct resource *load_request(struct load *load, const char *type, const char *name,
                              const char *params);

/* STEP_DONE if the dependency is loaded; otherwise what the step should answer. */
enum step load_await(struct load *load, struct resource *dependency);

/* The data of a loaded resource. A dependency's is good as long as its dependent's own: when it is
 * unloaded or reloaded, so is the dependent. */
void *resource_data(const struct resource *resource);

/* ---- Tags that scripts handle ---- */

/* Whether a script handles elements named `tag`. Either way the resource reloads when that
 * changes, which is why this can fail. */
bool load_knows_tag(struct load *load, const char *tag, bool *known);

/* Runs that script. `node` and `builder` pass through the core unread. */
bool load_run_tag(struct load *load, const void *node, void *builder);

/* ---- Patches ---- */

/* Reloads the resource when the patches of the XML or text file `name` change. If it has any, the
 * scripts read and edit it, and `patched` becomes one block for the caller to free: the new root
 * element, or the text. */
bool load_patch(struct load *load, const char *name, bool as_text, void **patched);
