/* Filling the column of a map. */
#ifndef PRAD_FEATURES_MAP_COLUMN_H
#define PRAD_FEATURES_MAP_COLUMN_H

#include "features/bank.h"

/* A value that is not finite in the column's type becomes NaN. */
void prad_column_store(const prad_map_column *column, size_t place, const double *values,
                       size_t count);

void prad_column_clear(const prad_map_column *column, size_t first, size_t end);

/* Fills the whole column from a map on any grid, linearly. Beyond its box the map's edge repeats.
 */
prad_status prad_column_interpolate(const prad_map_column *column, const prad_patch *map,
                                    const prad_region *voxels);

#endif
