/* Gaussian means in 3D that take in only some voxels, so that nothing else bleeds into them. */
#ifndef PRAD_IMAGE_MASKED_MEAN_H
#define PRAD_IMAGE_MASKED_MEAN_H

#include "image/convolve.h"

typedef struct prad_mean_weights {
    prad_isa isa;
    const bool *is_member;
    prad_taps bells[3];
    prad_patch reciprocals; /* Of the members' total weight at each voxel, or NaN. */
} prad_mean_weights;

/* Every list covers the box of `shape`, whose values are not read. The Gaussian ends at three
 * deviations, rounded to voxels. */
prad_status prad_mean_weights_create(prad_arena *arena, prad_isa isa, const prad_patch *shape,
                                     const bool *is_member, double sigma_mm,
                                     prad_mean_weights *weights);

/* A mean is NaN where no member is in reach. `means` may be `values`. */
prad_status prad_masked_mean(const prad_mean_weights *weights, const double *values, double *means);

#endif
