/* A model that is fitted on the training rows of a study's hold-out, and scores two repeats of each
 * test lesion. */
#ifndef PRAD_WORKFLOW_REPEATABILITY_MODEL_H
#define PRAD_WORKFLOW_REPEATABILITY_MODEL_H

#include "workflow/repeatability/study.h"

/* What all models of a study share. */
typedef struct prad_scan_test {
    const prad_study *study;
    prad_split_rows split;
    prad_repeats repeats; /* Of the test rows. Without repeats, each row is a lesion with one. */
    size_t scored;        /* The repeats that are scored: 1 or 2. */
    const char *names[2];
    bool is_published;
} prad_scan_test;

/* Whether AUCs of both repeats together mean anything. */
static inline bool prad_scan_test_pools(const prad_scan_test *test) {
    return test->scored == 2 && !test->repeats.are_copies;
}

typedef struct prad_scan_model {
    const char *name;
    const char *column; /* The name of the table's part that it is in. */
    prad_selection selection;
    prad_integers positive_grades; /* None for the study's labels. */
    size_t design_count;           /* With two, each repeat is scored by its own model. */
    prad_design designs[2];

    prad_arena arena;     /* Owns what follows. */
    const char *problem;  /* Why there is no result, or NULL. */
    size_t positive_rows; /* Of the whole dataset. */
    bool *positive;       /* Of each test lesion. */
    double *scores[2];
    double agreement;           /* The share of lesions with one call; NaN if it is not defined. */
    prad_estimate estimates[3]; /* Of each repeat, and of both. NaN where there is none. */
    prad_texts features[2];     /* Of each design. */
    double *icc[2];             /* Of those, over the training lesions. */
} prad_scan_model;

typedef PRAD_LIST_OF(prad_scan_model) prad_scan_models;

/* Fits and measures them. Their memory ends up with the study's job. */
prad_status prad_scan_models_run(const prad_scan_test *test, const prad_scan_models *models);

/* A table for each column, the features that each model chose, and DeLong's tests. Each model also
 * gets an entry in the list `results`, whose name begins with `title` unless that is NULL. */
prad_status prad_scan_models_add(const prad_scan_test *test, const prad_scan_models *models,
                                 const char *title, prad_chapter *chapter, prad_value *results);

#endif
