/* The ensemble, its calibration, and what a predictor tells of a row. */
#include "support/check.h"
#include "support/learning.h"

#include "learn/importance.h"
#include "num/odds.h"
#include "stats/interval.h"

#include <float.h>

static const char *const small_forest = "{'forest': {'trees': 60}}";

static prad_dataset two_sites(prad_arena *arena, size_t patients, uint64_t seed) {
    const cohort_plan plan = {.patients = patients,
                              .features = 15,
                              .informative = 3,
                              .shift = 0.8,
                              .fewest_lesions = 1,
                              .most_lesions = 2,
                              .likeness = 0.3,
                              .prevalence = {0.15, 0.55},
                              .site_shift = 2};
    prad_dataset dataset = simulate_cohort(arena, &plan, seed).dataset;
    name_sites(&dataset);
    return dataset;
}

TEST(probabilities_are_calibrated_at_each_site) {
    PRAD_SCRATCH(arena);
    const prad_design design = default_design(&arena, small_forest);
    const prad_dataset training = two_sites(&arena, 2000, 1);
    const prad_dataset test = two_sites(&arena, 10000, 2);
    const double *chances =
        predict_all(&arena, train(&arena, &design, &training), &test, false).probabilities;
    double misses[2][4] = {0};
    double counts[2][4] = {0};
    for (size_t row = 0; row < test.rows; row++) {
        const size_t band = (size_t)(chances[row] * 4);
        misses[test.site[row]][band] += test.positive[row] - chances[row];
        counts[test.site[row]][band]++;
    }
    for (size_t cell = 0; cell < 8; cell++) {
        const double count = counts[cell / 4][cell % 4];
        assert_near(misses[cell / 4][cell % 4], 0, 0.04 * count + 1.5 * sqrt(count));
    }
}

TEST(a_threshold_finds_the_share_of_positives_that_was_asked) {
    PRAD_SCRATCH(arena);
    const prad_design design = default_design(&arena, "{'members': ['ridge'], 'sensitivity': 0.9}");
    const prad_dataset dataset = two_sites(&arena, 400, 3);
    const prad_confusion calls = evaluate(&arena, &design, &dataset).calls.confusion;
    assert_near(calls.true_positives / (calls.true_positives + calls.false_negatives), 0.9, 0.03);
}

static const char *last_sentence(prad_arena *arena, const char *settings,
                                 const prad_dataset *dataset) {
    const prad_design design = default_design(arena, settings);
    prad_texts sentences = {0};
    assert_ok(prad_predictor_describe(arena, train(arena, &design, dataset), &sentences));
    return sentences.items[sentences.count - 1];
}

TEST(the_learner_that_suits_the_data_gets_the_weight) {
    PRAD_SCRATCH(arena);
    const cohort made = blank_cohort(&arena, 400, 6);
    prad_random random = prad_random_stream(1, "test", 0);
    for (size_t index = 0; index < made.dataset.rows * 6; index++) {
        made.values[index] = prad_random_normal(&random);
    }
    for (size_t row = 0; row < 400; row++) {
        made.positive[row] = fabs(made.values[row]) > 0.7;
    }
    assert_non_null(strstr(last_sentence(&arena, "{'combine': 'choose'}", &made.dataset),
                           "100% a random forest"));
    assert_non_null(strstr(last_sentence(&arena, "{'combine': 'average'}", &made.dataset),
                           "33% a random forest"));
    for (size_t row = 0; row < 400; row++) {
        made.positive[row] = made.values[row] + made.values[400 + row] > made.values[800 + row];
    }
    assert_non_null(strstr(last_sentence(&arena, "{'combine': 'choose'}", &made.dataset),
                           " 0% a random forest"));
}

TEST(contributions_add_up_to_the_score_and_favour_the_informative_features) {
    PRAD_SCRATCH(arena);
    const prad_design design =
        default_design(&arena, "{'combine': 'average', 'forest': {'trees': 60}}");
    const prad_dataset dataset = two_sites(&arena, 300, 4);
    const prad_predictions found =
        predict_all(&arena, train(&arena, &design, &dataset), &dataset, true);
    double rests[2] = {NAN, NAN};
    double sizes[15] = {0};
    for (size_t row = 0; row < dataset.rows; row++) {
        double rest = found.scores[row];
        for (size_t input = 0; input < 15; input++) {
            rest -= found.contributions[input * dataset.rows + row];
            sizes[input] += fabs(found.contributions[input * dataset.rows + row]);
        }
        assert_false(fabs(rest - rests[dataset.site[row]]) > 1e-9 || isnan(rest));
        rests[dataset.site[row]] = rest;
    }
    for (size_t input = 3; input < 15; input++) {
        assert_true(sizes[input] < fmin(sizes[0], fmin(sizes[1], sizes[2])));
    }
}

TEST(an_importance_has_the_size_and_the_sign_of_its_features_effect) {
    PRAD_SCRATCH(arena);
    const cohort_plan plan = {.patients = 2000,
                              .features = 3,
                              .informative = 2,
                              .shift = 1,
                              .fewest_lesions = 1,
                              .most_lesions = 1,
                              .prevalence = {0.5}};
    const cohort made = simulate_cohort(&arena, &plan, 1);
    for (size_t row = 0; row < made.dataset.rows; row++) {
        made.values[row] *= -50;
    }
    const prad_design design = default_design(&arena, small_forest);
    const prad_runtime runtime = plain_runtime();
    const double *found = NULL;
    assert_ok(prad_predictor_importances(&arena, &runtime, train(&arena, &design, &made.dataset),
                                         &made.dataset, &found));
    /* The true log odds rise by 1 for each unit, and the variance over both classes is 1.25. */
    assert_near(found[0], -sqrt(1.25), 0.2);
    assert_near(found[1], sqrt(1.25), 0.2);
    assert_near(found[2], 0, 0.2);
}

TEST(a_saved_model_predicts_the_same_and_knows_its_sites_and_ranges) {
    PRAD_SCRATCH(arena);
    const prad_design design = default_design(&arena, small_forest);
    prad_dataset dataset = two_sites(&arena, 80, 5);
    const prad_predictor *trained = train(&arena, &design, &dataset);
    const prad_predictor *loaded = NULL;
    prad_error error;
    assert_succeeds(
        prad_predictor_load(&arena, prad_predictor_save(&arena, trained), &loaded, &error), error);
    assert_memory_equal(predict_all(&arena, trained, &dataset, false).probabilities,
                        predict_all(&arena, loaded, &dataset, false).probabilities,
                        dataset.rows * sizeof(double));
    assert_true(prad_predictor_knows_site(loaded, "south"));
    assert_false(prad_predictor_knows_site(loaded, "east") ||
                 prad_predictor_knows_site(loaded, NULL));
    for (size_t index = 0; index < 15 * dataset.rows; index++) {
        const prad_input_range range = prad_predictor_range(loaded, index / dataset.rows);
        assert_true(range.low < dataset.values[index] && dataset.values[index] < range.high &&
                    range.high - range.low < 12);
    }
    dataset.site_names = (const char *const[]){"east", "west"};
    const prad_predictions unseen = predict_all(&arena, loaded, &dataset, false);
    for (size_t row = 0; row < dataset.rows; row++) {
        assert_near(unseen.probabilities[row], prad_probability_of(unseen.scores[row]),
                    0.1 / (double)dataset.rows);
    }
}

TEST(threads_and_instruction_sets_change_no_bit) {
    PRAD_SCRATCH(arena);
    prad_design design = default_design(&arena, small_forest);
    design.validation.repeats = 2;
    const prad_dataset dataset = two_sites(&arena, 70, 6);
    const prad_evaluation expected = evaluate(&arena, &design, &dataset);
    for (prad_isa isa = PRAD_ISA_BASELINE; isa <= plain_runtime().isa; isa++) {
        prad_evaluation found = {0};
        prad_error error;
        assert_succeeds(prad_validate(&arena, &(prad_runtime){.threads = 3, .isa = isa}, NULL,
                                      &design, &dataset, &found, &error),
                        error);
        assert_memory_equal(found.calls.probabilities, expected.calls.probabilities,
                            dataset.rows * sizeof(double));
    }
}

TEST(tiny_and_degenerate_tables_give_probabilities) {
    for (size_t rows = 6; rows < 40; rows += 11) {
        for (size_t features = 1; features <= 5; features++) {
            PRAD_SCRATCH(arena);
            const prad_design design = default_design(&arena, "{'forest': {'trees': 20}}");
            const cohort made = blank_cohort(&arena, rows, features);
            for (size_t row = 0; row < rows; row++) {
                made.positive[row] = row < 3;
                const double columns[] = {2, NAN, row % 2 ? DBL_MAX : -DBL_MAX, -(double)row,
                                          -(double)row};
                for (size_t column = 0; column < features; column++) {
                    made.values[column * rows + row] = columns[column];
                }
            }
            const prad_evaluation found = evaluate(&arena, &design, &made.dataset);
            for (size_t row = 0; row < rows; row++) {
                assert_between(found.calls.probabilities[row], 0.002, 0.998);
            }
            assert_true(features > 2 || found.estimate.auc == 0.5);
            assert_true(features < 5 || found.estimate.auc > 0.8);
        }
    }
}

/* One row for each patient and no training: the variance is DeLong's, but for its divisors. */
TEST(the_difference_of_two_external_aucs_has_the_paired_variance) {
    PRAD_SCRATCH(arena);
    const cohort made = blank_cohort(&arena, 4, 0);
    made.positive[2] = made.positive[3] = true;
    const double scores[2][4] = {{1, 2, 3, 4}, {1, 3, 2, 4}};
    const prad_design design = default_design(&arena, "{}");
    const prad_runtime runtime = plain_runtime();
    prad_evaluation found[2] = {0};
    for (size_t index = 0; index < 2; index++) {
        prad_error error;
        assert_succeeds(prad_validate_external(&arena, &runtime, &design, &made.dataset,
                                               scores[index], &found[index], &error),
                        error);
    }
    const prad_estimate difference = prad_estimate_difference(&found[0], &found[1]);
    assert_near(difference.auc, 0.25, 0);
    /* Each row pulls the second AUC by an eighth, and t with three degrees of freedom is 3.182. */
    assert_near(difference.low, 0.25 - 3.182446 * sqrt(4.0 / 64 * 4 / 3), 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(probabilities_are_calibrated_at_each_site),
        cmocka_unit_test(a_threshold_finds_the_share_of_positives_that_was_asked),
        cmocka_unit_test(the_learner_that_suits_the_data_gets_the_weight),
        cmocka_unit_test(contributions_add_up_to_the_score_and_favour_the_informative_features),
        cmocka_unit_test(an_importance_has_the_size_and_the_sign_of_its_features_effect),
        cmocka_unit_test(a_saved_model_predicts_the_same_and_knows_its_sites_and_ranges),
        cmocka_unit_test(threads_and_instruction_sets_change_no_bit),
        cmocka_unit_test(tiny_and_degenerate_tables_give_probabilities),
        cmocka_unit_test(the_difference_of_two_external_aucs_has_the_paired_variance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
