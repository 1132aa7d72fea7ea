/* How far voxels lie from a region: the exact Euclidean distance transform. */
#ifndef PRAD_IMAGE_DEPTH_H
#define PRAD_IMAGE_DEPTH_H

#include "data/region.h"

/* Over `box`, the millimetres from each voxel's centre to the nearest voxel of the box that is in
 * the region or, if `is_to_outside`, that is not. It is infinite if there is none. The box may
 * overrun the grid, whose axes are taken to be at right angles. */
prad_status prad_distance_map(prad_arena *arena, const prad_region *region, bool is_to_outside,
                              const prad_box *box, prad_patch *distances);

#endif
