/* The whole validation, repeated on shuffled labels. */
#ifndef PRAD_LEARN_PERMUTATION_H
#define PRAD_LEARN_PERMUTATION_H

#include "learn/validate.h"

/* Shuffle `index`: the row whose label and grade each row takes. Patients with the same site and
 * number of lesions swap all their labels, which are then shuffled within the patient; a lesion's
 * scans share one. It depends on neither labels nor values, so tasks on the same rows share it. */
prad_status prad_shuffle_sources(const prad_dataset *dataset, uint64_t seed, size_t index,
                                 size_t *source);

/* The AUC of shuffle `index`. It has new folds, and depends on no other shuffle. */
prad_status prad_null_auc(const prad_runtime *runtime, const prad_design *design,
                          const prad_dataset *dataset, size_t index, double *auc,
                          prad_error *error);

/* (1 + the AUCs at or above `observed`) / (1 + their number). */
double prad_null_p(const prad_numbers *aucs, double observed);

#endif
