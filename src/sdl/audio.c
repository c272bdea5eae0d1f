/* Sounds and music, with the methods of LÖVE's Source that resman and most games need. */
#include "sdl/methods.h"

#include <SDL_mixer.h>
#include <limits.h>
#include <math.h>
#include <string.h>

enum {
    MOST_CHANNELS = 256,
    BUFFER_SAMPLES = 1024,
    RIFF_HEADER = 12,
    CHUNK_HEADER = 8,
};

/* A sound's clones share its samples. */
struct samples {
    Mix_Chunk *chunk;
    size_t users;
};

struct source {
    struct object object;
    double volume, pitch;
    bool loops;

    /* A sound. It plays a chunk of its own, which tells its channel from one that was reused. */
    struct samples *samples;
    Mix_Chunk *playing;
    Uint8 *resampled;
    int channel;

    Mix_Music *music;
    int file_size;
    char file[]; /* that music is streamed from */
};

static const struct class source_class;

static struct source *check_source(lua_State *L) {
    return check_object(L, 1, &source_class);
}

/* Playing or paused. */
static bool is_under_way(const struct source *source) {
    if (source->music)
        return source->object.screen->music == &source->object && Mix_PlayingMusic();
    return source->playing && Mix_GetChunk(source->channel) == source->playing &&
           Mix_Playing(source->channel);
}

static bool is_paused(const struct source *source) {
    return is_under_way(source) &&
           (source->music ? Mix_PausedMusic() : Mix_Paused(source->channel));
}

static void halt(struct source *source) {
    if (source->music && is_under_way(source))
        Mix_HaltMusic();
    if (source->object.screen->music == &source->object)
        source->object.screen->music = NULL;
    Mix_FreeChunk(source->playing); /* which halts its channel */
    free(source->resampled);
    source->playing = NULL;
    source->resampled = NULL;
}

static void release(struct object *object) {
    struct source *source = (struct source *)object;
    halt(source);
    Mix_FreeMusic(source->music);
    if (source->samples && --source->samples->users == 0) {
        Mix_FreeChunk(source->samples->chunk);
        free(source->samples);
    }
}

static void apply_volume(const struct source *source) {
    int volume = (int)lround(source->volume * MIX_MAX_VOLUME);
    if (source->playing)
        Mix_VolumeChunk(source->playing, volume);
    else if (source->object.screen->music == &source->object)
        Mix_VolumeMusic(volume);
}

/* SDL_mixer has no pitch, so the samples are converted as if recorded at another rate. */
static Mix_Chunk *resample(struct source *source) {
    int rate = 0;
    int channels = 0;
    Uint16 format = 0;
    Mix_QuerySpec(&rate, &format, &channels);
    const Mix_Chunk *chunk = source->samples->chunk;
    SDL_AudioStream *stream = SDL_NewAudioStream(
        format, (Uint8)channels, (int)(rate * source->pitch), format, (Uint8)channels, rate);
    int length = 0;
    if (stream && chunk->alen / source->pitch < INT_MAX / 16.0 && chunk->alen < INT_MAX / 16 &&
        SDL_AudioStreamPut(stream, chunk->abuf, (int)chunk->alen) == 0 &&
        SDL_AudioStreamFlush(stream) == 0)
        length = SDL_AudioStreamAvailable(stream);
    source->resampled = length > 0 ? malloc((size_t)length) : NULL;
    length = source->resampled ? SDL_AudioStreamGet(stream, source->resampled, length) : 0;
    SDL_FreeAudioStream(stream);
    return length > 0 ? Mix_QuickLoad_RAW(source->resampled, (Uint32)length) : NULL;
}

static bool start_sound(struct source *source) {
    const Mix_Chunk *chunk = source->samples->chunk;
    source->playing =
        source->pitch == 1 ? Mix_QuickLoad_RAW(chunk->abuf, chunk->alen) : resample(source);
    if (!source->playing)
        return false;
    apply_volume(source);
    int channels = Mix_AllocateChannels(-1);
    if (Mix_GroupAvailable(-1) < 0 && channels < MOST_CHANNELS)
        Mix_AllocateChannels(channels + MIX_CHANNELS);
    source->channel = Mix_PlayChannel(-1, source->playing, source->loops ? -1 : 0);
    if (source->channel < 0)
        halt(source);
    return source->playing != NULL;
}

/* Gives every chunk of a WAV file that is called `from` the name `to`, and says whether there was
 * one. Like SDL_mixer, it expects no padding after a chunk. */
static bool rename_chunks(struct source *source, const char *from, const char *to) {
    const size_t size = (size_t)source->file_size;
    bool found = false;
    if (size < RIFF_HEADER || memcmp(source->file, "RIFF", 4) != 0)
        return false;
    for (Uint64 at = RIFF_HEADER; at + CHUNK_HEADER <= size;) {
        if (memcmp(source->file + at, from, 4) == 0) {
            memcpy(source->file + at, to, 4);
            found = true;
        }
        Uint32 length = 0;
        memcpy(&length, source->file + at + 4, sizeof length);
        at += CHUNK_HEADER + (Uint64)SDL_SwapLE32(length);
    }
    return found;
}

/* SDL_mixer repeats the loop in a WAV's `smpl` chunk even when asked to play once, so the chunk is
 * hidden unless the music loops. The file is opened again when that changes. */
static bool open_music(struct source *source) {
    bool has_changed = source->loops ? rename_chunks(source, "SMPL", "smpl")
                                     : rename_chunks(source, "smpl", "SMPL");
    if (source->music && !has_changed)
        return true;
    Mix_Music *music = Mix_LoadMUS_RW(SDL_RWFromConstMem(source->file, source->file_size), true);
    if (music) {
        Mix_FreeMusic(source->music);
        source->music = music;
    }
    return source->music != NULL;
}

static bool start_music(struct source *source) {
    open_music(source);
    source->object.screen->music = &source->object;
    apply_volume(source);
    return Mix_PlayMusic(source->music, source->loops ? -1 : 1) == 0;
}

static int play(lua_State *L) {
    struct source *source = check_source(L);
    bool plays = is_under_way(source);
    if (!plays) {
        halt(source);
        plays = source->music ? start_music(source) : start_sound(source);
    } else if (source->music) {
        Mix_ResumeMusic();
    } else {
        Mix_Resume(source->channel);
    }
    lua_pushboolean(L, plays);
    return 1;
}

static int pause_source(lua_State *L) {
    const struct source *source = check_source(L);
    if (!is_under_way(source))
        return 0;
    if (source->music)
        Mix_PauseMusic();
    else
        Mix_Pause(source->channel);
    return 0;
}

static int stop(lua_State *L) {
    halt(check_source(L));
    return 0;
}

static int get_is_playing(lua_State *L) {
    const struct source *source = check_source(L);
    lua_pushboolean(L, is_under_way(source) && !is_paused(source));
    return 1;
}

static int get_is_paused(lua_State *L) {
    lua_pushboolean(L, is_paused(check_source(L)));
    return 1;
}

static int set_volume(lua_State *L) {
    struct source *source = check_source(L);
    source->volume = fmin(fmax(optional_number(L, 2, "the volume", 1), 0), 1);
    apply_volume(source);
    return 0;
}

static int set_pitch(lua_State *L) {
    check_source(L)->pitch = fmin(fmax(optional_number(L, 2, "the pitch", 1), 1.0 / 16), 16);
    return 0;
}

static int set_looping(lua_State *L) {
    check_source(L)->loops = lua_toboolean(L, 2);
    return 0;
}

static int get_volume(lua_State *L) {
    lua_pushnumber(L, check_source(L)->volume);
    return 1;
}

static int get_pitch(lua_State *L) {
    lua_pushnumber(L, check_source(L)->pitch);
    return 1;
}

static int get_looping(lua_State *L) {
    lua_pushboolean(L, check_source(L)->loops);
    return 1;
}

/* In seconds; negative if the format does not tell. */
static int get_duration(lua_State *L) {
    const struct source *source = check_source(L);
    int rate = 0;
    int channels = 0;
    Uint16 format = 0;
    Mix_QuerySpec(&rate, &format, &channels);
    double bytes_per_second = (double)rate * channels * SDL_AUDIO_BITSIZE(format) / CHAR_BIT;
    lua_pushnumber(L, source->music ? Mix_MusicDuration(source->music)
                                    : source->samples->chunk->alen / bytes_per_second);
    return 1;
}

static struct source *new_source(lua_State *L, size_t file_size) {
    struct source *made = object_new(L, &source_class, sizeof *made + file_size);
    made->volume = made->pitch = 1;
    return made;
}

static int clone_sound(lua_State *L) {
    struct source *made = new_source(L, 0);
    const struct source *source = check_source(L);
    if (source->music)
        misuse(L, "music cannot be cloned");
    made->object.screen = source->object.screen;
    list_append(&made->object.screen->objects, &made->object.in_screen);
    made->samples = source->samples;
    made->samples->users++;
    made->volume = source->volume;
    made->pitch = source->pitch;
    made->loops = source->loops;
    return 1;
}

static const struct class source_class = {
    .name = "a sound or music",
    .release = release,
    .methods =
        (const luaL_Reg[]){
            {"play", play},
            {"pause", pause_source},
            {"stop", stop},
            {"isPlaying", get_is_playing},
            {"isPaused", get_is_paused},
            {"setVolume", set_volume},
            {"setPitch", set_pitch},
            {"setLooping", set_looping},
            {"getVolume", get_volume},
            {"getPitch", get_pitch},
            {"isLooping", get_looping},
            {"getDuration", get_duration},
            {"clone", clone_sound},
            {0},
        },
};

/* Opening the mixer in another format would stop what a host or another screen is playing. */
static bool open_mixer(struct screen *screen) {
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0)
        return false;
    int rate = MIX_DEFAULT_FREQUENCY;
    int channels = MIX_DEFAULT_CHANNELS;
    Uint16 format = MIX_DEFAULT_FORMAT;
    Mix_QuerySpec(&rate, &format, &channels);
    screen->has_audio = Mix_OpenAudioDevice(rate, format, channels, BUFFER_SAMPLES, NULL, 0) == 0;
    if (screen->has_audio)
        screen->subsystems |= SDL_INIT_AUDIO;
    else
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    return screen->has_audio;
}

/* Without a device it plays into SDL's dummy one, so that loading and timing stay the same, and
 * returns the reason. */
int screen_open_audio(lua_State *L) {
    struct screen *screen = check_screen(L);
    if (screen->has_audio || open_mixer(screen))
        return 0;
    char reason[256];
    SDL_strlcpy(reason, SDL_GetError(), sizeof reason);
    SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, "dummy", SDL_HINT_OVERRIDE);
    bool opened = open_mixer(screen);
    SDL_ResetHint(SDL_HINT_AUDIODRIVER);
    if (!opened)
        return object_fail(L, NULL, "cannot open any audio device");
    lua_pushstring(L, reason);
    return 1;
}

static const char *check_file(lua_State *L, size_t *length) {
    const char *bytes = luaL_checklstring(L, 2, length);
    luaL_argcheck(L, *length <= INT_MAX, 2, "too large");
    if (!check_screen(L)->has_audio)
        luaL_error(L, "the audio device is not open");
    return bytes;
}

/* Left to close the stream, SDL_mixer forgets to for some damaged files. */
static Mix_Chunk *decode(const char *bytes, int length) {
    SDL_RWops *stream = SDL_RWFromConstMem(bytes, length);
    if (!stream)
        return NULL;
    Mix_Chunk *chunk = Mix_LoadWAV_RW(stream, false);
    SDL_RWclose(stream);
    return chunk;
}

/* new_sound(bytes): the sound, and the size of its samples */
int screen_new_sound(lua_State *L) {
    size_t length = 0;
    const char *bytes = check_file(L, &length);
    struct source *made = new_source(L, 0);
    object_adopt(L, &made->object);
    made->samples = calloc(1, sizeof *made->samples);
    if (made->samples)
        *made->samples = (struct samples){decode(bytes, (int)length), 1};
    else
        SDL_OutOfMemory();
    if (!made->samples || !made->samples->chunk)
        return object_fail(L, &made->object, "not a sound that can be read");
    lua_pushinteger(L, made->samples->chunk->alen);
    return 2;
}

/* new_music(bytes) */
int screen_new_music(lua_State *L) {
    size_t length = 0;
    const char *bytes = check_file(L, &length);
    struct source *made = new_source(L, length);
    object_adopt(L, &made->object);
    memcpy(made->file, bytes, length);
    made->file_size = (int)length;
    return open_music(made) ? 1 : object_fail(L, &made->object, "not music that can be read");
}
