/* Perturbed copies as further scans in a table that is to be written. */
#include "base/sort.h"
#include "workflow/table/feature_table.h"

#include <string.h>

/* Gives the column of that name texts, and adds it if it is absent. */
static prad_status ensure_column(prad_arena *arena, const char *name, const prad_column *given,
                                 prad_table *output, const char ***texts) {
    prad_column *column = prad_table_column(output, name);
    if (column == NULL) {
        PRAD_GROW(arena, output->columns, output->column_count);
        column = &output->columns[output->column_count++];
    }
    PRAD_NEW(arena, *texts, output->row_count);
    for (size_t row = 0; row < output->row_count; row++) {
        (*texts)[row] = prad_cell(given, row);
    }
    *column = (prad_column){.name = name, .texts = *texts};
    return PRAD_OK;
}

static bool share_names(const prad_cohort *cohort, size_t first, size_t second) {
    return prad_cohort_compare_rows(cohort, first, second) == 0;
}

/* A copy finds its original by their names, so lesions that share theirs are numbered. */
static prad_status name_lesions(prad_arena *arena, const prad_cohort *cohort, prad_table *output) {
    size_t *order = NULL;
    const char **names = NULL;
    size_t number = 0;
    PRAD_TRY(
        prad_sort_positions(arena, output->row_count, prad_cohort_compare_lesions, cohort, &order));
    for (size_t rank = 0; rank < output->row_count; rank++) {
        const size_t row = order[rank];
        const bool follows = rank > 0 && share_names(cohort, order[rank - 1], row);
        number = follows ? number + 1 : 1;
        if (follows ||
            (rank + 1 < output->row_count && share_names(cohort, row, order[rank + 1]))) {
            PRAD_TRY(names == NULL ? ensure_column(arena, "lesion", cohort->lesion, output, &names)
                                   : PRAD_OK);
            PRAD_ASSIGN_OR_RETURN(names[row], prad_arena_format(arena, "unnamed-%zu", number));
        }
    }
    return PRAD_OK;
}

/* Texts follow the lines, and numbers lie as a feature's do: copy after copy. */
static prad_status repeat_cells(prad_arena *arena, size_t rows, size_t scans, prad_column *column) {
    const prad_column once = *column;
    if (once.texts != NULL) {
        PRAD_NEW(arena, column->texts, rows * scans);
    } else {
        PRAD_NEW_UNSET(arena, column->numbers, rows * scans);
    }
    for (size_t index = 0; index < rows * scans; index++) {
        if (once.texts != NULL) {
            column->texts[index] = once.texts[index / scans];
        } else {
            column->numbers[index] = once.numbers[index % rows];
        }
    }
    return PRAD_OK;
}

prad_status prad_copies_add_names(prad_arena *arena, const prad_feature_table *table,
                                  prad_table *output) {
    if (table->copy_count == 0) {
        return PRAD_OK;
    }
    const char **texts = NULL;
    PRAD_TRY(name_lesions(arena, table->cohort, output));
    PRAD_TRY(ensure_column(arena, "scan", table->cohort->scan, output, &texts));
    return ensure_column(arena, PRAD_PERTURBATION_COLUMN, NULL, output, &texts);
}

prad_status prad_copies_add_rows(prad_arena *arena, const prad_feature_table *table,
                                 prad_table *output, size_t **places) {
    *places = NULL;
    if (table->copy_count == 0) {
        return PRAD_OK;
    }
    const size_t scans = table->copy_count + 1;
    const size_t rows = output->row_count;
    for (size_t index = 0; index + table->names.count < output->column_count; index++) {
        PRAD_TRY(repeat_cells(arena, rows, scans, &output->columns[index]));
    }
    PRAD_NEW_UNSET(arena, *places, rows * scans);
    output->row_count *= scans;
    const char **names = prad_table_column(output, "scan")->texts;
    const char **marks = prad_table_column(output, PRAD_PERTURBATION_COLUMN)->texts;
    for (size_t line = 0; line < output->row_count; line++) {
        const size_t copy = line % scans;
        (*places)[line] = copy * rows + line / scans;
        const char *scan = *names[line] != '\0' ? names[line] : "1";
        names[line] = copy > 0 ? prad_arena_format(arena, "%s-p%zu", scan, copy) : scan;
        marks[line] = prad_arena_format(arena, "%zu", copy);
    }
    return prad_arena_status(arena);
}
