/* The sums and extremes of a whole image, gathered a stretch at a time. */
#ifndef PRAD_KERNELS_TALLY_H
#define PRAD_KERNELS_TALLY_H

#include "kernels/dispatch.h"

#include <math.h>

/* Sums of whole numbers are exact up to 2^53. */
typedef struct prad_voxel_tally {
    double count;
    double sum;
    double squares;
    double minimum;
    double maximum;
} prad_voxel_tally;

#define PRAD_EMPTY_TALLY ((prad_voxel_tally){.minimum = INFINITY, .maximum = -INFINITY})

typedef struct prad_tally_kernels {
    /* Adds the values that are not NaN. */
    void (*add)(const double *values, size_t count, prad_voxel_tally *tally);
} prad_tally_kernels;

PRAD_DECLARE_KERNELS(tally)

#endif
