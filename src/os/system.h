/* What sets this system and its compiler apart, as constants.
 *
 * src/os holds every call to the operating system. Each header here is implemented in posix/, for
 * Linux and macOS, and again in windows/. A function that fails says why in errno, on Windows too,
 * and all text is UTF-8. Any thread may call in. */
#pragma once

#ifdef _WIN32
#define SYSTEM_NAME "windows"
#define SYSTEM_IGNORES_CASE 1 /* in the names of files, as a rule */
#elif defined(__APPLE__)
#define SYSTEM_NAME "macos"
#define SYSTEM_IGNORES_CASE 1
#else
#define SYSTEM_NAME "linux"
#define SYSTEM_IGNORES_CASE 0
#endif

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#define PRINTF_LIKE(format_at, values_at) __attribute__((format(gnu_printf, format_at, values_at)))
#else
#define EXPORTED __attribute__((visibility("default")))
#define PRINTF_LIKE(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
#endif
