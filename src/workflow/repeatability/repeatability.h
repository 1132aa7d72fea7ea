/* How well each feature of a sample repeats, and what a report says about it. */
#ifndef PRAD_WORKFLOW_REPEATABILITY_REPEATABILITY_H
#define PRAD_WORKFLOW_REPEATABILITY_REPEATABILITY_H

#include "learn/repeats.h"
#include "workflow/study/sample.h"

typedef struct prad_reliability {
    const prad_sample *sample;
    const prad_dataset *dataset;
    prad_texts images; /* By the dataset's numbers; none if the features' names do not tell. */
    double threshold;  /* That of the recipe's ICC filter, or else the usual one. */
    prad_repeats repeats;
    double *icc; /* ICC(3,1) of each feature. NULL if the repeats do not suffice. */
} prad_reliability;

/* Fills in all but the sample and the dataset, which holds the `selection`. The `rows` are as for
 * prad_repeats_find. */
prad_status prad_repeatability_measure(prad_job *job, const prad_recipe *recipe,
                                       const prad_selection *selection, const size_t *rows,
                                       size_t count, prad_reliability *repeatability);

/* "Repeatability", or "Robustness" for perturbed copies. */
const char *prad_repeatability_title(const prad_reliability *repeatability);

/* Such as "scan 1" or "copy 2". Never NULL. */
const char *prad_repeat_name(prad_arena *arena, const prad_reliability *repeatability,
                             size_t repeat);

size_t prad_repeatability_count_above(const prad_reliability *repeatability);

/* The result in one sentence. Never NULL. */
const char *prad_repeatability_sentence(prad_arena *arena, const prad_reliability *repeatability);

/* Appends each row of the dataset that can be part of no ICC, with the cause. The list has room. */
prad_status prad_repeatability_left_out(prad_arena *arena, const prad_reliability *repeatability,
                                        prad_row_remarks *left_out);

/* Writes icc.csv, with every form of the ICC and their intervals. */
prad_status prad_repeatability_write(prad_job *job, const prad_reliability *repeatability);

/* The features of one image, by group. */
typedef struct prad_grouping {
    const char *image; /* "All features" if the images are not known. */
    prad_texts names;
    size_t features;
    size_t *group; /* Of each of the dataset's features; SIZE_MAX for another image's. */
} prad_grouping;

typedef PRAD_LIST_OF(prad_grouping) prad_groupings;

/* One for each image, by prad_feature_group. */
prad_status prad_repeatability_groupings(prad_arena *arena, const prad_reliability *repeatability,
                                         prad_groupings *groupings);

/* The `values` of each group's features, rising, without those that are NaN. */
prad_status prad_grouping_split(prad_arena *arena, const prad_grouping *grouping,
                                const double *values, prad_numbers **groups);

/* Parts of a chapter. */

prad_status prad_grouping_add_boxes(prad_chapter *chapter, const prad_grouping *grouping,
                                    const double *values, const prad_plot_axis *axis);

/* Plots and tables of the ICC by group and, for PyRadiomics' names, by filter. */
prad_status prad_repeatability_add_groups(const prad_reliability *repeatability,
                                          prad_chapter *chapter);

/* A Bland–Altman plot of the first two repeats for each of these features. */
prad_status prad_repeatability_add_differences(const prad_reliability *repeatability,
                                               const size_t *features, size_t count,
                                               prad_chapter *chapter);

/* For all features, and for those above the threshold. */
prad_status prad_repeatability_add_aucs(const prad_reliability *repeatability, const double *aucs,
                                        prad_chapter *chapter);

#endif
