/* Cross-validating nearest neighbours by correlation on many subsets of columns at once.
 *
 * A subset is a pair of columns, which differs from lane to lane, and a rest that all lanes share.
 * The covariance of two rows is then a sum of three terms: within the pair, within the rest, and
 * between their means. It is worked in single precision, and a vote that rounding could turn is
 * given to the row's own class. So a subset is only ever ruled out rightly. */
#ifndef PRAD_KERNELS_NEIGHBOURS_H
#define PRAD_KERNELS_NEIGHBOURS_H

#include "kernels/dispatch.h"

#include <stdbool.h>

enum {
    PRAD_MOST_NEIGHBOURS = 25,
    PRAD_PAIR_LANES = 2 * PRAD_MOST_LANES
};

/* A row that is tested against the rows of all other folds. */
typedef struct prad_neighbour_query {
    size_t row;
    size_t fold;
    bool positive;
    size_t k;          /* No more than those rows. */
    size_t first_peer; /* For k above 1: the first query of its fold and site. */
    /* What a wrong vote takes from the AUC, for k of 1; otherwise what a wrong pair does. */
    float weight;
} prad_neighbour_query;

typedef struct prad_neighbour_table {
    size_t rows;
    size_t stride;       /* The rows, padded to PRAD_PAIR_LANES. */
    const float *values; /* At [column * stride + row], from -1 to 1. */
    size_t folds;
    /* The rows are in order of class and fold. At [positive * folds + fold], and then `rows`. */
    const size_t *first;
    bool has_one_neighbour;
    size_t query_count;
    const prad_neighbour_query *queries;
} prad_neighbour_table;

/* One row's terms, in each lane. */
typedef struct prad_neighbour_terms {
    float mean[PRAD_PAIR_LANES];
    float difference[PRAD_PAIR_LANES]; /* Over the root of 2. */
    /* The kernel sets these. */
    float between[PRAD_PAIR_LANES];
    float inverse_length[PRAD_PAIR_LANES];
} prad_neighbour_terms;

typedef struct prad_neighbour_lanes {
    prad_neighbour_terms *terms; /* Of each row. */
    unsigned live;               /* A bit for each lane that holds a subset. */
    const size_t *rest;
    size_t rest_count;
    float *spare; /* rest_count + 3 lines of the table's stride. */
    float *votes; /* At [query * PRAD_PAIR_LANES + lane]. */
} prad_neighbour_lanes;

typedef struct prad_neighbours_kernels {
    /* Returns the live lanes whose AUC may be within `allowed` of 1, and sets their votes. It stops
     * as soon as there are none. */
    unsigned (*screen)(const prad_neighbour_table *table, const prad_neighbour_lanes *lanes,
                       float allowed);
} prad_neighbours_kernels;

PRAD_DECLARE_KERNELS(neighbours)

#endif
