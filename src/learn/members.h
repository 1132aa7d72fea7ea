/* The learners that an ensemble combines. Each gives a model of all training rows, and a score for
 * each of them from models that never saw its patient. */
#ifndef PRAD_LEARN_MEMBERS_H
#define PRAD_LEARN_MEMBERS_H

#include "learn/calibration.h"
#include "learn/logistic/solver.h"
#include "learn/step.h"

typedef struct prad_member {
    double *held_out;
    double *weights; /* Of each column, for a linear member. Its mean score is `offset`. */
    double offset;
    double least_spread; /* Held-out scores that vary less do so by chance. */
} prad_member;

/* What all members learn from. */
typedef struct prad_inner_folds {
    prad_isa isa;
    const prad_training *training; /* Its values have been rewritten. */
    size_t count;                  /* 0 if a class is too small to split. */
    const size_t *fold;
    prad_calibrator *calibrator;
    double rows_per_patient;
} prad_inner_folds;

/* Replaces log-likelihoods by weights that sum to 1, in proportion to the likelihoods. A patient's
 * rows count as one. */
void prad_weigh_by_likelihood(const prad_inner_folds *folds, double *logs, size_t count);

/* Logistic regression on z-scores, with the penalty's strength chosen by the inner folds. */
prad_status prad_linear_member(prad_arena *arena, const prad_inner_folds *folds,
                               prad_penalty penalty, prad_member *member);

#endif
