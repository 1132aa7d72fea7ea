/* How alike a region's values are at voxels that lie near each other. */
#ifndef PRAD_IMAGE_AUTOCORRELATION_H
#define PRAD_IMAGE_AUTOCORRELATION_H

#include "base/cpu.h"
#include "data/region.h"

/* Sums over all ordered pairs of different voxels, each divided by their distance in mm. */
typedef struct prad_weighted_pairs {
    double ones;
    double products; /* Of the two values. */
    double squares;  /* Of the first value. */
} prad_weighted_pairs;

/* `values` are the region's, in storage order. Every pair counts, and time grows as n log n in the
 * voxels of the region's box, or as the square of its own if that is less. */
prad_status prad_sum_pairs(prad_isa isa, const prad_region *region, const double *values,
                           prad_weighted_pairs *sums);

#endif
