/* The four rankings of a study's features, by group and against their repeatability. */
#include "workflow/repeatability/rankings.h"

#include "learn/ranker.h"
#include "workflow/output/results_file.h"

#include <float.h>
#include <math.h>

typedef struct rankings_settings {
    int top;
} rankings_settings;

const char *prad_criterion_title(prad_criterion criterion) {
    static const char *const titles[PRAD_CRITERIA] = {"AUC", "Wilcoxon", "Spearman", "MRMR"};
    return titles[criterion];
}

void prad_add_test(prad_chapter *chapter, const prad_test *test, int decimals, prad_value *figures,
                   const char *key) {
    prad_arena *arena = chapter->html.arena;
    prad_value *map = prad_results_map(arena, figures, key);
    prad_results_number(arena, map, "statistic", test->statistic);
    prad_results_number(arena, map, "p", test->p);
    prad_chapter_cell(chapter, "%.*f", decimals, test->statistic);
    prad_chapter_p_value(chapter, test->p);
}

static prad_status take_view(prad_arena *arena, const prad_rankings *rankings, size_t view,
                             prad_training *training) {
    const prad_selection *rows = &rankings->split.training;
    PRAD_TRY(prad_training_of(arena, rankings->reliability.dataset, NULL, training));
    if (view != PRAD_VIEW_AVERAGE) {
        return prad_training_use_repeat(arena, training, &rankings->reliability.repeats,
                                        view - PRAD_VIEW_FIRST);
    }
    PRAD_TRY(prad_training_keep_rows(arena, training, rows->items, rows->count));
    return prad_training_use_scans(arena, training, PRAD_USE_AVERAGE);
}

static prad_status rank(void *shared, size_t task, const prad_runtime *runtime, prad_error *error) {
    (void)error;
    const prad_rankings *rankings = shared;
    const size_t view = task / PRAD_CRITERIA;
    const prad_criterion criterion = (prad_criterion)(task % PRAD_CRITERIA);
    double *figures = rankings->figures[view][criterion];
    PRAD_SCRATCH(scratch);
    prad_training training;
    const prad_ranker *ranker = NULL;
    prad_chooser *chooser = NULL;
    PRAD_TRY(take_view(&scratch, rankings, view, &training));
    PRAD_TRY(prad_ranker_make(&scratch, runtime, &training, criterion, true, &ranker));
    PRAD_TRY(prad_chooser_make(&scratch, ranker, &chooser));
    prad_ranking_figures(chooser, figures, rankings->merits[view][criterion]);
    for (size_t feature = 0; criterion == PRAD_RANK_BY_WILCOXON && feature < training.columns;
         feature++) {
        figures[feature] = -log10(figures[feature] + DBL_MIN);
    }
    return PRAD_OK;
}

static prad_status measure(prad_arena *arena, const prad_study *study, prad_rankings *rankings) {
    *rankings = (prad_rankings){0};
    PRAD_TRY(prad_study_reliability(study, &rankings->split, &rankings->reliability));
    const size_t views = rankings->reliability.icc != NULL ? PRAD_VIEWS : 1;
    for (size_t view = 0; view < views; view++) {
        for (size_t criterion = 0; criterion < PRAD_CRITERIA; criterion++) {
            PRAD_NEW(arena, rankings->figures[view][criterion], study->dataset.features);
            PRAD_NEW(arena, rankings->merits[view][criterion], study->dataset.features);
        }
    }
    return prad_parallel_for(&study->job->runtime, "Ranking the features", views * PRAD_CRITERIA,
                             rank, rankings, study->job->error);
}

static prad_status add_image(const prad_rankings *rankings, const prad_grouping *grouping,
                             size_t top, prad_chapter *chapter, prad_value *figures) {
    static const prad_plot_axis axes[PRAD_CRITERIA] = {{"Leave-pair-out AUC", 0.5, 1},
                                                       {"Wilcoxon: −log₁₀ p", 0, 0},
                                                       {"Spearman: |ρ|", 0, 0},
                                                       {"MRMR score", 0, 0}};
    prad_chapter_heading(chapter, "%s: the scores by group", grouping->image);
    for (size_t criterion = 0; criterion < PRAD_CRITERIA; criterion++) {
        PRAD_TRY(prad_grouping_add_boxes(
            chapter, grouping, rankings->figures[PRAD_VIEW_AVERAGE][criterion], &axes[criterion]));
    }
    PRAD_TRY(prad_rankings_add_group_tests(rankings, grouping, chapter, figures));
    prad_chapter_heading(chapter, "%s: how the rankings agree", grouping->image);
    PRAD_TRY(prad_rankings_add_agreement(rankings, grouping, chapter, figures));
    return rankings->reliability.icc != NULL
               ? prad_rankings_add_stability(rankings, grouping, top, chapter, figures)
               : PRAD_OK;
}

static prad_status add_study(const prad_study *study, size_t top, prad_chapter *chapter,
                             prad_value *figures) {
    prad_arena *arena = study->job->arena;
    PRAD_SCRATCH(scratch);
    prad_rankings rankings;
    prad_groupings groupings;
    PRAD_TRY(measure(&scratch, study, &rankings));
    PRAD_TRY(prad_repeatability_groupings(&scratch, &rankings.reliability, &groupings));
    if (rankings.reliability.icc != NULL) {
        prad_chapter_heading(chapter, "Leave-pair-out AUC against ICC");
        PRAD_TRY(prad_repeatability_add_aucs(
            &rankings.reliability, rankings.figures[PRAD_VIEW_AVERAGE][PRAD_RANK_BY_AUC], chapter));
    }
    for (size_t image = 0; image < groupings.count; image++) {
        const prad_grouping *grouping = &groupings.items[image];
        PRAD_TRY(add_image(&rankings, grouping, top, chapter,
                           prad_results_map(arena, figures, grouping->image)));
    }
    return PRAD_OK;
}

static prad_status run(prad_findings *findings, const void *settings) {
    prad_chapter *chapter = NULL;
    prad_value *figures = prad_findings_figures(findings, "rankings");
    PRAD_TRY(prad_findings_chapter(findings, "Rankings", &chapter));
    chapter->warning = NULL; /* It describes, under either protocol. */
    prad_chapter_paragraph(
        chapter, "Each image's features are ranked four ways on the training lesions, with a "
                 "lesion's scans averaged. None of this is validated: the best of many features "
                 "looks better than it is. The tests take correlated features for independent "
                 "ones, so their p-values only describe.");
    for (size_t index = 0; index < findings->studies.count; index++) {
        const prad_study *study = &findings->studies.items[index];
        PRAD_TRY(add_study(study, (size_t)((const rankings_settings *)settings)->top, chapter,
                           prad_study_head_task(study, chapter, figures)));
    }
    return PRAD_OK;
}

static const prad_setting settings_table[] = {
    {PRAD_FIELD(rankings_settings, top, INTEGER), .fallback = "25", .minimum = 2, .maximum = 200,
     .help = "The two scans' selections are compared for the top 2 to so many features."},
    {0},
};

const prad_analysis prad_rankings_analysis = {
    .component = {.name = "rankings",
                  .help = "Four rankings of the features, by group and against their ICC.",
                  .settings = settings_table,
                  .size = sizeof(rankings_settings)},
    .run = run,
};
