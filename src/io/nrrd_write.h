/* Saving a map of doubles as NRRD, as SimpleITK would. */
#ifndef PRAD_IO_NRRD_WRITE_H
#define PRAD_IO_NRRD_WRITE_H

#include "data/region.h"
#include "data/stated_grid.h"

/* The file covers `box` of the region's grid, which holds the region, and `stated` says where that
 * box lies. There is a value for each of the region's voxels, and the others are `blank`. */
prad_status prad_nrrd_write_map(const char *path, const prad_stated_grid *stated,
                                const prad_box *box, const prad_region *region,
                                const double *values, double blank, prad_error *error);

#endif
