#include "workflow/model/verdicts.h"

#include "num/present.h"

#include <math.h>
#include <string.h>

static unsigned grade_bits(const prad_integers *grades) {
    unsigned bits = 0;
    for (size_t index = 0; index < grades->count; index++) {
        bits |= 1U << grades->items[index];
    }
    return bits;
}

int prad_lowest_grade(const prad_integers *grades) {
    return __builtin_ctz(grade_bits(grades));
}

bool prad_verdict_grades(const prad_verdicts *verdicts, const prad_verdict *verdict) {
    const unsigned own = grade_bits(&verdict->scope.grades);
    for (size_t index = 0; index < verdicts->count; index++) {
        const prad_scope *other = &verdicts->items[index].scope;
        const unsigned bits = grade_bits(&other->grades);
        if (strcmp(other->group, verdict->scope.group) == 0 && bits != own &&
            (bits & own) == bits) {
            return false;
        }
    }
    return own != 0;
}

static size_t count_with_say(const prad_verdicts *verdicts, const char *group) {
    size_t count = 0;
    for (size_t index = 0; index < verdicts->count; index++) {
        const prad_verdict *verdict = &verdicts->items[index];
        count += strcmp(verdict->scope.group, group) == 0 && prad_verdict_grades(verdicts, verdict);
    }
    return count;
}

const prad_verdict *prad_verdicts_choose(const prad_verdicts *verdicts, size_t row) {
    const prad_verdict *best = NULL;
    size_t heard = 0;
    for (size_t index = 0; index < verdicts->count; index++) {
        const prad_verdict *verdict = &verdicts->items[index];
        if (verdict->margins != NULL && !isnan(verdict->margins[row]) &&
            prad_verdict_grades(verdicts, verdict)) {
            heard++;
            best = best == NULL || verdict->margins[row] > best->margins[row] ? verdict : best;
        }
    }
    return heard >= 2 && heard == count_with_say(verdicts, best->scope.group) ? best : NULL;
}

/* A column that starts empty, or the one of that name if there is one. */
static prad_status find_column(prad_arena *arena, prad_table *table, const char *name,
                               double **numbers) {
    PRAD_TRY(prad_arena_status(arena));
    const prad_column *found = prad_table_column(table, name);
    if (found != NULL) {
        *numbers = found->numbers;
        return PRAD_OK;
    }
    PRAD_NEW(arena, *numbers, table->row_count);
    prad_fill_missing(*numbers, table->row_count);
    PRAD_GROW(arena, table->columns, table->column_count);
    table->columns[table->column_count++] = (prad_column){.name = name, .numbers = *numbers};
    return PRAD_OK;
}

/* Groups have no row in common, so their tasks share columns. */
static prad_status merge_column(prad_arena *arena, const prad_verdict *verdict, const char *kind,
                                const double *values, prad_table *table) {
    if (values == NULL) {
        return PRAD_OK;
    }
    const char *set = verdict->scope.grade_set;
    double *column = NULL;
    PRAD_TRY(find_column(arena, table,
                         prad_arena_format(arena, "%s%s%s", kind, *set != '\0' ? "_" : "", set),
                         &column));
    for (size_t row = 0; row < table->row_count; row++) {
        column[row] = isnan(values[row]) ? column[row] : values[row];
    }
    return PRAD_OK;
}

static void add_labels(const prad_verdict *verdict, size_t rows, double *labels) {
    const prad_classes *classes = &verdict->classes;
    for (size_t row = 0; classes->column != NULL && row < rows; row++) {
        if (prad_class_takes_part(classes->of_row[row])) {
            labels[row] = verdict->scope.grades.count > 0 && classes->grades != NULL
                              ? classes->grades[row]
                              : classes->of_row[row] == PRAD_CLASS_POSITIVE;
        }
    }
}

static prad_status add_set_columns(prad_arena *arena, const prad_verdict *verdict,
                                   prad_table *table) {
    PRAD_TRY(merge_column(arena, verdict, "margin", verdict->margins, table));
    PRAD_TRY(merge_column(arena, verdict, "call", verdict->calls, table));
    if (verdict->classes.column == NULL) {
        return PRAD_OK;
    }
    double *labels = NULL;
    PRAD_NEW(arena, labels, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
        const prad_class own = verdict->classes.of_row[row];
        labels[row] = prad_class_takes_part(own) ? (double)(own == PRAD_CLASS_POSITIVE) : NAN;
    }
    return merge_column(arena, verdict, "label", labels, table);
}

static prad_status add_grades(prad_arena *arena, const prad_verdicts *verdicts, double *scores,
                              prad_table *table) {
    double *grades = NULL;
    PRAD_TRY(find_column(arena, table, "predicted_grade", &grades));
    for (size_t row = 0; row < table->row_count; row++) {
        const prad_verdict *chosen = prad_verdicts_choose(verdicts, row);
        grades[row] = chosen != NULL ? (double)prad_lowest_grade(&chosen->scope.grades) : NAN;
        scores[row] = grades[row];
    }
    return PRAD_OK;
}

prad_status prad_verdicts_tabulate(prad_arena *arena, const prad_verdicts *verdicts, size_t rows,
                                   prad_table *columns, bool **is_scored) {
    double *labels = NULL;
    double *scores = NULL;
    *columns = (prad_table){.row_count = rows};
    PRAD_NEW(arena, *is_scored, rows);
    PRAD_TRY(find_column(arena, columns, "label", &labels));
    PRAD_TRY(find_column(arena, columns, "score", &scores));
    if (verdicts->items[0].scope.grades.count > 0) {
        PRAD_TRY(add_grades(arena, verdicts, scores, columns));
    }
    for (size_t index = 0; index < verdicts->count; index++) {
        const prad_verdict *verdict = &verdicts->items[index];
        add_labels(verdict, rows, labels);
        PRAD_TRY(merge_column(arena, verdict, "score", verdict->scores, columns));
        PRAD_TRY(merge_column(arena, verdict, "probability", verdict->probabilities, columns));
        if (verdict->scope.grades.count > 0) {
            PRAD_TRY(add_set_columns(arena, verdict, columns));
        }
        for (size_t row = 0; row < rows; row++) {
            (*is_scored)[row] |= !isnan(verdict->scores[row]);
        }
    }
    return PRAD_OK;
}
