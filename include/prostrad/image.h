/* An image, a series or a mask in the caller's memory. */
#ifndef PROSTRAD_IMAGE_H
#define PROSTRAD_IMAGE_H

#include <stdbool.h>
#include <stddef.h>

typedef enum prad_voxel_type {
    PRAD_UINT8,
    PRAD_INT8,
    PRAD_UINT16,
    PRAD_INT16,
    PRAD_UINT32,
    PRAD_INT32,
    PRAD_UINT64,
    PRAD_INT64,
    PRAD_FLOAT32,
    PRAD_FLOAT64,
} prad_voxel_type;

typedef struct prad_image {
    const char *name;
    /* Aligned, and in this machine's byte order. The first axis varies fastest. */
    const void *voxels;
    prad_voxel_type type;
    int dimensions; /* Of space: 3, or 2 for one slice with no thickness of its own. */
    size_t size[4]; /* Three axes of space, then the frames. None is 0. */
    double slope;   /* A value is the stored number * slope + intercept, unless this is 0. */
    double intercept;

    /* As ITK holds them: x runs to the patient's left, y to the back and z to the head. */
    double origin_mm[3]; /* The centre of the first voxel. */
    double spacing_mm[3];
    double direction[3][3]; /* A column for each axis. */
    /* The columns are whole steps from voxel to voxel, as in NIfTI's matrix, not unit vectors. */
    bool direction_has_spacing;
} prad_image;

#endif
