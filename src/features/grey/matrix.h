/* A kind of grey-level matrix: how it is gathered from a region, and what is measured of it. */
#ifndef PRAD_FEATURES_GREY_MATRIX_H
#define PRAD_FEATURES_GREY_MATRIX_H

#include "features/grey/counts.h"
#include "features/grey/region.h"
#include "kernels/pair_measures.h"

typedef struct prad_offset {
    int along[3]; /* The crop's axes. The last that is not 0 is positive. */
} prad_offset;

typedef struct prad_offsets {
    size_t count;
    prad_offset *items;
    ptrdiff_t *in_crop;
} prad_offsets;

/* What gathering and measuring see. */
typedef struct prad_grey_scope {
    prad_isa isa;
    const prad_grey_region *grey;
    prad_grey_convention convention;
    bool is_symmetric; /* Of pairs. A cell then has the lower level first, and stands for both. */
    int tolerance;     /* Of dependence. */
    bool is_planar;    /* Neighbours lie in the same slice. */
    int first_slice;
    int end_slice;
    prad_voxel_list voxels; /* Of those slices. */
    const bool *wanted;     /* By measure; it spares the costly ones. */
    /* Room to work in, by voxel of the region. */
    uint16_t *rows;
    uint32_t *columns;
    uint32_t *totals;
    /* And by voxel of the crop. */
    uint16_t *lengths;
    uint32_t *zones;
} prad_grey_scope;

/* Of all matrices but those of pairs and of tone differences. A column is called a size. */
typedef enum prad_size_measure {
    PRAD_SIZE_SMALL,
    PRAD_SIZE_LARGE,
    PRAD_SIZE_LOW,
    PRAD_SIZE_HIGH,
    PRAD_SIZE_SMALL_LOW,
    PRAD_SIZE_SMALL_HIGH,
    PRAD_SIZE_LARGE_LOW,
    PRAD_SIZE_LARGE_HIGH,
    PRAD_SIZE_LEVEL_UNEVENNESS,
    PRAD_SIZE_LEVEL_UNEVENNESS_SHARE,
    PRAD_SIZE_UNEVENNESS,
    PRAD_SIZE_UNEVENNESS_SHARE,
    PRAD_SIZE_PER_VOXEL,
    PRAD_SIZE_LEVEL_VARIANCE,
    PRAD_SIZE_VARIANCE,
    PRAD_SIZE_ENTROPY,
    PRAD_SIZE_ENERGY,
} prad_size_measure;

typedef enum prad_tone_measure {
    PRAD_TONE_COARSENESS,
    PRAD_TONE_CONTRAST,
    PRAD_TONE_BUSYNESS,
    PRAD_TONE_COMPLEXITY,
    PRAD_TONE_STRENGTH,
} prad_tone_measure;

enum {
    /* It follows the measures of prad_pair_measure, as it needs the matrix and not just sums. */
    PRAD_PAIR_MAXIMAL_CORRELATION = PRAD_PAIR_MEASURES,
    PRAD_GREY_MEASURES, /* Room for those of any kind. */
};

/* A matrix of directions is given one offset at a time, and the others all of theirs. A matrix with
 * no cells is left out of averages. */
typedef prad_status prad_grey_gather(prad_arena *arena, const prad_grey_scope *scope,
                                     const prad_offsets *offsets, prad_grey_counts *counts);

prad_grey_gather prad_gather_pairs, prad_gather_runs, prad_gather_zone_sizes,
    prad_gather_zone_depths, prad_gather_tones, prad_gather_dependence;

/* The matrix has some cell. */
typedef prad_status prad_grey_measure(const prad_grey_scope *scope, const prad_grey_counts *counts,
                                      double values[PRAD_GREY_MEASURES]);

prad_grey_measure prad_measure_pairs, prad_measure_sizes, prad_measure_tones;

/* The part of prad_measure_pairs that needs the whole matrix. */
prad_status prad_maximal_correlation(const prad_grey_scope *scope, const prad_grey_counts *counts,
                                     double *value);

typedef struct prad_grey_feature {
    int measure;
    const char *names[2]; /* By prad_grey_convention, or NULL where it has no such feature. */
} prad_grey_feature;

typedef struct prad_grey_kind {
    const char *title;
    const char *prefixes[2]; /* By prad_grey_convention, or NULL. */
    prad_grey_gather *gather;
    prad_grey_measure *measure;
    bool has_directions;
    bool uses_distances; /* The others look at adjacent voxels. */
    const prad_grey_feature *features;
    size_t feature_count;
} prad_grey_kind;

enum {
    PRAD_GREY_PAIRS = 0, /* The position of co-occurrence. */
    PRAD_GREY_KINDS = 6,
};

extern const prad_grey_kind prad_grey_kinds[PRAD_GREY_KINDS];

#endif
