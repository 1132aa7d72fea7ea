#include "codec/sha256.h"

#include <openssl/sha.h>

prad_status prad_sha256_of(const void *data, size_t size, prad_sha256 *digest) {
    return SHA256(data, size, digest->bytes) != NULL ? PRAD_OK : PRAD_ERROR_MEMORY;
}
