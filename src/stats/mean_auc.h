/* The mean of AUCs that each compare one patient's own voxels, with its 95% interval. */
#ifndef PRAD_STATS_MEAN_AUC_H
#define PRAD_STATS_MEAN_AUC_H

#include "data/result.h"

#include <stdint.h>

typedef struct prad_mean_bootstrap {
    size_t draws;
    uint64_t seed;
    bool is_held_out; /* Each patient helped to train the others' models. */
} prad_mean_bootstrap;

/* A NaN is left out, and with no value the estimate is NaN. The interval resamples patients. Their
 * AUCs' spread is itself an estimate, so it is widened from the normal quantile to Student's. For
 * held-out AUCs it is widened further, by less the clearer the signal is. One patient gives
 * 0 to 1. */
prad_status prad_estimate_mean_auc(const prad_numbers *aucs, const prad_mean_bootstrap *bootstrap,
                                   prad_estimate *estimate);

#endif
