/* SHA-256, which names content in the cache. */
#ifndef PRAD_CODEC_SHA256_H
#define PRAD_CODEC_SHA256_H

#include "base/error.h"

#include <stddef.h>

typedef struct prad_sha256 {
    unsigned char bytes[32];
} prad_sha256;

prad_status prad_sha256_of(const void *data, size_t size, prad_sha256 *digest);

#endif
