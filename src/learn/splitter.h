/* The ways of holding rows out. Each runs the folds, and says which scores may be compared. */
#ifndef PRAD_LEARN_SPLITTER_H
#define PRAD_LEARN_SPLITTER_H

#include "learn/folds.h"
#include "learn/units.h"
#include "stats/interval.h"

typedef struct prad_comparisons {
    prad_ranking within_site;
    prad_ranking pooled; /* Across sites too. */
} prad_comparisons;

typedef struct prad_repeated_folds {
    size_t rows;
    size_t folds;
    size_t repeats;
    size_t *fold;   /* At [repeat * rows + row]. A row whose number is `folds` is never tested. */
    double *scores; /* The same. */
} prad_repeated_folds;

typedef struct prad_held_out {
    prad_arena *arena;          /* Owns all of it. */
    prad_comparisons by_model;  /* Every group was scored by one model. */
    prad_comparisons for_curve; /* What the ROC curve and LeDell's interval come from. */
    prad_repeated_folds split;  /* Empty for leave-pair-out. */
    prad_scored_whole first;    /* Set by a hold-out. */
} prad_held_out;

/* Also sets the evaluation's `scores` and `method_name`, and adds to its methods and notes. */
typedef prad_status prad_splitter(prad_arena *arena, const prad_trial *trial,
                                  const prad_units *units, prad_held_out *held_out,
                                  prad_evaluation *evaluation, prad_error *error);

prad_splitter prad_leave_pair_out;
prad_splitter prad_k_fold;
prad_splitter prad_hold_out;
prad_splitter prad_margin_split;

prad_status prad_comparisons_start(prad_arena *arena, size_t capacity,
                                   prad_comparisons *comparisons);

/* Adds the scores of one model for some rows, or with NULL for the first `count`. */
prad_status prad_comparisons_add(prad_comparisons *comparisons, const prad_dataset *dataset,
                                 const size_t *rows, const double *scores, size_t count);

/* Starts them with one score for every row. */
prad_status prad_comparisons_of(prad_arena *arena, const prad_dataset *dataset,
                                const double *scores, prad_comparisons *comparisons);

/* The AUC of a ranking of the dataset's rows. Only the bootstrap heeds `training`, which may be
 * NULL. */
prad_status prad_estimate_by(const prad_trial *trial, prad_interval_method method,
                             const prad_ranking *ranking, const prad_dataset *dataset,
                             const prad_training_variation *training, prad_estimate *estimate);

#endif
