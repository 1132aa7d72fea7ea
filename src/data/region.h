/* One lesion or zone on the grid of one image. */
#ifndef PRAD_DATA_REGION_H
#define PRAD_DATA_REGION_H

#include "data/volume.h"

#include <stdint.h>

typedef struct prad_region {
    prad_grid grid;
    prad_box box;    /* The smallest that holds the region; of size 0 for an empty one. */
    uint8_t *inside; /* 1 or 0, at prad_box_offset. */
    size_t count;
} prad_region;

static inline bool prad_region_contains(const prad_region *region, int x, int y, int z) {
    return prad_box_contains(&region->box, x, y, z) &&
           region->inside[prad_box_offset(&region->box, x, y, z)] != 0;
}

/* Voxels in a row, counted from the first of the region's box. Start with zeros. */
typedef struct prad_region_run {
    int x;
    int y;
    int z;
    int length;
} prad_region_run;

/* Moves on to the next run in storage order. False after the last. */
bool prad_region_next_run(const prad_region *region, prad_region_run *run);

/* The region of the non-zero `flags`, which cover `box`. */
prad_status prad_region_from_flags(prad_arena *arena, const prad_grid *grid, const prad_box *box,
                                   const uint8_t *flags, prad_region *region);

/* Every voxel of the box. */
prad_status prad_region_of_box(prad_arena *arena, const prad_grid *grid, const prad_box *box,
                               prad_region *region);

/* The mean index of its voxels, of which there is at least one. */
void prad_region_centre(const prad_region *region, double centre[3]);

/* The finite values of the region's voxels, in storage order. The patch must cover the region. */
prad_status prad_region_values(prad_arena *arena, const prad_region *region,
                               const prad_patch *patch, prad_numbers *values);

/* The inverse: fills an array over `box`, which holds the region, with `blank` around its values.
 */
void prad_region_spread(const prad_region *region, const double *values, double blank,
                        const prad_box *box, double *voxels);

#endif
