/* Between the order in which a file stores its voxels and the nearest LPS axes. */
#ifndef PRAD_IO_STORAGE_ORDER_H
#define PRAD_IO_STORAGE_ORDER_H

#include "data/volume.h"

/* Reverses the bytes of each of `count` items. */
void prad_swap_bytes(void *items, size_t count, size_t size);

/* Makes the frame vary most slowly, in a volume that was stored with some of its axes after it. */
prad_status prad_volume_separate_frames(prad_arena *arena, prad_volume *volume, int axes_after);

/* Reorders a volume as it was stored, and sets `storage`. Its voxels are changed in place, or move
 * to a new block of `arena` if axes trade places. */
prad_status prad_volume_to_lps(prad_arena *arena, prad_volume *volume);

/* Whether that would change voxels in place. */
bool prad_grid_has_reversed_axis(const prad_grid *grid);

/* The inverse: copies the voxels to `stored` in storage order, and returns their grid. */
prad_grid prad_volume_to_storage(const prad_volume *volume, void *stored);

#endif
