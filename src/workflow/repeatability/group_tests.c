/* Kruskal–Wallis between groups of features, and then rank-sum tests between their pairs. */
#include "workflow/repeatability/rankings.h"

#include "workflow/output/results_file.h"

enum {
    TOP_OF_A_GROUP = 10
};

static const double level = 0.05;

typedef struct comparison {
    prad_test overall;
    size_t differing;
    prad_texts *is_above; /* By group: the groups that are lower. */
} comparison;

/* One score, on all of each group's features and on its top few. */
typedef struct tested_score {
    const char *name;
    comparison of[2];
} tested_score;

static size_t pairs_of(const prad_grouping *grouping) {
    return grouping->names.count * (grouping->names.count - 1) / 2;
}

static prad_status compare(prad_arena *arena, const prad_grouping *grouping,
                           const prad_numbers *groups, comparison *found) {
    const size_t count = grouping->names.count;
    PRAD_NEW(arena, found->is_above, count);
    PRAD_TRY(prad_kruskal_wallis_test(groups, count, &found->overall));
    for (size_t one = 1; one < count; one++) {
        for (size_t other = 0; other < one; other++) {
            prad_test test;
            PRAD_TRY(
                prad_rank_sum_test(&groups[one], &groups[other], PRAD_EITHER_IS_GREATER, &test));
            if (test.p < level / (double)pairs_of(grouping)) {
                const bool leads =
                    2 * test.statistic > (double)(groups[one].count * groups[other].count);
                found->differing++;
                PRAD_TRY(prad_texts_add(arena, &found->is_above[leads ? one : other],
                                        grouping->names.items[leads ? other : one]));
            }
        }
    }
    return PRAD_OK;
}

static prad_status test_score(prad_arena *arena, const prad_grouping *grouping,
                              const double *values, tested_score *score) {
    prad_numbers *groups = NULL;
    PRAD_TRY(prad_grouping_split(arena, grouping, values, &groups));
    PRAD_TRY(compare(arena, grouping, groups, &score->of[0]));
    for (prad_numbers *group = groups; group < groups + grouping->names.count; group++) {
        if (group->count > TOP_OF_A_GROUP) {
            *group = (prad_numbers){TOP_OF_A_GROUP, group->items + group->count - TOP_OF_A_GROUP};
        }
    }
    return compare(arena, grouping, groups, &score->of[1]);
}

static void add_overall(const tested_score *scores, size_t count, prad_chapter *chapter,
                        prad_value *figures) {
    static const char *const keys[] = {"all", "top_ten"};
    prad_arena *arena = chapter->html.arena;
    prad_chapter_table_begin(
        chapter, (const char *[]){"Between groups", "All features: H", "p", "Pairs that differ",
                                  "Each group's top ten: H", "p", "Pairs that differ", NULL});
    for (const tested_score *score = scores; score < scores + count; score++) {
        prad_value *map = prad_results_map(arena, figures, score->name);
        prad_chapter_row(chapter, "%s", score->name);
        for (size_t part = 0; part < PRAD_COUNT_OF(keys); part++) {
            prad_add_test(chapter, &score->of[part].overall, 1, map, keys[part]);
            prad_chapter_cell(chapter, "%zu", score->of[part].differing);
            prad_results_number(arena, prad_value_find(map, keys[part]), "pairs_that_differ",
                                (double)score->of[part].differing);
        }
    }
    prad_chapter_table_end(chapter);
}

static void add_pairs(prad_arena *scratch, const prad_grouping *grouping,
                      const tested_score *scores, size_t count, prad_chapter *chapter) {
    prad_chapter_fold_begin(chapter, "The pairs of groups that differ");
    prad_chapter_table_begin(chapter, (const char *[]){"Score and group", "Is above these groups",
                                                       "Its top ten are above theirs", NULL});
    for (const tested_score *score = scores; score < scores + count; score++) {
        for (size_t group = 0; group < grouping->names.count; group++) {
            const prad_texts *lower[] = {&score->of[0].is_above[group],
                                         &score->of[1].is_above[group]};
            if (lower[0]->count + lower[1]->count > 0) {
                prad_chapter_row(chapter, "%s: %s", score->name, grouping->names.items[group]);
                prad_chapter_words(chapter, "%s", prad_texts_join(scratch, lower[0], SIZE_MAX));
                prad_chapter_words(chapter, "%s", prad_texts_join(scratch, lower[1], SIZE_MAX));
            }
        }
    }
    prad_chapter_table_end(chapter);
    prad_chapter_fold_end(chapter);
}

prad_status prad_rankings_add_group_tests(const prad_rankings *rankings,
                                          const prad_grouping *grouping, prad_chapter *chapter,
                                          prad_value *figures) {
    if (grouping->names.count < 2) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    tested_score scores[PRAD_CRITERIA + 1] = {{.name = "ICC"}};
    size_t count = 0;
    if (rankings->reliability.icc != NULL) {
        PRAD_TRY(test_score(&scratch, grouping, rankings->reliability.icc, &scores[count++]));
    }
    for (prad_criterion criterion = PRAD_RANK_BY_AUC; criterion < PRAD_CRITERIA; criterion++) {
        scores[count].name = prad_criterion_title(criterion);
        PRAD_TRY(test_score(&scratch, grouping, rankings->figures[PRAD_VIEW_AVERAGE][criterion],
                            &scores[count++]));
    }
    add_overall(scores, count, chapter, prad_results_map(chapter->html.arena, figures, "groups"));
    prad_chapter_aside(chapter,
                       "H is that of Kruskal–Wallis. A pair differs if its rank-sum p is below "
                       "%.2f/%zu = %.3g, as there are %zu groups.",
                       level, pairs_of(grouping), level / (double)pairs_of(grouping),
                       grouping->names.count);
    add_pairs(&scratch, grouping, scores, count, chapter);
    return prad_arena_status(&scratch);
}
