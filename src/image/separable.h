/* Convolution of a patch along its axes. Each pass meets the image's border anew, so a result is
 * what filtering the whole image gives. */
#ifndef PRAD_IMAGE_SEPARABLE_H
#define PRAD_IMAGE_SEPARABLE_H

#include "image/convolve.h"
#include "image/padding.h"
#include "kernels/lines.h"

typedef struct prad_convolution {
    prad_isa isa;
    prad_border border;
    /* Rounding decides grey levels, so these two can make it that of PyWavelets. */
    bool is_single;
    bool wraps_backwards; /* What lies beyond the far border is added nearest first. */
} prad_convolution;

/* Where a pass writes. */
typedef struct prad_target {
    prad_patch patch;
    prad_box box;          /* The part of the patch. */
    const double *factors; /* These two are as in a stencil. */
    prad_merging merging;
} prad_target;

static inline prad_target prad_target_all(const prad_patch *patch) {
    return (prad_target){.patch = *patch, .box = patch->box};
}

/* The source covers what is read. Where it also holds the voxels beyond the ends of rows, a pass
 * along x is faster. Weights of 0 cost nothing. */
prad_status prad_patch_convolve(const prad_convolution *how, const prad_patch *source, int axis,
                                const prad_taps *taps, prad_target target);

enum {
    PRAD_LONGEST_CASCADE = 5
};

/* Kernels that are applied in turn along one axis. There may be none. */
typedef struct prad_cascade {
    int count;
    prad_taps taps[PRAD_LONGEST_CASCADE];
    const struct prad_cascade
        *twin; /* Optional: the response is the mean of this and that one's. */
} prad_cascade;

/* Makes it the mean of itself and its mirror image. */
prad_status prad_cascade_make_even(prad_arena *arena, prad_cascade *cascade);

typedef struct prad_separable_term {
    const prad_cascade *along[3]; /* Along x and y there is some kernel. */
    double factors[2];            /* The term is the greater of these multiples. */
} prad_separable_term;

/* Terms that follow each other share the passes along z, and then y, that they have in common. */
typedef struct prad_separable {
    size_t count;
    prad_separable_term terms[24];
    bool takes_greatest; /* Of the terms, and not their sum. */
} prad_separable;

/* The voxels that are read for `box`, with kernels that reach `radius` along each axis in all. */
prad_box prad_separable_reach(prad_border border, const prad_grid *grid, const prad_box *box,
                              const int radius[3]);

prad_status prad_separable_apply(prad_arena *arena, const prad_convolution *how,
                                 const prad_separable *filter, const prad_patch *source,
                                 const prad_box *box, prad_patch *result);

/* Over the right-angle rotations of a filter: 4 in 2D and 24 in 3D. */
typedef enum prad_pooling {
    PRAD_POOL_NONE,
    PRAD_POOL_MEAN,
    PRAD_POOL_MAXIMUM,
} prad_pooling;

/* The filter with a cascade for each of the first 2 or 3 axes. Rotations that give the same
 * response, or its negative, are computed once. */
prad_status prad_separable_pooled(prad_arena *arena, const prad_cascade *cascades, int dimensions,
                                  prad_pooling pooling, prad_separable *filter);

#endif
