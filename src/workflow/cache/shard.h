/* The part of a run that --stage and --shard ask for. */
#ifndef PRAD_WORKFLOW_CACHE_SHARD_H
#define PRAD_WORKFLOW_CACHE_SHARD_H

#include "base/error.h"

#include <prostrad/prostrad.h>

typedef enum prad_shard_stage {
    PRAD_SHARD_ANY, /* No --stage. */
    PRAD_SHARD_INSPECT,
    PRAD_SHARD_SETTLE,
    PRAD_SHARD_EXTRACT,
    PRAD_SHARD_PERMUTE,
} prad_shard_stage;

/* A zeroed one is the whole run. --stage alone is shard 1/1. */
typedef struct prad_shard {
    prad_shard_stage stage;
    size_t index; /* From 0. */
    size_t count;
    bool gives_up; /* Rather than make up for an exam that the cache lacks. */
} prad_shard;

prad_status prad_shard_read(const prad_options *options, prad_shard *shard, prad_error *error);

/* Such a run only fills the cache. */
static inline bool prad_shard_is_partial(const prad_shard *shard) {
    return shard->count > 0;
}

/* Whether the job gets the results of every exam, and so can go on to learn from them. */
static inline bool prad_shard_has_all_exams(const prad_shard *shard) {
    return shard->count == 0 || shard->stage == PRAD_SHARD_PERMUTE;
}

/* Tasks are dealt out in turn, since neighbours tend to cost the same. */
static inline bool prad_shard_has(const prad_shard *shard, size_t task) {
    return shard->count == 0 || task % shard->count == shard->index;
}

#endif
