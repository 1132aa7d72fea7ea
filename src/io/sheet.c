#include "io/sheet.h"

#include "base/sort.h"
#include "io/cell.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Where the table lies in the sheet. */
typedef struct layout {
    const prad_sheet_row *header;
    const prad_sheet_row *rows;
    size_t row_count;
    size_t unheaded; /* 1 if the rows start with a name that has no cell in the header, else 0. */
    size_t *sources; /* For each column of the table, its place in a row. */
} layout;

typedef struct placed_text {
    const char *text;
    size_t place;
} placed_text;

static int compare_placed(const void *first, const void *second) {
    const placed_text *one = first;
    const placed_text *other = second;
    const int order = strcmp(one->text, other->text);
    return order != 0 ? order : PRAD_COMPARE(one->place, other->place);
}

/* Sorts the items, and returns the first of two with the same text, or NULL. */
static const placed_text *find_repeat(placed_text *items, size_t count) {
    qsort(items, count, sizeof *items, compare_placed);
    for (size_t index = 1; index < count; index++) {
        if (strcmp(items[index - 1].text, items[index].text) == 0) {
            return &items[index - 1];
        }
    }
    return NULL;
}

static size_t count_filled(const prad_sheet_row *row) {
    size_t filled = 0;
    for (size_t place = 0; place < row->count; place++) {
        filled += row->cells[place][0] != '\0';
    }
    return filled;
}

static bool holds_number(const prad_sheet_row *row) {
    double number = 0;
    size_t place = 0;
    while (place < row->count && prad_cell_read(row->cells[place], &number) <= PRAD_CELL_WORD) {
        place++;
    }
    return place < row->count;
}

/* Titles fill at most half as many cells as the fullest of the first rows. */
static size_t count_titles(const prad_sheet *sheet) {
    size_t most = 0;
    for (size_t row = 0; row < sheet->row_count && row < PRAD_SHEET_SAMPLE_ROWS; row++) {
        const size_t filled = count_filled(&sheet->rows[row]);
        most = filled > most ? filled : most;
    }
    size_t titles = 0;
    while (2 * count_filled(&sheet->rows[titles]) <= most) {
        titles++;
    }
    /* Numbers show that the header was passed. Its faults are then reported, not hidden. */
    return titles > 0 && holds_number(&sheet->rows[titles]) ? titles - 1 : titles;
}

static bool all_rows_have(const layout *found, size_t count) {
    size_t row = 0;
    while (row < found->row_count && found->rows[row].count == count) {
        row++;
    }
    return row == found->row_count;
}

/* The first row with something at `place`, or NULL. */
static const prad_sheet_row *find_value(const layout *found, size_t place) {
    for (const prad_sheet_row *row = found->rows; row < found->rows + found->row_count; row++) {
        if (place < row->count && row->cells[place][0] != '\0') {
            return row;
        }
    }
    return NULL;
}

/* R's write.table gives its row names no header. They are distinct, and quoted or counted from 1,
 * which tells them from a header that has merely lost a name. */
static prad_status find_row_names(layout *found) {
    const size_t count = found->header->count;
    if (count < 2 || !all_rows_have(found, count + 1) || find_value(found, count) == NULL) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    placed_text *names = NULL;
    PRAD_NEW(&scratch, names, found->row_count);
    for (size_t row = 0; row < found->row_count; row++) {
        names[row].text = found->rows[row].cells[0];
        double number = 0;
        prad_cell_read(names[row].text, &number);
        if (!found->rows[row].starts_quoted && number != (double)(row + 1)) {
            return PRAD_OK;
        }
    }
    found->unheaded = find_repeat(names, found->row_count) == NULL;
    return PRAD_OK;
}

static size_t count_to_last_filled(const prad_sheet_row *row) {
    size_t count = row->count;
    while (row->cells[count - 1][0] == '\0') {
        count--;
    }
    return count;
}

/* Empty cells past the header must be in every row: in one alone, its values may have moved. */
static prad_status check_lengths(const layout *found, prad_error *error) {
    const size_t least = found->unheaded + count_to_last_filled(found->header);
    const size_t most = found->unheaded + found->header->count;
    const bool is_even = all_rows_have(found, found->rows[0].count);
    for (const prad_sheet_row *row = found->rows; row < found->rows + found->row_count; row++) {
        if (row->count < least || (is_even ? count_to_last_filled(row) : row->count) > most) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "line %zu: the row has %zu cell%s, but the header on line %zu has "
                             "%zu. Give every row one cell per column, and put quotes around text "
                             "that holds the separator",
                             row->line, row->count, prad_plural(row->count), found->header->line,
                             found->header->count);
        }
    }
    return PRAD_OK;
}

static prad_status check_no_totals(const layout *found, prad_error *error) {
    static const char *const words[] = {"total", "totals", "total:", "grand total", "sum", NULL};
    const prad_sheet_row *last = &found->rows[found->row_count - 1];
    const char **first = last->cells;
    while (**first == '\0') {
        first++;
    }
    if (prad_cell_is_any_of(*first, words)) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "line %zu: the last row starts with '%s', so it sums up the others. "
                         "Delete it",
                         last->line, *first);
    }
    return PRAD_OK;
}

/* Leaves out the columns that have neither a name nor a value. */
static prad_status name_columns(layout *found, prad_table *table, prad_error *error) {
    for (size_t place = 0; place < found->unheaded + found->header->count; place++) {
        const char *name =
            place < found->unheaded ? "" : found->header->cells[place - found->unheaded];
        const prad_sheet_row *row = find_value(found, place);
        if (name[0] == '\0' && row == NULL) {
            continue;
        }
        if (name[0] == '\0' && table->column_count > 0) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "line %zu: column %zu has no name, but has a value on line %zu. Name "
                             "or delete the column, and keep the names in one row",
                             found->header->line, place + 1, row->line);
        }
        found->sources[table->column_count] = place;
        table->columns[table->column_count++].name = prad_cell_unguarded(name);
    }
    return PRAD_OK;
}

static prad_status check_names(const layout *found, const prad_table *table, prad_error *error) {
    PRAD_SCRATCH(scratch);
    placed_text *names = NULL;
    PRAD_NEW(&scratch, names, table->column_count);
    for (size_t column = 0; column < table->column_count; column++) {
        names[column] = (placed_text){table->columns[column].name, found->sources[column] + 1};
    }
    const placed_text *repeat = find_repeat(names, table->column_count);
    if (repeat != NULL) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "line %zu: columns %zu and %zu are both named '%.200s'. Rename or delete "
                         "one, and check that this line holds the column names",
                         found->header->line, repeat[0].place, repeat[1].place, repeat->text);
    }
    return PRAD_OK;
}

/* A band has more rows than the processor can follow, so later cells are asked for early. */
static const char *take_cell(const prad_sheet_row *row, size_t place) {
    enum {
        TEXT_AHEAD = 6,
        POINTER_AHEAD = 24
    };
    if (place + POINTER_AHEAD < row->count) {
        __builtin_prefetch(row->cells[place + TEXT_AHEAD]);
        __builtin_prefetch(&row->cells[place + POINTER_AHEAD]);
    }
    return row->cells[place];
}

static void prefetch_band(const prad_table *table, size_t column, size_t first, size_t end) {
    const size_t per_cache_line = 8;
    for (size_t row = first; column < table->column_count && row < end; row += per_cache_line) {
        __builtin_prefetch(&table->columns[column].texts[row], 1);
        __builtin_prefetch(&table->columns[column].numbers[row], 1);
    }
}

/* Rows become columns a band at a time, so that both stay in the cache. */
static void fill_columns(const layout *found, prad_table *table, prad_cell_kinds *kinds,
                         bool *is_exact) {
    const size_t band = 32;
    for (size_t first = 0; first < found->row_count; first += band) {
        const size_t end = first + band < found->row_count ? first + band : found->row_count;
        for (size_t index = 0; index < table->column_count; index++) {
            prad_column column = table->columns[index];
            prefetch_band(table, index + 2, first, end);
            for (size_t row = first; row < end; row++) {
                const char *text = take_cell(&found->rows[row], found->sources[index]);
                double number = NAN;
                if (is_exact != NULL) {
                    number = found->rows[row].numbers[found->sources[index]];
                    is_exact[index * found->row_count + row] = !isnan(number);
                }
                const prad_cell_kind kind =
                    isnan(number) ? prad_cell_read(text, &number) : PRAD_CELL_WHOLE;
                column.numbers[row] = number;
                column.texts[row] = text[0] == '\'' ? prad_cell_unguarded(text) : text;
                column.words += kind == PRAD_CELL_WORD;
                kinds[index] |= kind;
            }
            table->columns[index].words = column.words;
        }
    }
}

static prad_status allocate_cells(prad_arena *arena, const layout *found, prad_table *table) {
    const char **texts = NULL;
    double *numbers = NULL;
    table->row_count = found->row_count;
    PRAD_NEW_UNSET(arena, texts, table->column_count * table->row_count);
    PRAD_NEW_UNSET(arena, numbers, table->column_count * table->row_count);
    for (size_t column = 0; column < table->column_count; column++) {
        table->columns[column].texts = texts + column * table->row_count;
        table->columns[column].numbers = numbers + column * table->row_count;
    }
    PRAD_NEW(arena, table->lines, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
        table->lines[row] = found->rows[row].line;
    }
    return PRAD_OK;
}

prad_status prad_sheet_to_table(prad_arena *arena, const prad_sheet *sheet, prad_table *table,
                                prad_error *error) {
    const size_t first = sheet->row_count > 0 ? count_titles(sheet) + 1 : 0;
    if (first == sheet->row_count) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the table %s. It needs a row of column names, and rows below that",
                         first == 0 ? "is empty" : "has no rows below its header");
    }
    layout found = {.header = &sheet->rows[first - 1],
                    .rows = &sheet->rows[first],
                    .row_count = sheet->row_count - first};
    PRAD_TRY(find_row_names(&found));
    PRAD_TRY(check_lengths(&found, error));
    PRAD_TRY(check_no_totals(&found, error));

    PRAD_SCRATCH(scratch);
    prad_cell_kinds *kinds = NULL;
    const size_t most_columns = found.unheaded + found.header->count;
    *table = (prad_table){0};
    PRAD_NEW(&scratch, kinds, most_columns);
    PRAD_NEW(&scratch, found.sources, most_columns);
    PRAD_NEW(arena, table->columns, most_columns);
    PRAD_TRY(name_columns(&found, table, error));
    PRAD_TRY(check_names(&found, table, error));
    PRAD_TRY(allocate_cells(arena, &found, table));
    bool *is_exact = NULL;
    if (found.header->numbers != NULL) {
        PRAD_NEW_UNSET(&scratch, is_exact, table->column_count * table->row_count);
    }
    fill_columns(&found, table, kinds, is_exact);
    return prad_cells_settle_marks(table, kinds, is_exact, sheet->is_comma_separated, error);
}
