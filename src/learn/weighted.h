/* Order statistics of rows that each stand for a whole number of cases. The results are those of a
 * list with every row repeated so often. A NaN is left out. */
#ifndef PRAD_LEARN_WEIGHTED_H
#define PRAD_LEARN_WEIGHTED_H

#include "base/arena.h"

typedef struct prad_weighted_rows {
    size_t count;
    const double *values;
    const double *weight; /* NULL for 1. */
    const bool *positive;
} prad_weighted_rows;

static inline double prad_weight_at(const double *weight, size_t row) {
    return weight != NULL ? weight[row] : 1;
}

double prad_total_weight(const double *weight, size_t count);

static inline prad_weighted_rows prad_weighted_part(const prad_weighted_rows *rows, size_t first,
                                                    size_t end) {
    return (prad_weighted_rows){end - first, rows->values + first,
                                rows->weight != NULL ? rows->weight + first : NULL,
                                rows->positive + first};
}

/* As prad_quantile gives them, at `count` rising shares. */
prad_status prad_weighted_quantiles(const prad_weighted_rows *rows, const double *shares,
                                    size_t count, double *quantiles);

/* The lead is the positive rows' wins less their losses over all positive-negative pairs. It is a
 * whole number, so sums and differences of leads are exact. `by_row`, if not NULL, gets the lead of
 * the pairs that each row is part of. */
prad_status prad_weighted_leads(const prad_weighted_rows *rows, double *by_row, double *lead);

/* NaN without both classes. A missing value ties with all. */
prad_status prad_weighted_auc(const prad_weighted_rows *rows, double *auc);

/* The value from which on to call a row positive so that sensitivity plus specificity is highest
 * (Youden, 1950). Both classes must have values. */
prad_status prad_weighted_best_threshold(const prad_weighted_rows *rows, double *threshold);

#endif
