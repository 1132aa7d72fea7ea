/* A user's table, with the role of each column. A feature table is read the same way. */
#ifndef PRAD_WORKFLOW_COHORT_COHORT_H
#define PRAD_WORKFLOW_COHORT_COHORT_H

#include "data/table.h"
#include "workflow/recipe/recipe.h"

typedef enum prad_column_kind {
    PRAD_COLUMN_OTHER, /* It has no role. */
    PRAD_COLUMN_FACT,  /* About the lesion, such as its patient, zone or grade. */
    PRAD_COLUMN_IMAGE,
    PRAD_COLUMN_SERIES,
    PRAD_COLUMN_MASK,
} prad_column_kind;

typedef struct prad_role {
    prad_column_kind kind;
    const char *name; /* Such as "patient"; NAME for image:NAME; NULL for no role. */
    const prad_column *column;
} prad_role;

typedef struct prad_cohort {
    prad_table table;
    prad_role *roles; /* Of each column. */
    /* Those that say which lesion a row is. Each may be NULL. */
    const prad_column *patient;
    const prad_column *exam;
    const prad_column *lesion;
    const prad_column *scan;
    const prad_column *mask_label;
    /* Perturbed copies are kept behind the table's last row. That of copy c, from 0, is at
     * [c * table.row_count + row], which is 0 if the table lacks it. */
    size_t copy_count;
    const size_t *copy_rows;
} prad_cohort;

/* With `inherited`, the recipe's ROLE=NAME were meant for another table, and need not fit this. */
prad_status prad_cohort_read(prad_job *job, const char *path, const prad_input_recipe *input,
                             bool inherited, prad_cohort *cohort);

/* Finds the roles in `cohort->table`, for a table that was not read from a file. */
prad_status prad_cohort_assign_roles(prad_job *job, const prad_texts *renames, bool inherited,
                                     prad_cohort *cohort);

/* What a column with this role holds. */
prad_column_kind prad_role_kind(const char *role);

/* Names ignore case. These give NULL if the table has no such column. */
const prad_role *prad_cohort_role(const prad_cohort *cohort, const char *role);
const prad_column *prad_cohort_column(const prad_cohort *cohort, const char *role);
/* A column of 3D images, even if it is named like another role, as image:x is. */
const prad_role *prad_cohort_image_called(const prad_cohort *cohort, const char *name);
/* By its heading, or else by its role. */
const prad_role *prad_cohort_named(const prad_cohort *cohort, const char *name);

/* "" if `column` is NULL. */
static inline const char *prad_cell(const prad_column *column, size_t row) {
    return column != NULL ? column->texts[row] : "";
}

/* The same, and "" also for a cell such as NA. */
const char *prad_cell_if_given(const prad_column *column, size_t row);

/* Orders two rows by their cells in these columns, any of which may be NULL. */
int prad_cells_compare(const prad_column *const *columns, size_t count, size_t first,
                       size_t second);

/* Orders rows by patient, exam, lesion and scan. */
int prad_cohort_compare_rows(const prad_cohort *cohort, size_t first, size_t second);

/* The same for a `shared` cohort, and then by all their cells if the lesion has no name. */
int prad_cohort_compare_lesions(const void *shared, size_t first, size_t second);

/* Such as "line 7, patient 012, lesion 2". Never NULL. */
const char *prad_cohort_row_name(prad_arena *arena, const prad_cohort *cohort, size_t row);

/* Whether any row says that it is of a phantom. */
bool prad_cohort_is_synthetic(const prad_cohort *cohort);

/* The headings, for suggesting one. */
prad_status prad_cohort_headings(prad_arena *arena, const prad_cohort *cohort, prad_texts *names);

/* Refuses a row with no patient, and two rows for one lesion. */
prad_status prad_cohort_check_rows(prad_job *job, const prad_cohort *cohort);

/* A cohort of images must name its patients. */
prad_status prad_cohort_require_patients(prad_job *job, const prad_cohort *cohort);

/* Puts the table, the line and the column before the message of a failure. */
#define PRAD_FAIL_AT_CELL(error, cohort, row, column)                                              \
    PRAD_FAIL_AT((error), PRAD_ERROR_INPUT, "%s: line %zu, column '%s'", (cohort)->table.path,     \
                 (cohort)->table.lines[row], (column)->name)

#endif
