/* A design and a dataset, once the steps before the split have been fitted. */
#ifndef PRAD_LEARN_TRIAL_H
#define PRAD_LEARN_TRIAL_H

#include "learn/pipeline.h"
#include "learn/validate.h"

typedef struct prad_trial {
    const prad_runtime *runtime;
    const char *stage;
    const prad_design *design;
    /* The rows that are split, which those steps may have changed. Its values are not read. */
    const prad_dataset *dataset;
    prad_pipeline before; /* Those steps. */
    prad_instances steps; /* The others. */
    prad_training whole;  /* What they start from, with no row or column left out. */
    bool is_null;         /* The labels are shuffled, and only the AUC is wanted. */
    size_t fits;          /* How often each validation fits them. */
    const prad_training
        *lesions; /* For a dataset of patients: what the steps start from instead. */
} prad_trial;

static inline const prad_training *prad_trial_training(const prad_trial *trial) {
    return trial->lesions != NULL ? trial->lesions : &trial->whole;
}

/* Fits the steps before the split. The trial's first four fields and `is_null` must be set. */
prad_status prad_trial_start(prad_arena *arena, prad_trial *trial, prad_error *error);

prad_fit_context prad_trial_context(const prad_trial *trial, const prad_runtime *runtime);

/* Turns what the evaluation says of the trial's rows into what it says of the `rows` of the dataset
 * that they came from. */
prad_status prad_trial_restore_rows(prad_arena *arena, const prad_trial *trial, size_t rows,
                                    prad_evaluation *evaluation);

#endif
