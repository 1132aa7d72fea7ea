/* One symmetric co-occurrence matrix per window, of the neighbours in all four directions. */
#ifndef PRAD_KERNELS_POOLED_PAIRS_H
#define PRAD_KERNELS_POOLED_PAIRS_H

#include "kernels/cooccurrence.h"
#include "kernels/count_entropies.h"

enum {
    /* With these, the sums of the widest window still fit. */
    PRAD_MOST_POOLED_LEVELS = 1024,
    PRAD_POOLED_CLOSENESS_DIVISOR = 4,
    PRAD_POOLED_GAP_BITS = 26,
    /* The kernel gives the sums before this one. */
    PRAD_POOLED_SUMS = PRAD_SUM_SIGNED_DIFFERENCE,
};

typedef uint64_t prad_two_terms __attribute__((vector_size(16)));

static inline size_t prad_pooled_pair_count(int side) {
    return 2 * (size_t)(side - 1) * (size_t)(2 * side - 1);
}

/* What counting adds to the sums, as whole numbers. They serve one side of window. */
typedef struct prad_pooled_tables {
    size_t levels;
    prad_information_table information;
    /* Its gains for c below the pairs, beside those of c². Then, for the diagonal, of 2c². */
    const prad_two_terms *cell_gains;
    /* By |i - j|: its square above PRAD_POOLED_GAP_BITS bits of itself, and the closeness. */
    const prad_two_terms *gap_terms;
} prad_pooled_tables;

typedef struct prad_pooled_field {
    prad_rectangle area;
    const uint16_t *levels; /* Row after row, without padding. */
    prad_pooled_tables tables;
    uint64_t *pairs;  /* Room to work in: prad_pooled_pair_room. */
    uint32_t *counts; /* Zeros: prad_pooled_count_room. */
} prad_pooled_field;

static inline size_t prad_pooled_pair_room(const prad_rectangle *area) {
    return 4 * (size_t)area->width * (size_t)area->height;
}

static inline size_t prad_pooled_count_room(size_t levels) {
    return 4 * levels + prad_pair_cell((unsigned)levels, 0);
}

typedef struct prad_pooled_pairs_kernels {
    void (*gather)(const prad_pooled_field *field, const prad_windows *windows,
                   const prad_pair_sums *sums);
} prad_pooled_pairs_kernels;

PRAD_DECLARE_KERNELS(pooled_pairs)

#endif
