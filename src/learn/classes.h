/* Whether a dataset has enough of both classes. Each refusal gives the counts. */
#ifndef PRAD_LEARN_CLASSES_H
#define PRAD_LEARN_CLASSES_H

#include "base/arena.h"
#include "data/dataset.h"

enum {
    /* Holding out two patients must leave one to learn from. */
    PRAD_FEWEST_PATIENTS_IN_A_CLASS = 3
};

size_t prad_count_positives(const prad_dataset *dataset);

/* Each class must be found in `fewest` patients. */
prad_status prad_check_classes(const prad_dataset *dataset, size_t fewest, prad_error *error);

/* Some site must have both classes. */
prad_status prad_check_sites(const prad_dataset *dataset, prad_error *error);

/* The share of positive rows at each row's site. */
prad_status prad_site_prevalence(prad_arena *arena, const prad_dataset *dataset, double **shares);

#endif
