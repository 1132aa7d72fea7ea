/* The whole validation, repeated on shuffled labels. */
#ifndef PRAD_LEARN_PERMUTATION_H
#define PRAD_LEARN_PERMUTATION_H

#include "learn/validate.h"

/* Shuffle `index`: the row whose label and grade each row takes. Patients with the same site and
 * number of lesions swap all their labels, which are then shuffled within the patient; a lesion's
 * scans share one. It depends on neither labels nor values, so tasks on the same rows share it. */
prad_status prad_shuffle_sources(const prad_dataset *dataset, uint64_t seed, size_t index,
                                 size_t *source);

/* The AUCs of `count` shuffles, from number `first` on. Each has new folds, and depends only on the
 * design and its number. Progress is reported under `stage`. */
prad_status prad_null_aucs(const prad_runtime *runtime, const char *stage,
                           const prad_design *design, const prad_dataset *dataset, size_t first,
                           size_t count, double *aucs, prad_error *error);

/* (1 + the AUCs at or above `observed`) / (1 + their number). */
double prad_null_p(const prad_numbers *aucs, double observed);

/* Both, for the design's `permutations`. */
prad_status prad_permutation_test(prad_arena *arena, const prad_runtime *runtime, const char *stage,
                                  const prad_design *design, const prad_dataset *dataset,
                                  double observed, prad_null *null, prad_error *error);

#endif
