/* Choosing the value of a learner's setting by inner folds. */
#ifndef PRAD_LEARN_TUNING_H
#define PRAD_LEARN_TUNING_H

#include "learn/step.h"

/* The distinct values, rising, so that a tie goes to the smaller. There is at least one. */
prad_status prad_tuning_values(prad_arena *arena, const prad_numbers *given, prad_numbers *values);

/* Gives each training row a fold, from the seed and those rows alone, and sets choice->folds_used.
 * If a class is too small for two folds, it chooses the middle value. */
prad_status prad_tuning_split(prad_arena *arena, const prad_fit_context *context,
                              const prad_training *training, prad_choice *choice,
                              const size_t **fold);

/* Equal means of AUCs may round differently, but by less than this. */
#define PRAD_AUC_ROUNDING 1e-12

/* The rows in order of fold, site and class. Sites count as one if no fold has both classes from
 * the same site. */
typedef struct prad_fold_cells {
    size_t folds;
    size_t sites;
    const size_t *fold; /* Of each row. */
    size_t *first; /* At [(fold * sites + site) * 2 + positive], and then the number of rows. */
    size_t *row;
    double *pair_weights; /* Of each fold: what one of its pairs adds to the mean AUC. */
} prad_fold_cells;

prad_status prad_fold_cells_of(prad_arena *arena, const prad_training *training, const size_t *fold,
                               size_t folds, prad_fold_cells *cells);

/* The mean AUC of the folds that hold a pair. `spare` has room for a number per row. */
double prad_fold_cells_auc(const prad_fold_cells *cells, const double *scores, double *spare);

/* Chooses the first value with the highest mean AUC over the folds, comparing rows of one site.
 * scores[value * rows + row] is from the fit that held the row out. */
prad_status prad_tuning_choose(const prad_training *training, const size_t *fold,
                               const double *scores, prad_choice *choice);

size_t prad_first_best_auc(const double *aucs, size_t count);

#endif
