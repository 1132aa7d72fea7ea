/* The rows as a table. */
#include "workflow/index/stages.h"

#include "base/number.h"
#include "io/table_file.h"

#include <string.h>

static const char *from_sheet(const prad_index_row *row, const prad_column *column) {
    return row->sheet_row != SIZE_MAX ? prad_cell(column, row->sheet_row) : "";
}

/* Adds a column whose cells are to be filled in. */
static prad_status add_column(prad_arena *arena, prad_table *table, const char *name,
                              const char ***cells) {
    PRAD_NEW(arena, *cells, table->row_count);
    PRAD_GROW(arena, table->columns, table->column_count);
    table->columns[table->column_count++] = (prad_column){.name = name, .texts = *cells};
    return PRAD_OK;
}

static void drop_last_if_empty(prad_table *table) {
    bool is_empty = true;
    for (size_t row = 0; row < table->row_count; row++) {
        is_empty &= *table->columns[table->column_count - 1].texts[row] == '\0';
    }
    table->column_count -= is_empty;
}

/* The sheet's names come first. Ours give way, so that no two rows of an exam share one. */
static const char *lesion_name(const prad_draft *draft, size_t index) {
    const prad_column *column = draft->sheet != NULL ? draft->sheet->lesion : NULL;
    const prad_index_row *row = &draft->rows[index];
    const char *given = from_sheet(row, column);
    if (*given != '\0' || row->lesion == NULL) {
        return given;
    }
    size_t first = index;
    while (first > 0 && draft->rows[first - 1].exam == row->exam) {
        first--;
    }
    for (size_t next = first; next < draft->row_count && draft->rows[next].exam == row->exam;
         next++) {
        const prad_index_row *other = &draft->rows[next];
        if (next != index && other->lesion == row->lesion) {
            return "";
        }
        if (strcmp(from_sheet(other, column), row->lesion->name) == 0) {
            return prad_arena_format(draft->job->arena, "mask %s", row->lesion->name);
        }
    }
    return row->lesion->name;
}

static const char *mask_label(const prad_draft *draft, const prad_index_row *row) {
    if (row->lesion == NULL) {
        return from_sheet(row, draft->sheet != NULL ? draft->sheet->mask_label : NULL);
    }
    return row->lesion->mask_label;
}

static prad_status add_identity(const prad_draft *draft, prad_table *table) {
    prad_arena *arena = draft->job->arena;
    bool has_exams = draft->sheet != NULL && draft->sheet->exam != NULL;
    const char **cells = NULL;
    PRAD_TRY(add_column(arena, table, "patient", &cells));
    for (size_t row = 0; row < table->row_count; row++) {
        cells[row] = draft->rows[row].exam->patient;
        has_exams |= draft->rows[row].exam->siblings > 1;
    }
    if (has_exams) {
        PRAD_TRY(add_column(arena, table, "exam", &cells));
        for (size_t row = 0; row < table->row_count; row++) {
            const char *given =
                from_sheet(&draft->rows[row], draft->sheet ? draft->sheet->exam : NULL);
            const prad_index_exam *exam = draft->rows[row].exam;
            cells[row] = exam->siblings == 1 && *given != '\0' ? given : exam->name;
        }
    }
    PRAD_TRY(add_column(arena, table, "lesion", &cells));
    for (size_t row = 0; row < table->row_count; row++) {
        PRAD_ASSIGN_OR_RETURN(cells[row], lesion_name(draft, row));
    }
    PRAD_TRY(add_column(arena, table, "mask_label", &cells));
    for (size_t row = 0; row < table->row_count; row++) {
        cells[row] = mask_label(draft, &draft->rows[row]);
    }
    drop_last_if_empty(table);
    return PRAD_OK;
}

static const char *file_cell(const prad_draft *draft, const prad_index_row *row,
                             prad_index_role role) {
    const char *cell = row->exam->cells[role];
    if (role == PRAD_INDEX_LESION && row->lesion != NULL) {
        cell = row->lesion->file->cell;
    } else if (role == PRAD_INDEX_LESION && !prad_index_has_point(draft->sheet, row->sheet_row)) {
        cell = row->exam->empty_mask;
    }
    return cell != NULL ? cell : "";
}

static prad_status add_files(const prad_draft *draft, prad_table *table) {
    for (prad_index_role role = 0; role < PRAD_INDEX_NO_ROLE; role++) {
        const char **cells = NULL;
        PRAD_TRY(add_column(draft->job->arena, table, prad_index_role_names[role], &cells));
        for (size_t row = 0; row < table->row_count; row++) {
            cells[row] = file_cell(draft, &draft->rows[row], role);
        }
        if (!draft->is_open[role]) {
            drop_last_if_empty(table);
        }
    }
    return PRAD_OK;
}

/* A fact is headed by its role, so that the table needs no --column. The sheet's own paths start
 * from another folder, so they lose their role, as does a column whose role went to another. */
static const char *carried_name(prad_arena *arena, const prad_role *role) {
    const char *heading = *role->column->name != '\0' ? role->column->name : "row";
    if (role->kind == PRAD_COLUMN_FACT && role->name != NULL) {
        return role->name;
    }
    if (role->name == NULL && heading == role->column->name &&
        prad_role_kind(heading) == PRAD_COLUMN_OTHER) {
        return heading;
    }
    char *name = prad_arena_format(arena, "%s_in_sheet", heading);
    char *colon = name != NULL ? strchr(name, ':') : NULL;
    if (colon != NULL) {
        *colon = '_';
    }
    return name;
}

/* A decimal comma would be misread once the separator is a comma. */
static const char *carried_cell(prad_arena *arena, const prad_index_row *row,
                                const prad_column *column) {
    const char *cell = from_sheet(row, column);
    if (column->words > 0 || strchr(cell, ',') == NULL) {
        return cell;
    }
    char digits[PRAD_NUMBER_SIZE];
    const size_t length = prad_number_format(column->numbers[row->sheet_row], digits);
    return prad_arena_copy_text(arena, digits, length);
}

static prad_status add_sheet(const prad_draft *draft, prad_table *table) {
    prad_arena *arena = draft->job->arena;
    const prad_cohort *sheet = draft->sheet;
    for (size_t index = 0; index < sheet->table.column_count; index++) {
        const prad_column *column = &sheet->table.columns[index];
        if (column == sheet->patient || column == sheet->exam || column == sheet->lesion ||
            column == sheet->mask_label) {
            continue;
        }
        const char *name = NULL;
        const char **cells = NULL;
        PRAD_ASSIGN_OR_RETURN(name, carried_name(arena, &sheet->roles[index]));
        PRAD_TRY(add_column(arena, table, name, &cells));
        for (size_t row = 0; row < table->row_count; row++) {
            PRAD_ASSIGN_OR_RETURN(cells[row], carried_cell(arena, &draft->rows[row], column));
        }
    }
    return PRAD_OK;
}

prad_status prad_index_write(const prad_draft *draft) {
    prad_job *job = draft->job;
    prad_table table = {.row_count = draft->row_count};
    PRAD_TRY(add_identity(draft, &table));
    PRAD_TRY(add_files(draft, &table));
    PRAD_TRY(draft->sheet != NULL ? add_sheet(draft, &table) : PRAD_OK);
    PRAD_TRY(prad_arena_status(job->arena));
    return prad_table_write(&job->runtime, job->options->output, &table, job->error);
}
