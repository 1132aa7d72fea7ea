/* An AUC with its 95% interval. The ranking must hold a pair; the dataset's values are not read. */
#ifndef PRAD_STATS_INTERVAL_H
#define PRAD_STATS_INTERVAL_H

#include "base/parallel.h"
#include "data/dataset.h"
#include "stats/ranking.h"

/* LeDell, Petersen and van der Laan (2015): from influence curves, taking rows as independent. */
prad_status prad_estimate_ledell(const prad_ranking *ranking, const prad_dataset *dataset,
                                 prad_estimate *estimate);

/* DeLong's: the same, with each class's variance over n - 1 in place of n. */
prad_status prad_estimate_delong(const prad_ranking *ranking, const prad_dataset *dataset,
                                 prad_estimate *estimate);

/* The cross-validation that shows how much training varies. The interval is calibrated for these
 * numbers. */
enum {
    PRAD_REFERENCE_FOLDS = 5,
    PRAD_REFERENCE_REPEATS = 10
};

typedef struct prad_training_variation {
    /* Twice the mean squared difference between two models' verdicts (0, 1/2 or 1) on a pair of
     * rows that both held out: 0 if they always agree, 1 if they are unrelated. */
    double disagreement;
    const prad_ranking *reference; /* What that cross-validation compared. */
    /* Its repeats, if it gave the estimate too and every score is 0 or 1. Otherwise 0. */
    size_t repeats_of_calls;
} prad_training_variation;

typedef struct prad_bootstrap {
    size_t draws;
    uint64_t seed;
    /* NULL for scores of a model that was trained elsewhere, whose interval is from percentiles,
     * widened for a small class. */
    const prad_training_variation *training;
    bool is_stratified; /* It resamples the compared rows of each class, in place of patients. */
} prad_bootstrap;

/* Resamples patients. */
prad_status prad_estimate_bootstrap(const prad_runtime *runtime, const prad_ranking *ranking,
                                    const prad_dataset *dataset, const prad_bootstrap *bootstrap,
                                    prad_estimate *estimate);

/* `training` is NULL for scores of a model that was trained elsewhere. */
prad_status prad_find_sources_of_error(prad_arena *arena, const prad_ranking *ranking,
                                       const prad_dataset *dataset,
                                       const prad_training_variation *training,
                                       prad_sources_of_error *errors);

/* The first AUC less the second, with a 95% interval that pairs their patients and allows for the
 * training of both. They must come from the same rows, seed and validation. The ends are NaN if
 * their patients differ in number. */
prad_estimate prad_estimate_difference(const prad_evaluation *first, const prad_evaluation *second);

#endif
