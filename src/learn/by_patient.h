/* Validating patients by their highest lesion. The splits, the AUC and the shuffles see a row per
 * patient, while the pipeline learns from lesions and scores them. */
#ifndef PRAD_LEARN_BY_PATIENT_H
#define PRAD_LEARN_BY_PATIENT_H

#include "learn/step.h"

/* The lesions of a dataset of patients, each with its patient's label, which may be shuffled. */
prad_status prad_lesions_of_patients(prad_arena *arena, const prad_dataset *patients,
                                     const prad_dataset **lesions);

/* Replaces a rising list of patients by that of their lesions. It has room for all lesions. */
prad_status prad_list_lesions(const prad_training *lesions, size_t *list, size_t *count);

/* Leaves each patient's highest lesion in the scored batch of the `held` lesions. Their
 * `stored_row` then lists the patients, and their `site` is that lesion's. */
prad_status prad_keep_highest_lesions(prad_arena *arena, const prad_training *lesions,
                                      prad_batch *batch, prad_training *held);

/* Leaves each patient's highest row in a training set, and in its scores. */
prad_status prad_training_keep_highest(prad_arena *arena, prad_training *training, double *scores);

#endif
