/* The symmetric co-occurrence matrix of one direction, in a box that slides through a crop of
 * levels. Level 0 is outside the mask, and makes no pair. */
#ifndef PRAD_KERNELS_MASKED_PAIRS_H
#define PRAD_KERNELS_MASKED_PAIRS_H

#include "kernels/pooled_pairs.h"

/* With this side and PRAD_MOST_POOLED_LEVELS, the sums still fit. */
enum {
    PRAD_WIDEST_MASKED_WINDOW = 21
};

/* What a pair adds by its gap. Fractions are in PRAD_CLOSENESS_UNIT. */
typedef enum prad_gap_term {
    PRAD_GAP_PAIRS,
    PRAD_GAP_PLAIN,
    PRAD_GAP_SQUARED,
    PRAD_GAP_CLOSENESS,
    PRAD_GAP_NEARNESS, /* From here, in the order of prad_pair_sum. */
    PRAD_GAP_RELATIVE_NEARNESS,
    PRAD_GAP_RELATIVE_CLOSENESS,
    PRAD_GAP_INVERSE_SQUARE,
    PRAD_GAP_TERMS,
} prad_gap_term;

enum {
    PRAD_SUM_POWERS = 4
};

/* A pair's places in the tallies. */
typedef struct prad_masked_pair {
    uint32_t gap;
    uint32_t sum;
    uint32_t first;
    uint32_t second;
    uint32_t cell;
    uint32_t is_diagonal;
} prad_masked_pair;

typedef struct prad_masked_tables {
    size_t levels; /* One more than the highest. */
    prad_information_table information;
    const uint64_t (*gap_terms)[PRAD_GAP_TERMS];
    const uint64_t (*sum_terms)[PRAD_SUM_POWERS]; /* By i + j: its powers from the first. */
    uint32_t *tallies;       /* Zeros, before and after: prad_pooled_count_room. */
    uint32_t *reached;       /* The same: one more than twice the pairs of any window. */
    prad_masked_pair *pairs; /* Room to work in: one for each voxel of a run's windows. */
} prad_masked_tables;

/* The first voxels of a window's pairs form a box, given as its layers along the way it slides. */
typedef struct prad_pair_box {
    ptrdiff_t offset;      /* From a pair's first voxel to its second. */
    const ptrdiff_t *face; /* From the window's centre to the voxels of the first layer. */
    size_t face_count;
    ptrdiff_t ahead; /* From one layer, and one window, to the next. */
    int depth;
} prad_pair_box;

typedef struct prad_masked_pairs_kernels {
    /* Every sum of a symmetric matrix, for a run of windows from the one around `centre`. */
    void (*gather)(const prad_masked_tables *tables, const prad_pair_box *box,
                   const uint16_t *centre, size_t count, const prad_pair_sums *sums);
} prad_masked_pairs_kernels;

PRAD_DECLARE_KERNELS(masked_pairs)

#endif
