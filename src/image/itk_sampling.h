/* Resampling with ITK's arithmetic, step for step. PyRadiomics' grids put samples exactly half way
 * between voxels, and it cuts interpolated values down to whole numbers. Rounding then decides
 * which voxel a mask takes and which number an image gets, so the same results need the same
 * rounding. Everything else uses image/resample.h, which settles such ties by rule. */
#ifndef PRAD_IMAGE_ITK_SAMPLING_H
#define PRAD_IMAGE_ITK_SAMPLING_H

#include "data/region.h"
#include "data/stated_grid.h"
#include "image/resample.h"

/* By the nearest voxel. The result's grid is the target's. */
prad_status prad_itk_sample_region(prad_arena *arena, const prad_region *source,
                                   const prad_stated_grid *from, const prad_stated_grid *to,
                                   prad_region *region);

/* Fills the whole target, with 0 beyond the source. The source covers prad_resample_reach. */
prad_status prad_itk_sample_patch(prad_arena *arena, const prad_patch *source,
                                  const prad_resampling *how, const prad_stated_grid *from,
                                  const prad_stated_grid *to, prad_patch *patch);

/* Fills such a patch again from a whole image, which is overwritten; see image/itk_spline.h. */
prad_status prad_itk_sample_spline(prad_patch *image, const prad_stated_grid *from,
                                   const prad_stated_grid *to, prad_patch *patch);

#endif
