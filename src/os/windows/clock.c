#include "os/clock.h"

#include "os/windows/native.h"

#include <math.h>

enum {
    FILE_CLOCK_LEAD = 10000000 /* nanoseconds by which the times of files may lag the system's */
};

double clock_seconds(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

double clock_rough_seconds(void) {
    return (double)GetTickCount64() / 1000;
}

uint64_t clock_of_files(void) {
    FILETIME time;
    GetSystemTimeAsFileTime(&time);
    return nanoseconds(time) - FILE_CLOCK_LEAD;
}

void clock_nap(double seconds) {
    Sleep((DWORD)ceil(seconds * 1000));
}
