#include "workflow/cohort/outcome_grades.h"

#include "io/clinical.h"

#include <math.h>
#include <string.h>

enum {
    GRADE_COUNT = PRAD_HIGHEST_GRADE + 1
};

/* A positive value is a range of Grade Groups, or a grade as the column writes it, such as 4+3. */
static prad_status mark_positive_grades(prad_job *job, const char *value, bool is_gleason,
                                        prad_class *of_grade) {
    prad_value_range range = prad_value_range_of(value);
    if (isnan(range.low) || range.low >= GRADE_COUNT) {
        const char *dots = strstr(value, "..");
        const char *first =
            dots != NULL ? prad_arena_copy_text(job->arena, value, (size_t)(dots - value)) : value;
        prad_grade low;
        prad_grade high;
        PRAD_TRY(prad_arena_status(job->arena));
        if (prad_grade_parse(first, is_gleason, &low, job->error) != PRAD_OK ||
            prad_grade_parse(dots != NULL ? dots + 2 : value, is_gleason, &high, job->error) !=
                PRAD_OK) {
            return PRAD_FAIL_AT(job->error, PRAD_ERROR_USAGE,
                                "--positive takes Grade Groups here, such as 2..5");
        }
        range = (prad_value_range){low.lowest, high.highest};
    }
    for (int grade = 0; grade < GRADE_COUNT; grade++) {
        if (grade >= range.low && grade <= range.high) {
            of_grade[grade] = PRAD_CLASS_POSITIVE;
        }
    }
    return PRAD_OK;
}

static prad_status classes_of_grades(prad_job *job, const prad_task_recipe *task, bool is_gleason,
                                     prad_class *of_grade) {
    for (int grade = 0; grade < GRADE_COUNT; grade++) {
        of_grade[grade] = PRAD_CLASS_NEGATIVE;
    }
    for (size_t index = 0; index < task->left_out_grades.count; index++) {
        of_grade[task->left_out_grades.items[index]] = PRAD_CLASS_LEFT_OUT;
    }
    for (size_t index = 0; task->positive.count == 0 && index < task->positive_grades.count;
         index++) {
        of_grade[task->positive_grades.items[index]] = PRAD_CLASS_POSITIVE;
    }
    for (size_t index = 0; index < task->positive.count; index++) {
        PRAD_TRY(mark_positive_grades(job, task->positive.items[index], is_gleason, of_grade));
    }
    /* With --positive 1..5 the question is cancer against benign, so benign rows must stay. */
    bool has_negative = false;
    for (int grade = 0; grade < GRADE_COUNT; grade++) {
        has_negative |= of_grade[grade] == PRAD_CLASS_NEGATIVE;
    }
    for (int grade = 0; grade < GRADE_COUNT && !has_negative; grade++) {
        of_grade[grade] =
            of_grade[grade] == PRAD_CLASS_LEFT_OUT ? PRAD_CLASS_NEGATIVE : of_grade[grade];
    }
    return PRAD_OK;
}

static const char *name_grades(prad_arena *arena, const prad_class *of_grade, prad_class wanted) {
    prad_text name = {.arena = arena};
    for (int first = 0; first < GRADE_COUNT; first++) {
        if (of_grade[first] != wanted) {
            continue;
        }
        prad_text_add_format(&name, "%s%d", name.length == 0 ? "Grade Group " : " and ", first);
        int last = first;
        while (last + 1 < GRADE_COUNT && of_grade[last + 1] == wanted) {
            last++;
        }
        if (last > first) {
            prad_text_add_format(&name, " to %d", last);
        }
        first = last;
    }
    return name.length > 0 ? prad_text_get(&name) : "no grade";
}

static prad_status classify_grade(const char *cell, bool is_gleason, const prad_class *of_grade,
                                  prad_class *class, double *exact, prad_error *error) {
    prad_grade grade;
    PRAD_TRY(prad_grade_parse(cell, is_gleason, &grade, error));
    *class = of_grade[grade.lowest];
    *exact = prad_grade_exact(grade);
    for (int other = grade.lowest + 1; other <= grade.highest; other++) {
        if (of_grade[other] != *class) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "'%s' could be Grade Group %d or %d, and the task needs the "
                             "difference. Write both patterns, as in 3+4",
                             cell, grade.lowest, other);
        }
    }
    return PRAD_OK;
}

prad_status prad_classify_grades(prad_job *job, const prad_cohort *cohort,
                                 const prad_task_recipe *task, bool is_gleason,
                                 prad_classes *classes) {
    prad_class of_grade[GRADE_COUNT];
    PRAD_TRY(classes_of_grades(job, task, is_gleason, of_grade));
    PRAD_NEW(job->arena, classes->grades, cohort->table.row_count);
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        classes->grades[row] = NAN;
        const char *cell = prad_cell_if_given(classes->column, row);
        if (*cell != '\0' && classify_grade(cell, is_gleason, of_grade, &classes->of_row[row],
                                            &classes->grades[row], job->error) != PRAD_OK) {
            classes->of_row[row] = PRAD_CLASS_UNLABELLED;
            PRAD_TRY(
                prad_job_problem(job, PRAD_FAIL_AT_CELL(job->error, cohort, row, classes->column)));
        }
    }
    classes->positive_name = name_grades(job->arena, of_grade, PRAD_CLASS_POSITIVE);
    classes->negative_name = name_grades(job->arena, of_grade, PRAD_CLASS_NEGATIVE);
    return PRAD_OK;
}
