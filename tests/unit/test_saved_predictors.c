/* A predictor that was written as JSON and read back gives the bits of the one in memory. */
#include "codec/json.h"
#include "support/check.h"
#include "support/learning.h"

#include <math.h>

static const char *const pipelines[] = {
    "[{'auc_filter': {'share': 0.5}}, 'impute', 'scale', 'logistic']",
    "[{'icc_filter': {'needs_repeats': false}}, 'unskew', 'combat', 'impute', 'scale', 'ensemble']",
    "['impute', 'scale', {'least_squares': {'features': [2, 3]}}]",
    "['impute', 'scale', {'subset_search': {'fewest': 3, 'most': 3}}, {'knn': {'k': 3}}]",
    "['impute', 'min_max', {'lasso': {'most': 4}}, 'scale', 'augment', {'svm': {'c': [1]}}]",
    "['impute', 'scale', {'logistic': {'penalty': 'ridge'}}]",
    "['impute', 'forest']",
};

static const prad_predictor *through_json(prad_arena *arena, const prad_predictor *predictor) {
    prad_text text = {.arena = arena};
    prad_value *read = NULL;
    const prad_predictor *loaded = NULL;
    prad_error error;
    assert_succeeds(prad_json_format(prad_predictor_save(arena, predictor), &text, &error), error);
    assert_succeeds(prad_json_parse(arena, text.bytes, text.length, &read, &error), error);
    assert_succeeds(prad_predictor_load(arena, read, &loaded, &error), error);
    return loaded;
}

static prad_dataset with_gaps(prad_arena *arena, uint64_t seed) {
    const cohort_plan plan = {.patients = 40,
                              .features = 6,
                              .informative = 3,
                              .shift = 1.5,
                              .fewest_lesions = 1,
                              .most_lesions = 2,
                              .prevalence = {0.35, 0.6},
                              .site_shift = 1};
    cohort made = simulate_cohort(arena, &plan, seed);
    name_sites(&made.dataset);
    for (size_t cell = 0; cell < made.dataset.rows * plan.features; cell += 17) {
        made.values[cell] = NAN;
    }
    return made.dataset;
}

TEST(every_learner_predicts_new_rows_alike_once_saved) {
    for (size_t index = 0; index < PRAD_COUNT_OF(pipelines); index++) {
        PRAD_SCRATCH(arena);
        const prad_dataset training = with_gaps(&arena, 2 * index);
        const prad_dataset others = with_gaps(&arena, 2 * index + 1);
        const prad_design design = design_of(&arena, pipelines[index], "{}");
        const prad_predictor *trained = train(&arena, &design, &training);
        const prad_predictions before = predict_all(&arena, trained, &others, false);
        const prad_predictions after =
            predict_all(&arena, through_json(&arena, trained), &others, false);
        assert_true(auc_of_scores(&others, before.scores) > 0.5);
        assert_memory_equal(after.scores, before.scores, others.rows * sizeof(double));
        assert_memory_equal(after.probabilities, before.probabilities,
                            others.rows * sizeof(double));
    }
}

/* Tables and models hold digests of this text, and must pass between machines. */
TEST(a_number_has_the_same_digits_under_any_jansson) {
    PRAD_SCRATCH(arena);
    static const char given[] = "[0.8, 0.5, 1e-5, 3]";
    prad_value *list = NULL;
    prad_text text = {.arena = &arena};
    prad_error error;
    assert_succeeds(prad_json_parse(&arena, given, sizeof given - 1, &list, &error), error);
    assert_succeeds(prad_json_format(list, &text, &error), error);
    assert_string_equal(prad_text_get(&text),
                        "[\n  0.80000000000000004,\n  0.5,\n  1.0000000000000001e-5,\n  3\n]\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_learner_predicts_new_rows_alike_once_saved),
        cmocka_unit_test(a_number_has_the_same_digits_under_any_jansson),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
