/* The rows that a step learns from. Leaving out rows or columns copies nothing: values are copied
 * when a step first changes them, and later steps work on that copy in place. */
#ifndef PRAD_LEARN_TRAINING_H
#define PRAD_LEARN_TRAINING_H

#include "base/arena.h"
#include "data/dataset.h"

/* Memory for that copy. It outlasts a fit, since fresh pages would cost more than the copying. */
typedef struct prad_workspace {
    prad_arena arena;
    size_t capacity;
    double *values;
} prad_workspace;

static inline void prad_workspace_free(prad_workspace *workspace) {
    prad_arena_free(&workspace->arena);
}

typedef struct prad_training {
    const prad_dataset *dataset; /* What it began as. */
    size_t rows;
    const bool *positive;
    const size_t *patient; /* Never falling, but numbers may be skipped. */
    size_t sites;
    const size_t *site;
    /* As in the dataset, and NULL where they are NULL there. Numbers may be skipped. */
    const size_t *lesion;
    size_t scans;
    const size_t *scan;
    const double *grade;
    const double *weight;
    const size_t *origin;  /* The dataset's row that each began as. NULL for 0, 1, 2 and so on. */
    const bool *synthetic; /* Whether a step made the row up. NULL if none did. */

    size_t columns;
    const size_t *feature; /* The dataset's feature that each column began as. */
    /* By feature: whether any row, held out or not, lacks it. NULL if none does. */
    const bool *has_gaps;
    double largest; /* No value is larger in size. */

    /* A value is at stored[stored_column[column] * stored_rows + stored_row[row]]. Either list is
     * NULL if it leaves nothing out. */
    const double *stored;
    size_t stored_rows;
    const size_t *stored_row;
    const size_t *stored_column;
    prad_workspace *workspace;
} prad_training;

static inline bool prad_training_is_covariate(const prad_training *training, size_t column) {
    const bool *is_covariate = training->dataset->is_covariate;
    return is_covariate != NULL && is_covariate[training->feature[column]];
}

/* NULL if the sites have no names. */
static inline const char *prad_training_site_name(const prad_training *training, size_t row) {
    const prad_dataset *dataset = training->dataset;
    return dataset != NULL && dataset->site_names != NULL ? dataset->site_names[training->site[row]]
                                                          : NULL;
}

/* All of the dataset. */
prad_status prad_training_of(prad_arena *arena, const prad_dataset *dataset,
                             prad_workspace *workspace, prad_training *training);

/* Leaves only the `kept` rows, which rise. */
prad_status prad_training_keep_rows(prad_arena *arena, prad_training *training, const size_t *kept,
                                    size_t count);

/* Leaves out the `held` rows, which rise. */
prad_status prad_training_hold_out(prad_arena *arena, prad_training *training, const size_t *held,
                                   size_t count);

/* Gives the training set `count` new rows. Each takes its label, patient and so on from its
 * `source` row; sources never fall, and may repeat. `values` is at [column * count + row] and must
 * last as long as the arena. With NULL, the rows have their sources' values. */
prad_status prad_training_replace_rows(prad_arena *arena, prad_training *training,
                                       const size_t *source, size_t count, const double *values);

/* Makes these its values, at [column * rows + row]. */
static inline void prad_training_use_values(prad_training *training, const double *values) {
    training->stored = values;
    training->stored_rows = training->rows;
    training->stored_row = training->stored_column = NULL;
}

/* Leaves only the `kept` columns, which rise. */
prad_status prad_training_keep(prad_arena *arena, prad_training *training, const size_t *kept,
                               size_t count);

void prad_training_copy_column(const prad_training *training, size_t column, double *values);

/* Changes one column's values in place. */
typedef void (*prad_column_change)(void *state, size_t column, double *values, size_t rows);

/* Brings the values to stored[column * rows + row], passing each column to `change` while it is in
 * the cache. `change` may be NULL. */
prad_status prad_training_rewrite(prad_training *training, prad_column_change change, void *state);

#endif
