#include "codec/sha1.h"

#include "codec/hex.h"

/* The newer interface first loads a configuration file and providers, at the cost of a lesion. */
#define OPENSSL_API_COMPAT 10101
#include <openssl/sha.h>

struct prad_sha1 {
    SHA_CTX state;
    char text[2 * SHA_DIGEST_LENGTH + 1];
};

prad_sha1 *prad_sha1_start(prad_arena *arena) {
    prad_sha1 *hash = prad_arena_zeroed(arena, 1, sizeof *hash);
    if (hash != NULL) {
        SHA1_Init(&hash->state);
    }
    return hash;
}

void prad_sha1_add(prad_sha1 *hash, const void *data, size_t size) {
    SHA1_Update(&hash->state, data, size);
}

const char *prad_sha1_finish(prad_sha1 *hash) {
    unsigned char bytes[SHA_DIGEST_LENGTH];
    SHA1_Final(bytes, &hash->state);
    prad_hex_write(bytes, sizeof bytes, hash->text);
    return hash->text;
}
