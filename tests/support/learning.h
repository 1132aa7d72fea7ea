/* Designs and simulated cohorts for the tests of learning. */
#ifndef PRAD_TESTS_LEARNING_H
#define PRAD_TESTS_LEARNING_H

#include "base/random.h"
#include "learn/predictor.h"

/* Both are JSON, with single quotes for double ones. */
prad_design design_of(prad_arena *arena, const char *pipeline, const char *validation);

typedef struct cohort_plan {
    size_t patients;
    size_t features;
    size_t informative; /* So many of the first features are higher by `shift` when positive. */
    double shift;
    size_t fewest_lesions;
    size_t most_lesions;
    /* From 0 to 1: the share of a feature's variance that a patient's lesions have in common, and
     * the chance that a lesion takes the label of the patient's first. */
    double likeness;
    double prevalence[2]; /* By site. There is one site if the second is 0. */
    double site_shift;    /* Of every feature, at the second site. */
} cohort_plan;

/* A dataset with writable views of its arrays. */
typedef struct cohort {
    prad_dataset dataset;
    double *values;
    bool *positive;
    size_t *patient;
    size_t *site;
} cohort;

/* All zeros, with a patient per row, one site, and features named f0, f1 and so on. */
cohort blank_cohort(prad_arena *arena, size_t rows, size_t features);

/* From a map with the lists `positive` and, optionally, `patient` and `values`. */
cohort recorded_cohort(prad_arena *arena, const prad_value *record);

/* On one thread, with the best instruction set. */
prad_runtime plain_runtime(void);

prad_evaluation evaluate(prad_arena *arena, const prad_design *design, const prad_dataset *dataset);

const prad_predictor *train(prad_arena *arena, const prad_design *design,
                            const prad_dataset *dataset);

/* The score of each row. Features must be named as in blank_cohort. */
double *predict(prad_arena *arena, const prad_predictor *predictor, const prad_dataset *dataset);

prad_predictions predict_all(prad_arena *arena, const prad_predictor *predictor,
                             const prad_dataset *dataset, bool explains);

/* Pooled over sites. */
double auc_of_scores(const prad_dataset *dataset, const double *scores);

/* Up to four: north, south, east and west. */
void name_sites(prad_dataset *dataset);

/* That of the recipe `default`, with these settings for its learner. */
prad_design default_design(prad_arena *arena, const char *ensemble);

size_t feature_of_input(const prad_predictor *predictor, size_t input);

double area_under(const prad_curve *curve);

/* Features are independent and normal, with variance 1 within a class and site. */
cohort simulate_cohort(prad_arena *arena, const cohort_plan *plan, uint64_t seed);

#endif
