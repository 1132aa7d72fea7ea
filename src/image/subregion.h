/* Parts of a region: a slice of it, and what another leaves of it. */
#ifndef PRAD_IMAGE_SUBREGION_H
#define PRAD_IMAGE_SUBREGION_H

#include "data/region.h"

/* The region's voxels in slice z, which may be none. Nothing is copied, so the box stays as wide
 * as the region's. */
prad_region prad_region_slice(const prad_region *region, int z);

prad_status prad_region_without(prad_arena *arena, const prad_region *region,
                                const prad_region *removed, prad_region *rest);

#endif
