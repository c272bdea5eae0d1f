#include "sdl/object.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void misuse(lua_State *L, const char *format, ...) {
    lua_getfield(L, LUA_REGISTRYINDEX, "_LOADED");
    lua_getfield(L, -1, "resman.support.check");
    lua_getfield(L, -1, "blame");
    va_list values;
    va_start(values, format);
    lua_pushvfstring(L, format, values);
    va_end(values);
    lua_call(L, 1, 1);
    lua_error(L);
    abort(); /* lua_error does not return, but is not declared so */
}

static struct object *any_object(lua_State *L, int index) {
    struct object *object = lua_touserdata(L, index);
    /* A light userdata has no length, so it is never read. */
    return object && lua_rawlen(L, index) >= sizeof *object ? object : NULL;
}

void *object_test(lua_State *L, int index, const struct class *class) {
    struct object *object = any_object(L, index);
    return object && object->class == class ? object : NULL;
}

void object_release(struct object *object) {
    if (!object->screen)
        return;
    list_remove(&object->in_screen);
    object->class->release(object);
    object->screen = NULL;
}

static int release(lua_State *L) {
    struct object *object = object_test(L, 1, lua_touserdata(L, lua_upvalueindex(1)));
    if (object)
        object_release(object);
    return 0;
}

static void push_metatable(lua_State *L, const struct class *class) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, class);
    if (!lua_isnil(L, -1))
        return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushstring(L, class->name);
    lua_setfield(L, -2, "__metatable");
    lua_newtable(L);
    luaL_setfuncs(L, class->methods, 0);
    lua_pushlightuserdata(L, (void *)class);
    lua_pushcclosure(L, release, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, -4, "__gc");
    lua_setfield(L, -2, "release");
    lua_setfield(L, -2, "__index");
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, class);
}

void *object_new(lua_State *L, const struct class *class, size_t size) {
    struct object *object = lua_newuserdatauv(L, size, 0);
    memset(object, 0, size);
    object->class = class;
    list_init(&object->in_screen);
    push_metatable(L, class);
    lua_setmetatable(L, -2);
    return object;
}

struct screen *object_adopt(lua_State *L, struct object *object) {
    object->screen = check_screen(L);
    list_append(&object->screen->objects, &object->in_screen);
    return object->screen;
}

void *check_object(lua_State *L, int index, const struct class *class) {
    struct object *object = object_test(L, index, class);
    if (!object)
        misuse(L, "expected %s, got %s", class->name, luaL_typename(L, index));
    else if (!object->screen && class == &screen_class)
        misuse(L, "the window is closed");
    else if (!object->screen)
        misuse(L, "%s was used after it was released, or its window closed", class->name);
    return object;
}

struct screen *check_screen(lua_State *L) {
    return check_object(L, 1, &screen_class);
}

void *check_own_object(lua_State *L, int index, const struct class *class) {
    const struct screen *screen = check_screen(L);
    struct object *object = check_object(L, index, class);
    if (object->screen != screen)
        misuse(L, "%s belongs to another window", class->name);
    return object;
}

double optional_number(lua_State *L, int index, const char *what, double otherwise) {
    int type = lua_type(L, index);
    if (type != LUA_TNUMBER && type != LUA_TNIL && type != LUA_TNONE)
        misuse(L, "%s must be a number, got %s", what, lua_typename(L, type));
    return type == LUA_TNUMBER ? lua_tonumber(L, index) : otherwise;
}

static Uint8 optional_channel(lua_State *L, int index, double otherwise) {
    double value = optional_number(L, index, "a colour's channel", otherwise);
    return (Uint8)lround(fmin(fmax(value, 0), 1) * 255);
}

SDL_Color optional_color(lua_State *L, int first, double otherwise) {
    return (SDL_Color){
        optional_channel(L, first, otherwise),
        optional_channel(L, first + 1, otherwise),
        optional_channel(L, first + 2, otherwise),
        optional_channel(L, first + 3, 1),
    };
}

int object_fail(lua_State *L, struct object *object, const char *what) {
    char reason[256];
    SDL_strlcpy(reason, SDL_GetError(), sizeof reason);
    if (object)
        object_release(object);
    lua_pushfstring(L, "%s: %s", what, reason);
    return lua_error(L);
}
