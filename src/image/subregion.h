/* Parts of a region: a slice of it, what another leaves of it, and a range of its values. */
#ifndef PRAD_IMAGE_SUBREGION_H
#define PRAD_IMAGE_SUBREGION_H

#include "data/region.h"

/* The region's voxels in slice z, which may be none. Nothing is copied, so the box stays as wide
 * as the region's. */
prad_region prad_region_slice(const prad_region *region, int z);

prad_status prad_region_without(prad_arena *arena, const prad_region *region,
                                const prad_region *removed, prad_region *rest);

/* The voxels whose values are over `above` and up to `up_to`. The patch covers the region. */
prad_status prad_region_between(prad_arena *arena, const prad_region *region,
                                const prad_patch *patch, double above, double up_to,
                                prad_region *part);

#endif
