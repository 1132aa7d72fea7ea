/* Which voxel of one grid is nearest to a voxel of another, in spite of rounded headers. */
#ifndef PRAD_IMAGE_NEAREST_H
#define PRAD_IMAGE_NEAREST_H

#include "data/grid.h"

/* A rounded voxel size adds up across an image, but to less than this share of a voxel. */
#define PRAD_DRIFT_VOXELS 0.1

/* Maps indices so that the floor is the nearest voxel. A tie, or what rounding made of one, goes to
 * the higher index: to the left, posterior or superior side however the file was stored. */
prad_affine prad_nearest_voxel_map(const prad_grid *from, const prad_grid *to);

/* The voxels of `grid` that can have their nearest voxel in `box` of `source`. */
prad_box prad_nearest_cover(const prad_grid *source, const prad_box *box, const prad_grid *grid);

/* Finds the voxel whose indices are the floors of `at`. False if the box does not hold it. */
static inline bool prad_find_in_box(const prad_box *box, const double at[3], size_t *offset) {
    for (int axis = 0; axis < 3; axis++) {
        if (!(at[axis] >= box->start[axis] && at[axis] - box->start[axis] < box->size[axis])) {
            return false;
        }
    }
    /* A box that overruns its grid has negative indices, which a cast would round up. */
    const int *start = box->start;
    *offset =
        prad_box_offset(box, start[0] + (int)(at[0] - start[0]), start[1] + (int)(at[1] - start[1]),
                        start[2] + (int)(at[2] - start[2]));
    return true;
}

#endif
