/* What a file says about its place in the world, beyond the grid that is used. */
#ifndef PRAD_DATA_PLACING_H
#define PRAD_DATA_PLACING_H

#include "data/grid.h"

#include <stdint.h>

/* All zeros if nothing is known. */
typedef struct prad_placing {
    prad_grid stored;  /* The grid, in storage order. */
    bool has_qform;    /* A NIfTI header also puts the voxels somewhere else, */
    prad_affine qform; /* which is here. */
    uint64_t frame;    /* A digest of DICOM's frame of reference. */
} prad_placing;

#endif
