/* The histogram of a region's grey levels. */
#ifndef PRAD_FEATURES_LEVEL_COUNTS_H
#define PRAD_FEATURES_LEVEL_COUNTS_H

#include "features/grey/region.h"

typedef struct prad_level_counts {
    size_t *items; /* By level, from 1 to `highest`. */
    int highest;
    size_t total;
} prad_level_counts;

/* The region's values, in storage order and with room for a vector after them. */
prad_status prad_job_values(const prad_region_job *job, prad_numbers *values);

/* Discretises such values, and counts them. */
prad_status prad_count_levels(const prad_region_job *job, const prad_grey_request *request,
                              const prad_numbers *values, prad_level_counts *counts);

/* In bits. */
double prad_level_entropy(const prad_level_counts *counts);

double prad_level_uniformity(const prad_level_counts *counts);

#endif
