/* Coarser copies of a patch, on which fields and transforms are estimated. */
#ifndef PRAD_PREP_SHRINK_H
#define PRAD_PREP_SHRINK_H

#include "data/volume.h"

/* The means of blocks of voxels about `spacing_mm` wide, as a patch that fills a grid of its own.
 * What is left over at the far faces is dropped, and a missing voxel counts as 0. */
prad_status prad_patch_shrink(prad_arena *arena, const prad_patch *patch, double spacing_mm,
                              prad_patch *shrunk);

#endif
