/* Results kept on disk under a digest of all that decides them. An entry appears whole or not at
 * all, and a damaged one counts as absent, so any threads and processes may share a cache. */
#ifndef PRAD_WORKFLOW_CACHE_STORE_H
#define PRAD_WORKFLOW_CACHE_STORE_H

#include "base/file.h"
#include "base/text.h"
#include "codec/sha256.h"

#include <time.h>

typedef prad_sha256 prad_cache_key;

/* A zeroed one holds nothing and keeps nothing. */
typedef struct prad_cache {
    const char *folder;
    int lock;
    struct timespec opened; /* By the file system's clock. */
} prad_cache;

/* Makes the folder if need be. `folder` is not copied. */
prad_status prad_cache_open(const char *folder, prad_cache *cache, prad_error *error);
void prad_cache_close(prad_cache *cache);

/* The key of a `kind` of result, such as "features", under this version and build. `causes`
 * spells out all else that decides the result. */
prad_status prad_cache_key_of(const char *kind, const prad_text *causes, prad_cache_key *key);

/* `entry->data` is NULL if there is no sound entry. */
prad_status prad_cache_get(prad_arena *arena, const prad_cache *cache, const prad_cache_key *key,
                           prad_bytes *entry);

prad_status prad_cache_put(const prad_cache *cache, const prad_cache_key *key, const void *data,
                           size_t size, prad_error *error);

/* Removes the entries that were neither got nor put since the cache was opened, and the drafts that
 * killed runs left in it and among the outputs beside it. It does nothing while another run has the
 * cache open. */
void prad_cache_prune(const prad_cache *cache);

/* Removes the whole cache, on the same condition. */
void prad_cache_discard(const prad_cache *cache);

#endif
