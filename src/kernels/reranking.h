/* What a feature's ranks become when a few rows are held out. A row's balance is the number of rows
 * below it less the number above, which is twice its rank about the mean rank. Balances are whole
 * numbers, so their sums are exact in any order. */
#ifndef PRAD_KERNELS_RERANKING_H
#define PRAD_KERNELS_RERANKING_H

#include "kernels/dispatch.h"

typedef struct prad_held_rows {
    size_t count;
    const size_t *rows;
    size_t length;      /* Of a line of balances, with its padding. */
    const double *kept; /* 1 for each row that stays, and 0 for the others and the padding. */
} prad_held_rows;

typedef struct prad_balance_sums {
    double squares;
    double product; /* With the target. */
} prad_balance_sums;

/* No feature can score above (scale * size + slack)² / max(squares − loss, 1). Both lists have room
 * for a vector more. */
typedef struct prad_score_bound {
    const double *sizes;
    const double *squares;
    double scale;
    double slack;
    double loss;
} prad_score_bound;

/* The sign of a one-feature model's weight when a pair is held out is that of
 * base − per_positive * (the positive's value) + per_negative * (the negative's value). */
typedef struct prad_pair_slope {
    double base;
    double per_positive;
    double per_negative;
} prad_pair_slope;

typedef struct prad_reranking_kernels {
    /* Sets the balances by comparing every two values, and may write to their padding. */
    void (*count_balances)(const double *values, size_t count, double *balances);
    size_t most_counted; /* Beyond so many values, sorting is quicker. */
    /* Sets `left` to the balances among the rows that stay, and to 0 for the others. */
    prad_balance_sums (*without)(const double *balances, const prad_held_rows *held,
                                 const double *target, double *left);
    /* The first position from `first` whose bound reaches `score`. At least `end` if none does. */
    size_t (*next_hopeful)(const prad_score_bound *bound, double score, size_t first, size_t end);
    /* The pairs that their own models put in order, less those that they reverse. The positives are
     * padded with NaN to a multiple of PRAD_MOST_LANES. */
    double (*held_out_lead)(const prad_pair_slope *slope, const double *positives,
                            size_t positive_count, const double *negatives, size_t negative_count);
} prad_reranking_kernels;

PRAD_DECLARE_KERNELS(reranking)

#endif
