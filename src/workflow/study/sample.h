/* The rows and features that take part in an analysis, laid out for learning. */
#ifndef PRAD_WORKFLOW_STUDY_SAMPLE_H
#define PRAD_WORKFLOW_STUDY_SAMPLE_H

#include "report/report.h"
#include "workflow/cohort/outcome.h"
#include "workflow/table/feature_table.h"

typedef struct prad_sample {
    const prad_feature_table *table;
    const prad_classes *classes;
    size_t *rows;        /* The table's row for each of the dataset's. */
    prad_dataset labels; /* A dataset with no features. */
    prad_row_remarks exclusions;
    const struct prad_sample *lesions; /* If not NULL, the rows stand for the patients of these. */
} prad_sample;

/* Positions in a feature table. */
typedef PRAD_LIST_OF(size_t) prad_selection;

/* The features that belong to one of `images` and match one of `patterns`. An empty list, or NULL,
 * allows all. Zones and covariates belong to every image. */
prad_status prad_select_features(prad_arena *arena, const prad_feature_table *table,
                                 const prad_texts *images, const prad_texts *patterns,
                                 prad_selection *selection);

/* How many of them are zones and covariates. They come last. */
size_t prad_selection_facts(const prad_feature_table *table, const prad_selection *selection);

/* The features of these names. `*missing` is the first that the table lacks, or NULL. */
prad_status prad_select_named(prad_arena *arena, const prad_feature_table *table,
                              const prad_texts *names, prad_selection *selection,
                              const char **missing);

/* The images that the selected features belong to, or none if their names do not tell. */
prad_status prad_selection_images(prad_arena *arena, const prad_feature_table *table,
                                  const prad_selection *selection, prad_texts *images);

/* Refuses an image that no feature belongs to. */
prad_status prad_refuse_absent_images(prad_job *job, const prad_feature_table *table,
                                      const prad_texts *images);

/* Whether any selected feature, other than zones and covariates, is defined on the row. True also
 * if there is none. */
bool prad_row_has_features(const prad_feature_table *table, const prad_selection *selection,
                           size_t row);

/* Takes the rows that have a class and some selected feature, in an order that the file's does not
 * affect. */
prad_status prad_sample_create(prad_arena *arena, const prad_feature_table *table,
                               const prad_classes *classes, const prad_selection *selection,
                               prad_sample *sample);

/* NULL for a row of the table that takes part. */
const char *prad_sample_cause_of_exclusion(const prad_sample *sample,
                                           const prad_selection *selection, size_t row);

/* The values may be the table's own, so the table must outlast the dataset. */
prad_status prad_sample_dataset(prad_arena *arena, const prad_sample *sample,
                                const prad_selection *selection, prad_dataset *dataset);

#endif
