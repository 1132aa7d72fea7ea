/* Saving many maps of one region as NIfTI, in a time that follows the region and not the image. */
#ifndef PRAD_IO_MAP_FILE_H
#define PRAD_IO_MAP_FILE_H

#include "base/file.h"
#include "data/region.h"

/* Voxels as the file stores them: some outside the region, and then some inside it. */
typedef struct prad_map_stretch {
    size_t blank;
    size_t filled;
} prad_map_stretch;

/* What the files share. Constant once made, so threads share one. */
typedef struct prad_map_form {
    prad_bytes header;
    size_t stretch_count;
    prad_map_stretch *stretches;
    size_t count;
    uint32_t *order; /* The numbers of the region's voxels, as the file stores them. */
    size_t expected_bytes;
} prad_map_form;

/* For maps that are stored as `image` is. The region lies on its grid. */
prad_status prad_map_form_create(prad_arena *arena, const prad_volume *image,
                                 const prad_region *region, prad_map_form *form);

/* Fills the voxels that such a file would hold. */
void prad_map_spread(const prad_map_form *form, const float *values, float *voxels);

/* Writes a .nii.gz with a value for each of the region's voxels, and NaN elsewhere. */
prad_status prad_map_write(const char *path, const prad_map_form *form, const float *values,
                           prad_error *error);

#endif
