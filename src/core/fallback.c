#include "core/fallback.h"

#include "core/load.h"

/* The fallback gets the same params, so that its data has the shape that was asked for. */
static struct resource *request_fallback(struct load *load) {
    const struct type *type = load->content->owner->type;
    struct text name = {0};
    struct resource *fallback = NULL;
    if (load_expand_id(load, type->settings.fallback, &name))
        fallback = load_request(load, type->name, text_string(&name), load_params(load));
    text_clear(&name);
    return fallback;
}

static enum step step(struct load *load, void *state) {
    struct resource **lender = state;
    if (!*lender)
        *lender = request_fallback(load);
    enum step answer = *lender ? load_await(load, *lender) : STEP_FAILED;
    if (answer != STEP_DONE)
        return answer;
    notice_warning(load->cache, "%s\n\tusing the fallback %s", error_message(&load->content->error),
                   (*lender)->name);
    return load_lend(load, *lender);
}

const struct loader fallback_loader = {.state_size = sizeof(struct resource *), .step = step};
