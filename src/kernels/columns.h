/* The passes over a table of features that every training set repeats. */
#ifndef PRAD_KERNELS_COLUMNS_H
#define PRAD_KERNELS_COLUMNS_H

#include "kernels/dispatch.h"

#include <stdint.h>

enum {
    PRAD_RANK_BLOCK = 64 /* Features that are handled together. */
};

/* A block of features for one row. */
typedef struct prad_rank_block {
    int16_t rank[PRAD_RANK_BLOCK]; /* From 1, and equal for equal values. 0 where missing. */
    int16_t lead[PRAD_RANK_BLOCK]; /* Wins less losses, over the pairs that the row is part of. */
} prad_rank_block;

typedef struct prad_rank_table {
    size_t blocks;
    const prad_rank_block *cells; /* At [row * blocks + block]. */
    const int32_t *lead;          /* Of each feature: wins less losses over all pairs. */
} prad_rank_table;

/* Sums of the differences from the first value. */
typedef struct prad_shifted_sums {
    double sum;
    double squares;
} prad_shifted_sums;

typedef struct prad_columns_kernels {
    /* Sets each feature's strength to the size of its lead without the `held` rows, of which the
     * first `held_positives` are positive. */
    void (*strengths_without)(const prad_rank_table *table, const size_t *held,
                              size_t held_positives, size_t held_count, double *strengths);
    /* `weights` may be NULL. */
    prad_shifted_sums (*shifted_sums)(const double *values, const double *weights, size_t count);
    /* Turns values into z-scores, or zeros if `deviation` is 0. NaN stays. */
    void (*standardise)(double *values, size_t count, double mean, double deviation);
} prad_columns_kernels;

PRAD_DECLARE_KERNELS(columns)

#endif
