/* How a region's voxels spread about their centre. */
#ifndef PRAD_IMAGE_PRINCIPAL_AXES_H
#define PRAD_IMAGE_PRINCIPAL_AXES_H

#include "data/region.h"

/* The variances of the voxels' positions along their principal axes, greatest first, with the
 * divisor n. One that is 0 but for rounding is 0. There is at least one voxel. */
void prad_region_variances_mm2(const prad_region *region, double variances[3]);

#endif
