/* SHA-1, by which PyRadiomics' tables name their images. It is no defence against tampering. */
#ifndef PRAD_CODEC_SHA1_H
#define PRAD_CODEC_SHA1_H

#include "base/arena.h"

typedef struct prad_sha1 prad_sha1;

/* NULL when memory runs out. */
prad_sha1 *prad_sha1_start(prad_arena *arena);
void prad_sha1_add(prad_sha1 *hash, const void *data, size_t size);
/* In hexadecimal. */
const char *prad_sha1_finish(prad_sha1 *hash);

#endif
