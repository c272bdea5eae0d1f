/* expat's settings, which are those of Debian's build. */
#pragma once

#define BYTEORDER 1234
#define XML_CONTEXT_BYTES 1024
#define XML_DTD 1
#define XML_GE 1
#define XML_NS 1

/* Where the salt of its hash tables comes from. On Windows it knows by itself. */
#if defined(__APPLE__)
#define HAVE_ARC4RANDOM_BUF 1
#elif defined(__linux__)
#define HAVE_SYSCALL_GETRANDOM 1
#define XML_DEV_URANDOM 1
#endif
