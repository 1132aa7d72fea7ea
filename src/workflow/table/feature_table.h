/* The features of each row of a user's table, whether they were extracted now or read from it. */
#ifndef PRAD_WORKFLOW_TABLE_FEATURE_TABLE_H
#define PRAD_WORKFLOW_TABLE_FEATURE_TABLE_H

#include "workflow/plan/plan.h"

/* The columns that we add to a table of features, in this order, just before the features. */
#define PRAD_NOTES_COLUMN "extraction_notes"
#define PRAD_FINGERPRINT_COLUMN "image_settings"
#define PRAD_STATUS_COLUMN "status"

/* Where a table holds perturbed copies: 0 for a lesion as it was scanned, and 1 to N for those. */
#define PRAD_PERTURBATION_COLUMN "perturbation"

typedef struct prad_feature_table {
    const prad_cohort *cohort;
    prad_texts names;
    double **values; /* At [feature][row]. */
    /* Perturbed copy c, from 1, follows at [feature][c * row_count + row]. Copies are no lesions.
     */
    size_t copy_count;
    size_t facts;          /* So many of the last features are no image's; see facts.h. */
    prad_texts *novelties; /* Of each row: its categories that a saved model lacks. May be NULL. */
    const char **failures; /* Of each row; NULL for one that finished. */
    prad_texts *notes;     /* Of each row. */
    const char **zones;    /* Of each row, from the table or the zones mask; "" if unknown. */
    bool *is_carried;      /* Of each column of the table: whether outputs repeat it. */
    /* Of each row, its patient or the first of those who share an image with that one. NULL if the
     * images were not compared. */
    const char **linked_patients;
    const char *adc_summary;                  /* For the report, or NULL. */
    prad_texts fingerprints;                  /* Of the settings of each image; none if unknown. */
    const prad_extraction *extraction;        /* NULL if unknown. */
    const struct prad_inspection *inspection; /* NULL unless settings were learned from them. */
    const prad_plan *plan;                    /* NULL unless the images are at hand. */
} prad_feature_table;

/* A table with no features yet, which carries every column but those of files. */
prad_status prad_feature_table_start(prad_job *job, const prad_cohort *cohort,
                                     prad_feature_table *table);

prad_status prad_feature_table_add(prad_arena *arena, prad_feature_table *table, const char *name,
                                   double *values);

/* Reads the images, learns their open settings into the plan, and computes the features in
 * `wanted`, or all for NULL. A row that fails is told and marked; it is an error if all do. In a
 * job that lacks some exams, this only fills the cache. */
prad_status prad_feature_table_extract(prad_job *job, prad_plan *plan, const prad_texts *wanted,
                                       prad_feature_table *table);

/* Learns what `recipe` leaves open from the `chosen` rows alone, and gives a copy of an inspected
 * table the features under that. Window sides stay, since the features' names hold them. */
prad_status prad_feature_table_relearn(const prad_job *job, const prad_extraction *recipe,
                                       const bool *chosen, prad_feature_table *table);

/* For a table that is to be written, if there are copies. The first follows the columns that name
 * the rows, and adds those that name copies. The second follows the features, which come last, and
 * puts the copies after each row. */
prad_status prad_copies_add_names(prad_arena *arena, const prad_feature_table *table,
                                  prad_table *output);
/* The features stay where they are: `places` is for prad_table_write_placed. */
prad_status prad_copies_add_rows(prad_arena *arena, const prad_feature_table *table,
                                 prad_table *output, size_t **places);

/* Whether `extract` wrote the table. */
bool prad_cohort_is_extracted(const prad_cohort *cohort);

/* Takes the features from the table's own columns. They are those in `wanted` or, if that is NULL,
 * those that the task chooses. */
prad_status prad_feature_table_read(prad_job *job, const prad_cohort *cohort,
                                    const prad_task_recipe *task, const prad_texts *wanted,
                                    prad_feature_table *table);

#endif
