/* Estimating how well a pipeline predicts, without letting it see what it is tested on. */
#ifndef PRAD_LEARN_VALIDATE_H
#define PRAD_LEARN_VALIDATE_H

#include "base/parallel.h"
#include "data/dataset.h"
#include "data/result.h"
#include "data/setting.h"

#include <stdint.h>

/* The steps that a recipe's pipeline can list. Ends with NULL. */
extern const prad_component *const prad_steps[];

typedef enum prad_split_method {
    PRAD_SPLIT_LEAVE_PAIR_OUT,
    PRAD_SPLIT_K_FOLD,
    PRAD_SPLIT_LEAVE_PATIENT_OUT, /* For voxels only: a lesion's patient holds no pair to compare.
                                   */
    PRAD_SPLIT_HOLD_OUT,
    PRAD_SPLIT_MARGIN, /* It leaks, and is never grouped. */
} prad_split_method;

typedef enum prad_interval_method {
    PRAD_INTERVAL_BOOTSTRAP,
    PRAD_INTERVAL_LEDELL,
    PRAD_INTERVAL_DELONG,
    PRAD_INTERVAL_STRATIFIED,
} prad_interval_method;

typedef enum prad_average {
    PRAD_AVERAGE_PAIRS,
    PRAD_AVERAGE_FOLDS,
} prad_average;

typedef enum prad_reference {
    PRAD_REFERENCE_SEPARATE,
    PRAD_REFERENCE_OWN,
} prad_reference;

typedef struct prad_validation {
    prad_split_method method;
    int pair_limit;
    int folds;
    int repeats;
    double test_share;
    prad_average average;
    bool grouped;
    prad_texts before_split;
    prad_interval_method interval;
    int draws;
    prad_reference reference;
} prad_validation;

/* Describes prad_validation. */
extern const prad_component prad_validation_settings;

/* All that decides a fit besides the data. */
typedef struct prad_design {
    prad_instances pipeline;
    prad_validation validation;
    uint64_t seed;
    /* The shuffles that will follow the validation. It changes no result, but lets a search that
     * could never finish them be refused at once. */
    size_t permutations;
} prad_design;

/* Refuses a design that cannot run, such as a pipeline that does not end with a learner. */
prad_status prad_design_check(const prad_design *design, prad_error *error);

/* Fills all of `evaluation` but its name and protocol. Progress is reported under `stage`. */
prad_status prad_validate(prad_arena *arena, const prad_runtime *runtime, const char *stage,
                          const prad_design *design, const prad_dataset *dataset,
                          prad_evaluation *evaluation, prad_error *error);

/* Its headline AUC alone, for labels that were shuffled after it ran. */
prad_status prad_validate_shuffled(const prad_runtime *runtime, const prad_design *design,
                                   const prad_dataset *dataset, double *auc, prad_error *error);

/* Evaluates scores from a model that was fitted elsewhere. The dataset's values are not read. */
prad_status prad_validate_external(prad_arena *arena, const prad_runtime *runtime,
                                   const prad_design *design, const prad_dataset *dataset,
                                   const double *scores, prad_evaluation *evaluation,
                                   prad_error *error);

#endif
