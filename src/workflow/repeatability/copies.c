/* Perturbed copies in a table that `extract --perturb` wrote. Copy N of scan S has N in the column
 * `perturbation`, and the scan "S-pN". */
#include "workflow/repeatability/rows.h"

#include "base/sort.h"
#include "workflow/table/feature_table.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_COPIES = 1000
};

typedef struct marked_rows {
    const prad_cohort *cohort;
    size_t *copy;        /* Of each row: 0 for an original. */
    size_t *scan_length; /* Of the original's name within the row's. */
    size_t most;
} marked_rows;

/* Another tool's column of that name is not ours, which is known by its cells. */
static bool read_marks(const prad_column *column, marked_rows *marked) {
    const prad_cohort *cohort = marked->cohort;
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        const double number = column->numbers[row];
        if (!(number >= 0 && number <= MOST_COPIES) || number != (double)(size_t)number) {
            return false;
        }
        const char *scan = cohort->scan->texts[row];
        char ending[16];
        const size_t length =
            number > 0 ? (size_t)snprintf(ending, sizeof ending, "-p%d", (int)number) : 0;
        if (length > 0 &&
            (strlen(scan) < length || strcmp(scan + strlen(scan) - length, ending) != 0)) {
            return false;
        }
        marked->copy[row] = (size_t)number;
        marked->scan_length[row] = strlen(scan) - length;
        marked->most = marked->copy[row] > marked->most ? marked->copy[row] : marked->most;
    }
    return true;
}

static int compare_originals(const marked_rows *marked, size_t first, size_t second) {
    const prad_cohort *cohort = marked->cohort;
    const prad_column *keys[] = {cohort->patient, cohort->exam, cohort->lesion, cohort->mask_label};
    int order = PRAD_COMPARE(marked->scan_length[first], marked->scan_length[second]);
    order = order != 0 ? order : prad_cells_compare(keys, PRAD_COUNT_OF(keys), first, second);
    return order != 0 ? order
                      : strncmp(cohort->scan->texts[first], cohort->scan->texts[second],
                                marked->scan_length[first]);
}

static int compare_copies(const void *shared, size_t first, size_t second) {
    const marked_rows *marked = shared;
    const int order = compare_originals(marked, first, second);
    return order != 0 ? order : PRAD_COMPARE(marked->copy[first], marked->copy[second]);
}

/* Sets the original of each row, which for an original is itself. */
static prad_status find_originals(prad_job *job, const marked_rows *marked, size_t *original) {
    const prad_cohort *cohort = marked->cohort;
    PRAD_SCRATCH(scratch);
    size_t *order = NULL;
    PRAD_TRY(
        prad_sort_positions(&scratch, cohort->table.row_count, compare_copies, marked, &order));
    for (size_t rank = 0; rank < cohort->table.row_count; rank++) {
        const size_t row = order[rank];
        const bool follows = rank > 0 && compare_originals(marked, order[rank - 1], row) == 0;
        if (follows ? marked->copy[order[rank - 1]] == marked->copy[row] : marked->copy[row] > 0) {
            return PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "%s: %s: %s", cohort->table.path,
                             prad_cohort_row_name(job->arena, cohort, row),
                             follows ? "another row has the same names, so perturbed copies cannot "
                                       "be paired. Tell the lesions apart in a lesion column"
                                     : "this perturbed copy has no original. Restore the row with "
                                       "perturbation 0, or remove its copies");
        }
        original[row] = follows ? original[order[rank - 1]] : row;
    }
    return PRAD_OK;
}

/* Moves item `row` of a list to place[row]. */
static void move_items(void *items, size_t size, const size_t *place, size_t count, void *room) {
    memcpy(room, items, count * size);
    for (size_t row = 0; row < count; row++) {
        memcpy((char *)items + place[row] * size, (const char *)room + row * size, size);
    }
}

static prad_status move_rows(prad_table *table, const size_t *place) {
    PRAD_SCRATCH(scratch);
    max_align_t *room = NULL;
    PRAD_NEW_UNSET(&scratch, room, table->row_count);
    move_items(table->lines, sizeof *table->lines, place, table->row_count, room);
    for (prad_column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        move_items((void *)column->texts, sizeof *column->texts, place, table->row_count, room);
        move_items(column->numbers, sizeof *column->numbers, place, table->row_count, room);
    }
    return PRAD_OK;
}

static prad_status set_aside(prad_job *job, const marked_rows *marked, prad_cohort *cohort) {
    const size_t rows = cohort->table.row_count;
    PRAD_SCRATCH(scratch);
    size_t *original = NULL;
    size_t *place = NULL;
    size_t *copy_rows = NULL;
    PRAD_NEW(&scratch, original, rows);
    PRAD_NEW(&scratch, place, rows);
    PRAD_TRY(find_originals(job, marked, original));
    size_t originals = 0;
    for (size_t row = 0; row < rows; row++) {
        place[row] = originals;
        originals += marked->copy[row] == 0;
    }
    PRAD_NEW(job->arena, copy_rows, marked->most * originals);
    for (size_t row = 0, next = originals; row < rows; row++) {
        if (marked->copy[row] > 0) {
            place[row] = next++;
            copy_rows[(marked->copy[row] - 1) * originals + place[original[row]]] = place[row];
        }
    }
    PRAD_TRY(move_rows(&cohort->table, place));
    cohort->table.row_count = originals;
    cohort->copy_count = marked->most;
    cohort->copy_rows = copy_rows;
    return PRAD_OK;
}

prad_status prad_cohort_set_copies_aside(prad_job *job, prad_cohort *cohort) {
    prad_role *role = (prad_role *)prad_cohort_named(cohort, PRAD_PERTURBATION_COLUMN);
    if (role == NULL || role->kind != PRAD_COLUMN_OTHER || cohort->scan == NULL) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    marked_rows marked = {.cohort = cohort};
    PRAD_NEW(&scratch, marked.copy, cohort->table.row_count);
    PRAD_NEW(&scratch, marked.scan_length, cohort->table.row_count);
    if (!read_marks(role->column, &marked)) {
        return PRAD_OK;
    }
    role->kind = PRAD_COLUMN_FACT; /* So never a feature. */
    role->name = PRAD_PERTURBATION_COLUMN;
    return marked.most > 0 ? set_aside(job, &marked, cohort) : PRAD_OK;
}
