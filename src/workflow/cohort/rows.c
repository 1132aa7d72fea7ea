/* Telling the rows of a table apart. */
#include "workflow/cohort/cohort.h"

#include "base/sort.h"

#include <string.h>
#include <strings.h>

/* With fewer columns than this and no patient, two lesions can agree in all of them by chance. */
enum {
    COLUMNS_THAT_IDENTIFY = 10
};

int prad_cells_compare(const prad_column *const *columns, size_t count, size_t first,
                       size_t second) {
    int order = 0;
    for (size_t index = 0; index < count && order == 0; index++) {
        order = strcmp(prad_cell(columns[index], first), prad_cell(columns[index], second));
    }
    return order;
}

int prad_cohort_compare_rows(const prad_cohort *cohort, size_t first, size_t second) {
    const prad_column *keys[] = {cohort->patient, cohort->exam, cohort->lesion, cohort->scan};
    return prad_cells_compare(keys, PRAD_COUNT_OF(keys), first, second);
}

bool prad_cohort_is_synthetic(const prad_cohort *cohort) {
    const prad_column *synthetic = prad_cohort_column(cohort, "synthetic");
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        if (strcasecmp(prad_cell(synthetic, row), "yes") == 0) {
            return true;
        }
    }
    return false;
}

const char *prad_cohort_row_name(prad_arena *arena, const prad_cohort *cohort, size_t row) {
    const struct {
        const char *word;
        const prad_column *column;
    } parts[] = {{"patient", cohort->patient},
                 {"exam", cohort->exam},
                 {"lesion", cohort->lesion != NULL ? cohort->lesion : cohort->mask_label},
                 {"scan", cohort->scan}};
    prad_text name = {.arena = arena};
    if (cohort->table.lines != NULL) {
        prad_text_add_format(&name, "line %zu", cohort->table.lines[row]);
    }
    for (size_t index = 0; index < PRAD_COUNT_OF(parts); index++) {
        const char *cell = prad_cell(parts[index].column, row);
        if (*cell != '\0') {
            prad_text_add_format(&name, "%s%s %s", name.length > 0 ? ", " : "", parts[index].word,
                                 cell);
        }
    }
    return prad_text_get(&name);
}

int prad_cohort_compare_lesions(const void *shared, size_t first, size_t second) {
    const prad_cohort *cohort = shared;
    int order = prad_cohort_compare_rows(cohort, first, second);
    if (cohort->patient != NULL && *prad_cell(cohort->lesion, first) != '\0') {
        return order;
    }
    for (size_t index = 0; index < cohort->table.column_count && order == 0; index++) {
        const prad_column *column = &cohort->table.columns[index];
        order = strcmp(column->texts[first], column->texts[second]);
    }
    return order;
}

static prad_status refuse_duplicates(prad_job *job, const prad_cohort *cohort) {
    const prad_table *table = &cohort->table;
    PRAD_SCRATCH(scratch);
    size_t *rows = NULL;
    PRAD_TRY(prad_sort_positions(&scratch, table->row_count, prad_cohort_compare_lesions, cohort,
                                 &rows));
    for (size_t next = 1; next < table->row_count; next++) {
        if (prad_cohort_compare_lesions(cohort, rows[next - 1], rows[next]) == 0) {
            prad_error_set(job->error,
                           "%s: %s is a duplicate of line %zu. Remove one, or tell them apart in "
                           "a lesion, exam or scan column",
                           table->path, prad_cohort_row_name(&scratch, cohort, rows[next]),
                           table->lines[rows[next - 1]]);
            PRAD_TRY(prad_job_problem(job, PRAD_ERROR_INPUT));
        }
    }
    return PRAD_OK;
}

prad_status prad_cohort_check_rows(prad_job *job, const prad_cohort *cohort) {
    for (size_t row = 0; cohort->patient != NULL && row < cohort->table.row_count; row++) {
        if (*prad_cell_if_given(cohort->patient, row) == '\0') {
            prad_error_set(job->error, "the patient is missing. Fill it in on every row, also "
                                       "where the sheet merges cells");
            PRAD_TRY(
                prad_job_problem(job, PRAD_FAIL_AT_CELL(job->error, cohort, row, cohort->patient)));
        }
    }
    if (cohort->patient == NULL && cohort->table.column_count < COLUMNS_THAT_IDENTIFY) {
        return PRAD_OK;
    }
    return refuse_duplicates(job, cohort);
}

prad_status prad_cohort_require_patients(prad_job *job, const prad_cohort *cohort) {
    if (cohort->patient != NULL) {
        return PRAD_OK;
    }
    prad_texts names;
    PRAD_TRY(prad_cohort_headings(job->arena, cohort, &names));
    return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                     "%s: there is no patient column. Add one, or name it with --column "
                     "patient=NAME. The columns are %s",
                     cohort->table.path, prad_texts_join(job->arena, &names, 12));
}
