/* What learners with a threshold made of held-out rows. */
#ifndef PRAD_LEARN_CALLS_H
#define PRAD_LEARN_CALLS_H

#include "data/result.h"
#include "learn/pipeline.h"

typedef struct prad_call {
    size_t row;
    bool is_positive;
    double margin;
    double probability;
} prad_call;

typedef PRAD_LIST_OF(prad_call) prad_fold_calls;

/* The calls of the `held` rows, which `pipeline` scored as `batch`, with margins.
 * None if it has no threshold. */
prad_status prad_calls_of(prad_arena *arena, const prad_pipeline *pipeline, const prad_batch *batch,
                          const prad_training *held, prad_fold_calls *calls);

/* Averages each row's calls, in the order of the folds. */
prad_status prad_calls_pool(prad_arena *arena, const prad_dataset *dataset,
                            const prad_fold_calls *folds, size_t count, prad_calls *pooled);

/* Counts a row that was called positive by this share of the models. */
void prad_confusion_add(prad_confusion *confusion, bool positive, double share);

/* Sensitivity + specificity - 1, when scores above the threshold are called positive. Equal values
 * round alike. */
double prad_informedness(const prad_training *rows, const double *scores, double threshold);

#endif
