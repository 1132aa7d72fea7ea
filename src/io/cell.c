#include "io/cell.h"

#include "base/arena.h"
#include "base/number.h"
#include "io/decimal.h"
#include "io/table_file.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const char digits[] = "0123456789";

bool prad_cell_is_any_of(const char *text, const char *const *words) {
    while (*words != NULL && strcasecmp(text, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

/* "none" and "-" are not here, because they are also the names of classes. */
bool prad_cell_is_missing(const char *text) {
    static const char *const words[] = {"",     "na",   "n/a", "n.a.", "nan",     "-nan",  "#n/a",
                                        "<na>", "null", ".",   "?",    "#div/0!", "#num!", NULL};
    return prad_cell_is_any_of(text, words);
}

size_t prad_cell_space_length(const char *text) {
    static const char *const wide[] = {"\u00A0", "\u2007", "\u2009", "\u200B",
                                       "\u202F", "\u3000", "\uFEFF"};
    if ((unsigned char)text[0] < 0x80) {
        return text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r');
    }
    for (size_t index = 0; index < PRAD_COUNT_OF(wide); index++) {
        if (prad_starts_with(text, wide[index])) {
            return strlen(wide[index]);
        }
    }
    return 0;
}

/* The length of a leading group of thousands, such as the 12 of 12,345, or 0. */
static size_t first_group_length(const char *text) {
    const size_t length = strspn(text, digits);
    return length <= 3 && text[0] != '0' ? length : 0;
}

static bool might_be_thousands(const char *text, char mark) {
    text += text[0] == '-' || text[0] == '+';
    const size_t length = first_group_length(text);
    return length > 0 && text[length] == mark && strspn(text + length + 1, digits) == 3 &&
           text[length + 4] == '\0';
}

/* `text` is a number that prad_number_parse accepts, whose point was written as `mark`. */
static inline prad_cell_kind kind_of_decimal(const char *text, size_t length, char mark) {
    if (length > 4 && text[length - 4] == '.' && might_be_thousands(text, '.')) {
        return mark == '.' ? PRAD_CELL_POINT_OR_THOUSANDS : PRAD_CELL_COMMA_OR_THOUSANDS;
    }
    return mark == '.' ? PRAD_CELL_POINT : PRAD_CELL_COMMA;
}

static prad_cell_kind kind_of_number(const char *text, size_t length, char mark) {
    return memchr(text, '.', length) != NULL ? kind_of_decimal(text, length, mark)
                                             : PRAD_CELL_WHOLE;
}

/* Copies the digits of leading groups of thousands, and returns what follows them. A plain space or
 * the other mark separates groups only before a decimal mark: 100,500,800 may well be a list. */
static const char *copy_groups(const char *text, char mark, char **copy) {
    const bool has_decimals = strchr(text, mark) != NULL;
    size_t length = first_group_length(text);
    while (length > 0) {
        *copy = mempcpy(*copy, text, length);
        text += length;
        const size_t gap = *text == (mark == '.' ? ',' : '.') ? 1 : prad_cell_space_length(text);
        length = (gap > 1 || (gap == 1 && has_decimals)) && strspn(text + gap, digits) == 3 ? 3 : 0;
        text += length > 0 ? gap : 0;
    }
    return text;
}

/* Numbers as spreadsheets display them: decimal commas, thousands, the typographic minus. */
static prad_cell_kind read_displayed(const char *text, size_t length, double *number) {
    static const char minus[] = "\u2212";
    char plain[64];
    if (length >= sizeof plain) {
        return PRAD_CELL_WORD;
    }
    const char *comma = strrchr(text, ',');
    const char mark = comma != NULL && strchr(comma, '.') == NULL ? ',' : '.';
    char *end = plain;
    if (text[0] == '-' || prad_starts_with(text, minus)) {
        text += text[0] == '-' ? 1 : strlen(minus);
        *end++ = '-';
    }
    for (text = copy_groups(text, mark, &end); *text != '\0'; text++) {
        *end++ = (char)(*text == mark ? '.' : *text);
    }
    *end = '\0';
    length = (size_t)(end - plain);
    return prad_number_parse(plain, length, number) ? kind_of_number(plain, length, mark)
                                                    : PRAD_CELL_WORD;
}

prad_cell_kind prad_cell_read(const char *text, double *number) {
    const size_t length = strlen(text);
    if (prad_decimal_read(text, length, number)) {
        return kind_of_decimal(text, length, '.');
    }
    if (prad_number_parse(text, length, number) && !isnan(*number)) {
        return kind_of_number(text, length, '.');
    }
    /* A guarded -inf or -2,5 is still a number, but a guarded 1,234 is not. */
    const char *bare = prad_cell_unguarded(text);
    const prad_cell_kind kind = bare != text && might_be_thousands(bare, ',')
                                    ? PRAD_CELL_WORD
                                    : read_displayed(bare, strlen(bare), number);
    if (kind != PRAD_CELL_WORD && !isnan(*number)) {
        return kind;
    }
    *number = NAN;
    return prad_cell_is_missing(bare) ? PRAD_CELL_MISSING : PRAD_CELL_WORD;
}

/* A point is decimal unless some comma is. A comma is decimal if some comma is, and no point. */
static prad_cell_kinds kinds_in_doubt(prad_cell_kinds evidence) {
    const bool has_commas = (evidence & PRAD_CELL_COMMA) != 0;
    const bool has_points = (evidence & PRAD_CELL_POINT) != 0;
    return (has_commas ? PRAD_CELL_POINT_OR_THOUSANDS : 0) |
           (has_commas && !has_points ? 0 : PRAD_CELL_COMMA_OR_THOUSANDS);
}

static prad_status reject_doubtful(const prad_table *table, prad_column *column,
                                   const bool *is_exact, prad_cell_kinds doubtful,
                                   prad_error *error) {
    for (size_t row = 0; row < table->row_count; row++) {
        double number = 0;
        if (isnan(column->numbers[row]) || (is_exact != NULL && is_exact[row]) ||
            (prad_cell_read(column->texts[row], &number) & doubtful) == 0) {
            continue;
        }
        if (column->words == 0) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "line %zu, column '%.200s': '%s' could mean %.6g or %.0f. Save the "
                             "table with decimal points and no thousands separators",
                             table->lines[row], column->name, column->texts[row], number,
                             1000 * number);
        }
        column->numbers[row] = NAN;
        column->words++;
    }
    return PRAD_OK;
}

prad_status prad_cells_settle_marks(prad_table *table, const prad_cell_kinds *kinds,
                                    const bool *is_exact, bool is_comma_separated,
                                    prad_error *error) {
    prad_cell_kinds in_table = 0;
    for (size_t column = 0; column < table->column_count; column++) {
        in_table |= kinds[column];
    }
    /* Between commas, one column's "1,2" is more likely a list than a sign of the locale. */
    if (is_comma_separated && (in_table & PRAD_CELL_POINT) != 0) {
        in_table = PRAD_CELL_POINT;
    }
    for (size_t column = 0; column < table->column_count; column++) {
        const prad_cell_kinds own = kinds[column] & (PRAD_CELL_POINT | PRAD_CELL_COMMA);
        const prad_cell_kinds doubtful = kinds[column] & kinds_in_doubt(own != 0 ? own : in_table);
        if (doubtful != 0) {
            const bool *own_exact = is_exact != NULL ? is_exact + column * table->row_count : NULL;
            PRAD_TRY(reject_doubtful(table, &table->columns[column], own_exact, doubtful, error));
        }
    }
    return PRAD_OK;
}

bool prad_cell_needs_guard(const char *text) {
    double number = 0;
    /* Text that already looks guarded is guarded again, so that reading takes off only ours. */
    const char *bare = text + strspn(text, "'");
    if (prad_number_parse(bare, strlen(bare), &number) && isfinite(number)) {
        return false;
    }
    return (bare[0] != '\0' && strchr("=+-@\t\r", bare[0]) != NULL) ||
           might_be_thousands(bare, ',');
}

const char *prad_cell_unguarded(const char *text) {
    return text + (text[0] == '\'' && prad_cell_needs_guard(text + 1));
}
