/* Features that a table already holds. */
#include "workflow/table/feature_table.h"

#include "base/name_index.h"
#include "workflow/table/feature_columns.h"

#include <math.h>
#include <string.h>

static const char failure_prefix[] = "failed: ";

/* Another tool's `status` may be an outcome, so ours is known by its cells. */
static const prad_column *status_column(const prad_cohort *cohort) {
    const prad_role *role = prad_cohort_named(cohort, PRAD_STATUS_COLUMN);
    for (size_t row = 0; role != NULL && row < cohort->table.row_count; row++) {
        const char *cell = role->column->texts[row];
        if (strcmp(cell, "ok") != 0 && !prad_starts_with(cell, failure_prefix)) {
            return NULL;
        }
    }
    return role != NULL ? role->column : NULL;
}

bool prad_cohort_is_extracted(const prad_cohort *cohort) {
    return status_column(cohort) != NULL;
}

/* Our own columns are read here and written afresh, so outputs do not carry them. */
static const prad_column *take_column(prad_feature_table *table, const char *name) {
    const prad_role *role = prad_cohort_named(table->cohort, name);
    if (role == NULL) {
        return NULL;
    }
    table->is_carried[role - table->cohort->roles] = false;
    return role->column;
}

static prad_status read_status(prad_job *job, prad_feature_table *table) {
    const prad_cohort *cohort = table->cohort;
    const prad_column *status = take_column(table, PRAD_STATUS_COLUMN);
    const prad_column *notes = take_column(table, PRAD_NOTES_COLUMN);
    for (size_t row = 0; status != NULL && row < cohort->table.row_count; row++) {
        if (strcmp(status->texts[row], "ok") != 0) {
            table->failures[row] = status->texts[row] + strlen(failure_prefix);
            PRAD_TRY(PRAD_TELL(job, FAILED_ROW, "%s: %s: its extraction failed: %s",
                               cohort->table.path, prad_cohort_row_name(job->arena, cohort, row),
                               table->failures[row]));
        } else if (*prad_cell(notes, row) != '\0') {
            PRAD_TRY(prad_texts_add(job->arena, &table->notes[row], prad_cell(notes, row)));
        }
    }
    return PRAD_OK;
}

static prad_status read_fingerprints(prad_job *job, prad_feature_table *table) {
    const prad_cohort *cohort = table->cohort;
    const prad_column *column = take_column(table, PRAD_FINGERPRINT_COLUMN);
    for (size_t row = 1; column != NULL && row < cohort->table.row_count; row++) {
        if (strcmp(column->texts[row], column->texts[0]) != 0) {
            prad_error_set(job->error,
                           "this row was extracted under other image settings than line %zu, so "
                           "their features do not compare. Extract all rows in one run, or under "
                           "one model with --model",
                           cohort->table.lines[0]);
            return PRAD_FAIL_AT_CELL(job->error, cohort, row, column);
        }
    }
    return prad_texts_split(job->arena, prad_cell(column, 0), &table->fingerprints);
}

static prad_status mark_wanted(prad_job *job, const prad_cohort *cohort, const prad_texts *wanted,
                               bool *is_feature) {
    PRAD_SCRATCH(scratch);
    prad_texts headings;
    prad_name_index index;
    prad_texts missing = {0};
    PRAD_TRY(prad_cohort_headings(&scratch, cohort, &headings));
    PRAD_TRY(prad_name_index_create(&scratch, &headings, &index));
    for (size_t each = 0; each < wanted->count; each++) {
        const size_t found = prad_name_index_find(&index, wanted->items[each]);
        if (found < headings.count) {
            is_feature[found] = true;
        } else {
            PRAD_TRY(prad_texts_add(&scratch, &missing, wanted->items[each]));
        }
    }
    if (missing.count > 0) {
        return PRAD_FAIL(
            job->error, PRAD_ERROR_INPUT,
            "%s: the table lacks %zu of the model's %zu features: %s. The nearest column is '%s', "
            "and letter case matters. Give a table like the one that the model was trained on",
            cohort->table.path, missing.count, wanted->count,
            prad_texts_join(&scratch, &missing, 3),
            prad_texts_nearest(&headings, missing.items[0]));
    }
    return PRAD_OK;
}

static prad_status refuse_word(prad_job *job, const prad_cohort *cohort, const prad_column *column,
                               size_t row) {
    if (isnan(column->numbers[row]) && *prad_cell_if_given(column, row) != '\0') {
        prad_error_set(job->error,
                       "'%s' is not a number. Correct it, empty the cell, or leave the column out "
                       "with --exclude",
                       column->texts[row]);
        return PRAD_FAIL_AT_CELL(job->error, cohort, row, column);
    }
    return PRAD_OK;
}

static prad_status add_column(prad_job *job, prad_feature_table *table, const prad_column *column) {
    const prad_cohort *cohort = table->cohort;
    const size_t rows = cohort->table.row_count;
    for (size_t row = 0; column->words > 0 && row < rows; row++) {
        PRAD_TRY(refuse_word(job, cohort, column, row));
    }
    double *values = column->numbers;
    if (cohort->copy_count > 0) {
        PRAD_NEW_UNSET(job->arena, values, (cohort->copy_count + 1) * rows);
        memcpy(values, column->numbers, rows * sizeof *values);
    }
    for (size_t index = 0; index < cohort->copy_count * rows; index++) {
        const size_t row = cohort->copy_rows[index];
        PRAD_TRY(refuse_word(job, cohort, column, row));
        values[rows + index] = row > 0 ? column->numbers[row] : NAN;
    }
    return prad_feature_table_add(job->arena, table, column->name, values);
}

prad_status prad_feature_table_read(prad_job *job, const prad_cohort *cohort,
                                    const prad_task_recipe *task, const prad_texts *wanted,
                                    prad_feature_table *table) {
    const prad_column *status = status_column(cohort);
    const size_t first_own = status != NULL ? (size_t)(status - cohort->table.columns) + 1 : 0;
    PRAD_TRY(prad_feature_table_start(job, cohort, table));
    table->copy_count = cohort->copy_count;
    if (prad_cohort_role(cohort, PRAD_PERTURBATION_COLUMN) != NULL) {
        take_column(table, PRAD_PERTURBATION_COLUMN);
    }
    if (status != NULL) {
        PRAD_TRY(read_status(job, table));
    }
    PRAD_TRY(read_fingerprints(job, table));
    bool *is_feature = NULL;
    PRAD_NEW(job->arena, is_feature, cohort->table.column_count);
    bool *by_default = NULL;
    PRAD_NEW(job->arena, by_default, cohort->table.column_count);
    prad_feature_columns_by_default(cohort, task, first_own, by_default);
    PRAD_TRY(wanted == NULL ? prad_feature_columns_choose(job, cohort, task, by_default, is_feature)
                            : mark_wanted(job, cohort, wanted, is_feature));
    for (size_t index = 0; index < cohort->table.column_count; index++) {
        if (is_feature[index]) {
            PRAD_TRY(add_column(job, table, &cohort->table.columns[index]));
        }
        /* Features that this run leaves aside would swamp the outputs just the same. */
        table->is_carried[index] &=
            !is_feature[index] &&
            (!by_default[index] ||
             prad_texts_has(&task->exclude, cohort->table.columns[index].name));
    }
    return PRAD_OK;
}
