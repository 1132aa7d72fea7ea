/* Dividing a map into the connected hills around its peaks. Voxels that share a face, an edge or a
 * corner are connected. */
#ifndef PRAD_IMAGE_PEAKS_H
#define PRAD_IMAGE_PEAKS_H

#include "data/region.h"
#include "data/setting.h"

typedef struct prad_hill {
    int peak[3]; /* The first of its highest voxels. */
    double height;
    size_t count;
    const size_t *offsets; /* Of its voxels in the map's box, starting with the peak. */
} prad_hill;

typedef PRAD_LIST_OF(prad_hill) prad_hills;

/* From the highest peak down, a hill takes the connected voxels that are positive and reach `share`
 * of its height. One that touches an earlier hill is only its shoulder, and is left out. So a map
 * of 0 and 1 gives its connected pieces. */
prad_status prad_find_hills(prad_arena *arena, const prad_patch *map, double share,
                            prad_hills *hills);

#endif
