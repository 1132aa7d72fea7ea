/* Shuffled labels, hold-outs, and what an evaluation says of its folds. */
#include "learn/permutation.h"
#include "support/check.h"
#include "support/learning.h"

static const cohort_plan two_sites = {.patients = 40,
                                      .features = 4,
                                      .fewest_lesions = 1,
                                      .most_lesions = 3,
                                      .likeness = 0.9,
                                      .prevalence = {0.25, 0.65},
                                      .site_shift = 2};

TEST(patients_of_one_kind_swap_whole_sets_of_labels) {
    /* Patients 0, 1 and 5 have two lesions at site 0, and patient 2 has one there. Patient 3 has
     * two at site 1, and patient 4 one at each. Some lesions have two scans. */
    const size_t patient[] = {0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5};
    const size_t lesion[] = {0, 0, 1, 2, 3, 4, 4, 5, 6, 7, 8, 9, 10};
    const size_t site[] = {0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0, 0, 0};
    const prad_dataset dataset = {
        .rows = 13, .patients = 6, .patient = patient, .sites = 2, .site = site, .lesion = lesion};
    double first_takes[11] = {0};
    for (size_t index = 0; index < 6000; index++) {
        size_t source[13];
        unsigned given = 0;
        assert_ok(prad_shuffle_sources(&dataset, 1, index, source));
        for (size_t row = 0; row < 13; row++) {
            given |= 1U << lesion[source[row]];
            assert_int_equal(site[source[row]], site[row]);
            assert_true(patient[row] < 2 || patient[row] > 4 ||
                        patient[source[row]] == patient[row]);
            if (row > 0 && patient[row] == patient[row - 1]) {
                assert_int_equal(patient[source[row]], patient[source[row - 1]]);
                assert_int_equal(source[row] == source[row - 1], lesion[row] == lesion[row - 1]);
            }
        }
        assert_int_equal(given, (1U << 11) - 1);
        first_takes[lesion[source[0]]]++;
    }
    for (size_t index = 0; index < 11; index++) {
        /* Four standard errors. */
        assert_near(first_takes[index], index < 4 || index > 8 ? 1000 : 0, 116);
    }
}

static prad_numbers null_aucs(prad_arena *arena, const prad_design *design,
                              const prad_dataset *dataset) {
    const prad_runtime runtime = plain_runtime();
    prad_numbers aucs = {.count = design->permutations};
    prad_error error;
    aucs.items = prad_arena_zeroed(arena, aucs.count, sizeof *aucs.items);
    for (size_t index = 0; index < aucs.count; index++) {
        assert_succeeds(prad_null_auc(&runtime, design, dataset, index, &aucs.items[index], &error),
                        error);
    }
    return aucs;
}

TEST(a_shuffle_depends_on_its_number_alone) {
    PRAD_SCRATCH(arena);
    const prad_dataset dataset = simulate_cohort(&arena, &two_sites, 1).dataset;
    const char *const validations[] = {"{}", "{'method': 'k-fold', 'repeats': 2}",
                                       "{'method': 'hold-out', 'repeats': 1}"};
    for (size_t index = 0; index < PRAD_COUNT_OF(validations); index++) {
        prad_design design =
            design_of(&arena, "['scale', {'logistic': {'c': [1]}}]", validations[index]);
        design.permutations = 5;
        prad_runtime runtime = plain_runtime();
        prad_error error;
        const prad_numbers aucs = null_aucs(&arena, &design, &dataset);
        assert_near(prad_null_p(&aucs, 1), 1.0 / 6, 0);
        assert_true(aucs.items[3] != aucs.items[4]);
        double alone = 0;
        runtime.threads = 4;
        design.permutations = 50;
        assert_succeeds(prad_null_auc(&runtime, &design, &dataset, 3, &alone, &error), error);
        assert_near(alone, aucs.items[3], 0);
        /* Shuffles are measured as the true labels are. */
        double auc = 0;
        assert_succeeds(prad_validate_shuffled(&runtime, &design, &dataset, &auc, &error), error);
        assert_near(auc, evaluate(&arena, &design, &dataset).estimate.auc, 0);
    }
    assert_near(prad_null_p(&(prad_numbers){3, (double[]){0.5, 0.7, 0.9}}, 0.7), 0.75, 0);
}

static void check_uniform(const char *name, const cohort_plan *plan, const char *validation) {
    enum {
        TABLES = 200,
        SHUFFLES = 19
    };
    double at_most[SHUFFLES + 1] = {0};
    const prad_runtime runtime = plain_runtime();
    for (size_t table = 0; table < TABLES; table++) {
        PRAD_SCRATCH(arena);
        prad_design design = design_of(
            &arena, "[{'auc_filter': {'share': 0.5}}, 'scale', {'svm': {'c': [1]}}]", validation);
        design.seed = table;
        design.permutations = SHUFFLES;
        const prad_dataset dataset = simulate_cohort(&arena, plan, table).dataset;
        double auc = 0;
        prad_error error;
        assert_succeeds(prad_validate_shuffled(&runtime, &design, &dataset, &auc, &error), error);
        const prad_numbers aucs = null_aucs(&arena, &design, &dataset);
        for (long rank = lround(prad_null_p(&aucs, auc) * (SHUFFLES + 1)) - 1; rank <= SHUFFLES;
             rank++) {
            at_most[rank] += 1.0 / TABLES;
        }
    }
    print_message("%s: p <= 0.05 in %.3f, p <= 0.5 in %.3f\n", name, at_most[0], at_most[9]);
    for (size_t rank = 0; rank < SHUFFLES; rank++) {
        const double expected = (double)(rank + 1) / (SHUFFLES + 1);
        assert_near(at_most[rank], expected, 3.5 * sqrt(expected * (1 - expected) / TABLES));
    }
}

TEST(p_values_are_uniform_on_noise) {
    const char *grouped = "{'method': 'k-fold', 'folds': 2, 'repeats': 1}";
    const cohort_plan plain = {
        .patients = 50, .features = 4, .fewest_lesions = 1, .most_lesions = 1, .prevalence = {0.4}};
    cohort_plan clustered = two_sites;
    clustered.prevalence[0] = 0.4;
    clustered.prevalence[1] = 0;
    check_uniform("independent rows", &plain, grouped);
    check_uniform("clustered labels", &clustered, grouped);
    check_uniform("unequal sites", &two_sites, grouped);
    check_uniform("a leaky protocol", &two_sites,
                  "{'method': 'k-fold', 'folds': 2, 'repeats': 1, 'grouped': false, "
                  "'before_split': ['auc_filter']}");
}

TEST(a_hold_out_tests_whole_patients_with_a_model_that_never_saw_them) {
    PRAD_SCRATCH(arena);
    const cohort made = simulate_cohort(&arena, &two_sites, 1);
    const prad_design design =
        design_of(&arena, "['scale', 'augment', 'svm']", "{'method': 'hold-out', 'repeats': 1}");
    const prad_evaluation found = evaluate(&arena, &design, &made.dataset);
    size_t patients = 0;
    for (size_t row = 0; row < made.dataset.rows; row++) {
        const bool is_first = row == 0 || made.patient[row] != made.patient[row - 1];
        patients += is_first && !isnan(found.scores[row]);
        assert_true(is_first || isnan(found.scores[row]) == isnan(found.scores[row - 1]));
    }
    assert_between(patients, 11, 13);
    assert_int_equal(found.test.count + found.training.count, made.dataset.rows);
    assert_near(found.test.estimate.auc, found.estimate.auc, 0);
    assert_memory_equal(&found.test.confusion, &found.calls.confusion, sizeof(prad_confusion));
    for (size_t index = 0; index < found.test.count; index++) {
        made.values[found.test.row[index]] += 100;
    }
    assert_memory_equal(evaluate(&arena, &design, &made.dataset).training.scores,
                        found.training.scores, found.training.count * sizeof(double));
}

TEST(the_folds_figures_add_up) {
    PRAD_SCRATCH(arena);
    cohort made = blank_cohort(&arena, 30, 5);
    prad_random random = prad_random_stream(1, "values", 0);
    for (size_t index = 0; index < 150; index++) {
        made.positive[index % 30] = index % 30 < 12;
        made.values[index] = prad_random_normal(&random);
    }
    const prad_design design = design_of(&arena, "[{'subset_search': {'most': 3}}, 'knn']",
                                         "{'method': 'k-fold', 'folds': 3, 'repeats': 4}");
    const prad_evaluation found = evaluate(&arena, &design, &made.dataset);
    /* The folds are equal and the scores 0 or 1, so every average is the balanced accuracy. */
    const prad_confusion calls = found.calls.confusion;
    assert_near(calls.true_positives / 24 + calls.true_negatives / 36, found.estimate.auc, 1e-12);
    assert_near(calls.true_positives + calls.false_negatives, 12, 1e-12);
    double shares[5] = {0};
    double means[2] = {0};
    for (size_t fold = 0; fold < 12; fold++) {
        means[0] += found.fold_aucs.items[fold] / 12;
        means[1] += found.repeat_aucs.items[fold / 3] / 12;
        assert_int_equal(found.fold_features[fold].count, 3);
        for (size_t index = 0; index < 3; index++) {
            shares[found.fold_features[fold].items[index]] += 1.0 / 12;
        }
    }
    assert_near(means[0], found.estimate.auc, 1e-12);
    assert_near(means[1], found.estimate.auc, 1e-12);
    for (size_t feature = 0; feature < 5; feature++) {
        assert_near(shares[feature], found.fold_shares[feature], 1e-12);
    }
}

static double variance_of(const double *values, size_t count) {
    double sum = 0;
    double squares = 0;
    for (size_t index = 0; index < count; index++) {
        sum += values[index];
        squares += values[index] * values[index];
    }
    return (squares - sum * sum / (double)count) / (double)(count - 1);
}

TEST(the_intervals_of_a_test_set_agree_with_delong_s_formula) {
    PRAD_SCRATCH(arena);
    cohort made = blank_cohort(&arena, 200, 1);
    prad_random random = prad_random_stream(1, "values", 0);
    for (size_t row = 0; row < 200; row++) {
        made.positive[row] = row < 80;
        made.values[row] = prad_random_normal(&random) + 0.7 * made.positive[row];
    }
    prad_design design = design_of(&arena, "['svm']",
                                   "{'method': 'hold-out', 'repeats': 1, 'test_share': 0.5, "
                                   "'interval': 'delong', 'draws': 20000}");
    const prad_evaluation found = evaluate(&arena, &design, &made.dataset);
    double placements[100] = {0};
    assert_int_equal(found.test.count, 100);
    for (size_t one = 0; one < 40; one++) {
        for (size_t other = 40; other < 100; other++) {
            const double win = found.test.scores[one] > found.test.scores[other];
            placements[one] += win / 60;
            placements[other] += win / 40;
        }
    }
    const double reach = 1.959963984540054 * sqrt(variance_of(placements, 40) / 40 +
                                                  variance_of(placements + 40, 60) / 60);
    assert_near(found.estimate.high - found.estimate.auc, reach, 1e-12);
    design.validation.interval = PRAD_INTERVAL_STRATIFIED;
    const prad_estimate drawn = evaluate(&arena, &design, &made.dataset).estimate;
    assert_near(drawn.high - drawn.low, 2 * reach, 0.1 * reach);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patients_of_one_kind_swap_whole_sets_of_labels),
        cmocka_unit_test(a_shuffle_depends_on_its_number_alone),
        cmocka_unit_test(p_values_are_uniform_on_noise),
        cmocka_unit_test(a_hold_out_tests_whole_patients_with_a_model_that_never_saw_them),
        cmocka_unit_test(the_folds_figures_add_up),
        cmocka_unit_test(the_intervals_of_a_test_set_agree_with_delong_s_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
