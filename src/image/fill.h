/* Values for missing voxels, so that filters and windows meet no false edge at them. */
#ifndef PRAD_IMAGE_FILL_H
#define PRAD_IMAGE_FILL_H

#include "data/volume.h"

/* A patch that covers `box`, in which a voxel that is not finite takes the value of the nearest
 * finite pixel in its slice of `box`; of several, the middle of their range. It stays missing if
 * there is none within `radius` pixels. Nothing is copied if no voxel of `box` is missing. */
prad_status prad_patch_fill(prad_arena *arena, const prad_patch *patch, const prad_box *box,
                            int radius, prad_patch *filled);

/* The same, but for filters of any reach: gaps that are left close along lines of voxels, first
 * through the slices. Nothing stays missing if some voxel of `box` is finite. */
prad_status prad_patch_fill_all(prad_arena *arena, const prad_patch *patch, const prad_box *box,
                                prad_patch *filled);

/* Makes the voxels of `patch` missing that are so in `source`, which covers it. */
void prad_patch_copy_missing(const prad_patch *source, const prad_patch *patch);

#endif
