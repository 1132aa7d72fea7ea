/* How far rankings agree: with the ICC, between two repeats and with each other. */
#include "workflow/repeatability/rankings.h"

#include "codec/html.h"
#include "num/order.h"
#include "num/present.h"
#include "stats/agreement.h"
#include "workflow/output/results_file.h"

static prad_status members_of(prad_arena *arena, const prad_grouping *grouping,
                              prad_selection *members) {
    *members = (prad_selection){0};
    PRAD_NEW(arena, members->items, grouping->features);
    for (size_t feature = 0; feature < grouping->features; feature++) {
        members->items[members->count] = feature;
        members->count += grouping->group[feature] != SIZE_MAX;
    }
    return PRAD_OK;
}

/* The chosen features' values of each list, one list after another. */
static prad_status pick(prad_arena *arena, double *const *lists, size_t count,
                        const prad_selection *chosen, double **picked) {
    PRAD_NEW(arena, *picked, count * chosen->count);
    for (size_t cell = 0; cell < count * chosen->count; cell++) {
        (*picked)[cell] = lists[cell / chosen->count][chosen->items[cell % chosen->count]];
    }
    return PRAD_OK;
}

static prad_status concordance(double *const *merits, size_t judges, const prad_selection *chosen,
                               prad_test *test) {
    PRAD_SCRATCH(scratch);
    double *picked = NULL;
    PRAD_TRY(pick(&scratch, merits, judges, chosen, &picked));
    return prad_kendall_concordance(picked, judges, chosen->count, test);
}

static prad_status between_repeats(const prad_rankings *rankings, prad_criterion criterion,
                                   const prad_selection *chosen, prad_test *test) {
    double *const merits[] = {rankings->merits[PRAD_VIEW_FIRST][criterion],
                              rankings->merits[PRAD_VIEW_SECOND][criterion]};
    return concordance(merits, 2, chosen, test);
}

static prad_status add_criterion(const prad_rankings *rankings, prad_criterion criterion,
                                 const prad_selection *members, prad_chapter *chapter,
                                 prad_value *figures) {
    PRAD_SCRATCH(scratch);
    double *const lists[] = {rankings->merits[PRAD_VIEW_AVERAGE][criterion],
                             rankings->reliability.icc};
    double *picked = NULL;
    prad_test test;
    PRAD_TRY(pick(&scratch, lists, 2, members, &picked));
    PRAD_TRY(prad_spearman_test(picked, picked + members->count, members->count, &test));
    prad_chapter_row(chapter, "%s", prad_criterion_title(criterion));
    prad_add_test(chapter, &test, 2, figures, "spearman_with_icc");
    PRAD_TRY(between_repeats(rankings, criterion, members, &test));
    prad_add_test(chapter, &test, 2, figures, "kendall_w_between_scans");
    return PRAD_OK;
}

prad_status prad_rankings_add_agreement(const prad_rankings *rankings,
                                        const prad_grouping *grouping, prad_chapter *chapter,
                                        prad_value *figures) {
    prad_arena *arena = chapter->html.arena;
    const prad_reliability *reliability = &rankings->reliability;
    PRAD_SCRATCH(scratch);
    prad_selection members;
    prad_test test;
    PRAD_TRY(members_of(&scratch, grouping, &members));
    if (reliability->icc != NULL) {
        const char *repeats = prad_html_plain(arena, "Kendall's W, %s with %s",
                                              prad_repeat_name(arena, reliability, 0),
                                              prad_repeat_name(arena, reliability, 1));
        prad_chapter_table_begin(chapter, (const char *[]){"Ranking", "Spearman's ρ with the ICC",
                                                           "p", repeats, "p", NULL});
        for (prad_criterion criterion = PRAD_RANK_BY_AUC; criterion < PRAD_CRITERIA; criterion++) {
            PRAD_TRY(
                add_criterion(rankings, criterion, &members, chapter,
                              prad_results_map(arena, figures, prad_criterion_title(criterion))));
        }
        prad_chapter_table_end(chapter);
    }
    PRAD_TRY(concordance(rankings->merits[PRAD_VIEW_AVERAGE], PRAD_CRITERIA, &members, &test));
    prad_chapter_table_begin(chapter,
                             (const char *[]){"Between methods", "Kendall's W", "p", NULL});
    prad_chapter_row(chapter, "The four rankings of %zu features", members.count);
    prad_add_test(chapter, &test, 2, figures, "kendall_w_between_methods");
    prad_chapter_table_end(chapter);
    return PRAD_OK;
}

enum {
    TOP,
    CONCORDANCE,
    SHARED,
    MEDIAN_ICC,
    LOWEST_ICC,
    HIGHEST_ICC,
    CURVES
};

/* Each has a point for the top 2, 3 and so on. */
typedef struct stability {
    size_t points;
    double *curves[CURVES];
} stability;

static prad_status best_first(prad_arena *arena, double *merits, const prad_selection *members,
                              size_t **order) {
    double *keys = NULL;
    PRAD_TRY(pick(arena, &merits, 1, members, &keys));
    PRAD_NEW(arena, *order, members->count);
    for (size_t index = 0; index < members->count; index++) {
        keys[index] = -keys[index];
    }
    return prad_sort_order(keys, members->count, *order);
}

static prad_status add_point(const prad_rankings *rankings, prad_criterion criterion, size_t top,
                             const prad_selection *either, stability *found) {
    PRAD_SCRATCH(scratch);
    prad_test test;
    double *icc = NULL;
    PRAD_TRY(between_repeats(rankings, criterion, either, &test));
    PRAD_TRY(pick(&scratch, &rankings->reliability.icc, 1, either, &icc));
    const size_t defined = prad_keep_present(icc, either->count, icc);
    prad_sort(icc, defined);
    const double point[CURVES] = {(double)top,
                                  test.statistic,
                                  (double)(2 * top - either->count),
                                  prad_quantile_of_sorted(icc, defined, 0.5),
                                  prad_quantile_of_sorted(icc, defined, 0),
                                  prad_quantile_of_sorted(icc, defined, 1)};
    for (size_t curve = 0; curve < CURVES; curve++) {
        found->curves[curve][found->points] = point[curve];
    }
    found->points++;
    return PRAD_OK;
}

static prad_status measure_stability(prad_arena *arena, const prad_rankings *rankings,
                                     prad_criterion criterion, const prad_selection *members,
                                     size_t most, stability *found) {
    size_t *orders[2] = {NULL};
    bool *is_taken = NULL;
    prad_selection either = {0};
    PRAD_NEW(arena, is_taken, members->count);
    PRAD_NEW(arena, either.items, 2 * most);
    for (size_t curve = 0; curve < CURVES; curve++) {
        PRAD_NEW(arena, found->curves[curve], most);
    }
    for (size_t repeat = 0; repeat < 2; repeat++) {
        PRAD_TRY(best_first(arena, rankings->merits[PRAD_VIEW_FIRST + repeat][criterion], members,
                            &orders[repeat]));
    }
    for (size_t top = 1; top <= most && top <= members->count; top++) {
        for (size_t repeat = 0; repeat < 2; repeat++) {
            const size_t member = orders[repeat][top - 1];
            either.items[either.count] = members->items[member];
            either.count += !is_taken[member];
            is_taken[member] = true;
        }
        if (top > 1) {
            PRAD_TRY(add_point(rankings, criterion, top, &either, found));
        }
    }
    return PRAD_OK;
}

static void add_plots(const stability *found, prad_chapter *chapter) {
    static const prad_plot_axis axes[] = {[CONCORDANCE] = {"Kendall's W", 0, 1},
                                          [SHARED] = {"Features shared", 0, 2},
                                          [MEDIAN_ICC] = {"Median ICC", 0.8, 1}};
    static const char *const captions[] = {
        [CONCORDANCE] = "Concordance of the two rankings, over the features that either selects",
        [SHARED] = "The features that both select",
        [MEDIAN_ICC] = "The ICC of the features that either selects, with its range"};
    for (size_t curve = CONCORDANCE; curve <= MEDIAN_ICC; curve++) {
        prad_point_series series[PRAD_CRITERIA];
        for (prad_criterion criterion = PRAD_RANK_BY_AUC; criterion < PRAD_CRITERIA; criterion++) {
            double *const *curves = found[criterion].curves;
            series[criterion] =
                (prad_point_series){.label = prad_criterion_title(criterion),
                                    .count = found[criterion].points,
                                    .x = curves[TOP],
                                    .y = curves[curve],
                                    .is_line = true,
                                    .low = curve == MEDIAN_ICC ? curves[LOWEST_ICC] : NULL,
                                    .high = curve == MEDIAN_ICC ? curves[HIGHEST_ICC] : NULL};
        }
        const prad_point_plot plot = {.x = {.title = "Top features"},
                                      .y = axes[curve],
                                      .series_count = PRAD_CRITERIA,
                                      .series = series};
        prad_chapter_points(chapter, captions[curve], &plot);
    }
}

static void add_table(const stability *found, prad_chapter *chapter) {
    prad_chapter_fold_begin(chapter, "These figures as a table");
    prad_chapter_table_begin(chapter,
                             (const char *[]){"Selection", "Kendall's W", "Features shared",
                                              "Median ICC (range)", NULL});
    for (prad_criterion criterion = PRAD_RANK_BY_AUC; criterion < PRAD_CRITERIA; criterion++) {
        double *const *curves = found[criterion].curves;
        for (size_t point = 0; point < found[criterion].points; point++) {
            prad_chapter_row(chapter, "%s, top %.0f", prad_criterion_title(criterion),
                             curves[TOP][point]);
            prad_chapter_cell(chapter, "%.2f", curves[CONCORDANCE][point]);
            prad_chapter_cell(chapter, "%.0f", curves[SHARED][point]);
            prad_chapter_cell(chapter, "%.2f (%.2f to %.2f)", curves[MEDIAN_ICC][point],
                              curves[LOWEST_ICC][point], curves[HIGHEST_ICC][point]);
        }
    }
    prad_chapter_table_end(chapter);
    prad_chapter_fold_end(chapter);
}

prad_status prad_rankings_add_stability(const prad_rankings *rankings,
                                        const prad_grouping *grouping, size_t most,
                                        prad_chapter *chapter, prad_value *figures) {
    static const char *const keys[CURVES] = {"top",        "kendall_w",  "shared",
                                             "median_icc", "lowest_icc", "highest_icc"};
    prad_arena *arena = chapter->html.arena;
    PRAD_SCRATCH(scratch);
    prad_selection members;
    stability found[PRAD_CRITERIA] = {{0}};
    PRAD_TRY(members_of(&scratch, grouping, &members));
    if (members.count < 2) {
        return PRAD_OK;
    }
    for (prad_criterion criterion = PRAD_RANK_BY_AUC; criterion < PRAD_CRITERIA; criterion++) {
        stability *own = &found[criterion];
        PRAD_TRY(measure_stability(&scratch, rankings, criterion, &members, most, own));
        for (size_t curve = 0; curve < CURVES; curve++) {
            prad_value_add(arena, prad_value_find(figures, prad_criterion_title(criterion)),
                           keys[curve], prad_value_numbers(arena, own->curves[curve], own->points));
        }
    }
    prad_chapter_heading(chapter, "%s: the top features of %s and of %s", grouping->image,
                         prad_repeat_name(arena, &rankings->reliability, 0),
                         prad_repeat_name(arena, &rankings->reliability, 1));
    add_plots(found, chapter);
    add_table(found, chapter);
    return PRAD_OK;
}
