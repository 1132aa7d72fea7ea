/* Images: a volume as it was stored, and a patch of it as doubles to compute on. */
#ifndef PRAD_DATA_VOLUME_H
#define PRAD_DATA_VOLUME_H

#include "base/arena.h"
#include "data/grid.h"
#include "data/lists.h"
#include "data/placing.h"
#include "data/stated_grid.h"

#include <prostrad/image.h>

#include <stdint.h>

/* How a file's axes lie on the grid's, so that a map can be written as its source was. All zeros
 * means that they are the same. */
typedef struct prad_storage_order {
    int shift[3]; /* Stored axis i is the grid's axis (i + shift[i]) % 3. */
    bool reversed[3];
} prad_storage_order;

/* How DICOM's instance and frame numbers run along the stored slices. */
typedef enum prad_slice_numbering {
    PRAD_NUMBERS_RISE,
    PRAD_NUMBERS_FALL,
    PRAD_NUMBERS_JUMP,
} prad_slice_numbering;

typedef struct prad_volume {
    prad_grid grid; /* Its axes are those nearest to left, posterior and superior. */
    prad_storage_order storage;
    prad_stated_grid stated; /* Of NIfTI, NRRD and MetaImage files, as they were read. */
    prad_placing placing;
    prad_slice_numbering numbering;
    size_t frames; /* The length of the fourth axis; 1 for a 3D image. */
    prad_voxel_type type;
    void *voxels; /* x varies fastest, then y, z and the frame. */
    double slope; /* A value is the stored number * slope + intercept. */
    double intercept;
    prad_numbers b_values;      /* In s/mm², one per frame, or none. */
    prad_numbers echo_times_ms; /* One per frame, or none. */
    prad_numbers times_s; /* Since the first frame of a dynamic series; one per frame, or none. */
    double adc_unit;      /* The mm²/s in a value of 1, if the file declares it; otherwise 0. */
    bool is_exponential_adc;   /* Its header says so. */
    double repetition_time_ms; /* Above 0 if it is known. */
    uint64_t scanner;          /* A digest of its kind, or 0 if no header tells. */
} prad_volume;

/* The voxels of `box`, so that work stays near the lesion but knows the image's borders. */
typedef struct prad_patch {
    prad_grid grid;
    prad_box box;
    double *values; /* At prad_box_offset. A voxel that is not finite is NaN. */
} prad_patch;

/* A patch whose values are yet to be set. */
prad_status prad_patch_create(prad_arena *arena, const prad_grid *grid, const prad_box *box,
                              prad_patch *patch);

/* The values from one voxel of the grid on, along its row. */
static inline double *prad_patch_row(const prad_patch *patch, int x, int y, int z) {
    return patch->values + prad_box_offset(&patch->box, x, y, z);
}

static inline double *prad_patch_at(const prad_patch *patch, const int voxel[3]) {
    return prad_patch_row(patch, voxel[0], voxel[1], voxel[2]);
}

/* How far apart neighbours along an axis are stored. */
static inline ptrdiff_t prad_patch_stride(const prad_patch *patch, int axis) {
    return (ptrdiff_t)(axis > 0 ? patch->box.size[0] : 1) * (axis > 1 ? patch->box.size[1] : 1);
}

/* The nearest 32-bit float. GCC 12 drops a plain cast there and back when it vectorises a pair. */
static inline double prad_to_single(double value) {
    const volatile float single = (float)value;
    return single;
}

size_t prad_voxel_size(prad_voxel_type type);

/* Converts `count` consecutive voxels, from position `first` of `voxels`. */
void prad_volume_values(const prad_volume *volume, size_t first, size_t count, double *values);

/* Cuts `box`, which lies inside the grid, from one frame. */
prad_status prad_volume_patch(prad_arena *arena, const prad_volume *volume, size_t frame,
                              const prad_box *box, prad_patch *patch);

/* The same for the mean of the frames that `chosen` marks, at least one. NULL marks all. */
prad_status prad_volume_mean(prad_arena *arena, const prad_volume *volume, const bool *chosen,
                             const prad_box *box, prad_patch *patch);

#endif
