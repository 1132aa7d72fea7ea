#include "codec/sha256.h"

/* The newer interface loads providers first, and can hang if memory runs out meanwhile. */
#define OPENSSL_API_COMPAT 10101
#include <openssl/sha.h>

prad_status prad_sha256_of(const void *data, size_t size, prad_sha256 *digest) {
    SHA256_CTX state;
    SHA256_Init(&state);
    SHA256_Update(&state, data, size);
    return SHA256_Final(digest->bytes, &state) == 1 ? PRAD_OK : PRAD_ERROR_SYSTEM;
}
