/* The random forest. */
#include "support/check.h"
#include "support/learning.h"

#include "learn/forest.h"

static const cohort_plan plain = {.patients = 150,
                                  .features = 12,
                                  .informative = 3,
                                  .shift = 1,
                                  .fewest_lesions = 1,
                                  .most_lesions = 3,
                                  .likeness = 0.5,
                                  .prevalence = {0.4}};

TEST(one_tree_is_scikit_learns) {
    PRAD_SCRATCH(arena);
    const prad_value *trees = prad_value_find(read_oracle(&arena, "models"), "trees");
    for (size_t index = 0; index < trees->count; index++) {
        const prad_value *record = trees->items[index];
        const prad_dataset dataset = recorded_cohort(&arena, record).dataset;
        const prad_design design = design_of(
            &arena,
            prad_arena_format(&arena,
                              "[{'forest': {'trees': 1, 'sample': 1, 'tries': 100, 'leaf': %g}}]",
                              prad_value_find(record, "leaf")->number),
            "{}");
        const double *scores = predict(&arena, train(&arena, &design, &dataset), &dataset);
        const double *expected = numbers_of(&arena, prad_value_find(record, "votes"));
        for (size_t row = 0; row < dataset.rows; row++) {
            assert_near(scores[row], expected[row], 0.51 / PRAD_FOREST_WHOLE_SHARE);
        }
    }
}

TEST(a_forest_votes_like_scikit_learns) {
    PRAD_SCRATCH(arena);
    const prad_value *record = prad_value_find(read_oracle(&arena, "models"), "forest");
    const prad_dataset training =
        recorded_cohort(&arena, prad_value_find(record, "training")).dataset;
    const prad_dataset test = recorded_cohort(&arena, prad_value_find(record, "test")).dataset;
    const prad_design design = design_of(&arena, "[{'forest': {'trees': 2000, 'tries': 1}}]", "{}");
    const double *scores = predict(&arena, train(&arena, &design, &training), &test);
    const double *expected = numbers_of(&arena, prad_value_find(record, "votes"));
    double gap = 0;
    for (size_t row = 0; row < test.rows; row++) {
        gap += fabs(scores[row] - expected[row]) / (double)test.rows;
    }
    assert_between(gap, 0, 0.02);
    assert_near(auc_of_scores(&test, scores), auc_of_scores(&test, expected), 0.01);
}

/* A patient's rows are all but equal, so a tree that saw one of them would know the others. */
TEST(out_of_bag_votes_leave_out_whole_patients) {
    PRAD_SCRATCH(arena);
    const cohort_plan twins = {.patients = 300,
                               .features = 10,
                               .fewest_lesions = 3,
                               .most_lesions = 3,
                               .likeness = 0.999,
                               .prevalence = {0.5}};
    const prad_dataset dataset = simulate_cohort(&arena, &twins, 1).dataset;
    const prad_runtime runtime = plain_runtime();
    const prad_forest_settings settings = {.trees = 100, .leaf = 1, .tries = 1, .sample = 0.632};
    double *votes = prad_arena_zeroed(&arena, dataset.rows, sizeof *votes);
    prad_training training;
    assert_ok(prad_training_of(&arena, &dataset, NULL, &training));
    for (int grouped = 0; grouped < 2; grouped++) {
        const prad_fit_context context = {.runtime = &runtime, .grouped = grouped};
        prad_forest forest;
        assert_ok(prad_forest_grow(&arena, &context, &settings, &training, &forest, votes));
        assert_near(auc_of_scores(&dataset, votes), grouped ? 0.5 : 1, 0.12);
    }
}

TEST(a_sharp_step_is_found_between_the_coarse_cuts) {
    PRAD_SCRATCH(arena);
    const cohort made = blank_cohort(&arena, 256, 1);
    for (size_t row = 0; row < 256; row++) {
        made.values[row] = exp((double)row - 100);
        made.positive[row] = row > 100;
    }
    const prad_design design = design_of(&arena, "[{'forest': {'trees': 20, 'sample': 1}}]", "{}");
    const double *scores = predict(&arena, train(&arena, &design, &made.dataset), &made.dataset);
    for (size_t row = 0; row < 256; row++) {
        assert_near(scores[row], made.positive[row], 0);
    }
}

TEST(the_seed_decides_the_trees) {
    PRAD_SCRATCH(arena);
    const prad_dataset dataset = simulate_cohort(&arena, &plain, 1).dataset;
    prad_design design = design_of(&arena, "[{'forest': {'trees': 20}}]", "{}");
    const double *first = predict(&arena, train(&arena, &design, &dataset), &dataset);
    assert_memory_equal(first, predict(&arena, train(&arena, &design, &dataset), &dataset),
                        dataset.rows * sizeof *first);
    design.seed++;
    assert_memory_not_equal(first, predict(&arena, train(&arena, &design, &dataset), &dataset),
                            dataset.rows * sizeof *first);
}

static prad_status read_tree(prad_arena *arena, const char *text, prad_forest *forest) {
    const char **texts = prad_arena_zeroed(arena, 1, sizeof *texts);
    assert_ok(prad_arena_status(arena));
    texts[0] = text;
    *forest = (prad_forest){.columns = 2, .prevalence = 0.5, .trees = {1, texts}};
    prad_error error;
    return prad_forest_read(arena, forest, &error);
}

TEST(a_saved_tree_is_followed_and_explained) {
    PRAD_SCRATCH(arena);
    prad_forest forest;
    assert_ok(read_tree(&arena, "5000:1:0.5 1000 8000:0:-2 6000 10000", &forest));
    double values[] = {9, -2, 0, 0.5, 0.6, 0.6};
    const prad_batch batch = {.rows = 3, .values = values};
    double votes[3];
    double contributions[6] = {0};
    prad_forest_vote(&forest, &batch, 0, 3, votes);
    prad_forest_explain(&forest, &batch, 1, 1, contributions);
    assert_near(votes[0], 0.1, 1e-15);
    assert_near(votes[1], 0.6, 1e-15);
    assert_near(votes[2], 1, 1e-15);
    assert_near(contributions[1], -0.2, 1e-15);
    assert_near(contributions[4], 0.3, 1e-15);
}

TEST(what_is_no_tree_is_refused) {
    PRAD_SCRATCH(arena);
    prad_text deep = {.arena = &arena};
    for (int depth = 0; depth <= PRAD_FOREST_DEEPEST; depth++) {
        prad_text_add(&deep, "1:0:0 1 ");
    }
    prad_text_add(&deep, "1");
    const char *const texts[] = {"",
                                 " ",
                                 "1 ",
                                 "1 1",
                                 "10001",
                                 "-1",
                                 "0.5",
                                 "1:",
                                 "1:0",
                                 "1:0:0",
                                 "1:0:0 1",
                                 "1:2:0 1 1",
                                 "1:0:nan 1 1",
                                 "1:0:0:0 1 1",
                                 "1:0:0 1 1 1",
                                 prad_text_get(&deep)};
    for (size_t index = 0; index < PRAD_COUNT_OF(texts); index++) {
        prad_forest forest;
        require(read_tree(&arena, texts[index], &forest) == PRAD_ERROR_INPUT, "'%s' was read",
                texts[index]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_tree_is_scikit_learns),
        cmocka_unit_test(a_forest_votes_like_scikit_learns),
        cmocka_unit_test(out_of_bag_votes_leave_out_whole_patients),
        cmocka_unit_test(a_sharp_step_is_found_between_the_coarse_cuts),
        cmocka_unit_test(the_seed_decides_the_trees),
        cmocka_unit_test(a_saved_tree_is_followed_and_explained),
        cmocka_unit_test(what_is_no_tree_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
