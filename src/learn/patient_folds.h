/* Fitting a pipeline on a weighted sample of voxels: on all patients, and without each fold of
 * them. The models are kept, since a held-out patient is scored on every voxel and not on the
 * sample. */
#ifndef PRAD_LEARN_PATIENT_FOLDS_H
#define PRAD_LEARN_PATIENT_FOLDS_H

#include "learn/odds_scale.h"
#include "learn/predictor.h"

typedef struct prad_patient_folds {
    const prad_design *design;
    const char *stage; /* For progress. */
    const char *const *feature_names;
    prad_training rows; /* Two or more of its patients have each class. */
    size_t patients;    /* Above every number in rows.patient. */
    /* By row, or NULL: the voxels that it stands for, if its weight is something else. The log odds
     * are then calibrated on these. */
    const double *cases;
    const bool *wanted; /* By patient: whether a model without that patient is needed. */
    double *scores;     /* Gets each row's score by the model of all patients. */
} prad_patient_folds;

typedef struct prad_patient_models {
    const prad_predictor *whole;
    prad_odds_scale scale;
    size_t *columns_after; /* Each step of `whole`. */
    size_t folds;
    /* By patient: `whole` for one who has no row, and NULL for one who was not wanted. */
    const prad_predictor **without;
    prad_odds_scale *scales_without;
} prad_patient_models;

/* Refuses a design that these folds cannot follow. */
prad_status prad_patient_folds_check(const prad_design *design, prad_error *error);

prad_status prad_patient_folds_fit(prad_arena *arena, const prad_runtime *runtime,
                                   const prad_patient_folds *folds, prad_patient_models *models,
                                   prad_error *error);

#endif
