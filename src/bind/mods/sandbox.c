#include "bind/mods/sandbox.h"

#include "bind/loaders/patch.h"
#include "bind/mods/meter.h"

void sandbox_adopt(lua_State *L, int index) {
    index = lua_absindex(L, index);
    push_hook(L, "adopt");
    lua_pushvalue(L, index);
    lua_call(L, 1, 1);
    lua_replace(L, index);
}

const struct binding sandbox_bindings[] = {
    {"new_meter", .bare = meter_new},         {"run_metered", .bare = meter_run},
    {"is_metered", .bare = meter_is_running}, {"read_meter", .bare = meter_read},
    {"patches_tag", .guarded = patches_tag},  {0},
};
