/* Fitting the pipeline without each of many sets of rows, and scoring the rows left out. */
#ifndef PRAD_LEARN_FOLDS_H
#define PRAD_LEARN_FOLDS_H

#include "learn/trial.h"

/* What one model made of every row, whether it learned from it or not. */
typedef struct prad_scored_whole {
    bool *is_held;
    double *scores;
    double *probabilities; /* NaN if the learner is not calibrated. */
    double threshold;
} prad_scored_whole;

/* Both functions are called from several threads at once, for different folds. */
typedef struct prad_fold_plan {
    size_t count;
    void *state;
    /* Lists the rows that the fold holds out, rising, and returns their number. */
    size_t (*hold_out)(const void *state, size_t fold, size_t *rows);
    void (*record)(void *state, size_t fold, const size_t *rows, const double *scores,
                   size_t count);
    bool lists_features;
    prad_scored_whole *first; /* Optional: filled by the first fold. Its lists start zeroed. */
} prad_fold_plan;

/* Sets the evaluation's `folds`, `fold_shares`, `fold_features`, `calls` and `tuning`, and adds to
 * its notes. */
prad_status prad_run_folds(prad_arena *arena, const prad_trial *trial, const prad_fold_plan *plan,
                           prad_evaluation *evaluation, prad_error *error);

#endif
