/* A screen's methods, by the file that has them. Only resman.sdl calls them. */
#pragma once

#include "sdl/object.h"

/* texture.c */
int screen_new_texture(lua_State *L);
int screen_write_rows(lua_State *L);
int screen_take_pixels(lua_State *L);
int screen_set_filter(lua_State *L);
int screen_is_texture(lua_State *L);
int screen_tint(lua_State *L);

/* draw.c */
int screen_draw(lua_State *L);
int screen_draw_tile(lua_State *L);
int screen_filters_across_parts(lua_State *L);

/* font.c */
int screen_new_font(lua_State *L);
int screen_text(lua_State *L);

/* audio.c */
int screen_open_audio(lua_State *L);
int screen_new_sound(lua_State *L);
int screen_new_music(lua_State *L);

/* probe.c; these take no screen */
int probe_sound(lua_State *L);
int probe_font(lua_State *L);

/* events.c */
int screen_pump(lua_State *L);
int screen_next_event(lua_State *L);

/* Nothing farther out than this is drawn: SDL's software renderer overflows on it. */
#define FARTHEST 1e6
