#include "os/clock.h"

#include <time.h>

#ifdef __linux__
#define ROUGH_CLOCK CLOCK_MONOTONIC_COARSE
#define FILE_CLOCK CLOCK_REALTIME_COARSE
#define FILE_CLOCK_LEAD 0
#else
#define ROUGH_CLOCK CLOCK_MONOTONIC
#define FILE_CLOCK CLOCK_REALTIME
#define FILE_CLOCK_LEAD 1000000 /* nanoseconds by which the times of files may lag it */
#endif

static double read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

double clock_seconds(void) {
    return read_clock(CLOCK_MONOTONIC);
}

double clock_rough_seconds(void) {
    return read_clock(ROUGH_CLOCK);
}

uint64_t clock_of_files(void) {
    struct timespec time = {0};
    clock_gettime(FILE_CLOCK, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec - FILE_CLOCK_LEAD;
}

void clock_nap(double seconds) {
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}
