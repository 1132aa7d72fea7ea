/* Labelled rows of features, as learning sees them. */
#ifndef PRAD_DATA_DATASET_H
#define PRAD_DATA_DATASET_H

#include <stdbool.h>
#include <stddef.h>

/* Rows are sorted by patient, lesion and scan, so no result depends on the order of a file. */
typedef struct prad_dataset {
    size_t rows;
    size_t features;
    const char *const *feature_names;
    const double *values; /* At [feature * rows + row]. Finite, or NaN where missing. */

    const bool *positive;
    size_t patients;
    const size_t *patient;         /* Of each row: from 0, never falling. */
    size_t sites;                  /* At least 1. */
    const size_t *site;            /* Of each row: from 0. */
    const char *const *site_names; /* Of each site. NULL if no row names one. */
    /* Of each row: from 0, never falling, and the same for all scans of a lesion. NULL if every row
     * is a lesion of its own. */
    const size_t *lesion;
    size_t scans;       /* The distinct names of scans; 0 with no `scan`. */
    const size_t *scan; /* Of each row: from 0, in the order of those names. May be NULL. */
    /* Of each row: its Grade Group, or NaN. NULL unless grades give the label. */
    const double *grade;
    /* Of each row: how many rows it stands for in a fit, for the steps that say they heed it. NULL
     * for 1. */
    const double *weight;
    /* Perturbed copies of the rows, at [(feature * copy_count + copy) * rows + row]. They are no
     * lesions: they only show how robust a feature is. */
    size_t copy_count;
    const double *copies;
    const size_t *image; /* Of each feature: from 0. NULL unless there are several. */
    /* Of each feature: whether it is a fact that no scanner measured, such as the zone or the PSA.
     * Those are neither harmonised nor filtered by their ICC. NULL if none is. */
    const bool *is_covariate;
    /* If not NULL, the rows are patients. A model then learns from these lesions, whose `patient`
     * is a row here, and a patient scores as its highest lesion. */
    const struct prad_dataset *lesions;
} prad_dataset;

#endif
