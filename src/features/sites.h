/* The window rule: where in a region, or a box, local features are taken. */
#ifndef PRAD_FEATURES_SITES_H
#define PRAD_FEATURES_SITES_H

#include "features/family.h"

typedef struct prad_sites {
    size_t count;         /* Of windows, in all slices. */
    prad_windows *slices; /* One per slice of the region's box. */
} prad_sites;

/* Fills the sites of each support that `needed` marks. The region is not empty. */
prad_status prad_sites_of_region(prad_arena *arena, const prad_region *region,
                                 const prad_support *supports, const bool *needed, size_t count,
                                 prad_sites *sites);

/* Every window that is centred on the region in slice z of its box, and fits in the image. */
prad_status prad_windows_of_slice(prad_arena *arena, const prad_region *region, int z, int side,
                                  prad_windows *windows);

#endif
