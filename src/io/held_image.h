/* Between volumes and the images that a caller holds in memory. */
#ifndef PRAD_IO_HELD_IMAGE_H
#define PRAD_IO_HELD_IMAGE_H

#include "io/volume_file.h"

/* As prad_volume_read. The volume may go on pointing to the caller's voxels, and never changes
 * them. */
prad_status prad_held_read(prad_arena *arena, const prad_image *image, prad_volume_use use,
                           prad_volume *volume, prad_texts *notes, prad_error *error);

/* The same, but its axes stay in the order in which they are stored. */
prad_status prad_held_read_as_stored(prad_arena *arena, const prad_image *image,
                                     prad_volume *volume, prad_texts *notes, prad_error *error);

/* One frame on that grid, with no name and no voxels yet. */
prad_image prad_held_describe(const prad_stated_grid *grid, prad_voxel_type type);

#endif
