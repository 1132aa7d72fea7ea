/* Trying a learner on every subset of the training set's columns. */
#ifndef PRAD_LEARN_SUBSET_SEARCH_H
#define PRAD_LEARN_SUBSET_SEARCH_H

#include "learn/subset.h"
#include "learn/tuning.h"

typedef struct prad_subset_search {
    prad_fit_context context; /* Its learner is the one that is tried. */
    const prad_training *training;
    size_t fewest; /* The sizes, from 1 to the number of columns. */
    size_t most;
    const char *stage; /* Of its progress; NULL for none. */
} prad_subset_search;

double prad_subset_search_count(const prad_subset_search *search);

/* The subsets that a thread takes at a time, when the learner is fitted to each. */
enum {
    PRAD_SUBSETS_IN_A_PIECE = 64
};

/* Fits the learner to these columns of `training`, and scores the rows of `tested`. `threshold` may
 * be NULL. */
prad_status prad_subset_try(const prad_fit_context *context, const prad_subset *subset,
                            prad_training training, prad_training tested, double *scores,
                            double *threshold, prad_error *error);

typedef struct prad_subset_winner {
    prad_subset subset;
    double merit;       /* Its AUC, or its informedness. */
    double p;           /* By rank sums: its own, before Holm's correction. */
    size_t significant; /* By rank sums: the subsets that passed. */
} prad_subset_winner;

/* By the mean AUC of the folds. */
prad_status prad_best_subset_by_auc(const prad_subset_search *search, const prad_fold_cells *cells,
                                    prad_subset_winner *winner, prad_error *error);

/* Each subset's model scores its own training rows. Among those whose scores differ between the
 * classes at `level`, by a rank-sum test with Holm's correction, the best has the highest
 * informedness and then the smallest p. If none does, it has the smallest p. */
prad_status prad_best_subset_by_rank_sum(const prad_subset_search *search, double level,
                                         prad_subset_winner *winner, prad_error *error);

#endif
