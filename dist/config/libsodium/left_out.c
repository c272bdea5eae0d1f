/* sodium_init picks an implementation of every algorithm, also of those that we do not compile. */
#include "private/implementations.h"

#define LEFT_OUT(pick)                                                                             \
    int pick(void) {                                                                               \
        return 0;                                                                                  \
    }

LEFT_OUT(_crypto_aead_aegis128l_pick_best_implementation)
LEFT_OUT(_crypto_aead_aegis256_pick_best_implementation)
LEFT_OUT(_crypto_generichash_blake2b_pick_best_implementation)
LEFT_OUT(_crypto_pwhash_argon2_pick_best_implementation)
LEFT_OUT(_crypto_scalarmult_curve25519_pick_best_implementation)
LEFT_OUT(_crypto_stream_salsa20_pick_best_implementation)
