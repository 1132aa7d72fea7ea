/* Splits that are drawn afresh for each of several repeats: k-fold, and the hold-outs. */
#ifndef PRAD_LEARN_REPEATED_FOLDS_H
#define PRAD_LEARN_REPEATED_FOLDS_H

#include "learn/splitter.h"

/* Makes room in `held_out` for a split whose folds the caller then fills. */
prad_status prad_repeated_folds_start(size_t rows, size_t folds, size_t repeats,
                                      prad_held_out *held_out);

/* Fits and scores each fold, and sets the evaluation's `scores`, `fold_aucs` and `repeat_aucs`. */
prad_status prad_repeated_folds_run(prad_arena *arena, const prad_trial *trial,
                                    prad_held_out *held_out, prad_evaluation *evaluation,
                                    prad_error *error);

/* Whether every score is 0 or 1. */
bool prad_repeated_folds_are_calls(const prad_repeated_folds *split);

/* See prad_training_variation. */
double prad_repeated_folds_disagreement(const prad_repeated_folds *split,
                                        const prad_dataset *dataset);

#endif
