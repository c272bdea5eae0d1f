#pragma once

#include <stdint.h>

/* Monotonic, from some fixed moment. */
double clock_seconds(void);

/* Another such clock, several times cheaper to read, which may lag by a few milliseconds. */
double clock_rough_seconds(void);

/* In nanoseconds since 1970. No file that changes from now on gets an earlier time than this. */
uint64_t clock_of_files(void);

void clock_nap(double seconds);
