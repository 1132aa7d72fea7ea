/* Choosing the size and the penalty of a least-squares model by leave-pair-out AUC. */
#ifndef PRAD_LEARN_PAIR_TUNING_H
#define PRAD_LEARN_PAIR_TUNING_H

#include "learn/ranker.h"
#include "learn/step.h"

typedef struct prad_pair_tuning {
    prad_numbers sizes;     /* The numbers of features, rising, and no more than there are. */
    prad_numbers penalties; /* Falling. */
    bool by_patient;        /* A pair is held out with all other rows of its patients. */
    size_t pair_limit;      /* Beyond so many held-out sets, that many are drawn at random. */
    /* The features in order, or NULL for the columns' own. With `chooser`, they are instead ranked
     * afresh for each held-out set. */
    const size_t *columns;
    prad_chooser *chooser;
} prad_pair_tuning;

/* Adds to wins[size * penalties + penalty] the positive-negative pairs of one site that each model
 * puts in order, with half for a tie, and counts those pairs. The training set has been rewritten.
 */
prad_status prad_pair_tuning_run(const prad_pair_tuning *tuning, const prad_fit_context *context,
                                 const prad_training *training, double *wins, size_t *pairs);

#endif
