#include "workflow/cohort/outcome.h"

#include "base/number.h"
#include "base/sort.h"
#include "workflow/cohort/outcome_grades.h"
#include "workflow/study/patient_unit.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum {
    VALUES_NAMED = 6,
    DISTINCT_VALUES_KEPT = 64
};

prad_value_range prad_value_range_of(const char *text) {
    const char *dots = strstr(text, "..");
    const char *second = dots != NULL ? dots + 2 : text;
    prad_value_range range;
    if (!prad_number_parse(text, dots != NULL ? (size_t)(dots - text) : strlen(text), &range.low) ||
        !prad_number_parse(second, strlen(second), &range.high)) {
        return (prad_value_range){NAN, NAN};
    }
    return range;
}

/* 1 for a way to write yes, 0 for no, and NaN for any other text. */
static double truth_of(const char *text) {
    static const char *const words[] = {"no",   "yes",      "n",        "y",   "false",
                                        "true", "negative", "positive", "neg", "pos"};
    for (size_t index = 0; index < PRAD_COUNT_OF(words); index++) {
        if (strcasecmp(words[index], text) == 0) {
            return (double)(index % 2);
        }
    }
    return NAN;
}

/* Yes, Y, true and 1 are one value. */
static bool is_among(const prad_texts *values, const char *text, double number) {
    number = isnan(number) ? truth_of(text) : number;
    for (size_t index = 0; index < values->count; index++) {
        const char *value = values->items[index];
        const prad_value_range range = prad_value_range_of(value);
        if (strcasecmp(value, text) == 0 || number == truth_of(value) ||
            (number >= range.low && number <= range.high)) {
            return true;
        }
    }
    return false;
}

static bool are_all_numeric(const prad_texts *values) {
    for (size_t index = 0; index < values->count; index++) {
        if (isnan(prad_value_range_of(values->items[index]).low)) {
            return false;
        }
    }
    return true;
}

static void count_classes(const prad_cohort *cohort, prad_classes *classes) {
    memset(classes->counts, 0, sizeof classes->counts);
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        classes->counts[classes->of_row[row]]++;
    }
}

/* Numbers are respelled, so that 1 and 1.0 are one value. */
static prad_status distinct_values(prad_arena *arena, const prad_cohort *cohort,
                                   const prad_classes *classes, prad_class wanted,
                                   prad_texts *values) {
    const prad_column *column = classes->column;
    *values = (prad_texts){0};
    for (size_t row = 0; row < cohort->table.row_count && values->count < DISTINCT_VALUES_KEPT;
         row++) {
        const char *cell = prad_cell_if_given(column, row);
        char digits[PRAD_NUMBER_SIZE];
        if (*cell == '\0' || classes->of_row[row] != wanted ||
            is_among(values, cell, column->numbers[row])) {
            continue;
        }
        if (!isnan(column->numbers[row])) {
            prad_number_format(column->numbers[row], digits);
            cell = digits;
        }
        PRAD_TRY(PRAD_NOTE(arena, values, "%s", cell));
    }
    return PRAD_OK;
}

/* The positive one of two values: the larger number, or the word that means yes. */
static const char *natural_positive(const prad_texts *values) {
    if (values->count != 2) {
        return NULL;
    }
    if (are_all_numeric(values)) {
        return values->items[prad_value_range_of(values->items[1]).low >
                             prad_value_range_of(values->items[0]).low];
    }
    return is_among(values, "yes", NAN) && is_among(values, "no", NAN) ? "yes" : NULL;
}

/* Where the positive values are numbers or yes, a cell such as "pending" must not count as no. */
static bool is_comparable(const prad_texts *positive, const char *cell, double number) {
    const bool is_yes_or_no = number == 0 || number == 1 || !isnan(truth_of(cell));
    if (positive->count == 1 && !isnan(truth_of(positive->items[0]))) {
        return is_yes_or_no;
    }
    return !are_all_numeric(positive) || !isnan(number) ||
           (is_yes_or_no && is_among(positive, "yes", NAN));
}

static prad_status choose_positive(prad_job *job, const prad_cohort *cohort,
                                   prad_classes *classes) {
    prad_texts values;
    PRAD_TRY(distinct_values(job->arena, cohort, classes, PRAD_CLASS_UNLABELLED, &values));
    const char *named = prad_texts_join(job->arena, &values, VALUES_NAMED);
    if (values.count < 2) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: column '%s' has one class only, or none (%s), in %zu rows. A model "
                         "needs both: check the column, or name another with --label",
                         cohort->table.path, classes->column->name, values.count ? named : "empty",
                         cohort->table.row_count);
    }
    const char *positive = natural_positive(&values);
    if (positive == NULL) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "%s: column '%s' holds %s. Say which are positive with --positive",
                         cohort->table.path, classes->column->name, named);
    }
    return prad_texts_add(job->arena, &classes->positive_values, positive);
}

static prad_status name_values(prad_job *job, const prad_cohort *cohort,
                               const prad_classes *classes, prad_class wanted, const char **name) {
    prad_texts values;
    PRAD_TRY(distinct_values(job->arena, cohort, classes, wanted, &values));
    prad_sort_texts(&values, strverscmp);
    const char *named = values.count > 0 && values.count <= VALUES_NAMED
                            ? prad_texts_join(job->arena, &values, VALUES_NAMED)
                        : wanted == PRAD_CLASS_POSITIVE
                            ? prad_texts_join(job->arena, &classes->positive_values, VALUES_NAMED)
                            : "any other value";
    PRAD_ASSIGN_OR_RETURN(*name,
                          prad_arena_format(job->arena, "%s = %s", classes->column->name, named));
    return PRAD_OK;
}

static prad_status classify_values(prad_job *job, const prad_cohort *cohort,
                                   prad_classes *classes) {
    const prad_column *column = classes->column;
    if (classes->positive_values.count == 0) {
        PRAD_TRY(choose_positive(job, cohort, classes));
    }
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        const char *cell = prad_cell_if_given(column, row);
        if (*cell == '\0') {
            continue;
        }
        if (!is_comparable(&classes->positive_values, cell, column->numbers[row])) {
            prad_error_set(job->error,
                           "'%s' is neither positive (%s) nor clearly negative. Correct it, or "
                           "empty the cell if the label is not known",
                           cell,
                           prad_texts_join(job->arena, &classes->positive_values, VALUES_NAMED));
            PRAD_TRY(prad_job_problem(job, PRAD_FAIL_AT_CELL(job->error, cohort, row, column)));
            continue;
        }
        classes->of_row[row] = is_among(&classes->positive_values, cell, column->numbers[row])
                                   ? PRAD_CLASS_POSITIVE
                                   : PRAD_CLASS_NEGATIVE;
    }
    PRAD_TRY(name_values(job, cohort, classes, PRAD_CLASS_POSITIVE, &classes->positive_name));
    return name_values(job, cohort, classes, PRAD_CLASS_NEGATIVE, &classes->negative_name);
}

prad_grade_column prad_grade_column_of(const prad_cohort *cohort) {
    const prad_column *groups = prad_cohort_column(cohort, "grade");
    return (prad_grade_column){groups != NULL ? groups : prad_cohort_column(cohort, "gleason"),
                               groups == NULL};
}

const prad_role *prad_label_role(const prad_cohort *cohort, const prad_task_recipe *task) {
    if (*task->label != '\0') {
        return prad_cohort_named(cohort, task->label);
    }
    const prad_role *grade = prad_cohort_role(cohort, "grade");
    return grade != NULL ? grade : prad_cohort_role(cohort, "gleason");
}

static prad_status refuse_missing_label(prad_job *job, const prad_cohort *cohort,
                                        const char *label) {
    prad_texts names;
    PRAD_TRY(prad_cohort_headings(job->arena, cohort, &names));
    if (*label == '\0') {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: there is no grade or gleason column. Name the outcome with --label, "
                         "or the grade with --column grade=NAME. The columns are %s",
                         cohort->table.path, prad_texts_join(job->arena, &names, 12));
    }
    return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                     "--label: %s has no column '%s'. Did you mean '%s'?", cohort->table.path,
                     label, prad_texts_nearest(&names, label));
}

prad_status prad_classes_find(prad_job *job, const prad_cohort *cohort,
                              const prad_task_recipe *task, prad_classes *classes) {
    const prad_role *role = prad_label_role(cohort, task);
    if (role == NULL) {
        return refuse_missing_label(job, cohort, task->label);
    }
    *classes = (prad_classes){.column = role->column, .positive_values = task->positive};
    PRAD_NEW(job->arena, classes->of_row, cohort->table.row_count);
    const bool is_gleason = role == prad_cohort_role(cohort, "gleason");
    PRAD_TRY(is_gleason || role == prad_cohort_role(cohort, "grade")
                 ? prad_classify_grades(job, cohort, task, is_gleason, classes)
                 : classify_values(job, cohort, classes));
    if (task->unit == PRAD_UNIT_PATIENT) {
        PRAD_TRY(prad_classes_share_by_patient(job, cohort, classes));
    }
    count_classes(cohort, classes);
    return PRAD_OK;
}

prad_status prad_classes_require_both(prad_job *job, const prad_cohort *cohort,
                                      const prad_classes *classes) {
    const size_t *counts = classes->counts;
    if (counts[PRAD_CLASS_POSITIVE] > 0 && counts[PRAD_CLASS_NEGATIVE] > 0) {
        return PRAD_OK;
    }
    return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                     "%s: there is one class only: %zu rows are positive (%s), %zu negative (%s), "
                     "%zu left out and %zu without a label. Choose other classes with --label or "
                     "--positive",
                     cohort->table.path, counts[PRAD_CLASS_POSITIVE], classes->positive_name,
                     counts[PRAD_CLASS_NEGATIVE], classes->negative_name,
                     counts[PRAD_CLASS_LEFT_OUT], counts[PRAD_CLASS_UNLABELLED]);
}
