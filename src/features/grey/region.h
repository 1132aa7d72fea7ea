/* A region as grey levels from 1, which every matrix of the region is gathered from. */
#ifndef PRAD_FEATURES_GREY_REGION_H
#define PRAD_FEATURES_GREY_REGION_H

#include "features/family.h"
#include "kernels/grey_levels.h"
#include "kernels/grey_voxels.h"

enum {
    PRAD_MOST_GREY_LEVELS = 16384
};

typedef enum prad_grey_convention {
    PRAD_GREY_IBSI,
    PRAD_GREY_PYRADIOMICS,
} prad_grey_convention;

/* With a width of 0, so many bins over the region's range. With neither, the values are levels. */
typedef struct prad_discretisation {
    int bins;
    double bin_width;
    prad_numbers bin_start; /* Where the first bin of a fixed width starts, if there is an item. */
    int keep_levels;        /* A file of only whole numbers from 1 to this needs no `bins`. */
} prad_discretisation;

typedef struct prad_grey_request {
    prad_discretisation discretisation;
    prad_grey_convention convention;
    int slice_axis;
    int margin;
    const prad_span *range; /* That the levels span; NULL for the values' own. */
} prad_grey_request;

typedef struct prad_grey_levels {
    uint16_t *items; /* Followed by room for PRAD_LEVEL_OVERHANG more. */
    int lowest;      /* The levels of the range's ends. */
    int highest;
} prad_grey_levels;

/* For a width or a number of bins. Too many levels are refused. */
prad_status prad_grey_scale_over(const prad_discretisation *how, prad_grey_convention convention,
                                 prad_span span, prad_grey_scale *scale, prad_error *error);

/* The values are followed by room for a vector. Too many levels are refused, and under IBSI's
 * convention so is one level for unlike values. */
prad_status prad_discretise(prad_arena *arena, const prad_region_job *job,
                            const prad_grey_request *request, const prad_numbers *values,
                            prad_grey_levels *levels);

/* A crop has the outline's box and a margin. Its last axis is the one across the slices. */
typedef struct prad_crop_shape {
    int size[3]; /* Without the margin. */
    int margin;
    ptrdiff_t strides[3];
    double spacing_mm[3];
    size_t length;
} prad_crop_shape;

/* The grid's axis that a crop's axis follows. Those in the slice keep their order. */
static inline int prad_grid_axis(int slice_axis, int axis) {
    return axis == 2 ? slice_axis : axis + (axis >= slice_axis);
}

/* Sets the strides and the length from the size and the margin. */
void prad_crop_set_strides(prad_crop_shape *shape);

/* Where a region's voxels lie in a crop. */
typedef struct prad_crop_cover {
    prad_stretch *stretches;
    size_t *first_stretch; /* By slice, and one more for the end. So is the next. */
    size_t *first_voxel;
} prad_crop_cover;

/* Room for a region of up to so many voxels. */
prad_status prad_crop_cover_create(prad_arena *arena, const prad_crop_shape *shape, size_t voxels,
                                   prad_crop_cover *cover);

typedef struct prad_grey_region {
    prad_crop_shape shape;
    prad_crop_cover cover;
    prad_crop_cover outline; /* The region as drawn, which holds it. */
    uint16_t *crop;
    prad_grey_levels levels; /* By voxel. */
} prad_grey_region;

/* Uses the job's arena, instruction set, patch, scene, region, outline and error. Of an outline
 * that counts no more voxels than the region, only the box is read. */
prad_status prad_grey_region_create(const prad_region_job *job, const prad_grey_request *request,
                                    prad_grey_region *grey);

/* The voxels of the slices from `first` up to `end`. */
prad_voxel_list prad_grey_slices(const prad_grey_region *grey, int first, int end);

#endif
