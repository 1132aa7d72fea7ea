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
    PRAD_POOLED_LEVEL_BITS = 27,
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
    const uint64_t
        *level_terms; /* By level: its square above PRAD_POOLED_LEVEL_BITS bits of itself. */
} prad_pooled_tables;

/* What those tables add up to in one window. */
typedef struct prad_pooled_totals {
    prad_count_information information;
    prad_two_terms gap_terms;
    uint64_t level_terms;
    uint64_t squared_counts;
    size_t equal_pairs;
} prad_pooled_totals;

static inline void prad_pooled_record(const prad_information_table *table, size_t pairs,
                                      prad_pooled_totals totals, double *const *of,
                                      size_t position) {
    of[PRAD_SUM_DIFFERENCE][position] =
        prad_number_of(totals.gap_terms[0] & ((1U << PRAD_POOLED_GAP_BITS) - 1));
    of[PRAD_SUM_SQUARED_DIFFERENCE][position] =
        prad_number_of(totals.gap_terms[0] >> PRAD_POOLED_GAP_BITS);
    of[PRAD_SUM_LEVEL][position] =
        prad_number_of(totals.level_terms & ((1U << PRAD_POOLED_LEVEL_BITS) - 1));
    of[PRAD_SUM_SQUARED_LEVEL][position] =
        prad_number_of(totals.level_terms >> PRAD_POOLED_LEVEL_BITS);
    of[PRAD_SUM_CLOSENESS][position] =
        prad_number_of(totals.gap_terms[1]) * PRAD_POOLED_CLOSENESS_DIVISOR;
    of[PRAD_SUM_SQUARED_COUNT][position] = prad_number_of(totals.squared_counts);
    of[PRAD_SUM_PAIRS][position] = prad_number_of(pairs);
    prad_record_entropies(table, pairs, totals.equal_pairs, totals.information, of, position);
}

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
