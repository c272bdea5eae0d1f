/* Handles, and the references that they and animators hold. */
#pragma once

#include "bind/object.h"
#include "core/lifetime.h"

struct handle {
    struct object object;
    struct reference reference;
};

extern const struct class handle_class;
extern const struct binding handle_methods[];

/* A live handle of this manager, of the named type unless that is NULL. Raises otherwise. */
struct handle *check_handle(lua_State *L, int index, const char *type);

/* Guarded. The resource of the handle at `index`, loaded: waits or loads if need be, and raises the
 * load's error. Its data is good until the call ends. */
struct resource *check_loaded(struct call *call, int index, const char *type);

/* Guarded. Does for a resource what check_loaded does for a handle. */
void make_loaded(struct call *call, struct resource *resource);

/* Guarded. Pushes a handle that owns no reference. */
void push_borrowed(lua_State *L, struct resource *resource);

/* Guarded. Points the zeroed `reference` of a new object at `resource`. It owns a reference, unless
 * a loader is running: then it is borrowed, and the resource is a dependency of that load. */
void hold(struct call *call, struct reference *reference, struct resource *resource,
          enum holder holder);

/* Bare. What `:release()` does; the string "now" may be at index 2. `__close` drops that first. */
int release_reference(lua_State *L, struct object *object, struct reference *reference);

/* Bare. What `__gc` does. */
void finalize_reference(struct object *object, struct reference *reference);

/* Bare. The resource if its data can be used right away; otherwise NULL, and a guarded call
 * must find out why. */
struct resource *peek_loaded(const struct object *object, const struct reference *reference);

/* Raises unless the manager is open and the reference is live. */
struct resource *check_reference(lua_State *L, const struct object *object,
                                 const struct reference *reference);

/* Guarded. Makes the resource a dependency of the running load. Raises for a cycle. */
struct edge *check_dependency(struct call *call, struct resource *resource);

/* Guarded. Starts the resource if it is unloaded, and waits for it. NULL if it is loaded then.
 * `urgency` is that of a script's explicit wait, or 0 if the script only uses the data. */
const struct error *finish_loading(struct call *call, struct resource *resource, uint64_t urgency);
