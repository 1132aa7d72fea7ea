/* One Grade Group per lesion from all of its group's tasks, against the true one. */
#include "workflow/analyses/analysis.h"

#include "report/phrase.h"
#include "stats/agreement.h"
#include "workflow/output/results_file.h"

#include <math.h>

enum {
    GRADES = PRAD_HIGHEST_GRADE + 1
};

/* The classes that can be told apart: a grade set that has a say, or a grade that is in none. */
typedef struct grade_classes {
    size_t count;
    size_t of_grade[GRADES];
    const char *names[GRADES];
} grade_classes;

static const prad_scope *set_holding(const prad_verdicts *verdicts, int grade) {
    for (size_t index = 0; index < verdicts->count; index++) {
        const prad_scope *scope = &verdicts->items[index].scope;
        for (size_t each = 0; each < scope->grades.count; each++) {
            if (scope->grades.items[each] == grade &&
                prad_verdict_grades(verdicts, &verdicts->items[index])) {
                return scope;
            }
        }
    }
    return NULL;
}

static bool is_left_out(const prad_task_recipe *task, int grade) {
    bool found = false;
    for (size_t index = 0; index < task->left_out_grades.count; index++) {
        found |= task->left_out_grades.items[index] == grade;
    }
    return found;
}

/* From the recipe's sets rather than the fitted ones, so that a skipped task keeps its class. */
static prad_status find_classes(const prad_findings *findings, grade_classes *classes) {
    static const char *const plain[GRADES] = {"Benign", "GG1", "GG2", "GG3", "GG4", "GG5"};
    const prad_task_recipe *task = &findings->recipe->task;
    prad_verdicts sets = {.count = task->grade_sets.count};
    PRAD_NEW(findings->job->arena, sets.items, sets.count);
    for (size_t index = 0; index < sets.count; index++) {
        const prad_grade_set *set = &task->grade_sets.items[index];
        sets.items[index].scope =
            (prad_scope){.group = "", .grade_set = set->name, .grades = set->grades};
    }
    for (int grade = 0; grade < GRADES; grade++) {
        const prad_scope *set = set_holding(&sets, grade);
        const int lowest = set != NULL ? prad_lowest_grade(&set->grades) : grade;
        classes->of_grade[grade] = lowest < grade ? classes->of_grade[lowest] : GRADES;
        if (lowest == grade && (set != NULL || !is_left_out(task, grade))) {
            classes->names[classes->count] = set != NULL ? set->grade_set : plain[grade];
            classes->of_grade[grade] = classes->count++;
        }
    }
    return PRAD_OK;
}

typedef struct grade_matrix {
    double counts[GRADES * GRADES]; /* At [truth * classes + predicted]. */
    size_t rows;
    size_t right;
} grade_matrix;

/* Of one group, or of all for NULL. Each task's verdict on a row is from models that did not see
 * it, whatever their folds, so the choice between the tasks is held out too. */
static grade_matrix count_grades(const prad_findings *findings, const grade_classes *classes,
                                 const prad_scope *group) {
    grade_matrix matrix = {0};
    for (size_t row = 0; row < findings->table->cohort->table.row_count; row++) {
        const prad_verdict *chosen = prad_verdicts_choose(&findings->verdicts, row);
        if (chosen == NULL || !prad_class_takes_part(chosen->classes.of_row[row]) ||
            chosen->classes.grades == NULL || isnan(chosen->classes.grades[row]) ||
            (group != NULL && !prad_phrase_is_same(group->group, chosen->scope.group))) {
            continue;
        }
        const size_t truth = classes->of_grade[(int)chosen->classes.grades[row]];
        const size_t predicted = classes->of_grade[prad_lowest_grade(&chosen->scope.grades)];
        if (truth < classes->count && predicted < classes->count) {
            matrix.counts[truth * classes->count + predicted]++;
            matrix.rows++;
            matrix.right += truth == predicted;
        }
    }
    return matrix;
}

static void add_matrix(prad_chapter *chapter, const grade_classes *classes,
                       const grade_matrix *matrix) {
    const char *headings[GRADES + 2] = {"True ↓, predicted →"};
    for (size_t index = 0; index < classes->count; index++) {
        headings[index + 1] = classes->names[index];
    }
    prad_chapter_table_begin(chapter, headings);
    for (size_t truth = 0; truth < classes->count; truth++) {
        const double *counts = matrix->counts + truth * classes->count;
        double total = 0;
        for (size_t predicted = 0; predicted < classes->count; predicted++) {
            total += counts[predicted];
        }
        prad_chapter_row(chapter, "%s", classes->names[truth]);
        for (size_t predicted = 0; predicted < classes->count; predicted++) {
            prad_chapter_shaded_count(chapter, (size_t)counts[predicted],
                                      counts[predicted] / fmax(total, 1));
        }
    }
    prad_chapter_table_end(chapter);
}

static void add_agreement(prad_chapter *chapter, prad_value *figures, const grade_classes *classes,
                          const grade_matrix *matrix) {
    prad_arena *arena = chapter->html.arena;
    const double kappa = prad_quadratic_kappa(matrix->counts, classes->count);
    prad_chapter_paragraph(chapter, "Quadratic kappa is %.2f%s, and %zu of %zu grades are right.",
                           kappa, chapter->warning != NULL ? " (optimistic)" : "", matrix->right,
                           matrix->rows);
    add_matrix(chapter, classes, matrix);
    prad_results_number(arena, figures, "quadratic_kappa", kappa);
    prad_results_number(arena, figures, "rows", (double)matrix->rows);
    prad_value *rows = prad_results_list(arena, figures, "confusion");
    for (size_t truth = 0; truth < classes->count; truth++) {
        prad_value_add(
            arena, rows, NULL,
            prad_value_numbers(arena, matrix->counts + truth * classes->count, classes->count));
    }
}

static void add_groups(const prad_findings *findings, const grade_classes *classes,
                       prad_chapter *chapter, prad_value *figures) {
    prad_arena *arena = findings->job->arena;
    prad_value *groups = prad_results_map(arena, figures, "groups");
    for (size_t index = 0; index < findings->studies.count;
         index = prad_findings_group_end(findings, index)) {
        const prad_scope *scope = &findings->studies.items[index].verdict->scope;
        const grade_matrix own = count_grades(findings, classes, scope);
        if (own.rows > 0) {
            prad_chapter_fold_begin(chapter, scope->group);
            add_agreement(chapter, prad_results_map(arena, groups, scope->group), classes, &own);
            prad_chapter_fold_end(chapter);
        }
    }
}

static prad_status run(prad_findings *findings, const void *settings) {
    (void)settings;
    prad_arena *arena = findings->job->arena;
    grade_classes classes = {0};
    if (findings->verdicts.items[0].scope.grades.count == 0) {
        return PRAD_OK;
    }
    PRAD_TRY(find_classes(findings, &classes));
    const grade_matrix all = count_grades(findings, &classes, NULL);
    if (all.rows == 0) {
        return PRAD_TELL(findings->job, NOTE,
                         "No lesion has a predicted grade, which needs two tasks of one group that "
                         "hold no other task's grades, a learner with a threshold, and a lesion "
                         "that all of them held out");
    }
    prad_chapter *chapter = NULL;
    prad_value *figures = prad_findings_figures(findings, "grading");
    PRAD_TRY(prad_findings_chapter(findings, "One grade per lesion", &chapter));
    prad_chapter_paragraph(chapter,
                           "A lesion gets the grade of the task that is surest of it, by %s. Kappa "
                           "is 0 for chance and 1 for full agreement.",
                           findings->report->is_external
                               ? "the saved model's margins"
                               : "the margins of the models that held it out");
    prad_value *names = prad_results_list(arena, figures, "classes");
    for (size_t index = 0; index < classes.count; index++) {
        prad_results_text(arena, names, NULL, classes.names[index]);
    }
    add_agreement(chapter, figures, &classes, &all);
    if (prad_findings_group_end(findings, 0) < findings->studies.count) {
        add_groups(findings, &classes, chapter, figures);
    }
    return PRAD_OK;
}

const prad_analysis prad_grading_analysis = {
    .component = {.name = "grading",
                  .help =
                      "The confusion matrix and quadratic kappa of the one grade that the grade "
                      "sets give each lesion."},
    .run = run,
    .suits_saved_models = true,
};
