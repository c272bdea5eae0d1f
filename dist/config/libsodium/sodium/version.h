/* sodium.h includes this, which libsodium's own build would write. resman needs nothing from it. */
#pragma once
