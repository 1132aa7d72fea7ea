/* Whether the score differs between Grade Groups, in level or in spread. */
#include "workflow/analyses/analysis.h"

#include "codec/html.h"
#include "num/order.h"
#include "num/present.h"
#include "stats/hypothesis.h"
#include "workflow/output/results_file.h"

#include <math.h>

enum {
    MOST_GROUPS = PRAD_HIGHEST_GRADE + 1
};

typedef struct grade_settings {
    prad_texts comparisons;
    double level;
    double spread_level;
} grade_settings;

static const prad_setting grade_table[] = {
    {PRAD_FIELD(grade_settings, comparisons, TEXTS), .fallback = "",
     .help =
         "Each is some rising groups of grades, such as '1, 2, 3..5', which are tested together "
         "and in pairs."},
    {PRAD_FIELD(grade_settings, level, NUMBER), .fallback = "0.001", .maximum = 1,
     .help = "The p-value below which scores are said to differ."},
    {PRAD_FIELD(grade_settings, spread_level, NUMBER), .fallback = "0.05", .maximum = 1,
     .help = "The same for their spreads."},
    {0},
};

static prad_status check_settings(const void *settings, prad_error *error) {
    const prad_texts *comparisons = &((const grade_settings *)settings)->comparisons;
    PRAD_SCRATCH(scratch);
    for (size_t index = 0; index < comparisons->count; index++) {
        prad_texts groups;
        PRAD_TRY(prad_texts_split(&scratch, comparisons->items[index], &groups));
        bool rises = groups.count >= 2 && groups.count <= MOST_GROUPS;
        double last = -1;
        for (size_t each = 0; each < groups.count; each++) {
            const prad_value_range range = prad_value_range_of(groups.items[each]);
            rises &=
                range.low > last && range.low <= range.high && range.high <= PRAD_HIGHEST_GRADE;
            last = range.high;
        }
        if (!rises) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "comparisons: '%s' is not two or more rising groups of grades. Write "
                             "it like '1, 2, 3..5'",
                             comparisons->items[index]);
        }
    }
    return PRAD_OK;
}

typedef struct graded_scores {
    prad_arena *arena;
    const grade_settings *settings;
    const prad_dataset *dataset;
    const double *scores; /* Of each of its rows, or NaN. */
    prad_chapter *chapter;
    prad_value *tests;
    prad_texts tested;
} graded_scores;

/* A leaky protocol with one split scores every real lesion with that split's model. */
static prad_status find_scores(const prad_study *study, graded_scores *graded,
                               const char **origin) {
    const prad_evaluation *headline = &study->headline;
    graded->scores = headline->calls.margins != NULL ? headline->calls.margins : headline->scores;
    *origin = study->report.is_external ? "Score of the saved model" : "Held-out score";
    if (study->report.leaks.count == 0 || !prad_evaluation_is_one_split(headline)) {
        return PRAD_OK;
    }
    double *scores = NULL;
    PRAD_NEW(graded->arena, scores, study->dataset.rows);
    const prad_part *parts[] = {&headline->training, &headline->test};
    prad_fill_missing(scores, study->dataset.rows);
    for (size_t part = 0; part < PRAD_COUNT_OF(parts); part++) {
        for (size_t index = 0; index < parts[part]->count; index++) {
            if (!parts[part]->synthetic[index]) {
                scores[parts[part]->row[index]] = parts[part]->scores[index];
            }
        }
    }
    graded->scores = scores;
    *origin = "Score of the real lesions of both sets";
    return PRAD_OK;
}

static prad_status collect(const graded_scores *graded, prad_value_range range,
                           prad_numbers *group) {
    const prad_dataset *dataset = graded->dataset;
    group->count = 0;
    PRAD_NEW(graded->arena, group->items, dataset->rows);
    for (size_t row = 0; row < dataset->rows; row++) {
        if (dataset->grade[row] >= range.low && dataset->grade[row] <= range.high &&
            !isnan(graded->scores[row])) {
            group->items[group->count++] = graded->scores[row];
        }
    }
    return PRAD_OK;
}

static const char *name_range(prad_arena *arena, prad_value_range range) {
    return range.low == range.high ? prad_html_plain(arena, "GG%.2g", range.low)
                                   : prad_html_plain(arena, "GG%.2g–%.2g", range.low, range.high);
}

static void add_test(const graded_scores *graded, const char *groups, const char *test,
                     const char *finding, double level, prad_test result) {
    prad_chapter *chapter = graded->chapter;
    prad_chapter_row(chapter, "%s", groups);
    prad_chapter_words(chapter, "%s", test);
    prad_chapter_p_value(chapter, result.p);
    prad_chapter_words(chapter, "%s",
                       isnan(result.p)    ? "Too few lesions"
                       : result.p < level ? finding
                                          : "None");
    prad_value *entry = prad_results_map(graded->arena, graded->tests, NULL);
    prad_results_text(graded->arena, entry, "groups", groups);
    prad_results_text(graded->arena, entry, "test", test);
    prad_results_number(graded->arena, entry, "statistic", result.statistic);
    prad_results_number(graded->arena, entry, "p", result.p);
}

static prad_status test_pair(graded_scores *graded, const char *name, const prad_numbers *lower,
                             const prad_numbers *higher) {
    if (prad_texts_has(&graded->tested, name)) {
        return PRAD_OK;
    }
    prad_test test;
    PRAD_TRY(prad_rank_sum_test(higher, lower, PRAD_FIRST_IS_GREATER, &test));
    add_test(graded, name, "Rank-sum, one-sided", "The higher grade scores higher",
             graded->settings->level, test);
    PRAD_TRY(prad_ansari_bradley_test(lower, higher, &test));
    add_test(graded, name, "Ansari–Bradley", "The spreads differ", graded->settings->spread_level,
             test);
    return prad_texts_add(graded->arena, &graded->tested, name);
}

static prad_status compare(graded_scores *graded, const char *comparison) {
    prad_arena *arena = graded->arena;
    prad_texts names;
    prad_numbers groups[MOST_GROUPS];
    PRAD_TRY(prad_texts_split(arena, comparison, &names));
    for (size_t index = 0; index < names.count; index++) {
        const prad_value_range range = prad_value_range_of(names.items[index]);
        PRAD_TRY(collect(graded, range, &groups[index]));
        names.items[index] = name_range(arena, range);
    }
    prad_test test;
    PRAD_TRY(prad_kruskal_wallis_test(groups, names.count, &test));
    add_test(graded, prad_texts_join(arena, &names, SIZE_MAX), "Kruskal–Wallis",
             "The scores differ", graded->settings->level, test);
    for (size_t lower = 0; lower < names.count; lower++) {
        for (size_t higher = lower + 1; higher < names.count; higher++) {
            PRAD_TRY(test_pair(
                graded, prad_html_plain(arena, "%s, %s", names.items[lower], names.items[higher]),
                &groups[lower], &groups[higher]));
        }
    }
    return PRAD_OK;
}

/* A box for each grade, and one for the positive class if that pools several. */
static prad_status add_boxes(const graded_scores *graded, const char *origin, prad_value *figures) {
    prad_arena *arena = graded->arena;
    prad_numbers groups[MOST_GROUPS + 1];
    prad_box_plot plot = {.values.title = origin, .groups = groups};
    prad_value *medians = prad_results_map(arena, figures, "medians");
    prad_value_range positive = {INFINITY, -INFINITY};
    for (size_t row = 0; row < graded->dataset->rows; row++) {
        const double grade = graded->dataset->positive[row] ? graded->dataset->grade[row] : NAN;
        positive = (prad_value_range){fmin(positive.low, grade), fmax(positive.high, grade)};
    }
    for (int grade = 0; grade < MOST_GROUPS + (positive.low < positive.high); grade++) {
        const prad_value_range range =
            grade < MOST_GROUPS ? (prad_value_range){grade, grade} : positive;
        prad_numbers *group = &groups[plot.names.count];
        PRAD_TRY(collect(graded, range, group));
        if (group->count > 0) {
            const double median = prad_quantile(group->items, group->count, 0.5);
            prad_results_number(arena, medians, name_range(arena, range), median);
            PRAD_TRY(PRAD_NOTE(arena, &plot.names, "%s (%zu), median %.2f",
                               name_range(arena, range), group->count, median));
        }
    }
    prad_chapter_boxes(graded->chapter, "The score by Grade Group", &plot);
    return PRAD_OK;
}

static prad_status add_study(prad_chapter *chapter, prad_value *figures, const prad_study *study,
                             const grade_settings *settings) {
    static const char *const headings[] = {"Groups", "Test", "p", "Finding", NULL};
    graded_scores graded = {.arena = study->job->arena,
                            .settings = settings,
                            .dataset = &study->dataset,
                            .chapter = chapter};
    const char *origin = NULL;
    PRAD_TRY(find_scores(study, &graded, &origin));
    PRAD_TRY(add_boxes(&graded, origin, figures));
    if (settings->comparisons.count == 0) {
        return PRAD_OK;
    }
    graded.tests = prad_results_list(graded.arena, figures, "tests");
    prad_chapter_table_begin(chapter, headings);
    for (size_t index = 0; index < settings->comparisons.count; index++) {
        PRAD_TRY(compare(&graded, settings->comparisons.items[index]));
    }
    prad_chapter_table_end(chapter);
    prad_chapter_aside(chapter,
                       "A finding needs p below %.3g, or %.3g for spreads. A large p does not show "
                       "that groups are alike, least of all grades that the model was trained to "
                       "put in one class. The tests take the rows as independent.",
                       settings->level, settings->spread_level);
    return PRAD_OK;
}

static prad_status run(prad_findings *findings, const void *settings) {
    if (findings->studies.items[0].dataset.grade == NULL) {
        return PRAD_OK;
    }
    prad_chapter *chapter = NULL;
    prad_value *figures = prad_findings_figures(findings, "scores_by_grade");
    PRAD_TRY(prad_findings_chapter(findings, "Scores by grade", &chapter));
    for (size_t index = 0; index < findings->studies.count; index++) {
        const prad_study *study = &findings->studies.items[index];
        PRAD_TRY(
            add_study(chapter, prad_study_head_task(study, chapter, figures), study, settings));
    }
    return PRAD_OK;
}

const prad_analysis prad_scores_by_grade_analysis = {
    .component = {.name = "scores_by_grade",
                  .help = "A box plot of the score by Grade Group, with rank tests between grades.",
                  .settings = grade_table,
                  .size = sizeof(grade_settings),
                  .check = check_settings},
    .run = run,
    .suits_saved_models = true,
};
