/* The chance differences between two scans of a lesion, after Zwanenburg et al. 2019. */
#ifndef PRAD_PREP_PERTURBATION_H
#define PRAD_PREP_PERTURBATION_H

#include "base/random.h"
#include "data/region.h"

typedef struct prad_perturbation {
    int copies;
    double noise; /* In multiples of the image's own. */
    double shift_voxels;
    double rotation_degrees;
    double contour_mm;
} prad_perturbation;

/* The standard deviation of the patch's noise, or 0 if it is too small to tell. */
prad_status prad_noise_estimate(const prad_patch *patch, double *deviation);

/* What a voxel gets depends on its place in the grid, and not on the box. */
void prad_noise_add(prad_random stream, double deviation, prad_patch *patch);

/* The region on a grid that is shifted, and turned about the region's centre. With `is_drawn` its
 * outline follows the tissue and is then changed; otherwise it keeps its voxels. It is never
 * emptied. */
prad_status prad_region_perturb(prad_arena *arena, const prad_region *region,
                                const prad_perturbation *sizes, bool is_drawn, prad_random *random,
                                prad_region *perturbed);

#endif
