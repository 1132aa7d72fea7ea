/* The entropies of a symmetric co-occurrence matrix from sums of c log2(c) over its histograms.
 * Those are whole numbers, so they come out of a sliding window exactly as they went in. */
#ifndef PRAD_KERNELS_COUNT_ENTROPIES_H
#define PRAD_KERNELS_COUNT_ENTROPIES_H

#include "kernels/pair_measures.h"

#include <stdint.h>

typedef struct prad_information_table {
    double unit;            /* In bits, of the next two. */
    const uint64_t *values; /* c log2(c), for c up to twice the pairs. */
    const uint64_t *gains;  /* From c to c + 1. */
} prad_information_table;

typedef struct prad_count_information {
    uint64_t gaps;
    uint64_t sums;
    uint64_t levels; /* With both of each pair's. */
    uint64_t cells;  /* On and below the diagonal. */
} prad_count_information;

static inline double prad_number_of(uint64_t whole) {
    return (double)(int64_t)whole;
}

static inline void prad_record_entropies(const prad_information_table *table, size_t pairs,
                                         size_t equal_pairs, prad_count_information counted,
                                         double *const *of, size_t position) {
    const uint64_t all = table->values[pairs];
    /* A pair of unlike levels is spread over two entries, which adds a bit. */
    of[PRAD_SUM_JOINT_ENTROPY][position] =
        prad_number_of(all - counted.cells) * table->unit + prad_number_of(pairs - equal_pairs);
    of[PRAD_SUM_FIRST_ENTROPY][position] =
        prad_number_of(table->values[2 * pairs] - counted.levels) * (table->unit / 2);
    of[PRAD_SUM_SUM_ENTROPY][position] = prad_number_of(all - counted.sums) * table->unit;
    of[PRAD_SUM_DIFFERENCE_ENTROPY][position] = prad_number_of(all - counted.gaps) * table->unit;
}

#endif
